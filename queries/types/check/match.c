// `match`, `if x is Some(name)`, and how arms and blocks agree on the value that they give.
#include "queries/types/check/checker.h"

Draft *make_alias(Checker *checker, Draft **place) {
    uint32_t local = hidden_local(checker, (*place)->at, (*place)->type, LOCAL_ALIAS);
    Draft *alias = with_index(DRAFT(checker, EXPR_ALIAS, (*place)->at, VOID, *place), local);
    *place = draft_local(checker, (*place)->at, local);
    return alias;
}

Draft *join_value(Checker *checker, const Node *node, Joining *joining, size_t first_local) {
    Draft *operand = check_operand(checker, node, joining->type.hash ? joining->type : joining->hint);
    if (operand->type.hash == TYPE_NEVER || draft_failed(operand)) return operand;
    // What the arm itself owns is taken before its locals end.
    if (draft_is_place(operand) && draft_root_local(operand) >= first_local) operand = as_taken(checker, operand);
    if (!joining->type.hash) {
        bool suits_hint =
            joining->hint.hash && conversion_rank(checker, operand->type, joining->hint, false) != RANK_NONE;
        joining->type = suits_hint ? joining->hint : operand->type;
    }
    return coerce(checker, operand, joining->type, false);
}

static bool is_expression(const Node *node) {
    if (node->kind == NODE_TRY) return node_child(node, 0)->kind != NODE_ASSIGN;
    return node->kind >= NODE_NAME && node->kind < NODE_BLOCK;
}

Draft *check_value_block(Checker *checker, const Node *node, Joining *joining, size_t first_local) {
    size_t scope = bindings_mark(checker);
    Drafts statements = {0};
    const Node *last = node_count(node) ? node_child(node, node_count(node) - 1) : NULL;
    FOR_CHILDREN (statement, node, 0) {
        if (statement != last || !is_expression(last)) check_statement(checker, statement, &statements);
    }
    Draft *value = last && is_expression(last) ? join_value(checker, last, joining, first_local)
                                               : draft_leaf(checker, EXPR_NO_VALUE, node, NEVER);
    PUSH(checker->db, &statements, value);
    bindings_rewind(checker, scope);
    return draft_block(checker, node, value->type, statements);
}

Draft *make_arm(Checker *checker, const Node *at, Matching matching, Draft *guard, Draft *body) {
    Drafts parts = {0};
    PUSH(checker->db, &parts, matching.test);
    PUSH(checker->db, &parts, guard);
    PUSH(checker->db, &parts, body);
    FOR_EACH (binding, matching.bindings) PUSH(checker->db, &parts, *binding);
    return draft_of(checker, EXPR_ARM, at, body->type, parts.count, parts.items);
}

static Draft *check_arm_body(Checker *checker, const Node *body, Joining *joining, size_t first_local) {
    if (body->kind == NODE_RETURN) return check_return(checker, body);
    if (!joining->is_statement)
        return (body->kind == NODE_BLOCK ? check_value_block : join_value)(checker, body, joining, first_local);
    if (body->kind == NODE_BLOCK) return check_block(checker, body);
    // A handler of a `try` that is a statement may still give the value, which is dropped with it.
    Draft *statement = joining->drops_values ? as_value(checker, check_written(checker, body, joining->hint))
                                             : check_expression_statement(checker, body);
    if (joining->drops_values) require_droppable(checker, statement);
    return DRAFT(checker, EXPR_BLOCK, body, VOID, statement);
}

Draft *finish_arm(Checker *checker, const Node *arm, Matching matching, Joining *joining, size_t first_local) {
    const Node *guard = node_child(arm, 1);
    Draft *condition = node_present(guard) ? check_condition(checker, guard) : NULL;
    return make_arm(checker, arm, matching, condition,
                    check_arm_body(checker, node_child(arm, 2), joining, first_local));
}

// NULL if the arm gives none.
static const Node *given_literal(Checker *checker, const Node *arm) {
    if (arm->kind != NODE_ARM) return NULL;
    const Node *body = node_child(arm, 2);
    if (body->kind == NODE_BLOCK && node_count(body)) body = node_child(body, node_count(body) - 1);
    return literal_class(checker, body) || names_open_variant(checker, body) ? body : NULL;
}

static TypeId default_of_arms(Checker *checker, const Node *node) {
    SharedLiterals shared = {0};
    FOR_CHILDREN (arm, node, 1) {
        const Node *literal = given_literal(checker, arm);
        if (literal) literals_share(checker, &shared, literal);
    }
    return shared.type;
}

static Draft *check_arm(Checker *checker, const Node *arm, Draft *subject, Joining *joining) {
    if (arm->kind != NODE_ARM) return check_failed(checker, arm);
    size_t scope = bindings_mark(checker);
    size_t first_local = checker->locals.count;
    Matching matching = {0};
    check_pattern(checker, node_child(arm, 0), subject, &matching);
    Draft *checked = finish_arm(checker, arm, matching, joining, first_local);
    bindings_rewind(checker, scope);
    return checked;
}

static Draft *check_matched(Checker *checker, const Node *node) {
    const Node *first =
        node_count(node) > 1 && node_child(node, 1)->kind == NODE_ARM ? node_child(node_child(node, 1), 0) : NULL;
    const Node *sample = first && first->kind == NODE_PATTERN ? node_child(first, 0) : NULL;
    Draft *subject = as_indexable(checker, check_subject(checker, node_child(node, 0), sample));
    TypeKind kind = type_kind(checker->db, subject->type);
    if (kind == TYPE_UNION || kind == TYPE_ENUM || kind == TYPE_ERROR) return subject;
    Draft *failed = check_error(checker, node_child(node, 0), DIAG_INVALID_PATTERN,
                                "`match` takes a union or an enum, not `%s`", show(checker, subject->type));
    report_help(checker->db, "`switch` compares other values");
    return failed;
}

Draft *check_match(Checker *checker, const Node *node, TypeId hint, bool is_statement) {
    Draft *subject = check_matched(checker, node);
    Draft **parts = (Draft **)arena_alloc(db_scratch(checker->db), node_count(node) * sizeof(Draft *));
    parts[0] = make_alias(checker, &subject);
    Joining joining = {.hint = hint, .is_statement = is_statement};
    Attempt *attempt = checker->attempt;
    checker->attempt = is_statement ? NULL : attempt;
    // Arms that give a literal come last, so that they take the type of the others.
    for (int literals = 0; literals < 2; literals++) {
        if (literals && !is_statement && !hint.hash) joining.hint = default_of_arms(checker, node);
        for (size_t i = 1; i < node_count(node); i++) {
            const Node *arm = node_child(node, i);
            bool waits = !is_statement && given_literal(checker, arm);
            if (waits == literals) parts[i] = check_arm(checker, arm, subject, &joining);
        }
    }
    checker->attempt = attempt;
    TypeId type = is_statement ? VOID : joining.type.hash ? joining.type : NEVER;
    if (!is_statement && SAME(type, VOID) && !SAME(hint, VOID))
        return check_error(checker, node, DIAG_TYPE_MISMATCH, "the arms of this `match` give no value");
    return draft_of(checker, EXPR_MATCH, node, type, node_count(node), parts);
}

Draft *check_if_some(Checker *checker, const Node *node) {
    const Node *test = node_child(node, 0);
    Draft *subject = as_indexable(checker, check_written(checker, node_child(test, 0), NO_HINT));
    // The condition's temporaries end before either branch runs, so a fresh subject goes into a local.
    Drafts prelude = {0};
    if (subject->kind == EXPR_TEMPORARY) {
        uint32_t local = hidden_local(checker, subject->at, subject->type, 0);
        PUSH(checker->db, &prelude, draft_let(checker, subject->at, local, subject->children[0]));
        subject = draft_local(checker, subject->at, local);
    }
    Draft *alias = make_alias(checker, &subject);
    size_t scope = bindings_mark(checker);
    Matching matching = {0};
    check_some_binding(checker, test, subject, &matching);
    Draft *present = make_arm(checker, test, matching, NULL, check_block(checker, node_child(node, 1)));
    bindings_rewind(checker, scope);
    Draft *otherwise = check_branch(checker, node_child(node, 2));
    if (!otherwise) otherwise = with_flags(draft_leaf(checker, EXPR_BLOCK, node, VOID), EXPR_IMPLICIT);
    Draft *absent = with_flags(make_arm(checker, test, (Matching){0}, NULL, otherwise), EXPR_IMPLICIT);
    return with_prelude(checker, prelude, DRAFT(checker, EXPR_MATCH, node, VOID, alias, present, absent));
}
