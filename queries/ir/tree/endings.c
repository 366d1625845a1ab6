// In a test plan, `testing.Fail` and its like end a test from any depth, and every `defer` and destructor on the way
// still runs. The ending is a flag that each call site takes, and that its function raises again once it has cleaned
// up. A `defer` block or a `free` absorbs an ending, as it is cleaning up already.
#include "queries/ir/cleanup/cleanup.h"
#include "queries/ir/tree/translator.h"
#include "queries/plan/plan.h"
#include "queries/testing/testing.h"
#include "queries/types/signature.h"

// The library ends no test, unless it calls back into the program.
static bool may_end_test(Db *db, InstanceId function) {
    const Instance *instance = instance_of(db, function);
    if (instance->kind != INSTANCE_ITEM) return false;
    if (!item_in_library(db, instance->item) || testing_declares(db, instance->item)) return true;
    const Signature *signature = item_signature(db, instance->item);
    if (signature->flags & SIGNATURE_REQUIREMENT) return true;
    FOR_EACH (parameter, signature->parameters) {
        if (type_kind(db, parameter->type) == TYPE_FUNCTION) return true;
    }
    return false;
}

void ending_prepare(Translator *t) {
    Db *db = t->db;
    bool is_function = t->body->requirement == REQUIRED_NOT || instance_of(db, t->instance)->lambda;
    if (!plan_current(db)->testing || !is_function || testing_declares(db, t->body->item)) return;
    if (!may_end_test(db, t->instance) && !instance_of(db, t->instance)->lambda) return;
    t->is_ending = build_lasting_variable(t->b, SCALAR_BOOL);
    t->ends = t->returns;
}

void ending_poll(Translator *t, InstanceId callee) {
    Builder *b = t->b;
    if (!t->is_ending || !b->reachable || (callee.hash && !may_end_test(t->db, callee))) return;
    IrInstruction take = {.op = IR_MOVE, .flags = IR_CALLS_AT_RUN_TIME, .a = build_bool(b, false)};
    take.instance = testing_function(t->db, "_TakeEnding");
    Label goes_on = build_if(b, build_value(b, SCALAR_BOOL, take));
    if (t->ends.id == t->returns.id) {
        build_assign(b, t->is_ending, build_bool(b, true), build_next(b));
        // Nobody will own the result, but the test runner looks at it.
        if (b->result && !t->result) t->result = build_lasting_variable(b, b->result);
        if (!b->result && t->result) build_zero(b, t->result_type, t->result, 0);
    }
    cleanup_leave(t, t->ends);
    build_place(b, goes_on);
}

void ending_pass_on(Translator *t) {
    bool is_destructor = item_of(t->db, t->body->item)->kind == ITEM_FREE && !instance_of(t->db, t->instance)->lambda;
    if (!t->is_ending || is_destructor || !t->b->reachable) return;
    Label returns = build_if(t->b, t->is_ending);
    object_call(t->b, testing_function(t->db, "_End"), PRIMITIVE(TYPE_VOID), 0, NO_OPERANDS);
    build_place(t->b, returns);
}
