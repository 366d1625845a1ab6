#include "core/wire/launch.h"

#include <elf.h>

static bool read_at(Text bytes, uint64_t offset, void *into, size_t size) {
    if (offset > bytes.size || size > bytes.size - offset) return false;
    memcpy(into, bytes.bytes + offset, size);
    return true;
}

static uint64_t padded(uint64_t size) {
    return (size + 3) & ~(uint64_t)3;
}

static const char *find_in_notes(Arena *arena, Text prefix, const Elf64_Phdr *segment) {
    Elf64_Nhdr note;
    uint64_t offset = segment->p_offset;
    while (offset - segment->p_offset < segment->p_filesz && read_at(prefix, offset, &note, sizeof note)) {
        uint64_t content = offset + sizeof note + padded(note.n_namesz);
        offset = content + padded(note.n_descsz);
        if (note.n_type != NT_GNU_BUILD_ID || offset > prefix.size) continue;
        TextBuffer id = {.arena = arena};
        for (size_t i = 0; i < note.n_descsz; i++) text_appendf(&id, "%02x", (uint8_t)prefix.bytes[content + i]);
        return id.bytes;
    }
    return NULL;
}

const char *launch_build_id(Arena *arena, Text prefix) {
    Elf64_Ehdr header;
    if (!text_starts_with(prefix, TEXT(ELFMAG)) || !read_at(prefix, 0, &header, sizeof header)) return NULL;
    Elf64_Phdr segment;
    for (size_t i = 0; i < header.e_phnum; i++) {
        if (!read_at(prefix, header.e_phoff + i * sizeof segment, &segment, sizeof segment)) break;
        const char *id = segment.p_type == PT_NOTE ? find_in_notes(arena, prefix, &segment) : NULL;
        if (id) return id;
    }
    return NULL;
}

const char *launch_socket_name(Arena *arena, const char *build) {
    return text_format(arena, "%.16s.socket", build).bytes;
}
