// The messages of Bazel's persistent workers, in both framings. Nothing here does I/O.
#pragma once

#include "core/base/array.h"
#include "core/base/text.h"

enum { WORK_LARGEST_REQUEST = 64 << 20 };

typedef struct {
    Array(Text) arguments; // each ends in NUL, and may hold more
    Text sandbox;
    int32_t id;
    bool cancels;
} WorkRequest;

typedef struct {
    int32_t id;
    int32_t exit_code;
    Text output;
    bool was_cancelled;
} WorkResponse;

typedef enum { FRAMING_UNKNOWN, FRAMING_JSON, FRAMING_PROTOBUF } Framing;

// One stream of requests. A zeroed one stands at its start.
typedef struct {
    Framing framing;
    // How far the search for the end of a JSON request has come, so that no byte is searched twice.
    size_t searched;
    size_t depth;
    bool in_string;
    const char *fault; // why the stream is malformed
} WorkDecoder;

typedef enum { WORK_COMPLETE, WORK_INCOMPLETE, WORK_MALFORMED } WorkStatus;

// Takes a request off the front of `input`, and copies it to the arena. After WORK_INCOMPLETE, call again with what is
// left of the input and more. After WORK_MALFORMED, no later request can be found.
WorkStatus work_decode(WorkDecoder *decoder, Text *input, Arena *arena, WorkRequest *request);
void work_encode(TextBuffer *out, Framing framing, const WorkResponse *response);
