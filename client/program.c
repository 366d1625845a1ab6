#include "client/program.h"

#include "client/locations.h"
#include "client/wasi.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const char *program_directory(Client *client) {
    return text_format(&client->arena, "%s/run", locations_cache_directory(client)).bytes;
}

bool program_prepare(Client *client) {
    Arena *arena = &client->arena;
    bool temporary = client->line.no_daemon;
    const char *path = temporary ? text_format(arena, "%s/secd-run-XXXXXX", locations_temporary_directory(client)).bytes
                                 : program_directory(client);
    if (temporary ? !mkdtemp((char *)path) : !locations_make_directory(client, path)) {
        return client_fail(client, DIAG_UNWRITABLE_OUTPUT, "cannot make `%s` to hold the program", path);
    }
    client->request.run_directory = path;
    return true;
}

void program_clean_up(const Client *client) {
    if (client->line.no_daemon && *client->request.run_directory) rmdir(client->request.run_directory);
}

static const char *emulator_for(Client *client, const Platform *platform) {
    if (platform->abi == ABI_WASM) return "node";
    static const char *const RENAMED[][2] = {{"amd64", "x86_64"}, {"arm64", "aarch64"}, {"armv7", "arm"}};
    const char *processor = platform->arch;
    for (size_t i = 0; i < COUNT_OF(RENAMED); i++) {
        if (strcmp(platform->arch, RENAMED[i][0]) == 0) processor = RENAMED[i][1];
    }
    return text_format(&client->arena, "qemu-%s", processor).bytes;
}

// Nobody is left to remove a temporary executable once it runs, so it is removed first and run through a descriptor.
static const char *detach(Client *client, const char *path, bool emulated) {
    int file = open(path, emulated ? O_RDONLY : O_RDONLY | O_CLOEXEC);
    if (file < 0) return path;
    unlink(path);
    program_clean_up(client);
    return text_format(&client->arena, "/proc/self/fd/%d", file).bytes;
}

void program_execute(Client *client, Text command, const Platform *platform) {
    const char *path = command.bytes;
    Arena *arena = &client->arena;
    bool emulated = platform != platform_host();
    const char *file = client->line.no_daemon ? detach(client, path, emulated) : path;
    const char *started = emulated ? emulator_for(client, platform) : file;

    Array(const char *) arguments = {0};
    if (emulated) ARRAY_PUSH(arena, &arguments, started);
    if (platform->abi == ABI_WASM) {
        // Its stack is to be nearly the 8 MiB that a native program has.
        const char *const options[] = {"--no-warnings", "--stack-size=7000", "--eval", WASI_LAUNCHER, "--", file};
        for (size_t i = 0; i < COUNT_OF(options); i++) ARRAY_PUSH(arena, &arguments, options[i]);
    }
    ARRAY_PUSH(arena, &arguments, emulated && platform->abi != ABI_WASM ? file : path);
    for (size_t at = strlen(path) + 1; at <= command.size; at += strlen(path + at) + 1)
        ARRAY_PUSH(arena, &arguments, path + at);
    FOR_EACH (argument, client->line.program_arguments) ARRAY_PUSH(arena, &arguments, *argument);
    ARRAY_PUSH(arena, &arguments, NULL);
    execvp(started, (char *const *)arguments.items);

    client_fail(client, DIAG_CANNOT_RUN, "cannot start `%s`", emulated ? started : path);
    if (emulated)
        diagnostics_add_help(arena, &client->diagnostics, "Debian has it in the package %s",
                             platform->abi == ABI_WASM ? "nodejs" : "qemu-user");
}
