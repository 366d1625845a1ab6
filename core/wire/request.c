// The payload is a row of NUL-terminated words: those of Field, then the arguments, then the input, which may hold NUL.
#include "core/wire/request.h"

#include "core/wire/frame.h"

#include <inttypes.h>
#include <stdlib.h>

// Changes whenever frames or fields do. It catches a secc that was not rebuilt with the secd beside it.
#define PROTOCOL "secd/1"

typedef enum {
    FIELD_PROTOCOL,
    FIELD_BUILD,
    FIELD_DIRECTORY,
    FIELD_LIBRARY,
    FIELD_RUN_DIRECTORY,
    FIELD_CACHE_DIRECTORY,
    FIELD_CACHE_SIZE,
    FIELD_AWAITED_REVISION,
    FIELD_UMASK,
    FIELD_TERMINAL,
    FIELD_COLOR,
    FIELD_INPUT_SIZE,

    FIELD_COUNT
} Field;

static void append_word(TextBuffer *payload, const char *word) {
    text_append(payload, (Text){word, strlen(word) + 1});
}

void request_encode(TextBuffer *out, const Request *request, const char *build) {
    TextBuffer payload = {.arena = out->arena};
    const char *fields[FIELD_COUNT] = {
        [FIELD_PROTOCOL] = PROTOCOL,
        [FIELD_BUILD] = build,
        [FIELD_DIRECTORY] = request->directory,
        [FIELD_LIBRARY] = request->library,
        [FIELD_RUN_DIRECTORY] = request->run_directory,
        [FIELD_CACHE_DIRECTORY] = request->cache_directory ? request->cache_directory : "",
        [FIELD_CACHE_SIZE] = text_format(out->arena, "%" PRIu64, request->cache_size).bytes,
        [FIELD_AWAITED_REVISION] = text_format(out->arena, "%" PRIu64, request->awaited_revision).bytes,
        [FIELD_UMASK] = text_format(out->arena, "%o", request->umask).bytes,
        [FIELD_TERMINAL] = request->terminal ? "1" : "",
        [FIELD_INPUT_SIZE] = text_format(out->arena, "%zu", request->input.size).bytes,
        [FIELD_COLOR] = request->color ? "1" : "",
    };
    for (size_t i = 0; i < FIELD_COUNT; i++) append_word(&payload, fields[i]);
    FOR_EACH (argument, request->arguments) append_word(&payload, *argument);
    text_append(&payload, request->input);
    append_word(&payload, "");
    frame_append(out, FRAME_REQUEST, text_finish(&payload));
}

bool request_decode(Arena *arena, Text payload, const char *build, Request *request) {
    if (!payload.size || payload.bytes[payload.size - 1] != '\0') return false;
    Array(const char *) words = {0};
    size_t offset = 0;
    size_t input_size = 0;
    for (; payload.size - offset > 1 && payload.size - offset - 1 > input_size;
         offset += strlen(payload.bytes + offset) + 1) {
        if (words.count == FIELD_INPUT_SIZE) input_size = strtoull(payload.bytes + offset, NULL, 10);
        ARRAY_PUSH(arena, &words, payload.bytes + offset);
    }
    if (offset == payload.size || payload.size - offset - 1 != input_size) return false;
    if (words.count < FIELD_COUNT) return false;
    if (strcmp(words.items[FIELD_PROTOCOL], PROTOCOL) != 0 || strcmp(words.items[FIELD_BUILD], build) != 0)
        return false;
    *request = (Request){
        .directory = words.items[FIELD_DIRECTORY],
        .library = words.items[FIELD_LIBRARY],
        .run_directory = words.items[FIELD_RUN_DIRECTORY],
        .cache_directory = words.items[FIELD_CACHE_DIRECTORY],
        .cache_size = strtoull(words.items[FIELD_CACHE_SIZE], NULL, 10),
        .awaited_revision = strtoull(words.items[FIELD_AWAITED_REVISION], NULL, 10),
        .umask = (unsigned)strtoul(words.items[FIELD_UMASK], NULL, 8),
        .terminal = words.items[FIELD_TERMINAL][0] != '\0',
        .color = words.items[FIELD_COLOR][0] != '\0',
        .input = {payload.bytes + offset, input_size},
        .arguments = {words.items + FIELD_COUNT, words.count - FIELD_COUNT},
    };
    return true;
}
