// The input is what Bazel writes to a worker, in either framing. It must mean the same however it is cut up.
#include "target.h"
#include "trickle.h"

#include "core/diagnostics/json.h"
#include "daemon/worker/protocol.h"

typedef struct {
    WorkDecoder decoder;
    TextBuffer transcript; // of the requests
} Reading;

// The last argument is echoed, so that the encoder meets arbitrary bytes too.
static void respond(Arena *arena, Framing framing, const WorkRequest *request) {
    Text output = request->arguments.count ? request->arguments.items[request->arguments.count - 1] : TEXT("");
    TextBuffer encoded = {.arena = arena};
    work_encode(&encoded, framing, &(WorkResponse){request->id, 1, output, request->cancels});
    if (framing != FRAMING_JSON) return;
    json_t *response = json_loadb(encoded.bytes, encoded.size, JSON_ALLOW_NUL, NULL);
    INVARIANT(response && json_integer_value(json_object_get(response, "requestId")) == request->id);
    json_decref(response);
}

static void record(TextBuffer *transcript, Text text) {
    INVARIANT(text.bytes[text.size] == '\0');
    text_appendf(transcript, " %zu:", text.size);
    text_append(transcript, text);
}

static void read_requests(Reading *reading, Text *input) {
    Arena *arena = reading->transcript.arena;
    WorkRequest request;
    while (!reading->decoder.fault && work_decode(&reading->decoder, input, arena, &request) == WORK_COMPLETE) {
        text_appendf(&reading->transcript, "\n%d %d", request.id, request.cancels);
        record(&reading->transcript, request.sandbox);
        FOR_EACH (argument, request.arguments) record(&reading->transcript, *argument);
        respond(arena, reading->decoder.framing, &request);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Text input = {(const char *)data, size};
    Arena arena = {0};
    Reading in_pieces = {.transcript.arena = &arena};
    for (Trickle trickle = {.to_come = input}; trickle_more(&trickle);) read_requests(&in_pieces, &trickle.unread);
    Reading whole = {.transcript.arena = &arena};
    read_requests(&whole, &input);
    INVARIANT(text_equal(text_finish(&whole.transcript), text_finish(&in_pieces.transcript)));
    INVARIANT(whole.decoder.fault == in_pieces.decoder.fault);
    arena_free(&arena);
    return 0;
}
