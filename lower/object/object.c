#include "lower/object/object.h"

// The arrays follow in this order, which is that of falling alignment.
typedef struct {
    uint64_t relocation_count;
    uint64_t piece_count;
    uint64_t row_count;
} PackedHeader;

#define SPAN_BYTES(span) ((Text){(const char *)(span).items, (span).count * sizeof *(span).items})

Text object_pack(const ObjectCode *code, Arena *arena) {
    PackedHeader header = {code->relocations.count, code->pieces.count, code->rows.count};
    TextBuffer packed = {.arena = arena};
    text_append(&packed, (Text){(const char *)&header, sizeof header});
    text_append(&packed, SPAN_BYTES(code->relocations));
    text_append(&packed, SPAN_BYTES(code->pieces));
    text_append(&packed, SPAN_BYTES(code->rows));
    text_append(&packed, code->bytes);
    return text_finish(&packed);
}

ObjectCode object_unpack(Text packed) {
    const PackedHeader *header = (const PackedHeader *)packed.bytes;
    const Relocation *relocations = (const Relocation *)(header + 1);
    const Piece *pieces = (const Piece *)(relocations + header->relocation_count);
    const LineRow *rows = (const LineRow *)(pieces + header->piece_count);
    const char *bytes = (const char *)(rows + header->row_count);
    return (ObjectCode){
        .pieces = {pieces, header->piece_count},
        .relocations = {relocations, header->relocation_count},
        .rows = {rows, header->row_count},
        .bytes = {bytes, packed.size - (size_t)(bytes - packed.bytes)},
    };
}
