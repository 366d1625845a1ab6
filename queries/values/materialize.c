// From the evaluator's layout to the target's: offsets, pointer width, byte order and relocations.
#include "queries/values/materialize.h"

#include "queries/analysis/analysis.h"
#include "queries/foreign/foreign.h"
#include "queries/layout/layout.h"
#include "queries/report/report.h"
#include "queries/types/declared.h"
#include "queries/values/inspect.h"

typedef struct {
    Db *db;
    InstanceId instance;
    uint8_t *bytes;
    Array(CodeRelocation) relocations;
    Array(InstanceId) statics;
    Array(InstanceId) changed;
    Array(InstanceId) functions;
    Text texts_name;
    TextBuffer texts;
    uint64_t *text_offsets; // by object, plus 1
    Map verbatim;           // by type: 2 if its bytes are the same in both layouts, else 1
    bool failed;
} Writer;

static bool is_verbatim(Writer *writer, TypeId type) {
    Db *db = writer->db;
    uint64_t known = map_get(&writer->verbatim, type.hash);
    if (known) return known - 1;
    const Layout *from = evaluator_layout(db, type);
    const Layout *to = target_layout(db, type);
    bool same = !from->has_pointers && from->size == to->size && !type_is_collection(db, type_representation(db, type));
    same = same && !to->bits.count && from->fields.count == to->fields.count;
    if (from->kind == LAYOUT_SCALAR) same = same && (from->size == 1 || !db->platform->big_endian);
    if (from->kind == LAYOUT_ARRAY) same = same && is_verbatim(writer, from->element);
    for (size_t i = 0; same && i < from->fields.count; i++) {
        same = from->fields.items[i].offset == to->fields.items[i].offset &&
               is_verbatim(writer, from->fields.items[i].type);
    }
    *map_slot(db_scratch(db), &writer->verbatim, type.hash) = 1 + same;
    return same;
}

static void write_scalar(const Writer *writer, uint64_t at, const uint8_t *bytes, size_t size) {
    bool reverses = writer->db->platform->big_endian;
    for (size_t i = 0; i < size; i++) writer->bytes[at + i] = bytes[reverses ? size - 1 - i : i];
}

// Where the `pointee` that lies `offset` bytes into `whole` is on the target. A union is entered by its tag.
static uint64_t target_offset(Db *db, ValuePart whole, uint64_t offset, TypeId pointee) {
    const Layout *from = evaluator_layout(db, whole.type);
    const Layout *to = target_layout(db, whole.type);
    if (!offset && (SAME(whole.type, pointee) || !from->size)) return 0;
    if (offset >= from->size) return to->size + (offset - from->size);
    if (from->kind == LAYOUT_ARRAY) {
        uint64_t stride = from->size / from->length;
        return offset / stride * (to->size / to->length) +
               target_offset(db, part_element(db, whole, from->element, offset / stride), offset % stride, pointee);
    }
    if (!from->fields.count) return offset;
    size_t field = from->fields.count - 1;
    while (from->fields.items[field].offset > offset) field--;
    if (from->kind == LAYOUT_UNION && field) field = part_unsigned(db, part_field(db, whole, 0)) + 1;
    if (field >= to->fields.count) return to->size;
    return to->fields.items[field].offset +
           target_offset(db, part_field(db, whole, field), offset - from->fields.items[field].offset, pointee);
}

static uint64_t text_offset(Writer *writer, const Value *value, uint64_t index) {
    if (!writer->text_offsets[index]) {
        const ValueObject *object = &value->objects.items[index];
        writer->text_offsets[index] = writer->texts.size + 1;
        text_append(&writer->texts, (Text){(const char *)value->bytes.items + object->start, object->size});
    }
    return writer->text_offsets[index] - 1;
}

static void write_static_address(Writer *writer, ValuePart pointer, const ValueLink *link, uint64_t at) {
    Db *db = writer->db;
    InstanceId target = {link->target};
    PUSH(db, &writer->statics, target);
    if (type_kind(db, pointer.type) != TYPE_REFERENCE || type_is_mutable(db, pointer.type))
        PUSH(db, &writer->changed, target);
    if (!*static_is_storable(db, target)) return;
    TypeId pointee = type_argument(db, pointer.type, 0);
    uint64_t addend = target_offset(db, value_whole(static_value(db, target)), link->addend, pointee);
    PUSH(db, &writer->relocations, (CodeRelocation){at, addend, instance_symbol_text(db, target)});
}

static void write_pointer(Writer *writer, ValuePart pointer, uint64_t at) {
    Db *db = writer->db;
    const ValueLink *link = part_link(pointer);
    if (!link) return;
    switch ((LinkKind)link->kind) {
    case LINK_OBJECT: {
        uint64_t addend = text_offset(writer, pointer.value, link->target) + link->addend;
        PUSH(db, &writer->relocations, (CodeRelocation){at, addend, writer->texts_name});
        break;
    }
    case LINK_STATIC: write_static_address(writer, pointer, link, at); break;
    case LINK_FUNCTION:
        PUSH(db, &writer->functions, (InstanceId){link->target});
        PUSH(db, &writer->relocations, (CodeRelocation){at, 0, instance_symbol_text(db, (InstanceId){link->target})});
        break;
    case LINK_ADDRESS: write_scalar(writer, at, (const uint8_t *)&link->addend, db->platform->pointer_bits / 8); break;
    case LINK_DANGLING: INVARIANT_FAIL("a storable value dangles");
    }
}

static bool is_zero(const uint8_t *bytes, size_t size) {
    return !size || (!bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static void write_part(Writer *writer, ValuePart part, uint64_t at);

static void write_field(Writer *writer, ValuePart record, size_t index, uint64_t record_at) {
    Db *db = writer->db;
    const Layout *layout = target_layout(db, record.type);
    ValuePart field = part_field(db, record, index);
    uint64_t at = record_at + layout->fields.items[index].offset;
    if (!layout->bits.count || !c_field_is_bitfield(db, record.type, index)) {
        write_part(writer, field, at);
        return;
    }
    BitPlacement bits = layout->bits.items[index];
    unsigned __int128 value = 0;
    memcpy(&value, part_bytes(field), evaluator_layout(db, field.type)->size);
    for (unsigned byte = 0; byte < bit_placement_bytes(bits); byte++) {
        BitRun run = bit_placement_run(bits, byte, db->platform->big_endian);
        writer->bytes[at + byte] |= value >> run.value_shift << run.byte_shift & run.mask;
    }
}

static void write_part(Writer *writer, ValuePart part, uint64_t at) {
    Db *db = writer->db;
    part.type = type_representation(db, part.type);
    const Layout *from = evaluator_layout(db, part.type);
    const Layout *to = target_layout(db, part.type);
    if (!from->size || type_is_collection(db, part.type)) return;
    if (is_verbatim(writer, part.type)) {
        memcpy(writer->bytes + at, part_bytes(part), to->size);
    } else if (from->kind == LAYOUT_SCALAR && from->has_pointers) {
        write_pointer(writer, part, at);
    } else if (from->kind == LAYOUT_SCALAR) {
        write_scalar(writer, at, part_bytes(part), to->size);
    } else if (from->kind == LAYOUT_ARRAY) {
        for (uint64_t i = 0; i < from->length; i++) {
            write_part(writer, part_element(db, part, from->element, i), at + i * (to->size / to->length));
        }
    } else if (from->kind == LAYOUT_UNION) {
        uint64_t payload = part_unsigned(db, part_field(db, part, 0)) + 1;
        write_part(writer, part_field(db, part, 0), at);
        write_part(writer, part_field(db, part, payload), at + to->fields.items[payload].offset);
    } else if (shape_of(db, part.type)->flags & SHAPE_OVERLAPPING) {
        if (to->fields.count) write_field(writer, part, part_unsigned(db, part_field(db, part, to->fields.count)), at);
    } else {
        for (size_t i = 0; i < from->fields.count; i++) write_field(writer, part, i, at);
    }
}

static void seal(CodeData *data) {
    if (is_zero(data->bytes.items, data->bytes.count) && !data->relocations.count) data->bytes.count = 0;
    const uint64_t facts[] = {data->size, data->alignment, data->is_mutable};
    FINGERPRINT_VALUE(&data->fingerprint, facts);
    fingerprint_add(&data->fingerprint, data->name.bytes, data->name.size);
    FINGERPRINT_SPAN(&data->fingerprint, data->bytes);
    FOR_EACH (relocation, data->relocations) {
        fingerprint_add(&data->fingerprint, relocation, offsetof(CodeRelocation, symbol));
        fingerprint_add(&data->fingerprint, relocation->symbol.bytes, relocation->symbol.size);
    }
}

static CodeData keep_texts(const Writer *writer) {
    size_t size = writer->texts.size;
    CodeData texts = {.name = writer->texts_name, .size = size, .alignment = 1};
    texts.bytes.items = engine_keep(writer->db->engine, writer->texts.bytes, size);
    texts.bytes.count = size;
    seal(&texts);
    return texts;
}

StaticData compute_static_data(Db *db, InstanceId key) {
    if (!*static_is_storable(db, key)) {
        report_adopt(db, static_value_ref(db, key));
        report_adopt(db, static_is_storable_ref(db, key));
        return (StaticData){0};
    }
    const Value *value = static_value(db, key);
    const Layout *layout = target_layout(db, value->type);
    Text name = instance_symbol_text(db, key);
    Writer writer = {.db = db,
                     .instance = key,
                     .bytes = engine_keep(db->engine, NULL, layout->size),
                     .texts_name = db_text(db, db_symbol(db, text_of(db_format(db, "%s.<text>", name.bytes)))),
                     .texts = {.arena = db_scratch(db)},
                     .text_offsets = ARENA_NEW(db_scratch(db), uint64_t, value->objects.count)};
    write_part(&writer, value_whole(value), 0);
    if (writer.failed) return (StaticData){0};

    StaticData data = {.object = {.name = name,
                                  .size = layout->size,
                                  .alignment = layout->alignment,
                                  .is_mutable = type_has(db, value->type, TRAIT_CHANGES_WHEN_SHARED),
                                  .bytes = {writer.bytes, layout->size}}};
    KEEP(db, data.object.relocations, writer.relocations);
    seal(&data.object);
    if (value->objects.count > 1) data.texts = keep_texts(&writer);
    KEEP(db, data.statics, writer.statics);
    KEEP(db, data.changed, writer.changed);
    KEEP(db, data.functions, writer.functions);
    return data;
}

void static_data_fingerprint(Fingerprint *sum, const StaticData *data) {
    FINGERPRINT_VALUE(sum, data->object.fingerprint);
    FINGERPRINT_VALUE(sum, data->texts.fingerprint);
    FINGERPRINT_SPAN(sum, data->statics);
    FINGERPRINT_SPAN(sum, data->changed);
    FINGERPRINT_SPAN(sum, data->functions);
}
