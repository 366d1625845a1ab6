#include "lower/link/archive.h"

#include "lower/link/product.h"

#include <ar.h>
#include <arpa/inet.h>

void archive_append_member(TextBuffer *archive, const char *name, Text contents) {
    text_appendf(archive, "%-16s%-12d%-6d%-6d%-8d%-10zu%s", name, 0, 0, 0, 644, contents.size, ARFMAG);
    text_append(archive, contents);
    if (contents.size % 2) text_append(archive, TEXT("\n"));
}

static void append_number(TextBuffer *index, size_t value) {
    uint32_t big_endian = htonl((uint32_t)value);
    text_append(index, (Text){(const char *)&big_endian, sizeof big_endian});
}

Text archive_of_object(const Link *link, Text object) {
    Spellings symbols = product_public_symbols(link);
    size_t index_size = sizeof(uint32_t);
    FOR_EACH (symbol, symbols) index_size += sizeof(uint32_t) + symbol->size + 1;
    TextBuffer index = {.arena = link->arena};
    append_number(&index, symbols.count);
    for (size_t i = 0; i < symbols.count; i++)
        append_number(&index, SARMAG + sizeof(struct ar_hdr) + index_size + index_size % 2);
    FOR_EACH (symbol, symbols) text_appendf(&index, "%.*s%c", TEXT_ARG(*symbol), 0);

    TextBuffer archive = {.arena = link->arena};
    text_append(&archive, TEXT(ARMAG));
    archive_append_member(&archive, "/", text_finish(&index));
    archive_append_member(&archive, "sec.o/", object);
    return text_finish(&archive);
}
