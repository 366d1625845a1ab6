// Tells a cycle of queries in source terms.
#include "queries/report/printing.h"
#include "queries/types/declared.h"
#include "queries/types/signature.h"
#include "queries/values/values.h"

// The one-line chain, and the search for the functions on the way, keep to the two ends of a longer cycle.
enum { LONGEST_CHAIN = 50, CHAIN_AT_EACH_END = 10 };

typedef enum { STEP_NONE, STEP_FUNCTION, STEP_TYPE, STEP_VALUE } StepKind;

typedef struct {
    StepKind kind;
    const char *name;
    const char *role; // "the value of `A`"
    Site site;
    InstanceId evaluated; // if it needs the next step while it is being evaluated
} Step;

typedef Array(Step) Steps;

typedef enum { KEY_OTHER, KEY_ITEM, KEY_INSTANCE, KEY_TYPE } KeyKind;

static KeyKind key_kind(const QueryRef *query) {
    switch (query->query) {
    case QUERY_item_generics:
    case QUERY_item_signature:
    case QUERY_binding_type:
    case QUERY_impl_target:
    case QUERY_declared_interfaces:
    case QUERY_type_shape: // a PartKey starts with its item
    case QUERY_declared_part_type:
    case QUERY_bitfield_width:
    case QUERY_c_alias_target:
    case QUERY_declared_base:
    case QUERY_declared_enum_value:
    case QUERY_declared_contracts: return KEY_ITEM;
    case QUERY_checked_body:
    case QUERY_instance_ir:
    case QUERY_static_value: return KEY_INSTANCE;
    case QUERY_type_interfaces:
    case QUERY_type_traits:
    case QUERY_target_layout:
    case QUERY_evaluator_layout: return KEY_TYPE;
    default: return KEY_OTHER;
    }
}

static Step named_step(Db *db, StepKind kind, const char *role, const char *name, Site site) {
    return (Step){.kind = kind, .name = name, .role = db_format(db, "%s `%s`", role, name), .site = site};
}

static Step item_step(Db *db, ItemId item) {
    const char *name = item_spelling(db, item);
    if (item_of(db, item)->kind == ITEM_C_ALIAS) {
        const Node *alias = node_child(item_root(db, item), ITEM_PARTS);
        return named_step(db, STEP_TYPE, "the alias", db_spelling(db, alias->text), item_site(db, item, alias));
    }
    if (item_is_type(db, item)) return named_step(db, STEP_TYPE, "the type", name, site_of_item(item));
    if (item_of(db, item)->kind != ITEM_BINDING)
        return named_step(db, STEP_FUNCTION, "the function", name, site_of_item(item));
    return named_step(db, STEP_VALUE, "the value of", name, value_site(db, instance_of_item(db, item, NO_TYPES)));
}

static Step instance_step(Db *db, InstanceId instance) {
    const Instance *named = instance_of(db, instance);
    if (named->kind >= INSTANCE_FIRST_GENERATED) return (Step){0};
    if (named->kind != INSTANCE_REQUIRED || named->lambda) return item_step(db, named->item);
    return (Step){STEP_VALUE, value_name(db, instance), value_role(db, instance), value_site(db, instance), {0}};
}

static Step type_step(Db *db, TypeId type) {
    TypeKind kind = type_kind(db, type);
    if (kind < TYPE_STRUCT || kind > TYPE_INTERFACE) return (Step){0};
    return named_step(db, STEP_TYPE, "the type", type_show(db, type), site_of_item(type_of(db, type)->item));
}

static Step step_of(Db *db, const QueryRef *query) {
    const uint64_t *id = db_query_key(query);
    switch (key_kind(query)) {
    case KEY_OTHER: break;
    case KEY_ITEM: return item_step(db, (ItemId){*id});
    case KEY_INSTANCE: return instance_step(db, (InstanceId){*id});
    case KEY_TYPE: return type_step(db, (TypeId){*id});
    }
    return (Step){0};
}

static bool is_same_step(const Step *left, const Step *right) {
    return SAME(left->site.item, right->site.item) && left->site.node == right->site.node &&
           strcmp(left->name, right->name) == 0;
}

// Several queries in a row may stand for one thing in the source.
static Steps steps_of(Db *db, const Cycle *cycle) {
    Steps steps = {0};
    FOR_EACH (member, cycle->members) {
        Step step = step_of(db, member);
        if (step.kind == STEP_NONE) continue;
        if (!steps.count || !is_same_step(&steps.items[steps.count - 1], &step)) PUSH(db, &steps, step);
        if (member->query != QUERY_static_value) continue;
        steps.items[steps.count - 1].evaluated = *(const InstanceId *)db_query_key(member);
    }
    INVARIANT(steps.count);
    if (steps.count > 1 && is_same_step(&steps.items[0], &steps.items[steps.count - 1])) {
        if (!steps.items[0].evaluated.hash) steps.items[0].evaluated = steps.items[steps.count - 1].evaluated;
        steps.count--;
    }
    return steps;
}

static bool comes_before(Db *db, const Step *left, const Step *right) {
    if ((left->kind == STEP_FUNCTION) != (right->kind == STEP_FUNCTION)) return right->kind == STEP_FUNCTION;
    // In a type, the place is the required expression.
    if (SAME(left->site.item, right->site.item) && left->kind != right->kind) return left->kind == STEP_VALUE;
    Place first = place_of_site(db, left->site);
    Place second = place_of_site(db, right->site);
    if (first.in_library != second.in_library) return second.in_library;
    int order = text_compare(first.path, second.path);
    if (order || first.start != second.start) return order ? order < 0 : first.start < second.start;
    return strcmp(left->name, right->name) < 0;
}

static Steps from_first_member(Db *db, Steps steps) {
    size_t first = 0;
    for (size_t i = 1; i < steps.count; i++) {
        if (comes_before(db, &steps.items[i], &steps.items[first])) first = i;
    }
    Steps rotated = {0};
    for (size_t i = 0; i < steps.count; i++) PUSH(db, &rotated, steps.items[(first + i) % steps.count]);
    return rotated;
}

static bool is_abridged(const Steps *steps, size_t index) {
    return steps->count > LONGEST_CHAIN && index >= CHAIN_AT_EACH_END && index + CHAIN_AT_EACH_END < steps->count;
}

static const char *chain_of(Db *db, const Steps *steps) {
    TextBuffer chain = {.arena = db_scratch(db)};
    for (size_t i = 0; i < steps->count; i++) {
        if (is_abridged(steps, i)) {
            if (i == CHAIN_AT_EACH_END) text_append(&chain, TEXT("... -> "));
            continue;
        }
        const Step *step = &steps->items[i];
        text_appendf(&chain, "%s -> ", step->name);
        if (!step->evaluated.hash) continue;
        const InstanceList *calls = calls_to_failure(db, step->evaluated);
        FOR_EACH (call, *calls) text_appendf(&chain, "%s() -> ", instance_show_briefly(db, *call));
    }
    text_appendf(&chain, "%s", steps->items[0].name);
    return text_finish(&chain).bytes;
}

static const char *type_cycle_help(Db *db, ItemId type) {
    NodeKind kind = item_of(db, type)->kind;
    if (kind == ITEM_INTERFACE) return "remove one of these interfaces from the list that inherits it";
    return "break the cycle with a `ref`, a `RawPtr` or a dynamic collection such as `list`";
}

static void print_cycle(Printing *printing, const Steps *steps, Subject instance) {
    Db *db = printing->db;
    const Step *first = &steps->items[0];
    bool has_value = false;
    FOR_EACH (step, *steps) has_value |= step->kind != STEP_TYPE;
    bool inherits = item_of(db, first->site.item)->kind == ITEM_INTERFACE;
    const char *verb = has_value ? "needs" : inherits ? "inherits" : "contains";

    Remarks remarks = {0};
    for (size_t i = 0; i < steps->count; i++) {
        const Step *step = &steps->items[i];
        printing_remark(printing, &remarks, i ? REMARK_RELATED : REMARK_LABEL, i ? step->site : (Site){0}, "%s %s %s",
                        step->role, verb, steps->count > 1 ? steps->items[(i + 1) % steps->count].role : "itself");
    }
    printing_remark(printing, &remarks, REMARK_NOTE, (Site){0}, "cycle: %s", chain_of(db, steps));
    if (first->evaluated.hash) {
        printing_remark(printing, &remarks, REMARK_NOTE, (Site){0}, "required by %s", value_role(db, first->evaluated));
    }
    print_instantiation(printing, instance, &remarks);
    printing_remark(printing, &remarks, REMARK_HELP, (Site){0}, "%s",
                    has_value ? "none of these can be established first; compute one of them without the others"
                              : type_cycle_help(db, first->site.item));
    const char *message = has_value ? db_format(db, "compile-time dependency cycle: %s needs itself", first->role)
                                    : db_format(db, "`%s` %s itself", first->name, verb);
    printing_add(printing, has_value ? DIAG_CTE_DEPENDENCY_CYCLE : DIAG_RECURSIVE_TYPE, place_of_site(db, first->site),
                 text_of(message), &remarks);
}

// A type that contains itself also closes cycles of its traits and of its other layout.
static bool is_echo(const Cycle *cycle) {
    FOR_EACH (member, cycle->members) {
        if (member->query != QUERY_type_traits && member->query != QUERY_evaluator_layout) return false;
    }
    return true;
}

static uint64_t place_key(const Step *step) {
    return hash_bytes(&step->site, sizeof step->site, 0) | 1;
}

// Claims the places of the user's members. Instances of one generic declaration share theirs.
static bool is_new_cycle(Db *db, Map *claimed, const Steps *steps) {
    if (map_get(claimed, place_key(&steps->items[0]))) return false;
    FOR_EACH (step, *steps) {
        if (step != steps->items && (step->kind == STEP_FUNCTION || item_in_library(db, step->site.item))) continue;
        *map_slot(db_scratch(db), claimed, place_key(step)) = true;
    }
    return true;
}

static void print_cycles_of_kind(Printing *printing, const Gathering *gathering, Map *claimed, bool echoes) {
    Db *db = printing->db;
    FOR_EACH (finding, gathering->found) {
        if (finding->kind != FINDING_CYCLE) continue;
        const Cycle *cycle = engine_fetch_notes(db->engine, *(const QueryRef *)db_interned(db, finding->id)).cycle;
        INVARIANT(cycle);
        if (is_echo(cycle) != echoes) continue;
        Steps steps = from_first_member(db, steps_of(db, cycle));
        if (is_new_cycle(db, claimed, &steps)) print_cycle(printing, &steps, finding->instance);
    }
}

void print_cycles(Printing *printing, const Gathering *gathering) {
    Map claimed = {0};
    print_cycles_of_kind(printing, gathering, &claimed, false);
    print_cycles_of_kind(printing, gathering, &claimed, true);
}
