#include "daemon/worker/protocol.h"

#include "core/diagnostics/json.h"

#include <worker_protocol.pb-c.h>

enum { VARINT_BITS = 7, VARINT_CONTINUES = 1 << VARINT_BITS, LONGEST_SIZE = 5 };

#define TOO_LARGE "a request is larger than 64 MiB"

static WorkStatus refuse(WorkDecoder *decoder, const char *fault) {
    decoder->fault = fault;
    return WORK_MALFORMED;
}

static Text take(Text *input, size_t size) {
    Text taken = {input->bytes, size};
    *input = (Text){input->bytes + size, input->size - size};
    return taken;
}

static Text copy_binary(Arena *arena, ProtobufCBinaryData data) {
    return text_copy(arena, (Text){data.len ? (const char *)data.data : "", data.len});
}

// Request = varint(size) WorkRequest
static WorkStatus decode_protobuf(WorkDecoder *decoder, Text *input, Arena *arena, WorkRequest *request) {
    uint64_t size = 0;
    size_t header = 0;
    for (uint8_t byte = VARINT_CONTINUES; byte & VARINT_CONTINUES; header++) {
        if (header == LONGEST_SIZE) return refuse(decoder, TOO_LARGE);
        if (header == input->size) return WORK_INCOMPLETE;
        byte = (uint8_t)input->bytes[header];
        size |= (uint64_t)(byte % VARINT_CONTINUES) << (VARINT_BITS * header);
    }
    if (size > WORK_LARGEST_REQUEST) return refuse(decoder, TOO_LARGE);
    if (input->size - header < size) return WORK_INCOMPLETE;
    take(input, header);
    Bazel__WorkRequest *message = bazel__work_request__unpack(NULL, size, (const uint8_t *)take(input, size).bytes);
    if (!message) return refuse(decoder, "a message is not a WorkRequest in protobuf");
    *request = (WorkRequest){
        .sandbox = copy_binary(arena, message->sandbox_dir), .id = message->request_id, .cancels = message->cancel};
    for (size_t i = 0; i < message->n_arguments; i++)
        ARRAY_PUSH(arena, &request->arguments, copy_binary(arena, message->arguments[i]));
    bazel__work_request__free_unpacked(message, NULL);
    return WORK_COMPLETE;
}

// Nothing marks the end of a JSON request but the brace that closes it.
static bool find_closing_brace(WorkDecoder *decoder, Text input) {
    while (decoder->searched < input.size) {
        char byte = input.bytes[decoder->searched++];
        if (byte == '"') {
            decoder->in_string = !decoder->in_string;
        } else if (decoder->in_string) {
            decoder->searched += byte == '\\';
        } else if (byte == '{') {
            decoder->depth++;
        } else if (byte == '}' && --decoder->depth == 0) {
            return true;
        }
    }
    return false;
}

// Protobuf's JSON form allows a field under either name, and null for its default.
static json_t *field(const json_t *document, const char *name, const char *declared_name) {
    json_t *value = json_object_get(document, name);
    if (!value) value = json_object_get(document, declared_name);
    return json_is_null(value) ? NULL : value;
}

static Text copy_string(Arena *arena, const json_t *string) {
    return string ? text_copy(arena, (Text){json_string_value(string), json_string_length(string)}) : TEXT("");
}

// Returns what is wrong, or NULL.
static const char *read_fields(const json_t *document, Arena *arena, WorkRequest *request) {
    json_t *arguments = field(document, "arguments", "arguments");
    json_t *id = field(document, "requestId", "request_id");
    json_t *cancel = field(document, "cancel", "cancel");
    json_t *sandbox = field(document, "sandboxDir", "sandbox_dir");
    json_int_t number = json_integer_value(id);
    if (id && (!json_is_integer(id) || number != (int32_t)number)) return "`requestId` is not a 32-bit integer";
    if (cancel && !json_is_boolean(cancel)) return "`cancel` is not a boolean";
    if (sandbox && !json_is_string(sandbox)) return "`sandboxDir` is not a string";
    if (arguments && !json_is_array(arguments)) return "`arguments` is not an array";
    *request =
        (WorkRequest){.sandbox = copy_string(arena, sandbox), .id = (int32_t)number, .cancels = json_is_true(cancel)};
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        json_t *argument = json_array_get(arguments, i);
        if (!json_is_string(argument)) return "an argument is not a string";
        ARRAY_PUSH(arena, &request->arguments, copy_string(arena, argument));
    }
    return NULL;
}

static WorkStatus decode_json(WorkDecoder *decoder, Text *input, Arena *arena, WorkRequest *request) {
    while (input->size && *input->bytes && strchr(" \t\r\n", *input->bytes)) take(input, 1);
    if (input->size && *input->bytes != '{') return refuse(decoder, "a request is not a JSON object");
    bool is_closed = find_closing_brace(decoder, *input);
    if (decoder->searched > WORK_LARGEST_REQUEST) return refuse(decoder, TOO_LARGE);
    if (!is_closed) return WORK_INCOMPLETE;
    Text text = take(input, decoder->searched);
    decoder->searched = 0;
    json_t *document = json_loadb(text.bytes, text.size, JSON_ALLOW_NUL, NULL);
    const char *fault = document ? read_fields(document, arena, request) : "a request is not valid JSON";
    json_decref(document);
    return fault ? refuse(decoder, fault) : WORK_COMPLETE;
}

WorkStatus work_decode(WorkDecoder *decoder, Text *input, Arena *arena, WorkRequest *request) {
    if (decoder->framing == FRAMING_UNKNOWN) {
        // A message of 123 bytes also starts with a brace, but none goes on with a quote.
        if (!input->size || text_equal(*input, TEXT("{"))) return WORK_INCOMPLETE;
        decoder->framing = text_starts_with(*input, TEXT("{\"")) ? FRAMING_JSON : FRAMING_PROTOBUF;
    }
    return (decoder->framing == FRAMING_JSON ? decode_json : decode_protobuf)(decoder, input, arena, request);
}

static void encode_protobuf(TextBuffer *out, const WorkResponse *response, const char *output) {
    Bazel__WorkResponse message = BAZEL__WORK_RESPONSE__INIT;
    message.exit_code = response->exit_code;
    message.output = (char *)output;
    message.request_id = response->id;
    message.was_cancelled = response->was_cancelled;
    size_t size = bazel__work_response__get_packed_size(&message);
    size_t rest = size;
    for (; rest >= VARINT_CONTINUES; rest >>= VARINT_BITS)
        text_append(out, (Text){&(char){(char)(rest | VARINT_CONTINUES)}, 1});
    text_append(out, (Text){&(char){(char)rest}, 1});
    uint8_t *packed = arena_alloc(out->arena, size + 1);
    text_append(out, (Text){(const char *)packed, bazel__work_response__pack(&message, packed)});
}

void work_encode(TextBuffer *out, Framing framing, const WorkResponse *response) {
    json_t *output = json_from_text(response->output); // both framings need UTF-8
    if (framing == FRAMING_PROTOBUF) {
        encode_protobuf(out, response, json_string_value(output));
        json_decref(output);
        return;
    }
    json_t *document =
        json_pack("{s:i, s:o, s:i}", "exitCode", response->exit_code, "output", output, "requestId", response->id);
    if (response->was_cancelled) json_object_set_new(document, "wasCancelled", json_true());
    json_print_and_release(out, document);
}
