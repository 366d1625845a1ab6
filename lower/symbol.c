#include "lower/symbol.h"

#include "core/model/foreign.h"

// '@' starts a version for the linker.
static bool needs_escape(unsigned char byte) {
    return byte < ' ' || byte == 0x7F || byte == '%' || byte == '@' || byte == '"' || byte == '\\';
}

// Without a dot it could be a function that LLVM knows or calls; the rest are intrinsics, labels and mapping symbols.
static bool is_reserved(Text name) {
    return !name.size || !memchr(name.bytes, '.', name.size) || name.bytes[0] == '.' || name.bytes[0] == '$' ||
           text_starts_with(name, TEXT("llvm."));
}

Text symbol_spelling(Arena *arena, Text name) {
    Text prefix = TEXT(C_SYMBOL_PREFIX);
    if (text_starts_with(name, prefix)) return (Text){name.bytes + prefix.size, name.size - prefix.size};
    bool reserved = is_reserved(name);
    size_t plain = 0;
    while (plain < name.size && !needs_escape((unsigned char)name.bytes[plain])) plain++;
    if (!reserved && plain == name.size) return name;

    TextBuffer spelling = {.arena = arena};
    if (reserved) text_append(&spelling, TEXT("%."));
    for (size_t i = 0; i < name.size; i++) {
        unsigned char byte = (unsigned char)name.bytes[i];
        text_appendf(&spelling, needs_escape(byte) ? "%%%02X" : "%c", byte);
    }
    return text_finish(&spelling);
}

Text symbol_origin_name(Arena *arena, Text function) {
    TextBuffer name = {.arena = arena};
    text_append(&name, TEXT("origin of "));
    text_append(&name, function);
    return text_finish(&name);
}
