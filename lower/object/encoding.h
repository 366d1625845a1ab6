// Reading and writing the integers of ELF and DWARF, in a target's byte order.
#pragma once

#include "core/base/invariant.h"
#include "lower/target.h"

// Consumes bytes that someone else owns. Reading past their end is an invariant failure.
typedef struct {
    const Target *target;
    Text rest;
} Decoder;

// Start one as `Encoder encoder = {target, {.arena = arena}}`.
typedef struct {
    const Target *target;
    TextBuffer buffer;
} Encoder;

Text decode_bytes(Decoder *decoder, size_t size);
uint64_t decode_fixed(Decoder *decoder, unsigned size);
uint64_t decode_word(Decoder *decoder);
uint64_t decode_unsigned(Decoder *decoder);
int64_t decode_signed(Decoder *decoder);
Text decode_string(Decoder *decoder);

void encode_bytes(Encoder *encoder, Text bytes);
// Like encode_bytes, but may spare the copy. The bytes must outlive the encoder, and are not to be overwritten.
void encode_borrowed(Encoder *encoder, Text bytes);
void encode_zeros(Encoder *encoder, size_t count);
void encode_alignment(Encoder *encoder, size_t alignment);
void encode_fixed(Encoder *encoder, uint64_t value, unsigned size);
void encode_word(Encoder *encoder, uint64_t value);
void encode_unsigned(Encoder *encoder, uint64_t value);
void encode_signed(Encoder *encoder, int64_t value);
// Up to its first NUL, and then a NUL.
void encode_string(Encoder *encoder, Text text);
// Overwrites bytes that were encoded before.
void encode_fixed_at(Encoder *encoder, size_t offset, uint64_t value, unsigned size);

static inline Text encoded_bytes(const Encoder *encoder) {
    return (Text){encoder->buffer.bytes, encoder->buffer.size};
}
