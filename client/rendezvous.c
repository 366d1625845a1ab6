#include "client/rendezvous.h"

#include "client/spawn.h"
#include "core/wire/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

typedef struct {
    Client *client;
    const Installation *installation;
    const char *path;
    int directory;
    struct sockaddr_un address;
    int connection; // -1 until there is one
} Rendezvous;

static bool fail(const Rendezvous *meeting, const char *action) {
    return client_fail(meeting->client, DIAG_SERVER_UNAVAILABLE, "cannot %s in `%s`", action, meeting->path);
}

static bool refuse(const Rendezvous *meeting, const char *reason) {
    Client *client = meeting->client;
    diagnostics_add_unplaced(&client->arena, &client->diagnostics, DIAG_SERVER_UNAVAILABLE,
                             "the server's directory `%s` is not private: %s", meeting->path, reason);
    diagnostics_add_help(&client->arena, &client->diagnostics,
                         "set SECD_DIR to a directory that only you can write to, or pass `--no-daemon`");
    return false;
}

static bool check_directory(const Rendezvous *meeting) {
    struct stat status;
    if (fstat(meeting->directory, &status) != 0) return fail(meeting, "look for the server");
    if (status.st_uid != geteuid()) return refuse(meeting, "another user owns it");
    if (status.st_mode & (S_IWGRP | S_IWOTH)) return refuse(meeting, "other users can write to it");
    return true;
}

// Finding no socket, or one that nobody listens on, is no failure.
static bool try_to_connect(Rendezvous *meeting) {
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection < 0) return fail(meeting, "make a socket");
    if (connect(connection, (const struct sockaddr *)&meeting->address, sizeof meeting->address) != 0) {
        bool absent = errno == ENOENT || errno == ECONNREFUSED;
        if (!absent) fail(meeting, "connect to the server");
        close(connection);
        return absent;
    }
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.uid != geteuid()) {
        close(connection);
        return refuse(meeting, "the server there is another user's");
    }
    meeting->connection = connection;
    return true;
}

static bool hand_over(const Rendezvous *meeting, int listener) {
    int log = openat(meeting->directory, LAUNCH_LOG, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (log < 0) return fail(meeting, "open the server's log");
    bool started = spawn_shared_server(meeting->client, meeting->installation->server, meeting->path, listener, log);
    close(log);
    return started;
}

// Connects before the server exists. If it then dies, the connection breaks, so nothing here waits for it.
static bool start_server(Rendezvous *meeting) {
    unlink(meeting->address.sun_path);
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0) return fail(meeting, "make a socket");
    bool listening = bind(listener, (const struct sockaddr *)&meeting->address, sizeof meeting->address) == 0 &&
                     listen(listener, SOMAXCONN) == 0;
    bool started = listening ? try_to_connect(meeting) && hand_over(meeting, listener) : fail(meeting, "make a socket");
    close(listener);
    return started;
}

// Of the clients that find no server, the first to hold the lock starts one, and the others then find it.
static bool start_server_once(Rendezvous *meeting) {
    int lock = openat(meeting->directory, "lock", O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (lock < 0) return fail(meeting, "make the server's lock");
    bool met = flock(lock, LOCK_EX) == 0 ? try_to_connect(meeting) : fail(meeting, "take the server's lock");
    if (met && meeting->connection < 0) met = start_server(meeting);
    close(lock);
    return met;
}

int rendezvous_connect(Client *client, const Installation *installation, bool start) {
    Rendezvous meeting = {client, installation, locations_server_directory(client), .connection = -1};
    bool exists = !start || locations_make_directory(client, meeting.path);
    meeting.directory = exists ? open(meeting.path, O_PATH | O_DIRECTORY | O_CLOEXEC) : -1;
    if (meeting.directory < 0) {
        if (start || errno != ENOENT) fail(&meeting, "keep the server's socket");
        return -1;
    }
    // Through the descriptor, the address is short whatever the path, and is in the very directory that was checked.
    meeting.address.sun_family = AF_UNIX;
    snprintf(meeting.address.sun_path, sizeof meeting.address.sun_path, "/proc/self/fd/%d/%s", meeting.directory,
             launch_socket_name(&client->arena, installation->build));

    bool met = check_directory(&meeting) && try_to_connect(&meeting);
    if (met && meeting.connection < 0 && start) met = start_server_once(&meeting);
    close(meeting.directory);
    if (!met && meeting.connection >= 0) close(meeting.connection);
    return met ? meeting.connection : -1;
}
