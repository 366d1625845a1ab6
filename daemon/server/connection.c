#include "daemon/server/connection.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum { READ_SIZE = 4096, STREAM_READ_SIZE = 64 << 10, MOST_UNREAD = 256 << 20 };

typedef enum { AWAITING_REQUEST, AWAITING_JOB, STREAMING, REPLYING, CLOSING } State;

struct Connection {
    LIST_ENTRY(Connection) link;
    Connections *owner;
    State state;
    uv_pipe_t pipe;
    uv_write_t write;
    Job *job; // borrowed while it is awaited, and owned once its reply is being written
    Arena arena;
    Array(char) received;
    size_t request_size; // with its frame
    StreamReader reader;
};

static void on_closed(uv_handle_t *handle) {
    Connection *connection = handle->data;
    Connections *owner = connection->owner;
    LIST_REMOVE(connection, link);
    if (connection->job) job_destroy(connection->job);
    arena_free(&connection->arena);
    free(connection);
    owner->closed(owner->context);
}

static void close_connection(Connection *connection) {
    if (connection->state == CLOSING) return;
    if (connection->state == AWAITING_JOB) {
        connection->job->cancelled = true;
        connection->job->connection = NULL;
        connection->job = NULL;
    }
    if (connection->state == STREAMING) connection->reader.received(connection->reader.context, TEXT(""));
    connection->state = CLOSING;
    uv_close((uv_handle_t *)&connection->pipe, on_closed);
}

// A local socket takes so small a frame whole, unless the client has long stopped reading; then it takes none of it.
static void send_small(Connection *connection, Arena *arena, FrameKind kind, Text payload) {
    TextBuffer frame = {.arena = arena};
    frame_append(&frame, kind, payload);
    uv_try_write((uv_stream_t *)&connection->pipe, &(uv_buf_t){frame.bytes, frame.size}, 1);
}

static void close_with(Connection *connection, FrameKind kind) {
    send_small(connection, &connection->arena, kind, TEXT(""));
    close_connection(connection);
}

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    Connection *connection = handle->data;
    ARRAY_RESERVE(&connection->arena, &connection->received,
                  connection->state == STREAMING ? STREAM_READ_SIZE : READ_SIZE);
    *buffer = (uv_buf_t){connection->received.items + connection->received.count,
                         connection->received.capacity - connection->received.count};
}

// Reading goes on after the request, to learn when the client goes away.
static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
    Connection *connection = stream->data;
    if (size == 0) return;
    if (size > 0 && connection->state == STREAMING) {
        connection->reader.received(connection->reader.context, (Text){buffer->base, (size_t)size});
        return;
    }
    if (size < 0 || connection->state != AWAITING_REQUEST) {
        close_connection(connection);
        return;
    }
    connection->received.count += (size_t)size;
    Text input = {connection->received.items, connection->received.count};
    Frame frame;
    FrameStatus status = frame_take(&input, &frame);
    if (status == FRAME_INCOMPLETE) return;
    Connections *owner = connection->owner;
    bool is_request = status == FRAME_COMPLETE && frame.kind == FRAME_REQUEST;
    connection->job = is_request ? job_create(frame.payload, owner->build) : NULL;
    if (!connection->job) {
        close_with(connection, FRAME_REFUSED);
        return;
    }
    connection->state = AWAITING_JOB;
    connection->request_size = connection->received.count - input.size;
    connection->job->connection = connection;
    owner->requested(owner->context, connection->job);
}

static Connection *create(Connections *connections, uv_loop_t *loop) {
    Connection *connection = heap_zeroed(1, sizeof *connection);
    connection->owner = connections;
    connection->pipe.data = connection;
    uv_pipe_init(loop, &connection->pipe, false);
    LIST_INSERT_HEAD(&connections->open, connection, link);
    return connection;
}

static int descriptor_of(const Connection *connection) {
    int descriptor = -1;
    uv_fileno((const uv_handle_t *)&connection->pipe, &descriptor);
    return descriptor;
}

static bool is_own_user(const Connection *connection) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(descriptor_of(connection), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

static void start(Connection *connection, int error) {
    if (error || !is_own_user(connection) || uv_read_start((uv_stream_t *)&connection->pipe, on_allocate, on_read)) {
        close_connection(connection);
    }
}

void connection_accept(Connections *connections, uv_stream_t *listener) {
    Connection *connection = create(connections, listener->loop);
    start(connection, uv_accept(listener, (uv_stream_t *)&connection->pipe));
}

void connection_adopt(Connections *connections, uv_loop_t *loop, int descriptor) {
    Connection *connection = create(connections, loop);
    start(connection, uv_pipe_open(&connection->pipe, descriptor));
}

static void on_written(uv_write_t *write, int status) {
    (void)status;
    close_connection(write->handle->data);
}

void connection_reply(Job *job) {
    Connection *connection = job->connection;
    if (!connection) {
        job_destroy(job);
        return;
    }
    connection->state = REPLYING;
    uv_buf_t reply = {job->reply.bytes, job->reply.size};
    if (uv_write(&connection->write, (uv_stream_t *)&connection->pipe, &reply, 1, on_written)) {
        close_connection(connection);
    }
}

void connection_stream(Job *job, StreamReader reader) {
    Connection *connection = job->connection;
    job_destroy(job);
    connection->job = NULL;
    connection->state = STREAMING;
    connection->reader = reader;
    Text early = {connection->received.items + connection->request_size,
                  connection->received.count - connection->request_size};
    connection->received.count = 0;
    if (early.size) reader.received(reader.context, early);
}

static void on_sent(uv_write_t *write, int status) {
    if (status) close_connection(write->handle->data);
    free(write);
}

void connection_send(Connection *connection, Text bytes) {
    uv_stream_t *stream = (uv_stream_t *)&connection->pipe;
    uv_write_t *write = heap_alloc(sizeof *write + bytes.size);
    uv_buf_t copy = {memcpy(write + 1, bytes.bytes, bytes.size), bytes.size};
    if (uv_stream_get_write_queue_size(stream) <= MOST_UNREAD && !uv_write(write, stream, &copy, 1, on_sent)) return;
    free(write);
    close_connection(connection);
}

void connection_hold(Job *job) {
    // The copy is never closed, so the client sees the end of the stream only when this process is gone.
    fcntl(descriptor_of(job->connection), F_DUPFD_CLOEXEC, 0);
    close_connection(job->connection);
    job_destroy(job);
}

void connection_send_progress(Connections *connections) {
    Arena arena = {0};
    Connection *connection;
    LIST_FOREACH (connection, &connections->open, link) {
        if (connection->state != AWAITING_JOB || !connection->job->request.terminal) continue;
        send_small(connection, &arena, FRAME_PROGRESS, job_activity(connection->job, &arena));
    }
    arena_free(&arena);
}

void connection_close_lasting(Connections *connections) {
    Connection *connection;
    LIST_FOREACH (connection, &connections->open, link) {
        bool watches = connection->state == AWAITING_JOB && connection->job->request.awaited_revision;
        if (watches || connection->state == STREAMING || connection->state == AWAITING_REQUEST)
            close_connection(connection);
    }
}

void connection_close_all(Connections *connections, bool stopped) {
    Connection *connection;
    LIST_FOREACH (connection, &connections->open, link) {
        if (connection->state == REPLYING || connection->state == CLOSING) continue;
        if (stopped) {
            close_with(connection, FRAME_STOPPED);
        } else {
            close_connection(connection);
        }
    }
}
