// `switch`: each item becomes a test on the subject, which is evaluated once.
#include "queries/types/check/checker.h"

static Draft *check_item(Checker *checker, const Node *item, Draft *subject) {
    bool is_relation = item->kind == NODE_RELATION;
    if (!subject) {
        if (!is_relation && item->kind != NODE_RANGE) return check_condition(checker, item);
        return check_error(checker, item, DIAG_INVALID_STATEMENT,
                           "this `switch` has no subject, so each item is a `bool`");
    }
    if (item->kind == NODE_RANGE) return check_in_range(checker, item, subject, item);
    Draft *value = check_beside(checker, is_relation ? node_child(item, 0) : item, subject->type);
    return compare(checker, item, is_relation ? item->op : OP_EQUAL, subject, value);
}

static Draft *check_case(Checker *checker, const Node *node, Draft *subject, bool is_last) {
    if (node->kind != NODE_CASE) return check_failed(checker, node);
    Drafts parts = {0};
    PUSH(checker->db, &parts, NULL);
    FOR_CHILDREN (item, node_child(node, 0), 0) PUSH(checker->db, &parts, check_item(checker, item, subject));

    const Node *block = node_child(node, 1);
    size_t scope = bindings_mark(checker);
    Drafts statements = {0};
    FOR_CHILDREN (statement, block, 0) {
        if (statement->kind == NODE_FALLTHROUGH && !is_last && statement + 1 == statement_end) {
            PUSH(checker->db, &statements, draft_leaf(checker, EXPR_FALLTHROUGH, statement, NEVER));
        } else {
            check_statement(checker, statement, &statements);
        }
    }
    bindings_rewind(checker, scope);
    parts.items[0] = draft_block(checker, block, VOID, statements);
    return draft_of(checker, EXPR_CASE, node, VOID, parts.count, parts.items);
}

Draft *check_switch(Checker *checker, const Node *node) {
    const Node *written = node_child(node, 0);
    Draft *subject = node_present(written) ? check_operand(checker, written, NO_HINT) : NULL;
    Drafts parts = {0};
    if (subject && !require_storable(checker, written, subject->type)) subject = check_failed(checker, written);
    if (!subject) {
        PUSH(checker->db, &parts, NULL);
    } else if (draft_is_place(subject) && !type_has(checker->db, subject->type, TRAIT_COPYABLE)) {
        PUSH(checker->db, &parts, make_alias(checker, &subject));
    } else {
        uint32_t local = hidden_local(checker, written, subject->type, 0);
        PUSH(checker->db, &parts, draft_let(checker, written, local, as_value(checker, subject)));
        subject = draft_local(checker, written, local);
    }
    FOR_CHILDREN (clause, node, 1)
        PUSH(checker->db, &parts, check_case(checker, clause, subject, clause + 1 == clause_end));
    return draft_of(checker, EXPR_SWITCH, node, VOID, parts.count, parts.items);
}
