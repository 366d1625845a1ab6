// Which bodies the rules apply to, and the query that applies them.
#include "queries/proofs/checks.h"

#include "queries/proofs/flow/flow.h"
#include "queries/proofs/operations/refusals.h"
#include "queries/proofs/proofs.h"

bool compute_definition_proofs(Db *db, InstanceId key) {
    Body body = body_of(db, key);
    if (!body_has_tree(&body)) return false;
    Prover prover = prover_for(db, &body);
    Operations operations = flow_follow(&prover);
    FOR_EACH (operation, operations) refusals_report(&prover, operation);
    return true;
}

// The library is trusted, and the compiler writes the tests of contracts.
static bool is_checked(Db *db, InstanceId id) {
    if (!id.hash) return false;
    const Instance *instance = instance_of(db, id);
    return instance->kind <= INSTANCE_REQUIRED && !item_in_library(db, instance->item);
}

void proofs_adopt_definition(Db *db, InstanceId instance) {
    if (is_checked(db, instance)) report_adopt(db, definition_proofs_ref(db, instance_definition(db, instance)));
}

void proofs_adopt_guarantees(Db *db, InstanceId instance, const Body *body) {
    if (!is_checked(db, instance)) return;
    Instance head = *instance_of(db, instance);
    bool promises = head.kind == INSTANCE_ITEM && effects_ruled_out(db, head.item);
    if (promises && body->requirement == REQUIRED_NOT) report_adopt(db, instance_guarantees_ref(db, instance));
    if (!body->lambda_count) return;
    const Expr *initializer = promises && body->requirement != REQUIRED_NOT ? expr_as_lambda(body->nodes.items) : NULL;
    FOR_EACH (expr, body->nodes) {
        if (expr->kind != EXPR_LAMBDA || !(expr->flags & EXPR_PANICS || expr == initializer)) continue;
        head.lambda = expr->index;
        report_adopt(db, instance_guarantees_ref(db, instance_make(db, head, instance_arguments(db, instance))));
    }
}
