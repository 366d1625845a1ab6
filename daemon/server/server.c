#include "daemon/server/server.h"

#include "core/base/invariant.h"
#include "core/wire/launch.h"
#include "daemon/editor/session.h"
#include "daemon/job/input.h"
#include "daemon/server/connection.h"
#include "daemon/server/pool.h"
#include "daemon/server/status.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    TICK_MILLISECONDS = 500,
    GRACE_MILLISECONDS = 3000, // for cancelled jobs to tidy up after a stop
};

static const int ENDING_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

typedef struct {
    const ServerSettings *settings;
    uv_loop_t loop;
    uv_pipe_t listener;
    uv_timer_t timer;
    uv_signal_t signals[COUNT_OF(ENDING_SIGNALS)];
    Connections connections;
    Pool pool;

    bool listening; // once it is not, the server ends with its last request
    uint64_t last_used;
    struct stat socket;
    struct stat program;
} Server;

static bool is_idle(const Server *server) {
    return LIST_EMPTY(&server->connections.open) && !server->pool.jobs;
}

// Freeing the databases would only keep the client waiting.
static _Noreturn void end_process(Server *server) {
    pool_settle(&server->pool);
    _exit(EXIT_SUCCESS);
}

static void exit_if_done(Server *server) {
    if (!server->listening && is_idle(server)) end_process(server);
}

static bool is_still(const char *path, const struct stat *known) {
    struct stat now;
    return stat(path, &now) == 0 && now.st_dev == known->st_dev && now.st_ino == known->st_ino;
}

// The path goes first. While this server listens no client replaces its socket, so it cannot remove a successor's.
static void stop_listening(Server *server) {
    if (!server->listening) return;
    server->listening = false;
    if (is_still(server->settings->socket, &server->socket)) unlink(server->settings->socket);
    uv_close((uv_handle_t *)&server->listener, NULL);
}

static void on_grace_over(uv_timer_t *timer) {
    end_process(timer->data);
}

static void shut_down(Server *server, bool stopped) {
    stop_listening(server);
    connection_close_all(&server->connections, stopped);
    uv_timer_start(&server->timer, on_grace_over, GRACE_MILLISECONDS, 0);
    exit_if_done(server);
}

static void on_signal(uv_signal_t *handle, int number) {
    (void)number;
    shut_down(handle->data, false);
}

static void on_tick(uv_timer_t *timer) {
    Server *server = timer->data;
    const ServerSettings *settings = server->settings;
    connection_send_progress(&server->connections);
    if (!server->listening) return;
    bool unused = is_idle(server) && (uv_now(&server->loop) - server->last_used) / 1000 >= settings->idle_seconds;
    if (unused || !is_still(settings->socket, &server->socket) || !is_still(settings->program, &server->program)) {
        stop_listening(server);
        connection_close_lasting(&server->connections);
        exit_if_done(server);
    }
}

static void on_closed(void *context) {
    Server *server = context;
    server->last_used = uv_now(&server->loop);
    exit_if_done(server);
}

static void on_finished(void *context, Job *job) {
    connection_reply(job);
    exit_if_done(context);
}

static void describe(const Server *server, Job *job) {
    TextBuffer text = {.arena = &job->arena};
    const char *socket = server->settings->socket;
    status_print(&text, &server->pool, socket ? socket : "", job->request.cache_directory, job->line.json);
    frame_append(&job->reply, FRAME_RESULT, text_finish(&text));
}

static void on_requested(void *context, Job *job) {
    Server *server = context;
    Command command = job->line.command;
    if (job->diagnostics.count) {
        // The reply is the mistake in the command line.
    } else if (command == COMMAND_STOP) {
        connection_hold(job);
        shut_down(server, true);
        return;
    } else if (command == COMMAND_LSP) {
        if (session_start(&server->loop, job)) return;
    } else if (command == COMMAND_STATUS) {
        describe(server, job);
    } else if (!(command_info(command)->traits & (TRAIT_COMPILES | TRAIT_TENDS | TRAIT_FORMATS))) {
        JOB_REPORT(job, DIAG_USAGE, "`%s` is for secc itself to answer", command_info(command)->name);
    } else if (input_resolve(job) && pool_submit(&server->pool, job)) {
        return;
    }
    job_conclude(job);
    connection_reply(job);
}

static void on_connection(uv_stream_t *listener, int error) {
    Server *server = listener->data;
    if (!error) connection_accept(&server->connections, listener);
}

// A file that cannot be examined now is found missing at the first tick.
static void start_listening(Server *server) {
    stat(server->settings->socket, &server->socket);
    stat("/proc/self/exe", &server->program);
    server->listener.data = server;
    uv_pipe_init(&server->loop, &server->listener, false);
    server->listening = uv_pipe_open(&server->listener, LAUNCH_DESCRIPTOR) == 0 &&
                        uv_listen((uv_stream_t *)&server->listener, SOMAXCONN, on_connection) == 0;
    INVARIANT(server->listening);
}

void server_run(const ServerSettings *settings) {
    Server server = {.settings = settings, .timer.data = &server};
    server.connections = (Connections){settings->build, &server, on_requested, on_closed, {0}};
    int error = uv_loop_init(&server.loop);
    INVARIANT(!error);
    server.last_used = uv_now(&server.loop);
    uv_timer_init(&server.loop, &server.timer);
    uv_timer_start(&server.timer, on_tick, TICK_MILLISECONDS, TICK_MILLISECONDS);
    for (size_t i = 0; i < COUNT_OF(ENDING_SIGNALS); i++) {
        server.signals[i].data = &server;
        uv_signal_init(&server.loop, &server.signals[i]);
        uv_signal_start(&server.signals[i], on_signal, ENDING_SIGNALS[i]);
    }
    pool_init(&server.pool, &server.loop, settings->build, settings->memory_limit, on_finished, &server);
    if (settings->socket) {
        start_listening(&server);
    } else {
        connection_adopt(&server.connections, &server.loop, LAUNCH_DESCRIPTOR);
    }
    uv_run(&server.loop, UV_RUN_DEFAULT);
    INVARIANT_FAIL("the loop ran out of handles");
}
