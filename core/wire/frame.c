#include "core/wire/frame.h"

#include <endian.h>
#include <stdint.h>

void frame_append(TextBuffer *out, FrameKind kind, Text payload) {
    for (;;) {
        size_t size = payload.size < FRAME_LARGEST_PAYLOAD ? payload.size : FRAME_LARGEST_PAYLOAD;
        char header[FRAME_HEADER_SIZE] = {(char)kind};
        uint32_t encoded_size = htole32((uint32_t)size);
        memcpy(header + 1, &encoded_size, sizeof encoded_size);
        text_append(out, (Text){header, sizeof header});
        text_append(out, (Text){payload.bytes, size});
        if (size == payload.size) return;
        payload = (Text){payload.bytes + size, payload.size - size};
    }
}

FrameStatus frame_take(Text *input, Frame *frame) {
    if (input->size < FRAME_HEADER_SIZE) return FRAME_INCOMPLETE;
    uint8_t kind = (uint8_t)input->bytes[0];
    uint32_t size;
    memcpy(&size, input->bytes + 1, sizeof size);
    size = le32toh(size);
    if (kind >= FRAME_KIND_COUNT || size > FRAME_LARGEST_PAYLOAD) return FRAME_MALFORMED;
    if (input->size - FRAME_HEADER_SIZE < size) return FRAME_INCOMPLETE;
    *frame = (Frame){(FrameKind)kind, {input->bytes + FRAME_HEADER_SIZE, size}};
    *input = (Text){frame->payload.bytes + size, input->size - FRAME_HEADER_SIZE - size};
    return FRAME_COMPLETE;
}
