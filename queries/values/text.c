// Values as Sec source would spell them.
#include "queries/values/evaluation.h"

#include "queries/foreign/foreign.h"
#include "queries/layout/layout.h"
#include "queries/report/report.h"
#include "queries/types/declared.h"
#include "queries/types/signature.h"
#include "queries/values/inspect.h"

#include <inttypes.h>

// References can lead in a circle.
enum { MOST_REFERENCES_FOLLOWED = 64 };
enum { PREVIEW_SIZE = 72 };

typedef struct {
    Db *db;
    InstanceId instance;
    TextBuffer out;
    unsigned references_followed;
    size_t limit; // past this many bytes the rest is left out
    bool failed;
} Speller;

static void spell(Speller *speller, ValuePart part);

static void append(Speller *speller, const char *text) {
    text_append(&speller->out, text_of(text));
}

static bool is_done(const Speller *speller) {
    return speller->failed || speller->out.size > speller->limit;
}

// Says whether the scalar has an escape, and if so appends it.
static bool append_escape(TextBuffer *out, uint32_t scalar, char quote) {
    static const char NAMED[][2] = {{'\n', 'n'}, {'\r', 'r'}, {'\t', 't'}, {'\\', '\\'}};
    for (size_t i = 0; i < COUNT_OF(NAMED); i++) {
        if (scalar != (uint32_t)NAMED[i][0]) continue;
        text_appendf(out, "\\%c", NAMED[i][1]);
        return true;
    }
    bool is_control = scalar < 0x20 || (scalar >= 0x7F && scalar < 0xA0);
    if (is_control) text_appendf(out, "\\u{%X}", scalar);
    if (scalar == (uint32_t)quote) text_appendf(out, "\\%c", quote);
    return is_control || scalar == (uint32_t)quote;
}

static void append_character(TextBuffer *out, uint32_t scalar) {
    text_append(out, TEXT("'"));
    if (!append_escape(out, scalar, '\'')) {
        static const unsigned char LEADS[] = {0x00, 0xC0, 0xE0, 0xF0};
        unsigned trailing = (scalar >= 0x80) + (scalar >= 0x800) + (scalar >= 0x10000);
        text_appendf(out, "%c", LEADS[trailing] | scalar >> 6 * trailing);
        while (trailing--) text_appendf(out, "%c", 0x80 | (scalar >> 6 * trailing & 0x3F));
    }
    text_append(out, TEXT("'"));
}

static void spell_string(Speller *speller, ValuePart part) {
    Text text;
    if (!part_text(speller->db, part, &text)) {
        append(speller, "<ended>");
        return;
    }
    const unsigned char *bytes = (const unsigned char *)text.bytes;
    append(speller, "\"");
    for (size_t i = 0; i < text.size && !is_done(speller); i++) {
        // The controls past ASCII are U+0080 to U+009F, whose second byte is their number.
        bool is_control = bytes[i] == 0xC2 && i + 1 < text.size && bytes[i + 1] < 0xA0;
        i += is_control;
        if ((is_control || bytes[i] < 0x80) && append_escape(&speller->out, bytes[i], '"')) continue;
        text_append(&speller->out, (Text){text.bytes + i, 1});
    }
    append(speller, "\"");
}

static bool append_integer(Db *db, TextBuffer *out, TypeId type, const void *bytes) {
    Scalar scalar = type_scalar(db, type);
    if (scalar != SCALAR_BOOL && !scalar_is_integer(scalar)) return false;
    Integer integer = integer_from_bytes(bytes, scalar == SCALAR_BOOL ? SCALAR_U8 : scalar);
    if (scalar == SCALAR_BOOL) {
        text_append(out, integer.magnitude[0] ? TEXT("true") : TEXT("false"));
    } else if (type_kind(db, type) == TYPE_CHAR || type_kind(db, type) == TYPE_RUNE) {
        append_character(out, (uint32_t)integer.magnitude[0]);
    } else {
        text_append(out, integer_show(db_scratch(db), integer));
    }
    return true;
}

// There is one formatter of floats and decimals, which is the library's.
static void spell_number(Speller *speller, ValuePart part) {
    Db *db = speller->db;
    Outcome outcome =
        evaluation_call(db, member_instance(db, part.type, "ToString", NO_TYPES), part.type, part_bytes(part));
    if (outcome.result.status != CTE_OK) {
        INVARIANT(outcome.result.status == CTE_DEPENDENCY_FAILED);
        outcome.result.frames.count = 0;
        evaluation_report(db, speller->instance, &outcome);
        speller->failed = true;
        return;
    }
    ValuePart result = value_whole(&outcome.result.value);
    INVARIANT(part_unsigned(db, part_field(db, result, 0)) == VARIANT_OK);
    Text text;
    part_text(db, part_field(db, result, 1 + VARIANT_OK), &text);
    text_append(&speller->out, text);
}

static const char *type_name(Db *db, TypeId type) {
    const Type *declared = type_of(db, type);
    return declared->core ? core_spelling(declared->core) : item_spelling(db, declared->item);
}

static bool equals_member(Db *db, ValuePart part, const Value *member) {
    if (type_scalar(db, part.type)) {
        return memcmp(part_bytes(part), member->bytes.items, evaluator_layout(db, part.type)->size) == 0;
    }
    Text left;
    Text right;
    return part_text(db, part, &left) && part_text(db, value_whole(member), &right) && text_equal(left, right);
}

static void spell_enum(Speller *speller, ValuePart part) {
    Db *db = speller->db;
    const Shape *shape = shape_of(db, part.type);
    append(speller, type_name(db, part.type));
    for (size_t i = 0; i < shape->parts.count; i++) {
        const Value *member = static_value(db, enum_value(db, part.type, i));
        if (!member->type.hash || !equals_member(db, part, member)) continue;
        text_appendf(&speller->out, ".%s", db_spelling(db, shape->parts.items[i].name));
        return;
    }
    append(speller, "(");
    spell(speller, (ValuePart){part.value, part.at, type_base(db, part.type)});
    append(speller, ")");
}

// Only C data has fields that a literal leaves out.
static bool is_in_literal(Db *db, ValuePart record, size_t field) {
    const Shape *shape = shape_of(db, record.type);
    if (shape->flags & SHAPE_OVERLAPPING) return part_unsigned(db, part_field(db, record, shape->parts.count)) == field;
    return !c_field_is_unnamed(db, record.type, field) &&
           !type_is(db, part_field(db, record, field).type, CORE_C_FLEXIBLE);
}

static void spell_fields(Speller *speller, ValuePart part) {
    Db *db = speller->db;
    const Shape *shape = shape_of(db, part.type);
    append(speller, " {");
    const char *separator = "";
    for (size_t i = 0; i < shape->parts.count; i++) {
        if (!is_in_literal(db, part, i)) continue;
        text_appendf(&speller->out, "%s %s: ", separator, db_spelling(db, shape->parts.items[i].name));
        separator = ",";
        spell(speller, part_field(db, part, i));
    }
    append(speller, shape->parts.count ? " }" : "}");
}

static void spell_union(Speller *speller, ValuePart part) {
    Db *db = speller->db;
    uint64_t variant = part_unsigned(db, part_field(db, part, 0));
    ValuePart payload = part_field(db, part, 1 + variant);
    bool is_result = type_is(db, part.type, CORE_RESULT);
    if (!is_result && !type_is(db, part.type, CORE_OPTION))
        text_appendf(&speller->out, "%s.", type_name(db, part.type));
    append(speller, db_spelling(db, shape_of(db, part.type)->parts.items[variant].name));
    if (type_kind(db, payload.type) == TYPE_PAYLOAD) {
        spell_fields(speller, payload);
    } else if (is_result || type_kind(db, payload.type) != TYPE_VOID) {
        append(speller, "(");
        spell(speller, payload);
        append(speller, ")");
    }
}

static void spell_elements(Speller *speller, ValuePart first, TypeId element, uint64_t count) {
    append(speller, "[");
    for (uint64_t i = 0; i < count && !is_done(speller); i++) {
        if (i) append(speller, ", ");
        spell(speller, part_element(speller->db, first, element, i));
    }
    append(speller, "]");
}

// What a pointer leads to: one value, or with `count` a sequence.
static void spell_referent(Speller *speller, ValuePart pointer, const uint64_t *count) {
    Db *db = speller->db;
    TypeId type = type_argument(db, pointer.type, 0);
    ValuePart referent = part_follow(db, pointer, type, count ? *count : 1);
    const ValueLink *link = part_link(pointer);
    if (speller->references_followed++ == MOST_REFERENCES_FOLLOWED) {
        append(speller, "...");
    } else if (count && (referent.value || !*count)) {
        spell_elements(speller, referent, type, *count);
    } else if (referent.value) {
        spell(speller, referent);
    } else if (link && link->kind == LINK_STATIC) {
        text_appendf(&speller->out, "<in %s>", value_name(db, (InstanceId){link->target}));
    } else {
        append(speller, "<ended>");
    }
    speller->references_followed--;
}

static void spell_sequence(Speller *speller, ValuePart part) {
    uint64_t count = part_unsigned(speller->db, part_field(speller->db, part, 1));
    spell_referent(speller, part_field(speller->db, part, 0), &count);
}

static void spell_pointer(Speller *speller, ValuePart pointer) {
    const ValueLink *link = part_link(pointer);
    if (!link) {
        append(speller, "null");
    } else if (link->kind == LINK_ADDRESS) {
        text_appendf(&speller->out, "RawPtr.FromAddress(0x%" PRIX64 ")", link->addend);
    } else if (link->kind == LINK_FUNCTION) {
        InstanceId function = {link->target};
        ItemId item = instance_of(speller->db, function)->item;
        bool is_named = item.hash && !instance_of(speller->db, function)->lambda;
        append(speller, is_named ? item_spelling(speller->db, item) : "<function>");
    } else {
        append(speller, "<pointer>");
    }
}

static void spell_entries(Speller *speller, ValuePart part) {
    Db *db = speller->db;
    ValueParts entries = part_entries(db, part);
    append(speller, "[");
    FOR_EACH (entry, entries) {
        if (entry != entries.items) append(speller, ", ");
        spell(speller, part_named(db, *entry, "Key"));
        if (type_is_set(db, part.type)) continue;
        append(speller, ": ");
        spell(speller, part_named(db, *entry, "Value"));
    }
    append(speller, "]");
}

static void spell_struct(Speller *speller, ValuePart part) {
    Db *db = speller->db;
    CoreType core = type_of(db, part.type)->core;
    if (core == CORE_STRING || core == CORE_STRING_VIEW) {
        spell_string(speller, part);
    } else if (core == CORE_DECIMAL || core == CORE_DECIMAL128 || core == CORE_C_LONG_DOUBLE) {
        spell_number(speller, part);
    } else if (core == CORE_DYNAMIC_ARRAY || core == CORE_LIST) {
        spell_sequence(speller, part);
    } else if (core == CORE_BOUNDED_LIST) {
        spell_elements(speller, part_field(db, part, 1), type_argument(db, part.type, 0),
                       part_collection_length(db, part));
    } else if (type_is_collection(db, part.type)) {
        spell_entries(speller, part);
    } else if (core == CORE_ANY) {
        append(speller, "any {}");
    } else if (core == CORE_ERROR) {
        spell(speller, part_field(db, part, 1));
    } else if (core == CORE_VECTOR || core == CORE_MATRIX || core == CORE_TENSOR) {
        spell(speller, part_field(db, part, 0));
    } else {
        append(speller, type_name(db, part.type));
        spell_fields(speller, part);
    }
}

static void spell(Speller *speller, ValuePart part) {
    Db *db = speller->db;
    engine_poll(db->engine);
    if (is_done(speller)) return;
    part.type = type_underlying(db, part.type);
    const Layout *layout = evaluator_layout(db, part.type);
    switch (type_kind(db, part.type)) {
    case TYPE_BOOL ... TYPE_RUNE:
    case TYPE_REGISTER: append_integer(db, &speller->out, part.type, part_bytes(part)); break;
    case TYPE_FLOAT32 ... TYPE_FLOAT: spell_number(speller, part); break;
    case TYPE_STRUCT: spell_struct(speller, part); break;
    case TYPE_UNION: spell_union(speller, part); break;
    case TYPE_ENUM: spell_enum(speller, part); break;
    case TYPE_ARRAY: spell_elements(speller, part, layout->element, layout->length); break;
    case TYPE_SLICE:
    case TYPE_VARIADIC: spell_sequence(speller, part); break;
    case TYPE_POINTER: spell_pointer(speller, part); break;
    case TYPE_FUNCTION: spell_pointer(speller, part_field(db, part, 0)); break;
    case TYPE_REFERENCE:
        if (layout->kind == LAYOUT_SCALAR) {
            spell_referent(speller, part, NULL);
        } else {
            text_appendf(&speller->out, "<%s>", type_show(db, part.type));
        }
        break;
    case TYPE_VOID:
    case TYPE_NEVER: break;
    case TYPE_ERROR:
    case TYPE_NAMED:
    case TYPE_INTERFACE ... TYPE_PARAMETER:
    case TYPE_PACK ... TYPE_DEFERRED: INVARIANT_FAIL("no value has this type");
    }
}

static Symbol spell_value(Db *db, InstanceId instance, size_t limit) {
    const Value *value = static_value(db, instance);
    Speller speller = {db, instance, {.arena = db_scratch(db)}, .limit = limit, .failed = !value->type.hash};
    if (!speller.failed) spell(&speller, value_whole(value));
    if (speller.failed) {
        report_failure(db);
        return (Symbol){0};
    }
    TextBuffer *out = &speller.out;
    if (out->size > limit) {
        for (out->size = limit; text_is_continuation(out->bytes[out->size]);) out->size--;
        append(&speller, "...");
    }
    return db_symbol(db, text_finish(out));
}

Symbol compute_value_text(Db *db, InstanceId key) {
    return spell_value(db, key, SIZE_MAX);
}

Symbol compute_value_preview(Db *db, InstanceId key) {
    return spell_value(db, key, PREVIEW_SIZE);
}

static const char *show_enum_word(Db *db, TypeId type, uint64_t bits) {
    for (size_t i = 0; i < shape_of(db, type)->parts.count; i++) {
        if (!enum_value_is_simple(db, type, i)) return NULL;
    }
    Speller speller = {.db = db, .out = {.arena = db_scratch(db)}, .limit = SIZE_MAX};
    Value value = {.type = type, .bytes = {(const uint8_t *)&bits, sizeof bits}};
    spell_enum(&speller, value_whole(&value));
    return text_finish(&speller.out).bytes;
}

const char *value_show_word(Db *db, TypeId type, uint64_t bits) {
    type = type_underlying(db, type);
    Scalar scalar = type_scalar(db, type);
    if (!scalar || scalar == SCALAR_POINTER || scalar_bits(scalar) > 64) return NULL;
    if (type_kind(db, type) == TYPE_ENUM) return show_enum_word(db, type, bits);
    TextBuffer out = {.arena = db_scratch(db)};
    if (append_integer(db, &out, type, &bits)) return text_finish(&out).bytes;
    union {
        uint64_t bits;
        float single;
        double whole;
    } real = {bits};
    return db_format(db, "%g", scalar == SCALAR_F32 ? real.single : real.whole);
}
