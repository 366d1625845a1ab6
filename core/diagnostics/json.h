// Between Text and jansson, for every JSON document that the tools write.
#pragma once

#include "core/base/text.h"

#include <jansson.h>

// A new string. JSON must be UTF-8, so each invalid byte becomes U+FFFD.
json_t *json_from_text(Text text);
// Appends the document as one line, and releases it.
void json_print_and_release(TextBuffer *out, json_t *document);
