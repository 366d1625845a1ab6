#include "client/locations.h"

#include "core/wire/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *join(Client *client, Text directory, const char *name) {
    return text_format(&client->arena, "%.*s/%s", TEXT_ARG(directory), name).bytes;
}

static Text parent_of(Text path) {
    const char *slash = memrchr(path.bytes, '/', path.size);
    return (Text){path.bytes, slash ? (size_t)(slash - path.bytes) : 0};
}

static bool read_build_id(Client *client, Installation *installation) {
    char prefix[LAUNCH_PROGRAM_PREFIX];
    int file = open(installation->server, O_RDONLY | O_CLOEXEC);
    if (file < 0) return client_fail(client, DIAG_SERVER_UNAVAILABLE, "cannot open `%s`", installation->server);
    ssize_t size = read(file, prefix, sizeof prefix);
    close(file);
    installation->build = launch_build_id(&client->arena, (Text){prefix, size > 0 ? (size_t)size : 0});
    if (installation->build) return true;
    errno = ENOEXEC;
    return client_fail(client, DIAG_SERVER_UNAVAILABLE, "cannot read the build id of `%s`", installation->server);
}

bool locations_find_installation(Client *client, Installation *installation) {
    char self[PATH_MAX];
    ssize_t size = readlink("/proc/self/exe", self, sizeof self);
    if (size < 0) return client_fail(client, DIAG_SERVER_UNAVAILABLE, "cannot find where secc is");
    Text programs = parent_of((Text){self, (size_t)size});
    installation->server = join(client, programs, "secd");
    if (!read_build_id(client, installation)) return false;

    const char *installed = join(client, parent_of(programs), "share/secd/stdlib");
    const char *in_source_tree = join(client, parent_of(programs), "stdlib");
    installation->library = access(installed, F_OK) == 0 ? installed : in_source_tree;
    if (access(installation->library, F_OK) == 0) return true;
    return client_fail(client, DIAG_NO_LIBRARY, "the standard library is at neither `%s` nor `%s`", installed,
                       in_source_tree);
}

// NULL if the variable is unset or empty.
static const char *path_setting(Client *client, const char *variable) {
    const char *value = getenv(variable);
    if (!value || !*value) return NULL;
    return value[0] == '/' ? value : join(client, text_of(client->request.directory), value);
}

const char *locations_temporary_directory(Client *client) {
    const char *path = path_setting(client, "TMPDIR");
    return path ? path : "/tmp";
}

const char *locations_server_directory(Client *client) {
    const char *path = path_setting(client, "SECD_DIR");
    if (path) return path;
    if ((path = path_setting(client, "XDG_RUNTIME_DIR"))) return join(client, text_of(path), "secd");
    return text_format(&client->arena, "%s/secd-%u", locations_temporary_directory(client), geteuid()).bytes;
}

const char *locations_log(Client *client) {
    return join(client, text_of(locations_server_directory(client)), LAUNCH_LOG);
}

const char *locations_cache_directory(Client *client) {
    const char *path = path_setting(client, "SECD_CACHE");
    if (path) return path;
    if ((path = path_setting(client, "XDG_CACHE_HOME"))) return join(client, text_of(path), "secd");
    if ((path = path_setting(client, "HOME"))) return join(client, text_of(path), ".cache/secd");
    return join(client, text_of(locations_server_directory(client)), "cache");
}

bool locations_make_directory(Client *client, const char *path) {
    if (mkdir(path, S_IRWXU) == 0 || errno == EEXIST) return true;
    Text parent = parent_of(text_of(path));
    if (errno != ENOENT || !parent.size) return false;
    if (!locations_make_directory(client, text_copy(&client->arena, parent).bytes)) return false;
    return mkdir(path, S_IRWXU) == 0 || errno == EEXIST;
}
