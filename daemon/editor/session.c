#include "daemon/editor/session.h"

#include "daemon/editor/protocol.h"
#include "daemon/editor/publishing.h"
#include "daemon/workspace/deep_thread.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>

// Editors do not all report changes on disk, so an idle session looks for itself. With inotify that costs microseconds.
enum { LOOK_MILLISECONDS = 300 };
// An answer passes through two more threads on its way, which background work would keep from a processor. Requests
// also come in bursts, and each would cancel that work.
enum { LULL_MILLISECONDS = 1 };

// Bytes on their way between the two threads. It owns them.
typedef struct {
    char *bytes;
    size_t size;
} Parcel;

typedef struct {
    Connection *connection; // the loop's; NULL once it has closed
    uv_async_t wakeup;
    DeepThread thread;

    pthread_mutex_t lock; // guards the four fields after `changed`
    pthread_cond_t changed;
    Parcel incoming;
    Parcel outgoing;
    bool is_closed;
    bool has_ended;

    // The thread's own.
    Editor editor;
    MessageReader reader;
    Parcel unread;
    uint64_t bytes_read; // before `unread`
    uint64_t bytes_settled;
    char library[];
} Session;

typedef struct {
    Message message;
    uint64_t end; // in the stream
} Waiting;

static void parcel_append(Parcel *parcel, Text text) {
    if (!text.size) return;
    parcel->bytes = heap_resize(parcel->bytes, parcel->size + text.size);
    memcpy(parcel->bytes + parcel->size, text.bytes, text.size);
    parcel->size += text.size;
}

// The client passes a turn's frames on only when it has all of them, so a server that dies has said all or nothing.
static void end_turn(Session *session, uint64_t settled) {
    Editor *editor = &session->editor;
    protocol_remember(editor);
    bool has_news = editor->frames.size || settled != session->bytes_settled || editor->phase == PHASE_EXITED;
    session->bytes_settled = settled;
    if (has_news) {
        frame_append(&editor->frames, FRAME_SETTLED, (Text){(const char *)&settled, sizeof settled});
        if (editor->phase == PHASE_EXITED)
            frame_append(&editor->frames, FRAME_EXIT, (Text){&(char){(char)editor->exit_status}, 1});
        pthread_mutex_lock(&session->lock);
        parcel_append(&session->outgoing, text_finish(&editor->frames));
        pthread_mutex_unlock(&session->lock);
        uv_async_send(&session->wakeup);
    }
    editor_end_turn(editor);
}

static const char *key_of(Arena *arena, const json_t *id) {
    return json_is_integer(id) ? text_format(arena, "%lld", json_integer_value(id)).bytes
                               : text_format(arena, "\"%s", json_text(id).bytes).bytes;
}

// All that has arrived is read first, so that a request that is already cancelled costs nothing. Says whether there
// was any request.
static bool handle_messages(Session *session) {
    bool has_answered = false;
    Arena arena = {0};
    Array(Waiting) queue = {0};
    json_t *cancelled = json_object();
    Text input = {session->unread.bytes ? session->unread.bytes : "", session->unread.size};
    uint64_t end = session->bytes_read + input.size;
    for (Message message; message_take(&session->reader, &input, &message);) {
        ARRAY_PUSH(&arena, &queue, (Waiting){message, end - input.size});
        const json_t *id = protocol_cancelled_id(message);
        if (id) json_object_set_new(cancelled, key_of(&arena, id), json_true());
    }
    if (input.size && input.size != session->unread.size) memmove(session->unread.bytes, input.bytes, input.size);
    session->unread.size = input.size;
    session->bytes_read = end - input.size;

    FOR_EACH (waiting, queue) {
        const json_t *id = json_at(waiting->message.body, "id");
        has_answered |= id != NULL;
        if (session->editor.phase != PHASE_EXITED) {
            protocol_handle(&session->editor, waiting->message, id && json_object_get(cancelled, key_of(&arena, id)));
            if (id || waiting + 1 == waiting_end || session->editor.phase == PHASE_EXITED)
                end_turn(session, waiting->end);
        }
        json_decref(waiting->message.body);
    }
    json_decref(cancelled);
    arena_free(&arena);
    return has_answered;
}

// False once the connection has closed.
static bool collect_input(Session *session, long milliseconds) {
    bool may_wait = milliseconds > 0;
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_nsec += milliseconds * 1000000L;
    deadline.tv_sec += deadline.tv_nsec / 1000000000L;
    deadline.tv_nsec %= 1000000000L;
    pthread_mutex_lock(&session->lock);
    while (may_wait && !session->incoming.size && !session->is_closed)
        may_wait = pthread_cond_clockwait(&session->changed, &session->lock, CLOCK_MONOTONIC, &deadline) != ETIMEDOUT;
    parcel_append(&session->unread, (Text){session->incoming.bytes, session->incoming.size});
    session->incoming.size = 0;
    bool is_open = !session->is_closed;
    session->editor.is_interrupted = false;
    pthread_mutex_unlock(&session->lock);
    return is_open;
}

static void *serve(void *argument) {
    Session *session = argument;
    Editor *editor = &session->editor;
    for (long patience = LOOK_MILLISECONDS; collect_input(session, patience);) {
        bool has_answered = handle_messages(session);
        patience = has_answered ? LULL_MILLISECONDS : LOOK_MILLISECONDS;
        if (has_answered || editor->phase != PHASE_SERVING) continue;
        if (editor->is_interrupted || !publishing_run(editor)) patience = 0;
        if (protocol_is_orphaned(editor)) {
            editor->phase = PHASE_EXITED;
            editor->exit_status = EXIT_FAILURE;
        }
        end_turn(session, session->bytes_settled);
    }
    editor_free(editor);
    pthread_mutex_lock(&session->lock);
    session->has_ended = true;
    uv_async_send(&session->wakeup);
    pthread_mutex_unlock(&session->lock);
    return NULL;
}

static void on_freed(uv_handle_t *handle) {
    Session *session = handle->data;
    free(session->incoming.bytes);
    free(session->outgoing.bytes);
    free(session->unread.bytes);
    free(session);
}

static void on_wakeup(uv_async_t *wakeup) {
    Session *session = wakeup->data;
    pthread_mutex_lock(&session->lock);
    Parcel parcel = session->outgoing;
    session->outgoing = (Parcel){0};
    bool has_ended = session->has_ended;
    pthread_mutex_unlock(&session->lock);
    if (session->connection && parcel.size) connection_send(session->connection, (Text){parcel.bytes, parcel.size});
    free(parcel.bytes);
    if (!has_ended) return;
    deep_thread_join(&session->thread);
    uv_close((uv_handle_t *)wakeup, on_freed);
}

// No bytes mean that the connection has closed.
static void on_received(void *context, Text bytes) {
    Session *session = context;
    pthread_mutex_lock(&session->lock);
    parcel_append(&session->incoming, bytes);
    session->editor.is_interrupted = true;
    session->is_closed = !bytes.size;
    pthread_cond_signal(&session->changed);
    pthread_mutex_unlock(&session->lock);
    if (!bytes.size) session->connection = NULL;
}

bool session_start(uv_loop_t *loop, Job *job) {
    size_t library_size = strlen(job->request.library) + 1;
    Session *session = heap_alloc(sizeof *session + library_size);
    *session = (Session){.connection = job->connection,
                         .wakeup.data = session,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .changed = PTHREAD_COND_INITIALIZER};
    memcpy(session->library, job->request.library, library_size);
    editor_init(&session->editor, session->library);
    uv_async_init(loop, &session->wakeup, on_wakeup);
    int error = deep_thread_start(&session->thread, COMPILER_STACK_SIZE, serve, session);
    if (error) {
        JOB_REPORT(job, DIAG_SERVER_UNAVAILABLE, "cannot start the editor's thread: %s", strerror(error));
        editor_free(&session->editor);
        uv_close((uv_handle_t *)&session->wakeup, on_freed);
        return false;
    }
    connection_stream(job, (StreamReader){session, on_received});
    return true;
}
