// The input is read three ways: as what a socket received, as a request's payload, and as arguments, one a line.
#include "target.h"

#include "core/wire/argument_files.h"
#include "core/wire/command_line.h"
#include "core/wire/frame.h"
#include "core/wire/help.h"

#include <errno.h>

#define BUILD "build"

// The input is also the one file of arguments, `@self`.
static int read_argument_file(void *context, const char *path, Arena *arena, Text *contents) {
    if (strcmp(path, "self") != 0) return ENOENT;
    *contents = text_copy(arena, *(Text *)context);
    return 0;
}

// A value reaches the compiler as it was written.
static void require_given(Words arguments, const char *value) {
    if (!value) return;
    FOR_EACH (argument, arguments) {
        if (text_ends_with(text_of(*argument), text_of(value))) return;
    }
    INVARIANT_FAIL("a value is no part of any argument");
}

static void parse(Arena *arena, Words arguments) {
    Diagnostics diagnostics = {0};
    CommandLine line = command_line_parse(arena, arguments, &diagnostics);
    INVARIANT(diagnostics.count <= 1 && line.command < COMMAND_COUNT && line.platform);
    const char *values[] = {line.input, line.expression, line.output, line.profile, line.test_pattern, line.root};
    for (size_t i = 0; i < COUNT_OF(values); i++) require_given(arguments, values[i]);
    FOR_EACH (parameter, line.parameters) require_given(arguments, *parameter);
    TextBuffer printed = {.arena = arena};
    command_line_print_diagnostics(&printed, &line, &diagnostics, (DiagnosticStyle){0});
    if (!diagnostics.count) help_answer(&printed, &line, &diagnostics);
}

static void require_round_trip(Arena *arena, const Request *request) {
    TextBuffer encoded = {.arena = arena};
    request_encode(&encoded, request, BUILD);
    Text stream = text_finish(&encoded);
    Frame frame;
    Request decoded;
    INVARIANT(frame_take(&stream, &frame) == FRAME_COMPLETE && !stream.size);
    INVARIANT(request_decode(arena, frame.payload, BUILD, &decoded));
    INVARIANT(text_equal(decoded.input, request->input) && strcmp(decoded.directory, request->directory) == 0);
    INVARIANT(decoded.arguments.count == request->arguments.count);
    for (size_t i = 0; i < decoded.arguments.count; i++)
        INVARIANT(strcmp(decoded.arguments.items[i], request->arguments.items[i]) == 0);
}

static void read_payload(Arena *arena, Text payload) {
    Request request;
    if (!request_decode(arena, payload, BUILD, &request)) return;
    require_round_trip(arena, &request);
    parse(arena, request.arguments);
}

static void read_stream(Arena *arena, Text stream) {
    Text rest = stream;
    TextBuffer again = {.arena = arena};
    for (Frame frame; frame_take(&rest, &frame) == FRAME_COMPLETE;) {
        frame_append(&again, frame.kind, frame.payload);
        if (frame.kind == FRAME_REQUEST) read_payload(arena, frame.payload);
    }
    INVARIANT(text_equal(text_finish(&again), (Text){stream.bytes, stream.size - rest.size}));
}

static void read_lines(Arena *arena, Text input) {
    Array(Word) words = {0};
    for (Text rest = input; rest.size;)
        ARRAY_PUSH(arena, &words, text_copy(arena, target_take_until(&rest, '\n')).bytes);
    Diagnostics diagnostics = {0};
    Words arguments = argument_files_expand(arena, (Words){words.items, words.count},
                                            (ArgumentReader){read_argument_file, &input}, &diagnostics);
    if (diagnostics.count) return;
    require_round_trip(arena, &(Request){"/", "/", "/", .input = input, .arguments = arguments});
    parse(arena, arguments);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Text input = {(const char *)data, size};
    Arena arena = {0};
    read_stream(&arena, input);
    read_payload(&arena, input);
    read_lines(&arena, input);
    arena_free(&arena);
    return 0;
}
