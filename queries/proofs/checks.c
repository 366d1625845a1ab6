// Which bodies the rules apply to, and the query that applies them.
#include "queries/proofs/checks.h"

#include "queries/proofs/flow/flow.h"
#include "queries/proofs/operations/refusals.h"
#include "queries/proofs/proofs.h"

bool compute_definition_proofs(Db *db, InstanceId key) {
    Body body = body_of(db, key);
    if (!body_is_valid(&body)) return false;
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
