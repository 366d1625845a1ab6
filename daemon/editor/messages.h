// The base protocol of LSP: JSON messages, each after a header that gives its length in bytes.
#pragma once

#include "core/diagnostics/json.h"

#include <stdint.h>

enum { MESSAGE_SIZE_LIMIT = 64 << 20, MESSAGE_HEADER_LIMIT = 4096 };

// A zeroed reader is at the start of a stream.
typedef struct {
    uint64_t to_skip; // of a message that is too large
    bool is_lost;     // after a bad header, until the next good one
} MessageReader;

// It has a body, which its taker must release, or a fault, which is static.
typedef struct {
    json_t *body;
    const char *fault;
} Message;

// Takes a message off the front of `input`. False if more input is needed; what it has passed over is gone even so.
bool message_take(MessageReader *reader, Text *input, Message *message);
// Appends the message, and releases it.
void message_append(TextBuffer *out, json_t *body);
