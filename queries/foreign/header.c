// The C header of a library: its exports, and the types that their signatures reach.
#include "queries/foreign/foreign.h"

#include "core/model/product.h"
#include "queries/layout/modifiers.h"
#include "queries/types/declared.h"
#include "queries/types/signature.h"
#include "queries/values/values.h"

#include <inttypes.h>

typedef struct {
    Db *db;
    Map names;   // from a type to the symbol of its name in C
    Map taken;   // those symbols
    Map defined; // types
    TypeArray named;
    TextBuffer typedefs;
    TextBuffer definitions;
} Header;

static const char *declare(Header *header, TypeId type, const char *inner);

static bool is_keyword(Db *db, const char *word) {
    static const char KEYWORDS[] =
        " alignas alignof and asm auto bool break case catch char class const constexpr continue default delete do "
        "double else enum explicit export extern false float for friend goto if inline int long mutable namespace new "
        "not nullptr operator or private protected public register restrict return short signed sizeof static struct "
        "switch template this throw true try typedef typeid typename typeof union unsigned using virtual void volatile "
        "while xor ";
    return strstr(KEYWORDS, db_format(db, " %s ", word));
}

// One that both C and C++ accept.
static const char *identifier(Db *db, const char *name) {
    char *word = (char *)db_format(db, is_keyword(db, name) ? "%s_" : "%s", name);
    for (char *at = word; *at; at++) {
        bool is_letter = (unsigned char)*at >= 0x80 || ((*at | 0x20) >= 'a' && (*at | 0x20) <= 'z');
        if (!is_letter && (at == word || *at < '0' || *at > '9')) *at = '_';
    }
    return word;
}

static const char *tag_keyword(Db *db, TypeId type) {
    return shape_of(db, type)->flags & SHAPE_OVERLAPPING ? "union" : "struct";
}

static const char *name_of(Header *header, TypeId type) {
    Db *db = header->db;
    uint64_t known = map_get(&header->names, type.hash);
    if (known) return db_spelling(db, (Symbol){known});
    const char *name = identifier(db, type_show(db, type));
    if (map_get(&header->taken, db_symbol(db, text_of(name)).hash))
        name = identifier(db, type_show_qualified(db, type));
    Symbol symbol = db_symbol(db, text_of(name));
    *map_slot(db_scratch(db), &header->names, type.hash) = symbol.hash;
    *map_slot(db_scratch(db), &header->taken, symbol.hash) = true;
    PUSH(db, &header->named, type);
    const char *meaning = type_kind(db, type) == TYPE_ENUM
                              ? declare(header, type_base(db, type), name)
                              : db_format(db, "%s %s %s", tag_keyword(db, type), name, name);
    text_appendf(&header->typedefs, "typedef %s;\n", meaning);
    return name;
}

static const char *c_scalar_name(CoreType core) {
    static const char *const NAMES[CORE_COUNT] = {
        [CORE_C_CHAR] = "char",
        [CORE_C_SIGNED_CHAR] = "signed char",
        [CORE_C_UNSIGNED_CHAR] = "unsigned char",
        [CORE_C_SHORT] = "short",
        [CORE_C_UNSIGNED_SHORT] = "unsigned short",
        [CORE_C_INT] = "int",
        [CORE_C_UNSIGNED] = "unsigned",
        [CORE_C_LONG] = "long",
        [CORE_C_UNSIGNED_LONG] = "unsigned long",
        [CORE_C_LONG_LONG] = "long long",
        [CORE_C_ULONG_LONG] = "unsigned long long",
        [CORE_C_FLOAT] = "float",
        [CORE_C_DOUBLE] = "double",
        [CORE_C_LONG_DOUBLE] = "long double",
        [CORE_C_BOOL] = "bool",
        [CORE_C_SIZE] = "size_t",
        [CORE_C_DIFFERENCE] = "ptrdiff_t",
        [CORE_C_ARGUMENT_LIST] = "va_list",
    };
    return NAMES[core];
}

static const char *primitive_name(Db *db, TypeId type) {
    TypeKind kind = type_kind(db, type);
    if (kind == TYPE_INT || kind == TYPE_UINT) return kind == TYPE_INT ? "intptr_t" : "uintptr_t";
    if (kind == TYPE_BOOL) return "bool";
    Scalar scalar = kind > TYPE_BOOL && kind <= TYPE_FLOAT ? type_scalar(db, type) : SCALAR_NONE;
    unsigned bits = scalar ? scalar_bits(scalar) : 0;
    if (scalar_is_float(scalar)) return bits == 32 ? "float" : "double";
    if (!bits || bits > 2 * db->platform->pointer_bits) return "void"; // only a pointer can lead to it
    if (bits == 128) return scalar_is_signed(scalar) ? "__int128" : "unsigned __int128";
    return db_format(db, "%sint%u_t", scalar_is_signed(scalar) ? "" : "u", bits);
}

static const char *join(Db *db, const char *base, const char *inner) {
    return db_format(db, "%s%s%s", base, *inner ? " " : "", inner);
}

static const char *grouped(Db *db, const char *inner) {
    return strchr(inner, '*') == inner || strstr(inner, "const *") == inner ? db_format(db, "(%s)", inner) : inner;
}

// `named` gives the parameters their names, if it is a function.
static const char *declare_function(Header *header, TypeId signature, const char *inner, ItemId named) {
    Db *db = header->db;
    TypeList parts = type_arguments(db, signature);
    TextBuffer list = {.arena = db_scratch(db)};
    for (size_t i = 0; i + 1 < parts.count; i++) {
        const char *name = named.hash ? db_spelling(db, item_signature(db, named)->parameters.items[i].name) : "_";
        text_appendf(&list, "%s%s", i ? ", " : "",
                     declare(header, parts.items[i], strcmp(name, "_") != 0 ? identifier(db, name) : ""));
    }
    if (type_of(db, signature)->index) text_append(&list, TEXT(", ..."));
    return declare(header, parts.items[parts.count - 1],
                   db_format(db, "%s(%s)", inner, list.size ? text_finish(&list).bytes : "void"));
}

// C's declaration of `inner` as having this type.
static const char *declare(Header *header, TypeId type, const char *inner) {
    Db *db = header->db;
    type = type_substitute(db, type, NO_TYPES);
    CoreType core = type_of(db, type)->core;
    TypeId first = type_of(db, type)->count ? type_argument(db, type, 0) : type;
    if (c_scalar_name(core)) return join(db, c_scalar_name(core), inner);
    if (core == CORE_C_FUNCTION) return declare_function(header, first, db_format(db, "(*%s)", inner), (ItemId){0});
    if (core == CORE_C_FLEXIBLE) return declare(header, first, db_format(db, "%s[]", inner));
    switch (type_kind(db, type)) {
    case TYPE_POINTER: return declare(header, first, db_format(db, "*%s", inner));
    case TYPE_REFERENCE: {
        bool is_plain = type_is_mutable(db, type) || type_kind(db, type_underlying(db, first)) == TYPE_ARRAY;
        return declare(header, first, db_format(db, "%s*%s", is_plain ? "" : "const ", inner));
    }
    case TYPE_ARRAY:
        if (!c_type_is_complete(db, first)) return join(db, "void", inner);
        return declare(header, first,
                       db_format(db, "%s[%" PRIu64 "]", grouped(db, inner), type_array_length(db, type)));
    case TYPE_NAMED:
    case TYPE_REGISTER: return declare(header, type_base(db, type), inner);
    case TYPE_STRUCT:
    case TYPE_UNION:
    case TYPE_ENUM: return join(db, name_of(header, type), inner);
    default: return join(db, primitive_name(db, type), inner);
    }
}

static void define(Header *header, TypeId type);

static void define_enum(Header *header, TypeId type) {
    Db *db = header->db;
    const char *name = name_of(header, type);
    const Shape *shape = shape_of(db, type);
    text_append(&header->definitions, TEXT("\n"));
    for (size_t i = 0; i < shape->parts.count; i++) {
        text_appendf(&header->definitions, "#define %s_%s ((%s)%s)\n", name,
                     db_spelling(db, shape->parts.items[i].name), name,
                     db_spelling(db, *value_text(db, enum_value(db, type, i))));
    }
}

// Gives where the field ends.
static uint64_t define_field(Header *header, TextBuffer *out, TypeId type, size_t index, uint64_t previous_end) {
    Db *db = header->db;
    FieldLayout field = target_layout(db, type)->fields.items[index];
    Placement placement = {0};
    placement_of_field(db, type, index, &placement);
    if (placement.byte_offset_site.item.hash && field.offset > previous_end)
        text_appendf(out, "    char padding_%zu[%" PRIu64 "];\n", index, field.offset - previous_end);
    const char *name = c_field_is_unnamed(db, type, index)
                           ? ""
                           : identifier(db, db_spelling(db, shape_of(db, type)->parts.items[index].name));
    text_appendf(out, "    %s", declare(header, field.type, name));
    if (c_field_is_bitfield(db, type, index))
        text_appendf(out, " : %u", bitfield_width(db, (FieldKey){type_of(db, type)->item, index})->bits);
    if (placement.min_align > 1) text_appendf(out, " __attribute__((aligned(%" PRIu64 ")))", placement.min_align);
    text_append(out, TEXT(";\n"));
    return field.offset + target_layout(db, field.type)->size;
}

static void define_record(Header *header, TypeId type) {
    Db *db = header->db;
    const Layout *layout = target_layout(db, type);
    FOR_EACH (field, layout->fields) define(header, field->type);
    Placement whole = {.pack = UINT64_MAX, .min_align = 1};
    placement_of_struct(db, type, &whole);
    const char *name = name_of(header, type);
    TextBuffer *out = &header->definitions;
    if (whole.pack != UINT64_MAX) text_appendf(out, "\n#pragma pack(push, %" PRIu64 ")", whole.pack);
    text_appendf(out, "\n%s %s {\n", tag_keyword(db, type), name);
    uint64_t end = 0;
    for (size_t i = 0; i < layout->fields.count; i++) end = define_field(header, out, type, i, end);
    text_append(out, TEXT("}"));
    if (whole.min_align > 1) text_appendf(out, " __attribute__((aligned(%" PRIu64 ")))", whole.min_align);
    text_appendf(out, ";\n%s", whole.pack != UINT64_MAX ? "#pragma pack(pop)\n" : "");
    text_appendf(out, "typedef char %s_has_the_size_that_sec_gives_it[sizeof(%s) == %" PRIu64 " ? 1 : -1];\n", name,
                 name, layout->size);
}

// After all that it holds by value. A type that is not C's stays incomplete.
static void define(Header *header, TypeId type) {
    Db *db = header->db;
    type = type_underlying(db, type_substitute(db, type, NO_TYPES));
    if (c_scalar_name(type_of(db, type)->core) || !map_add(db_scratch(db), &header->defined, type.hash)) return;
    TypeKind kind = type_kind(db, type);
    if (kind == TYPE_ARRAY || type_is(db, type, CORE_C_FLEXIBLE)) {
        define(header, type_argument(db, type, 0));
    } else if (kind == TYPE_ENUM) {
        define_enum(header, type);
    } else if (kind == TYPE_STRUCT && c_type_is_complete(db, type)) {
        define_record(header, type);
    }
}

Symbol compute_library_header(Db *db, ModuleId key) {
    Arena *arena = db_scratch(db);
    Header header = {.db = db, .typedefs = {.arena = arena}, .definitions = {.arena = arena}};
    TextBuffer functions = {.arena = arena};
    const ItemList *exports = program_exports(db, key);
    FOR_EACH (function, *exports) {
        const char *symbol = c_link_name(db, *function).bytes;
        const char *name = identifier(db, symbol);
        text_appendf(&functions, "%s", declare_function(&header, c_signature_of_item(db, *function), name, *function));
        text_appendf(&functions, strcmp(name, symbol) != 0 ? " __asm__(\"%s\");\n" : ";\n", symbol);
    }
    for (size_t i = 0; i < header.named.count; i++) define(&header, header.named.items[i]);
    return db_symbol(
        db, text_format(arena,
                        LIBRARY_HEADER_MARK
                        " for %s, and is replaced by each build.\n"
                        "#pragma once\n\n"
                        "#include <stdarg.h>\n#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n\n"
                        "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n"
                        "%s%s%s%s"
                        "\n#ifdef __cplusplus\n}\n#endif\n",
                        db->platform->name, text_finish(&header.typedefs).bytes, text_finish(&header.definitions).bytes,
                        header.named.count ? "\n" : "", text_finish(&functions).bytes));
}
