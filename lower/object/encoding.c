#include "lower/object/encoding.h"

#include "core/base/rounding.h"

#include "core/base/array.h"

#include <endian.h>

enum { LEB_BITS = 7, LEB_MORE = 0x80, LEB_SIGN = 0x40, LEB_VALUE = 0x7F };

Text decode_bytes(Decoder *decoder, size_t size) {
    INVARIANT(size <= decoder->rest.size);
    Text bytes = {decoder->rest.bytes, size};
    decoder->rest = (Text){bytes.bytes + size, decoder->rest.size - size};
    return bytes;
}

uint64_t decode_fixed(Decoder *decoder, unsigned size) {
    const uint8_t *bytes = (const uint8_t *)decode_bytes(decoder, size).bytes;
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++) value = value << 8 | bytes[decoder->target->big_endian ? i : size - 1 - i];
    return value;
}

uint64_t decode_word(Decoder *decoder) {
    return decode_fixed(decoder, decoder->target->word_size);
}

static uint64_t decode_variable(Decoder *decoder, bool is_signed) {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += LEB_BITS) {
        INVARIANT(shift < 64);
        uint64_t byte = decode_fixed(decoder, 1);
        value |= (byte & LEB_VALUE) << shift;
        if (byte & LEB_MORE) continue;
        return is_signed && (byte & LEB_SIGN) ? value | ~(uint64_t)LEB_VALUE << shift : value;
    }
}

uint64_t decode_unsigned(Decoder *decoder) {
    return decode_variable(decoder, false);
}

int64_t decode_signed(Decoder *decoder) {
    return (int64_t)decode_variable(decoder, true);
}

Text decode_string(Decoder *decoder) {
    Text text = decode_bytes(decoder, strnlen(decoder->rest.bytes, decoder->rest.size) + 1);
    return (Text){text.bytes, text.size - 1};
}

static char *extend(Encoder *encoder, size_t size) {
    TextBuffer *buffer = &encoder->buffer;
    buffer->bytes = array_make_room(buffer->arena, buffer->bytes, &buffer->capacity, buffer->size + size + 1, 1);
    buffer->size += size;
    return buffer->bytes + buffer->size - size;
}

void encode_bytes(Encoder *encoder, Text bytes) {
    if (bytes.size) memcpy(extend(encoder, bytes.size), bytes.bytes, bytes.size);
}

// The buffer is left full, so whatever is appended next moves it into the arena first.
void encode_borrowed(Encoder *encoder, Text bytes) {
    TextBuffer *buffer = &encoder->buffer;
    if (buffer->size) {
        encode_bytes(encoder, bytes);
        return;
    }
    buffer->bytes = (char *)bytes.bytes;
    buffer->size = buffer->capacity = bytes.size;
}

void encode_zeros(Encoder *encoder, size_t count) {
    memset(extend(encoder, count), 0, count);
}

void encode_alignment(Encoder *encoder, size_t alignment) {
    encode_zeros(encoder, round_up(encoder->buffer.size, alignment) - encoder->buffer.size);
}

void encode_fixed_at(Encoder *encoder, size_t offset, uint64_t value, unsigned size) {
    INVARIANT(offset + size <= encoder->buffer.size);
    char *bytes = encoder->buffer.bytes + offset;
    uint64_t ordered = encoder->target->big_endian ? htobe64(value << (64 - 8 * size)) : htole64(value);
    memcpy(bytes, &ordered, size);
}

void encode_fixed(Encoder *encoder, uint64_t value, unsigned size) {
    extend(encoder, size);
    encode_fixed_at(encoder, encoder->buffer.size - size, value, size);
}

void encode_word(Encoder *encoder, uint64_t value) {
    encode_fixed(encoder, value, encoder->target->word_size);
}

void encode_unsigned(Encoder *encoder, uint64_t value) {
    for (; value > LEB_VALUE; value >>= LEB_BITS) encode_fixed(encoder, value | LEB_MORE, 1);
    encode_fixed(encoder, value, 1);
}

void encode_signed(Encoder *encoder, int64_t value) {
    for (; value < -LEB_SIGN || value >= LEB_SIGN; value >>= LEB_BITS) {
        encode_fixed(encoder, (uint64_t)value | LEB_MORE, 1);
    }
    encode_fixed(encoder, (uint64_t)value & LEB_VALUE, 1);
}

void encode_string(Encoder *encoder, Text text) {
    encode_bytes(encoder, (Text){text.bytes, text.size ? strnlen(text.bytes, text.size) : 0});
    encode_zeros(encoder, 1);
}
