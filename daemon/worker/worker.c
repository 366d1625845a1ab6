// The two streams may be pipes, sockets or files, so they are read and written as files, on libuv's threads.
#include "daemon/worker/worker.h"

#include "core/base/invariant.h"
#include "daemon/server/pool.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { READ_SIZE = 64 << 10, READER_CHECK_MILLISECONDS = 200 };

// A request that is not answered yet.
typedef struct Pending {
    TAILQ_ENTRY(Pending) link;
    Arena arena; // owns the request
    WorkRequest request;
    Job *job; // NULL while it waits for an earlier request with its id
} Pending;

typedef struct Outgoing {
    STAILQ_ENTRY(Outgoing) link;
    Arena arena;
    Text unwritten;
} Outgoing;

typedef struct {
    const WorkerSettings *settings;
    uv_loop_t loop;
    Pool pool;
    TAILQ_HEAD(, Pending) pending; // in the order in which they came

    uv_fs_t reading;
    WorkDecoder decoder;
    char *input; // read, and not yet decoded
    size_t input_size;
    size_t input_capacity;
    bool has_input_ended;
    int exit_status;

    uv_fs_t writing;
    int output;
    uv_timer_t reader_check;
    STAILQ_HEAD(, Outgoing) outgoing; // the first is being written
} Worker;

// Freeing the databases would only keep Bazel waiting.
static void exit_if_done(const Worker *worker) {
    if (worker->has_input_ended && TAILQ_EMPTY(&worker->pending) && STAILQ_EMPTY(&worker->outgoing))
        _exit(worker->exit_status);
}

static void write_more(Worker *worker);

static void on_written(uv_fs_t *writing) {
    Worker *worker = writing->data;
    ssize_t size = writing->result;
    uv_fs_req_cleanup(writing);
    if (size < 0) {
        fprintf(stderr, "secc: the worker cannot write its response: %s\n", uv_strerror((int)size));
        _exit(EXIT_FAILURE);
    }
    Outgoing *first = STAILQ_FIRST(&worker->outgoing);
    first->unwritten = (Text){first->unwritten.bytes + size, first->unwritten.size - (size_t)size};
    if (!first->unwritten.size) {
        STAILQ_REMOVE_HEAD(&worker->outgoing, link);
        arena_free(&first->arena);
        free(first);
    }
    if (!STAILQ_EMPTY(&worker->outgoing)) write_more(worker);
    exit_if_done(worker);
}

static void write_more(Worker *worker) {
    Text text = STAILQ_FIRST(&worker->outgoing)->unwritten;
    uv_buf_t buffer = {.base = (char *)text.bytes, .len = text.size};
    uv_fs_write(&worker->loop, &worker->writing, worker->output, &buffer, 1, -1, on_written);
}

static void send_response(Worker *worker, const WorkResponse *response) {
    Outgoing *outgoing = heap_zeroed(1, sizeof *outgoing);
    TextBuffer encoded = {.arena = &outgoing->arena};
    work_encode(&encoded, worker->decoder.framing, response);
    outgoing->unwritten = text_finish(&encoded);
    bool was_idle = STAILQ_EMPTY(&worker->outgoing);
    STAILQ_INSERT_TAIL(&worker->outgoing, outgoing, link);
    if (was_idle) write_more(worker);
}

static Pending *first_with_id(const Worker *worker, int32_t id) {
    Pending *pending = TAILQ_FIRST(&worker->pending);
    while (pending && pending->request.id != id) pending = TAILQ_NEXT(pending, link);
    return pending;
}

static void forget(Pending *pending) {
    arena_free(&pending->arena);
    free(pending);
}

// No thread has the job any more, so nothing is written after the response.
static void answer(Worker *worker, Pending *pending) {
    Job *job = pending->job;
    WorkResponse response =
        job->cancelled ? (WorkResponse){.output = TEXT(""), .was_cancelled = true} : action_finish(job);
    response.id = pending->request.id;
    send_response(worker, &response);
    job_destroy(job);
    TAILQ_REMOVE(&worker->pending, pending, link);
    forget(pending);
}

// Requests with one id, as are all those that are not multiplexed, are served in turn.
static void start_next(Worker *worker, int32_t id) {
    for (Pending *pending; (pending = first_with_id(worker, id)) && !pending->job;) {
        Job *job = pending->job = action_begin(worker->settings, &pending->request);
        if (job->root && pool_submit(&worker->pool, job)) return;
        if (job->root) job_conclude(job);
        answer(worker, pending);
    }
}

static void on_finished(void *context, Job *job) {
    Worker *worker = context;
    Pending *pending = TAILQ_FIRST(&worker->pending);
    while (pending->job != job) pending = TAILQ_NEXT(pending, link);
    int32_t id = pending->request.id;
    answer(worker, pending);
    start_next(worker, id);
}

static void accept_request(Worker *worker, Pending *pending) {
    int32_t id = pending->request.id;
    if (!pending->request.cancels) {
        TAILQ_INSERT_TAIL(&worker->pending, pending, link);
        start_next(worker, id);
        return;
    }
    forget(pending);
    Pending *running = first_with_id(worker, id);
    if (running) pool_cancel(&worker->pool, running->job);
}

static void decode_input(Worker *worker) {
    Text input = {worker->input, worker->input_size};
    for (;;) {
        Pending *pending = heap_zeroed(1, sizeof *pending);
        if (work_decode(&worker->decoder, &input, &pending->arena, &pending->request) != WORK_COMPLETE) {
            forget(pending);
            break;
        }
        accept_request(worker, pending);
    }
    if (input.bytes != worker->input) memmove(worker->input, input.bytes, input.size);
    worker->input_size = input.size;
}

// If Bazel was killed, nobody waits for the answers. The first that fails to be written ends the process.
static void check_for_reader(uv_timer_t *timer) {
    Worker *worker = timer->data;
    if (poll(&(struct pollfd){.fd = worker->output}, 1, 0) <= 0) return;
    Pending *pending;
    TAILQ_FOREACH (pending, &worker->pending, link) {
        if (pending->job) pool_cancel(&worker->pool, pending->job);
    }
}

// `fault` is NULL if the input ended well.
static void end_input(Worker *worker, const char *fault) {
    if (fault) fprintf(stderr, "secc: the worker cannot read on: %s\n", fault);
    worker->exit_status = fault ? EXIT_FAILURE : EXIT_SUCCESS;
    worker->has_input_ended = true;
    exit_if_done(worker);
    worker->reader_check.data = worker;
    uv_timer_init(&worker->loop, &worker->reader_check);
    uv_timer_start(&worker->reader_check, check_for_reader, 0, READER_CHECK_MILLISECONDS);
}

static void read_more(Worker *worker);

static void on_read(uv_fs_t *reading) {
    Worker *worker = reading->data;
    ssize_t size = reading->result;
    uv_fs_req_cleanup(reading);
    if (size < 0) {
        end_input(worker, uv_strerror((int)size));
    } else if (size == 0) {
        end_input(worker, worker->input_size ? "its input ends inside a request" : NULL);
    } else {
        worker->input_size += (size_t)size;
        decode_input(worker);
        if (worker->decoder.fault) {
            end_input(worker, worker->decoder.fault);
        } else {
            read_more(worker);
        }
    }
}

static void read_more(Worker *worker) {
    if (worker->input_capacity - worker->input_size < READ_SIZE) {
        worker->input_capacity = (2 * worker->input_size) + READ_SIZE;
        worker->input = heap_resize(worker->input, worker->input_capacity);
    }
    uv_buf_t buffer = {.base = worker->input + worker->input_size, .len = READ_SIZE};
    uv_fs_read(&worker->loop, &worker->reading, STDIN_FILENO, &buffer, 1, -1, on_read);
}

void worker_run(const WorkerSettings *settings) {
    Worker worker = {.settings = settings, .reading.data = &worker, .writing.data = &worker};
    // Whatever a library prints goes to the log, and never among the responses.
    worker.output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    TAILQ_INIT(&worker.pending);
    STAILQ_INIT(&worker.outgoing);
    int error = uv_loop_init(&worker.loop);
    INVARIANT(!error);
    pool_init(&worker.pool, &worker.loop, settings->build, settings->memory_limit, on_finished, &worker);
    read_more(&worker);
    uv_run(&worker.loop, UV_RUN_DEFAULT);
    INVARIANT_FAIL("the loop ran out of handles");
}
