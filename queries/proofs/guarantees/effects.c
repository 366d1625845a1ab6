#include "queries/proofs/guarantees/effects.h"

#include "core/base/map.h"
#include "queries/ir/generated/generated.h"
#include "queries/ir/instance_ir.h"
#include "queries/proofs/guarantees/hidden.h"
#include "queries/report/depth.h"
#include "queries/types/declared.h"
#include "queries/types/signature.h"

static const struct {
    const char *name;
    uint32_t effects;
} GUARANTEES[] = {
    {"noPanic", EFFECT_PANIC},     {"noAlloc", EFFECT_ALLOCATE}, {"noBlock", EFFECT_BLOCK},
    {"interruptSafe", EFFECT_ANY}, {"isr", EFFECT_ANY},          {"interrupt", EFFECT_ANY},
};

uint32_t effects_ruled_out(Db *db, ItemId item) {
    uint32_t effects = 0;
    if (!node_count(node_child(item_root(db, item), ITEM_ATTRIBUTES))) return 0;
    for (size_t i = 0; i < COUNT_OF(GUARANTEES); i++) {
        if (item_attribute(db, item, GUARANTEES[i].name)) effects |= GUARANTEES[i].effects;
    }
    return effects;
}

const char *effect_attribute(Db *db, ItemId item, uint32_t effect) {
    for (size_t i = 0; i < COUNT_OF(GUARANTEES); i++) {
        if (GUARANTEES[i].effects & effect && item_attribute(db, item, GUARANTEES[i].name)) return GUARANTEES[i].name;
    }
    return NULL;
}

typedef struct {
    Db *db;
    InstanceId instance;
    bool in_library;
    Array(Action) found;
    Map excused; // by node, plus 1
} Survey;

static void add_effect(Survey *survey, NodeRef node, uint32_t effects, const char *cause) {
    PUSH(survey->db, &survey->found,
         (Action){.node = node, .effects = effects, .cause = db_symbol(survey->db, text_of(cause))});
}

static void add_call(Survey *survey, NodeRef node, InstanceId callee) {
    if (callee.hash) PUSH(survey->db, &survey->found, (Action){.node = node, .callee = callee});
}

static InstanceId hazard_callee(const Survey *survey, const Hazard *hazard) {
    Db *db = survey->db;
    InstanceId callee = survey->instance;
    if (hazard->callee.hash) callee = instance_substitute(db, hazard->callee, instance_arguments(db, survey->instance));
    if (!callee.hash) return callee;
    Instance head = *instance_of(db, callee);
    head.lambda = hazard->callee_lambda;
    return instance_make(db, head, instance_arguments(db, callee));
}

static void add_hazards(Survey *survey) {
    Db *db = survey->db;
    const Hazards *hazards = definition_hazards(db, instance_definition(db, survey->instance));
    FOR_EACH (hazard, *hazards) {
        if (hazard->lambda != instance_of(db, survey->instance)->lambda) continue;
        switch ((HazardKind)hazard->kind) {
        case HAZARD_EFFECT: add_effect(survey, hazard->node, hazard->effects, db_spelling(db, hazard->cause)); break;
        case HAZARD_CALL: add_call(survey, hazard->node, hazard_callee(survey, hazard)); break;
        case HAZARD_EXCUSED: *map_slot(db_scratch(db), &survey->excused, (uint64_t)hazard->node + 1) = true; break;
        }
    }
}

static void add_hidden_ends(Survey *survey, NodeRef node, TypeId holder) {
    Db *db = survey->db;
    TypeList contents = hidden_contents(db, survey->instance, holder);
    FOR_EACH (type, contents) {
        InstanceId end = ir_destructor(db, *type);
        if (!end.hash) continue;
        const char *cause = db_format(db, "this ends a value of type `%s` that may hold `%s`", type_show(db, holder),
                                      type_show(db, *type));
        PUSH(db, &survey->found, (Action){.node = node, .callee = end, .cause = db_symbol(db, text_of(cause))});
    }
}

static void add_instruction(Survey *survey, const IrInstruction *instruction) {
    NodeRef node = instruction->node;
    if (map_get(&survey->excused, (uint64_t)node + 1)) return;
    TypeId holder = hidden_end_of(survey->db, instruction);
    if (holder.hash) add_hidden_ends(survey, node, holder);
    switch (instruction->op) {
    case IR_CALL: add_call(survey, node, instruction->instance); break;
    case IR_SYSTEM_CALL: add_effect(survey, node, EFFECT_BLOCK, "this is a system call"); break;
    case IR_ALLOCATE:
        add_effect(survey, node, EFFECT_ALLOCATE, "this allocates");
        // The library asks for storage and reports its lack; what the compiler allocates has no way to.
        if (!survey->in_library) add_effect(survey, node, EFFECT_PANIC, "there may be no memory for this");
        break;
    case IR_CALL_POINTER:
        if (instance_of(survey->db, survey->instance)->kind == GENERATED_TO_STRING)
            add_effect(survey, node, EFFECT_ANY, "the `ToString` of this `error` is not known");
        break;
    default: break;
    }
}

// Gives whether the item has a typed tree.
static bool add_declared(Survey *survey, ItemId item) {
    Db *db = survey->db;
    if (survey->in_library && item_attribute(db, item, "mayBlock"))
        add_effect(survey, NODE_OF_NAME, EFFECT_BLOCK, "this may wait");
    if (!item_is_function(db, item)) return true;
    uint64_t flags = item_signature(db, item)->flags;
    bool has_body = item_root(db, item)->flags & NODE_HAS_BODY;
    if (flags & SIGNATURE_FOREIGN && !has_body)
        add_effect(survey, NODE_OF_NAME, EFFECT_ANY, "a foreign function may do whatever no attribute rules out");
    return has_body && !(flags & SIGNATURE_INTRINSIC);
}

static void survey_instance(Survey *survey) {
    Db *db = survey->db;
    const Instance *instance = instance_of(db, survey->instance);
    survey->in_library = instance->kind <= INSTANCE_REQUIRED && item_in_library(db, instance->item);
    bool has_tree =
        instance->kind == INSTANCE_ITEM ? add_declared(survey, instance->item) : instance->kind == INSTANCE_REQUIRED;
    if (has_tree) add_hazards(survey);
    if (instance_is_generic(db, survey->instance) || instance_is_too_deep(db, survey->instance)) return;
    if (!has_tree && instance->kind == INSTANCE_ITEM && !survey->in_library) return;
    const InstanceIr *ir = instance_ir(db, survey->instance);
    FOR_EACH (instruction, ir->function.code) add_instruction(survey, instruction);
}

Actions compute_instance_actions(Db *db, InstanceId key) {
    Survey survey = {.db = db, .instance = key};
    survey_instance(&survey);
    Actions actions;
    KEEP(db, actions, survey.found);
    return actions;
}
