// Whether a value can be stored: it may refer to statics, functions and text, but to nothing of the evaluator's.
#include "queries/values/materialize.h"

#include "queries/layout/layout.h"
#include "queries/report/report.h"
#include "queries/types/declared.h"
#include "queries/values/inspect.h"

#include <inttypes.h>

typedef struct {
    const char *path; // from the part being inspected
    const char *cause;
    const char *help;
} Obstacle;

typedef struct {
    Db *db;
    Map suspects; // by type: 1 if no value of it can be an obstacle, 2 if one can
    Obstacle obstacle;
} Inspection;

static bool is_suspect(Inspection *inspection, TypeId type) {
    Db *db = inspection->db;
    uint64_t known = map_get(&inspection->suspects, type.hash);
    if (known) return known - 1;
    const Layout *layout = evaluator_layout(db, type);
    bool suspect = layout->has_pointers || type_is_collection(db, type_representation(db, type));
    if (layout->kind == LAYOUT_ARRAY) suspect = suspect || is_suspect(inspection, layout->element);
    FOR_EACH (field, layout->fields) suspect = suspect || is_suspect(inspection, field->type);
    *map_slot(db_scratch(db), &inspection->suspects, type.hash) = 1 + suspect;
    return suspect;
}

static bool refuse(Inspection *inspection, const char *cause, const char *help) {
    inspection->obstacle = (Obstacle){"", cause, help};
    return false;
}

static bool refuse_within(Inspection *inspection, const char *step) {
    inspection->obstacle.path = db_format(inspection->db, "%s%s", step, inspection->obstacle.path);
    return false;
}

static bool inspect_pointer(Inspection *inspection, ValuePart pointer) {
    const ValueLink *link = part_link(pointer);
    bool is_transient =
        link && link->kind == LINK_OBJECT && pointer.value->objects.items[link->target].kind != OBJECT_LITERAL;
    if (!is_transient && !(link && link->kind == LINK_DANGLING)) return true;
    return refuse(inspection, "points to storage that exists only during the evaluation",
                  "store the value itself, or point to another static");
}

static bool inspect(Inspection *inspection, ValuePart part);

static bool inspect_field(Inspection *inspection, ValuePart part, size_t field, size_t name) {
    Db *db = inspection->db;
    if (inspect(inspection, part_field(db, part, field))) return true;
    if (type_kind(db, part.type) == TYPE_FUNCTION) {
        return refuse(inspection, "is a closure with captures",
                      "use a named function, or a lambda that captures nothing");
    }
    const Shape *shape = shape_of(db, part.type);
    if (name >= shape->parts.count) return false;
    const char *spelling = db_spelling(db, shape->parts.items[name].name);
    bool is_hidden = type_of(db, part.type)->core && spelling[0] == '_';
    return refuse_within(inspection, is_hidden ? "" : db_format(db, ".%s", spelling));
}

static bool inspect(Inspection *inspection, ValuePart part) {
    Db *db = inspection->db;
    if (!is_suspect(inspection, part.type)) return true;
    part.type = type_representation(db, part.type);
    if (type_is_collection(db, part.type)) {
        return !part_collection_length(db, part) ||
               refuse(inspection, db_format(db, "is a `%s` that is not empty", type_show(db, part.type)),
                      "store the elements in a fixed array, or fill the collection at run time");
    }
    const Layout *layout = evaluator_layout(db, part.type);
    if (layout->kind == LAYOUT_SCALAR) return inspect_pointer(inspection, part);
    if (layout->kind == LAYOUT_UNION) {
        uint64_t variant = part_unsigned(db, part_field(db, part, 0));
        return variant + 1 >= layout->fields.count || inspect_field(inspection, part, variant + 1, variant);
    }
    for (uint64_t i = 0; layout->size && i < layout->length; i++) {
        if (inspect(inspection, part_element(db, part, layout->element, i))) continue;
        return refuse_within(inspection, db_format(db, "[%" PRIu64 "]", i));
    }
    for (size_t i = 0; i < layout->fields.count; i++) {
        if (!inspect_field(inspection, part, i, i)) return false;
    }
    return true;
}

bool compute_static_is_storable(Db *db, InstanceId key) {
    const Value *value = static_value(db, key);
    if (!value->type.hash) return false;
    if (target_layout(db, value->type)->kind == LAYOUT_FAILED) {
        layout_adopt_failure(db, value->type, value_site(db, key));
        return false;
    }
    Inspection inspection = {.db = db};
    if (inspect(&inspection, value_whole(value))) return true;
    const char *name = value_name(db, key);
    report(db, DIAG_CTE_NOT_MATERIALIZABLE, value_site(db, key),
           "the value of `%s` was computed, but cannot be stored in the program", name);
    report_label(db, "required by %s", value_role(db, key));
    report_note(db, "`%s%s` %s", name, inspection.obstacle.path, inspection.obstacle.cause);
    report_help(db, "%s", inspection.obstacle.help);
    return false;
}
