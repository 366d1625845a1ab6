// Compile-time values in the editor: as facts on hover, and as hints beside their expressions.
#include "queries/ide/inquiry.h"
#include "queries/plan/plan.h"
#include "queries/values/explain.h"
#include "queries/values/materialize.h"

#include <inttypes.h>

typedef Array(InstanceId) InstanceArray;

enum { MOST_NAMES = 8, MOST_INSTANCES = 4, LONGEST_HINT = 60 };

static void add_fact(Inquiry *inquiry, const char *label, const char *text, bool is_code) {
    ANSWER(inquiry, facts, (IdeFact){label, inquiry_keep(inquiry, text), .is_code = is_code});
}

static void add_own(Db *db, InstanceArray *own, Subject subject, ItemId item) {
    Census census = census_of_subject(db, subject);
    FOR_EACH (value, census.values) {
        if (SAME(instance_of(db, *value)->item, item)) PUSH(db, own, *value);
    }
}

// Those that are the same in every instance.
static InstanceArray values_as_written(Db *db, ItemId item) {
    InstanceArray own = {0};
    add_own(db, &own, (Subject){SUBJECT_ITEM, item.hash}, item);
    return own;
}

// A generic item has values only in the instances that the program requires.
static InstanceArray values_of_item(Db *db, ItemId item) {
    InstanceArray own = values_as_written(db, item);
    if (!item_generics(db, item)->parameters.count) return own;
    FOR_EACH (subject, program_findings(db, module_entry(db))->required) {
        bool is_type = subject->kind == SUBJECT_TYPE;
        ItemId of =
            is_type ? type_of(db, (TypeId){subject->id})->item : instance_of(db, (InstanceId){subject->id})->item;
        if (SAME(of, item)) add_own(db, &own, *subject, item);
    }
    return own;
}

static void add_reads(Inquiry *inquiry, InstanceId value) {
    Printing printing = {.db = inquiry->db, .arena = inquiry->arena};
    ValueMentions reads = explain_reads(&printing, value);
    TextBuffer names = {.arena = inquiry->arena};
    for (size_t index = 0; index < reads.count && index < MOST_NAMES; index++)
        text_appendf(&names, "%s%.*s", index ? ", " : "", TEXT_ARG(reads.items[index].name));
    if (reads.count > MOST_NAMES) text_appendf(&names, " and %zu more", reads.count - MOST_NAMES);
    if (reads.count) add_fact(inquiry, "Reads", text_finish(&names).bytes, true);
}

static void add_cost(Inquiry *inquiry, InstanceId value) {
    Db *db = inquiry->db;
    if (inquiry->question->omits_cost) {
        add_fact(inquiry, "Cost", "millions of steps; secc why shows where they go", false);
        return;
    }
    uint64_t steps = 0;
    FOR_EACH (cost, *value_profile(db, value)) steps += cost->steps;
    add_fact(inquiry, "Cost", db_format(db, "%" PRIu64 " step%s", steps, steps == 1 ? "" : "s"), false);
}

// Says whether there was an error.
static bool add_failure(Inquiry *inquiry, const char *label, QueryRef query) {
    Db *db = inquiry->db;
    Gathering gathering = {.db = db};
    gather_query(&gathering, query);
    FOR_EACH (finding, gathering.found) {
        if (finding->kind != FINDING_REPORT) continue;
        const Record *record = finding_records(db, finding).items;
        const DiagnosticKind *kind = diagnostic_kind(record->code);
        if (kind->severity != SEVERITY_ERROR) continue;
        bool is_budget = record->code == DIAG_CTE_RESOURCE_LIMIT;
        if (is_budget && db->request->is_hasty) {
            add_fact(inquiry, "Value", "still being evaluated", false);
        } else {
            add_fact(inquiry, is_budget ? "A budget ran out" : label, db_spelling(db, record->text), false);
        }
        return true;
    }
    return false;
}

static void add_value(Inquiry *inquiry, InstanceId value) {
    Db *db = inquiry->db;
    const Instance *named = instance_of(db, value);
    if (named->count) add_fact(inquiry, "Instance", value_name(db, value), true);
    bool has_value = static_value(db, value)->type.hash;
    if (has_value) {
        add_fact(inquiry, "Value", db_spelling(db, *value_preview(db, value)), true);
    } else if (!add_failure(inquiry, "Evaluation failed", static_value_ref(db, value))) {
        add_fact(inquiry, "Evaluation failed", "something that it needs has an error", false);
    }
    inquiry->answer->facts.items[inquiry->answer->facts.count - 1].depends_on_plan = true;
    Requirement requirement = value_requirement(db, value);
    if (has_value && (requirement == REQUIRED_STATIC || requirement == REQUIRED_MUTABLE_STATIC))
        add_failure(inquiry, "Materialization failed", static_is_storable_ref(db, value));
    add_fact(inquiry, "Required as", value_role(db, value), false);
    add_fact(inquiry, "Module", module_spelling(db, module_of_item(db, named->item)), true);
    add_reads(inquiry, value);
    if (has_value) add_cost(inquiry, value);
}

static bool is_value_of(Db *db, InstanceId value, const Mention *mention) {
    if (instance_of(db, value)->kind == INSTANCE_ITEM) return mention->kind == MENTION_ITEM;
    Symbol name = body_of(db, value).name;
    return name.hash && mention->kind != MENTION_ITEM && SAME(name, locate_node(db, locate_name(db, mention))->text);
}

static InstanceArray values_named(Db *db, const Mention *mention) {
    InstanceArray named = {0};
    bool may_have_one = mention && mention->target.item.hash && item_is_active(db, mention->target.item);
    if (!may_have_one) return named;
    IdeKind kind = describe_kind(db, mention);
    if (kind != IDE_CONSTANT && kind != IDE_STATIC && kind != IDE_MEMBER && kind != IDE_LOCAL) return named;
    InstanceArray all = values_of_item(db, mention->target.item);
    FOR_EACH (value, all) {
        if (is_value_of(db, *value, mention)) PUSH(db, &named, *value);
    }
    return named;
}

// Those of the innermost required expression around the offset.
static InstanceArray values_around(Inquiry *inquiry) {
    Db *db = inquiry->db;
    uint32_t offset = inquiry->question->offset;
    const FileItem *item = locate_item_at(inquiry, offset);
    InstanceArray all = item && item_is_active(db, item->id) ? values_of_item(db, item->id) : (InstanceArray){0};
    InstanceArray around = {0};
    Place innermost = {.end = UINT32_MAX};
    FOR_EACH (value, all) {
        Place place = place_of_site(db, value_site(db, *value));
        if (offset < place.start || offset > place.end || place.start < innermost.start || place.end > innermost.end)
            continue;
        if (place.start != innermost.start || place.end != innermost.end) around.count = 0;
        innermost = place;
        PUSH(db, &around, *value);
    }
    if (around.count && !inquiry->answer->places.count) ANSWER(inquiry, places, innermost);
    return around;
}

void values_add_facts(Inquiry *inquiry, const Mention *mention) {
    InstanceArray values = values_named(inquiry->db, mention);
    if (!values.count) values = values_around(inquiry);
    for (size_t index = 0; index < values.count && index < MOST_INSTANCES; index++)
        add_value(inquiry, values.items[index]);
}

static bool is_in_range(const Inquiry *inquiry, Place place) {
    return place.end >= inquiry->question->offset && place.start <= inquiry->question->end;
}

static void add_hint(Inquiry *inquiry, Place after, const char *separator, Text text) {
    size_t size = text.size > LONGEST_HINT ? LONGEST_HINT : text.size;
    while (size < text.size && text_is_continuation(text.bytes[size])) size++;
    after.start = after.end;
    Text hint =
        text_format(inquiry->arena, "%s%.*s%s", separator, (int)size, text.bytes, size < text.size ? "..." : "");
    if (is_in_range(inquiry, after)) ANSWER(inquiry, edits, (IdeEdit){after, hint});
}

// A literal needs no hint, and nor does a value that differs from instance to instance.
static void hint_values(Inquiry *inquiry, ItemId item) {
    Db *db = inquiry->db;
    InstanceArray values = values_as_written(db, item);
    Map hinted = {0};
    FOR_EACH (value, values) {
        Site site = value_site(db, *value);
        NodeKind kind = locate_node(db, site)->kind;
        if ((kind >= NODE_INTEGER && kind <= NODE_NULL) || site.node == NODE_OF_NAME) continue;
        Place place = place_of_site(db, site);
        Text text = db_text(db, *value_preview(db, *value));
        if (!text.size || text_equal(text, place_text(place))) continue;
        if (map_add(db_scratch(db), &hinted, site.node + 1)) add_hint(inquiry, place, " = ", text);
    }
}

static void hint_types(Inquiry *inquiry, const FileItem *item) {
    Db *db = inquiry->db;
    FOR_EACH (node, item->body.tree) {
        if (node->kind != NODE_BINDER || node_present(node_child(node, 1))) continue;
        Site name = {item->id, NODE_IN_BODY + (uint64_t)(node_child(node, 0) - item->body.tree.items)};
        const Mention *mention = mention_of(db, name);
        if (mention && mention->type.hash)
            add_hint(inquiry, place_of_site(db, name), ": ", text_of(type_show(db, mention->type)));
    }
}

void answer_hints(Inquiry *inquiry) {
    Db *db = inquiry->db;
    FOR_EACH (active, *active_items(db, inquiry->file)) {
        const FileItem *item = locate_item(db, *active);
        if (!is_in_range(inquiry, place_of_site(db, (Site){*active, item->header.tree.count - 1}))) continue;
        hint_types(inquiry, item);
        hint_values(inquiry, *active);
    }
}
