// Between byte offsets and the protocol's lines and characters, which count from 0 in the units that were agreed.
#pragma once

#include "core/diagnostics/diagnostic.h"
#include "core/diagnostics/json.h"

typedef enum { ENCODING_UTF16, ENCODING_UTF8, ENCODING_UTF32 } Encoding;

typedef struct {
    uint32_t line;
    uint32_t character;
} Position;

// One past the end of its line or of the text is at that end, and one inside a character is at its start.
uint32_t position_offset(Text text, const json_t *position, Encoding encoding);
Position position_of(const Place *place, uint32_t offset, Encoding encoding);
uint32_t position_width(Text text, Encoding encoding);
json_t *position_to_json(Position position);
json_t *position_range(const Place *place, Encoding encoding);
