// What the checker does for a test plan: it lists the tests for the runner, and tells expectations where they stand.
#include "queries/testing/testing.h"
#include "queries/types/check/checker.h"

static Draft *text_constant(Checker *checker, const Node *at, const char *text) {
    return draft_string(checker, at, db_symbol(checker->db, text_of(text)));
}

Drafts list_tests(Checker *checker) {
    Db *db = checker->db;
    Drafts calls = {0};
    if (!testing_declares(db, checker->item) || !symbol_is(item_of(db, checker->item)->name, "_OfferTests"))
        return calls;
    const Node *at = tree_root(checker->body);
    FOR_EACH (test, *program_tests(db, module_entry(db))) {
        Draft *body = draft_leaf(checker, EXPR_FUNCTION, at, function_type(db, item_signature(db, *test), 0));
        body->instance = instance_of_item(db, *test, NO_TYPES);
        PUSH(db, &calls,
             call_instance(checker, at, testing_function(db, "_Offer"),
                           DRAFTS(text_constant(checker, at, testing_identity(db, *test)), body)));
    }
    return calls;
}

bool calls_testing(Checker *checker, const Call *call) {
    return !checker->in_library && testing_declares(checker->db, call->candidates.items[0].item);
}

Draft *note_test_site(Checker *checker, const Node *call) {
    Symbol place = *site_text(checker->db, node_site(checker, call));
    return call_instance(checker, call, testing_function(checker->db, "_At"),
                         DRAFTS(draft_string(checker, call, place)));
}
