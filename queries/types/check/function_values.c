// The name of a function as a value: the type that is wanted chooses among overloads, and gives type arguments.
#include "queries/types/check/checker.h"

// One candidate, with what `parts` imply put in. NULL if that leaves it open, or if it cannot be a value.
static Draft *function_as_value(Checker *checker, const Node *at, Member member, TypeList explicit, TypeList parts) {
    Db *db = checker->db;
    const Signature *signature = item_signature(db, member.item);
    TypeList arguments;
    TypeId *bindings = start_bindings(checker, member, explicit, &arguments);
    if (!bindings || signature->flags & (SIGNATURE_PACK | SIGNATURE_C_VARARGS)) return NULL;
    TypeId type = function_type(db, signature, signature->flags & SIGNATURE_UNSAFE ? TYPE_IS_UNSAFE : 0);
    for (size_t i = 0; i < parts.count && parts.count == type_of(db, type)->count; i++) {
        if (parts.items[i].hash) type_match(db, type_argument(db, type, i), parts.items[i], bindings);
    }
    for (size_t i = 0; i < arguments.count; i++) {
        if (!bindings[i].hash) return NULL;
    }
    for (size_t i = member.arguments.count; i < arguments.count; i++) {
        if (constraint_violation(db, member.item, arguments, i)) return NULL;
    }
    Draft *value = draft_leaf(checker, EXPR_FUNCTION, at, type_substitute(db, type, arguments));
    value->instance = instance_of_item(db, member.item, arguments);
    return value;
}

static bool has_parts(Db *db, TypeId function, TypeList parts) {
    if (parts.count && parts.count != type_of(db, function)->count) return false;
    for (size_t i = 0; i < parts.count; i++) {
        if (parts.items[i].hash && !SAME(parts.items[i], type_argument(db, function, i))) return false;
    }
    return true;
}

TypeId function_value_type(Checker *checker, const Meaning *functions, TypeList parts) {
    TypeId chosen = NO_HINT;
    FOR_EACH (member, functions->functions) {
        Draft *value = function_as_value(checker, tree_root(checker->header), *member, functions->arguments, parts);
        if (!value || !has_parts(checker->db, value->type, parts)) continue;
        if (chosen.hash) return NO_HINT;
        chosen = value->type;
    }
    return chosen;
}

Draft *check_function_value(Checker *checker, const Node *at, Meaning functions, TypeId hint) {
    Db *db = checker->db;
    const char *name = item_spelling(db, functions.functions.items[0].item);
    if (functions.value) {
        Draft *failed = check_error(checker, at, DIAG_INVALID_CALL, "the method `%s` is not a value", name);
        report_help(db, "call it, with `()`");
        return failed;
    }
    TypeId wanted = type_kind(db, hint) == TYPE_FUNCTION ? hint : NO_HINT;
    Draft *chosen = NULL;
    size_t matches = 0;
    FOR_EACH (member, functions.functions) {
        if (!(item_signature(db, member->item)->flags & SIGNATURE_VALID)) return check_failed(checker, at);
        Draft *value = function_as_value(checker, at, *member, functions.arguments, type_arguments(db, wanted));
        if (!value || (functions.functions.count > 1 && wanted.hash &&
                       conversion_rank(checker, value->type, wanted, false) == RANK_NONE))
            continue;
        chosen = value;
        name_log_function(checker, at, member->item, false);
        matches++;
    }
    if (matches == 1) return chosen;
    if (!wanted.hash)
        return check_needs_type(checker, at, db_format(db, "the overloaded or generic function `%s`", name));
    return check_error(checker, at, DIAG_NO_OVERLOAD, "no single `%s` has the type `%s`", name, show(checker, wanted));
}
