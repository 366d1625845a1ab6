// WebAssembly objects are not ELF, so they reach the linker as LLVM wrote them, and their data goes through LLVM too.
#include "lower/units/build.h"

#include "lower/symbol.h"

enum { WORD = 4, ORIGIN_WORDS = 5 };

typedef Array(PlacedData) DataList;

static CodeData *add_data(Arena *arena, DataList *list, Text name, Text bytes, uint32_t alignment) {
    CodeData *data = ARENA_NEW(arena, CodeData, 1);
    *data = (CodeData){
        .name = name, .size = bytes.size, .alignment = alignment, .bytes = {(const uint8_t *)bytes.bytes, bytes.size}};
    ARRAY_PUSH(arena, list, (PlacedData){data});
    return data;
}

// The five words that code.h describes, and then the function's name. The linker drops those that nothing uses.
static void add_origins(const Link *link, const CodeFile *file, DataList *list) {
    Arena *arena = link->arena;
    Text path = text_format(arena, "path of %s.%.*s", file->in_library ? "library" : "workspace", TEXT_ARG(file->path));
    add_data(arena, list, path, file->path, 1);
    FOR_EACH (placed, file->functions) {
        Text name = placed->function->name;
        Encoder contents = {link->target, {.arena = arena}};
        uint64_t words[ORIGIN_WORDS] = {0, file->path.size, 0, name.size, placed->first_line};
        for (size_t i = 0; i < ORIGIN_WORDS; i++) encode_word(&contents, words[i]);
        encode_bytes(&contents, name);
        CodeData *origin = add_data(arena, list, symbol_origin_name(arena, name), encoded_bytes(&contents), WORD);
        CodeRelocation addresses[] = {{0, 0, path}, {2 * WORD, ORIGIN_WORDS * WORD, origin->name}};
        origin->relocations.items = arena_copy(arena, addresses, sizeof addresses);
        origin->relocations.count = COUNT_OF(addresses);
    }
}

Batch *build_add_wasm_data(Build *build, const CodeFile *file) {
    LinkUnit *unit = build_add_file(build, file);
    if (!unit) return NULL;
    CacheKey key = {.identity = unit->key.identity};
    FINGERPRINT_VALUE(&key.identity, unit->key.version);
    build_reserve_code(build, unit, 1);
    unit->code.items->packed = build_find_code(build, key);
    if (unit->code.items->packed) return NULL;
    DataList list = {0};
    FOR_EACH (placed, file->data) ARRAY_PUSH(build->link.arena, &list, *placed);
    add_origins(&build->link, file, &list);
    Batch *batch = build_add_batch(build);
    batch->source.optimize = false;
    batch->source.data.items = list.items;
    batch->source.data.count = list.count;
    ARRAY_PUSH(build->link.arena, &batch->destinations, (Destination){key, &unit->code.items->packed});
    return batch;
}
