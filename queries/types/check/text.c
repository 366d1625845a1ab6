// Concatenation and interpolation. A whole chain of `+` and holes becomes one operation.
#include "queries/types/check/checker.h"

bool is_text(const Checker *checker, TypeId type) {
    return type.hash == TYPE_CHAR || type.hash == TYPE_RUNE ||
           is_core(checker, type_underlying(checker->db, type), CORE_STRING);
}

// A chain grows in place, in room that doubles, so that a long one takes linear time. `index` counts that room.
static void add_part(Checker *checker, Draft *chain, Draft *part) {
    size_t room = chain->index;
    chain->children = (Draft **)array_make_room(db_scratch(checker->db), (void *)chain->children, &room,
                                                chain->count + 1, sizeof(Draft *));
    chain->index = (uint32_t)room;
    chain->children[chain->count++] = part;
}

static Draft *start_chain(Checker *checker, const Node *at) {
    Draft *chain = draft_leaf(checker, EXPR_CONCATENATE, at, type_core(checker->db, CORE_STRING, NO_TYPES));
    chain->children = NULL;
    return may_fail(checker, chain, CORE_STRING_ERROR);
}

static void add_operand(Checker *checker, Draft *chain, Draft *operand) {
    if (operand->kind != EXPR_CONCATENATE || operand->handler != chain->handler) {
        add_part(checker, chain, as_value(checker, operand));
        return;
    }
    for (size_t i = 0; i < operand->count; i++) add_part(checker, chain, operand->children[i]);
}

static bool require_part(Checker *checker, const Draft *operand) {
    TypeId type = operand->type;
    if (type.hash == TYPE_CHAR || type.hash == TYPE_RUNE || is_core(checker, type, CORE_STRING)) return true;
    if (is_core(checker, type, CORE_RESULT) && is_core(checker, type_argument(checker->db, type, 0), CORE_STRING)) {
        check_error(checker, operand->at, DIAG_TEXT_NEEDS_TRY,
                    "this part of the text may fail, so the whole `+` chain needs `try`");
    } else {
        check_error(checker, operand->at, DIAG_INVALID_CONCATENATION, "`+` joins `string`, `char` and `rune`, not `%s`",
                    show(checker, type));
        report_help(checker->db, "`ToString()` is never inserted; call it, or use `$\"...{value}...\"`");
    }
    return false;
}

Draft *concatenate(Checker *checker, const Node *at, Draft *left, Draft *right) {
    if (!require_part(checker, left) || !require_part(checker, right)) return check_failed(checker, at);
    Draft *chain = left;
    if (left->kind != EXPR_CONCATENATE) {
        chain = start_chain(checker, at);
        add_operand(checker, chain, left);
    }
    add_operand(checker, chain, right);
    return chain;
}

// The fallback that gives a type's name does not count.
static bool is_renderable(Checker *checker, TypeId type) {
    Db *db = checker->db;
    TypeId underlying = type_underlying(db, type);
    TypeKind kind = type_kind(db, underlying);
    if (kind == TYPE_ENUM || kind == TYPE_UNION || kind == TYPE_PARAMETER || is_core(checker, underlying, CORE_ERROR))
        return true;
    Symbol name = db_symbol(db, TEXT("ToString"));
    if (kind >= TYPE_BOOL && kind <= TYPE_FLOAT) return true;
    return members_find(db, type, name, false).count || members_find(db, underlying, name, false).count;
}

static bool is_constant(Checker *checker, const Draft *draft) {
    if (draft->kind == EXPR_STATIC) return static_is_constant(checker->db, draft->instance);
    if (draft->kind == EXPR_LOCAL || draft->kind == EXPR_CALL || draft->kind == EXPR_CALL_VALUE) return false;
    for (size_t i = 0; i < draft->count; i++) {
        if (!is_constant(checker, draft->children[i])) return false;
    }
    return true;
}

static Draft *check_hole(Checker *checker, const Node *node, bool *is_run_time) {
    Draft *operand = check_operand(checker, node, NO_HINT);
    if (draft_failed(operand)) return operand;
    *is_run_time |= !is_constant(checker, operand);
    Draft *place = through_references(checker, operand);
    if (place->type.hash == TYPE_CHAR || place->type.hash == TYPE_RUNE || is_core(checker, place->type, CORE_STRING)) {
        return SAME(place->type, operand->type) ? operand : place;
    }
    if (!is_renderable(checker, place->type)) {
        Draft *failed =
            check_error(checker, node, DIAG_INVALID_HOLE, "`%s` has no text to put here", show(checker, place->type));
        report_help(checker->db, "give it `fn ToString() Result[string, StringError]`");
        return failed;
    }
    return unwrap_or_panic(checker, call_method(checker, node, place, "ToString"), PANIC_STRING_MATERIALIZATION_FAILURE,
                           "");
}

Draft *check_interpolation(Checker *checker, const Node *node) {
    Draft *chain = start_chain(checker, node);
    bool is_run_time = false;
    FOR_CHILDREN (part, node, 0) add_operand(checker, chain, check_hole(checker, part, &is_run_time));
    if (is_run_time && !checker->attempt && !checker->is_required) {
        check_error(checker, node, DIAG_TEXT_NEEDS_TRY, "building this text at run time may fail, so it needs `try`");
        report_help(checker->db, "write `try $\"...\"`; the failure is a `StringError`");
    }
    return chain;
}
