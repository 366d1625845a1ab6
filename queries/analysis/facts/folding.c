#include "queries/analysis/facts/folding.h"

#include "queries/ir/emit/objects.h"
#include "queries/layout/layout.h"
#include "queries/values/evaluation.h"
#include "queries/values/inspect.h"

// A larger result would take more code to store than the call does.
enum { MOST_SCALARS_OF_A_RESULT = 64 };

static IrReg load_argument(Builder *b, const FoldArgument *argument, IrReg all, size_t index) {
    IrReg address = build_element(b, PRIMITIVE(TYPE_BYTE), all, build_word(b, index * FOLD_ARGUMENT_STRIDE));
    IrReg value = build_load(b, (Scalar)argument->scalar, address);
    if (!argument->owned.hash) return value;
    IrReg copy = build_slot(b, argument->owned);
    build_copy(b, argument->owned, copy, value, 0);
    return copy;
}

// fn(result) { *result = callee(arguments...) }
static IrFunction make_caller(Db *db, const FoldCall *call, const FoldArgument *arguments) {
    Builder builder;
    Builder *b = &builder;
    build_begin(b, db);
    IrReg result = build_parameter(b, SCALAR_POINTER, true);
    IrReg all = build_static(b, EVALUATION_INPUT);
    IrReg *values = ARENA_NEW(db_scratch(db), IrReg, call->argument_count);
    for (size_t i = 0; i < call->argument_count; i++) values[i] = load_argument(b, &arguments[i], all, i);
    IrReg into = object_is_aggregate(b, call->result) ? result : 0;
    IrReg value = object_call(b, call->callee, call->result, into, (Operands){values, call->argument_count});
    if (object_scalar(b, call->result)) build_store(b, result, value);
    build_return(b, 0);
    return build_finish(b);
}

// Counts `room` down by the scalars that it takes to store the part.
static bool is_expressible(Db *db, ValuePart part, size_t *room) {
    const Layout *layout = evaluator_layout(db, part.type);
    if (!layout->size) return true;
    if (layout->kind == LAYOUT_SCALAR) {
        const ValueLink *link = part_link(part);
        bool is_text = link && link->kind == LINK_OBJECT && !link->addend &&
                       part.value->objects.items[link->target].kind == OBJECT_LITERAL;
        return (!link || is_text) && (*room)--;
    }
    TypeId type = type_representation(db, part.type);
    if (layout->is_described || type_is_collection(db, type) ||
        shape_of(db, type)->flags & (SHAPE_FOREIGN | SHAPE_OVERLAPPING))
        return false;
    if (layout->kind == LAYOUT_UNION) {
        uint64_t payload = part_unsigned(db, part_field(db, part, 0)) + 1;
        return payload < layout->fields.count && (*room)-- && is_expressible(db, part_field(db, part, payload), room);
    }
    for (uint64_t i = 0; i < layout->length; i++) {
        if (!is_expressible(db, part_element(db, part, layout->element, i), room)) return false;
    }
    for (size_t i = 0; i < layout->fields.count; i++) {
        if (!is_expressible(db, part_field(db, part, i), room)) return false;
    }
    return true;
}

// Making strings canonical would follow such a pointer, which may lead to the arguments.
static bool points_to_a_static(const Value *value) {
    FOR_EACH (link, value->links) {
        if (link->kind == LINK_STATIC) return true;
    }
    return false;
}

Folded compute_folded_call(Db *db, FoldKey key) {
    const FoldCall *call = db_interned(db, key.call);
    const FoldArgument *arguments = (const FoldArgument *)(call + 1);
    const ValueObject *objects = (const ValueObject *)(arguments + call->argument_count);
    const ValueLink *links = (const ValueLink *)(objects + call->object_count);
    Trial trial = {.caller = make_caller(db, call, arguments),
                   .input = {.type = PRIMITIVE(TYPE_BYTE),
                             .bytes = {(const uint8_t *)(links + call->link_count), call->byte_count},
                             .objects = {objects, call->object_count},
                             .links = {links, call->link_count}},
                   .result = call->result.hash == TYPE_VOID ? PRIMITIVE(TYPE_BOOL) : call->result,
                   .constants = using_statics(db, key.using)};
    CteResult result = evaluation_try(db, &trial);
    if (result.status == CTE_MUTABLE_STATIC && !static_is_constant(db, result.instance))
        return (Folded){.wanted = result.instance};
    if (result.status != CTE_OK || points_to_a_static(&result.value)) return (Folded){0};
    Value value = value_keep_canonical(db, &result.value);
    size_t room = MOST_SCALARS_OF_A_RESULT;
    return is_expressible(db, value_whole(&value), &room) ? (Folded){.value = value} : (Folded){0};
}

void folded_fingerprint(Fingerprint *sum, const Folded *folded) {
    value_fingerprint(sum, &folded->value);
    FINGERPRINT_VALUE(sum, folded->wanted);
}

// It makes no call, so this closes no cycle, and it jumps only forward, so it ends.
bool compute_function_is_inert(Db *db, InstanceId key) {
    IrFunction function = facts_simplify(db, (Variant){key, USING_CONSTANTS}).ir.function;
    bool *is_passed = ARENA_NEW(db_scratch(db), bool, function.label_count);
    FOR_EACH (instruction, function.code) {
        IrOp op = instruction->op;
        if (instruction->flags & (IR_CHECKED | IR_VOLATILE | IR_CALLS_AT_RUN_TIME)) return false;
        if (op == IR_LABEL) is_passed[instruction->a] = true;
        if (op == IR_JUMP && is_passed[instruction->a]) return false;
        if (op == IR_BRANCH && (is_passed[instruction->b] || is_passed[instruction->c])) return false;
        bool only_reads = op <= IR_LOAD || (op >= IR_FIELD && op <= IR_SEQUENCE_ELEMENT) ||
                          (op == IR_STATIC && instruction->detail == STATIC_IS_READ);
        if (!only_reads && (op < IR_LABEL || op > IR_RETURN)) return false;
    }
    return function.code.count != 0;
}
