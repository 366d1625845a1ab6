#include "daemon/editor/messages.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#define LENGTH_FIELD "Content-Length:"
enum { MOST_DIGITS = 18 };

static void advance(Text *input, size_t size) {
    *input = (Text){input->bytes + size, input->size - size};
}

static const char *find(Text text, Text wanted) {
    return text.size ? memmem(text.bytes, text.size, wanted.bytes, wanted.size) : NULL;
}

// Every line of the header ends in CRLF. -1 if none of them gives a length.
static int64_t content_length(Text header) {
    size_t name_size = strlen(LENGTH_FIELD);
    for (const char *end; (end = find(header, TEXT("\r\n"))); advance(&header, (size_t)(end - header.bytes) + 2)) {
        if ((size_t)(end - header.bytes) < name_size || strncasecmp(header.bytes, LENGTH_FIELD, name_size) != 0)
            continue;
        const char *digits = header.bytes + name_size;
        digits += strspn(digits, " \t");
        size_t count = strspn(digits, "0123456789");
        bool is_number = count && count <= MOST_DIGITS && digits + count + strspn(digits + count, " \t") == end;
        return is_number ? strtoll(digits, NULL, 10) : -1;
    }
    return -1;
}

static bool regain_footing(MessageReader *reader, Text *input) {
    size_t skipped = reader->to_skip < input->size ? reader->to_skip : input->size;
    advance(input, skipped);
    reader->to_skip -= skipped;
    if (!reader->is_lost) return !reader->to_skip;
    const char *header = find(*input, TEXT(LENGTH_FIELD));
    reader->is_lost = !header;
    if (header) advance(input, (size_t)(header - input->bytes));
    if (!header && input->size > sizeof LENGTH_FIELD) advance(input, input->size - sizeof LENGTH_FIELD);
    return header;
}

bool message_take(MessageReader *reader, Text *input, Message *message) {
    if (!regain_footing(reader, input)) return false;
    Text front = {input->bytes, input->size < MESSAGE_HEADER_LIMIT ? input->size : MESSAGE_HEADER_LIMIT};
    const char *blank_line = find(front, TEXT("\r\n\r\n"));
    if (!blank_line && front.size < MESSAGE_HEADER_LIMIT) return false;
    size_t header_size = blank_line ? (size_t)(blank_line - input->bytes) + 4 : 0;
    int64_t length = content_length((Text){input->bytes, header_size});
    *message = (Message){0};
    if (length < 0) {
        message->fault = "the header has no valid Content-Length";
        reader->is_lost = true;
        advance(input, 1);
    } else if (length > MESSAGE_SIZE_LIMIT) {
        message->fault = "the message is larger than 64 MiB";
        reader->to_skip = header_size + (uint64_t)length;
    } else if (input->size - header_size < (size_t)length) {
        return false;
    } else {
        message->body = json_loadb(input->bytes + header_size, (size_t)length, JSON_ALLOW_NUL | JSON_DECODE_ANY, NULL);
        if (!message->body) message->fault = "the message is not valid JSON";
        advance(input, header_size + (size_t)length);
    }
    return true;
}

void message_append(TextBuffer *out, json_t *body) {
    json_object_set_new(body, "jsonrpc", json_string("2.0"));
    char *text = json_dumps(body, JSON_COMPACT);
    text_appendf(out, LENGTH_FIELD " %zu\r\n\r\n", strlen(text));
    text_append(out, text_of(text));
    free(text);
    json_decref(body);
}
