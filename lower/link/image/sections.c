#include "lower/link/image/sections.h"

#include "core/base/invariant.h"
#include "core/base/rounding.h"

enum { MEBIBYTE = 1 << 20, PAGE = 4096, LEAST_ROOM = 512, SEGMENT_COUNT = 5, NAMES_SIZE = 128 };

// Code of the small model takes every address to be below 2 GiB.
const SectionInfo SECTIONS[REGION_COUNT] = {
    [REGION_HEADERS] = {"", SHT_NULL, 0, 0, 0},
    [REGION_CODE] = {".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, 4 * MEBIBYTE, 252 * MEBIBYTE},
    [REGION_CONSTANTS] = {".rodata", SHT_PROGBITS, SHF_ALLOC, 256 * MEBIBYTE, 256 * MEBIBYTE},
    [REGION_VARIABLES] = {".data", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE, 512 * MEBIBYTE, 256 * MEBIBYTE},
    [REGION_ZEROS] = {".bss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE, 768 * MEBIBYTE, 1024 * MEBIBYTE},
    [REGION_ABBREVIATIONS] = {".debug_abbrev", SHT_PROGBITS, 0, 0, 256 * MEBIBYTE},
    [REGION_DEBUG_ENTRIES] = {".debug_info", SHT_PROGBITS, 0, 0, 256 * MEBIBYTE},
    [REGION_RANGES] = {".debug_ranges", SHT_PROGBITS, 0, 0, 256 * MEBIBYTE},
    [REGION_LINES] = {".debug_line", SHT_PROGBITS, 0, 0, 256 * MEBIBYTE},
    [REGION_FRAMES] = {".debug_frame", SHT_PROGBITS, 0, 0, 256 * MEBIBYTE},
    [REGION_SYMBOLS] = {".symtab", SHT_SYMTAB, 0, 0, 256 * MEBIBYTE},
    [REGION_NAMES] = {".strtab", SHT_STRTAB, 0, 0, 256 * MEBIBYTE},
};

// The start of the file. The host's own structures serve, as the program is for the host.
typedef struct {
    Elf64_Ehdr file;
    Elf64_Phdr segments[SEGMENT_COUNT];
    Elf64_Shdr sections[REGION_COUNT + 1];
    char names[NAMES_SIZE];
} Headers;

RegionKind sections_find(const char *name) {
    RegionKind kind = REGION_CODE;
    while (kind < REGION_COUNT && strcmp(SECTIONS[kind].name, name) != 0) kind++;
    return kind;
}

static uint64_t size_in_file(const Sections *sections, RegionKind kind) {
    return SECTIONS[kind].type == SHT_NOBITS ? 0 : sections->regions[kind].size;
}

static bool fits_file(const Sections *sections) {
    for (RegionKind kind = 0; kind < REGION_COUNT; kind++) {
        if (size_in_file(sections, kind) > sections->file_offsets[kind + 1] - sections->file_offsets[kind])
            return false;
    }
    return true;
}

static void place_in_file(Sections *sections) {
    for (RegionKind kind = 0; kind < REGION_COUNT; kind++) {
        uint64_t size = size_in_file(sections, kind);
        uint64_t end = sections->file_offsets[kind] + size + size / 8 + LEAST_ROOM;
        bool next_is_loaded = kind + 1 < REGION_COUNT && SECTIONS[kind + 1].address;
        sections->file_offsets[kind + 1] = round_up(end, next_is_loaded ? PAGE : sizeof(uint64_t));
    }
}

static Elf64_Shdr section_header(const Sections *sections, RegionKind kind) {
    const SectionInfo *info = &SECTIONS[kind];
    Elf64_Shdr header = {.sh_type = info->type,
                         .sh_flags = info->flags,
                         .sh_addr = info->address,
                         .sh_offset = sections->file_offsets[kind],
                         .sh_size = sections->regions[kind].size,
                         .sh_addralign = info->address ? PAGE : 1};
    if (kind == REGION_SYMBOLS) {
        header.sh_link = REGION_NAMES;
        header.sh_info = 1; // the first that is global
        header.sh_entsize = sizeof(Elf64_Sym);
        header.sh_addralign = sizeof(uint64_t);
    }
    return header;
}

static Elf64_Phdr segment_header(const Elf64_Shdr *section) {
    return (Elf64_Phdr){
        .p_type = PT_LOAD,
        .p_flags = PF_R | (section->sh_flags & SHF_WRITE ? PF_W : 0) | (section->sh_flags & SHF_EXECINSTR ? PF_X : 0),
        .p_offset = section->sh_offset,
        .p_vaddr = section->sh_addr,
        .p_paddr = section->sh_addr,
        .p_filesz = section->sh_type == SHT_NOBITS ? 0 : section->sh_size,
        .p_memsz = section->sh_size,
        .p_align = PAGE,
    };
}

static Elf64_Ehdr file_header(uint64_t entry_point) {
    return (Elf64_Ehdr){
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_EXEC,
        .e_machine = EM_X86_64,
        .e_version = EV_CURRENT,
        .e_entry = entry_point,
        .e_phoff = offsetof(Headers, segments),
        .e_shoff = offsetof(Headers, sections),
        .e_ehsize = sizeof(Elf64_Ehdr),
        .e_phentsize = sizeof(Elf64_Phdr),
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = REGION_COUNT + 1,
        .e_shstrndx = REGION_COUNT,
    };
}

static void name_sections(Headers *headers) {
    size_t size = 0;
    for (RegionKind kind = 0; kind <= REGION_COUNT; kind++) {
        Text name = kind < REGION_COUNT ? text_of(SECTIONS[kind].name) : TEXT(".shstrtab");
        INVARIANT(size + name.size < NAMES_SIZE);
        headers->sections[kind].sh_name = (uint32_t)size;
        memcpy(headers->names + size, name.bytes, name.size);
        size += name.size + 1;
    }
}

bool sections_write_headers(Sections *sections, uint64_t entry_point) {
    Region *region = &sections->regions[REGION_HEADERS];
    region->size = sizeof(Headers);
    bool has_outgrown = !fits_file(sections);
    if (has_outgrown) place_in_file(sections);

    Headers headers = {.file = file_header(entry_point)};
    for (RegionKind kind = REGION_CODE; kind < REGION_COUNT; kind++) {
        Elf64_Shdr *section = &headers.sections[kind];
        *section = section_header(sections, kind);
        if (section->sh_addr && section->sh_size) headers.segments[headers.file.e_phnum++] = segment_header(section);
    }
    headers.segments[headers.file.e_phnum++] = (Elf64_Phdr){.p_type = PT_GNU_STACK, .p_flags = PF_R | PF_W};
    headers.sections[REGION_COUNT] = (Elf64_Shdr){
        .sh_type = SHT_STRTAB, .sh_offset = offsetof(Headers, names), .sh_size = NAMES_SIZE, .sh_addralign = 1};
    name_sections(&headers);
    region_write(region, (Block){0, sizeof headers}, (Text){(const char *)&headers, sizeof headers});
    return has_outgrown;
}
