// The few things that happen to a value implicitly when its context has a type: borrows, views and widening.
#include "queries/types/check/checker.h"
#include "queries/types/dependent.h"

typedef enum {
    STEP_NONE, // there is no way
    STEP_KEEP,
    STEP_REBORROW,
    STEP_BORROW,
    STEP_VIEW,
    STEP_SLICE,
    STEP_WIDEN,
    STEP_WIDEN_RESULT,
    STEP_WEAKEN,
    STEP_ERASE, // to `any`
} Step;

static bool grants(const Type *source, const Type *target) {
    return source->flags & TYPE_IS_MUTABLE || !(target->flags & TYPE_IS_MUTABLE);
}

static Step step_to_reference(Db *db, TypeId source, TypeId target, bool is_argument) {
    const Type *from = type_of(db, source);
    TypeId referent = type_argument(db, target, 0);
    bool is_view = type_kind(db, referent) == TYPE_INTERFACE;
    if (from->kind == TYPE_REFERENCE && grants(from, type_of(db, target))) {
        if (types_may_agree(db, from->arguments[0], referent)) return STEP_REBORROW;
        if (is_view && type_conforms(db, from->arguments[0], referent)) return STEP_VIEW;
    }
    if (!is_argument) return STEP_NONE;
    if (types_may_agree(db, source, referent)) return STEP_BORROW;
    return is_view && type_conforms(db, source, referent) ? STEP_VIEW : STEP_NONE;
}

static Step step_to_slice(Db *db, TypeId source, TypeId target, bool is_argument) {
    const Type *from = type_of(db, source);
    if ((from->kind == TYPE_SLICE || from->kind == TYPE_REFERENCE) && !grants(from, type_of(db, target)))
        return STEP_NONE;
    if (from->kind != TYPE_SLICE && !is_argument) return STEP_NONE;
    if (from->kind == TYPE_REFERENCE) from = type_of(db, from->arguments[0]);
    bool is_array = from->kind == TYPE_SLICE || from->kind == TYPE_ARRAY || from->core == CORE_DYNAMIC_ARRAY;
    return is_array && types_may_agree(db, from->arguments[0], type_argument(db, target, 0)) ? STEP_SLICE : STEP_NONE;
}

static unsigned capability(const Type *function) {
    return function->flags & TYPE_IS_CONSUMING ? 2 : (function->flags & TYPE_IS_MUTABLE) != 0;
}

static bool weakens(const Type *from, const Type *to) {
    if (from->kind != TYPE_FUNCTION || from->value != to->value || from->count != to->count) return false;
    if (from->flags & ~to->flags & TYPE_IS_UNSAFE || capability(from) > capability(to)) return false;
    return memcmp(from->arguments, to->arguments, from->count * sizeof(TypeId)) == 0;
}

static Step find_step(Db *db, TypeId source, TypeId target, bool is_argument) {
    const Type *to = type_of(db, target);
    const Type *from = type_of(db, source);
    bool is_reborrowed = is_argument && to->flags & TYPE_IS_MUTABLE && to->kind != TYPE_FUNCTION;
    if (source.hash == TYPE_NEVER || (types_may_agree(db, source, target) && !is_reborrowed)) return STEP_KEEP;
    if (to->kind == TYPE_REFERENCE) return step_to_reference(db, source, target, is_argument);
    if (to->kind == TYPE_SLICE) return step_to_slice(db, source, target, is_argument);
    if (to->kind == TYPE_FUNCTION) return weakens(from, to) ? STEP_WEAKEN : STEP_NONE;
    if (to->core == CORE_ERROR) return type_is_error(db, source) ? STEP_WIDEN : STEP_NONE;
    if (to->core == CORE_ANY) return source.hash != TYPE_VOID ? STEP_ERASE : STEP_NONE;
    bool widens_result = to->core == CORE_RESULT && from->core == CORE_RESULT &&
                         SAME(from->arguments[0], to->arguments[0]) && type_is(db, to->arguments[1], CORE_ERROR);
    return widens_result ? STEP_WIDEN_RESULT : STEP_NONE;
}

Rank conversion_rank(Checker *checker, TypeId source, TypeId target, bool is_argument) {
    if (SAME(source, target)) return RANK_EXACT;
    if (unit_converts_implicitly(checker->db, source, target)) return RANK_CONVERTED;
    switch (find_step(checker->db, source, target, is_argument)) {
    case STEP_KEEP: return RANK_EXACT;
    case STEP_REBORROW:
    case STEP_BORROW: return RANK_SHAPED;
    // A whole array is a better `ref T[N]` than it is a slice.
    case STEP_SLICE: return type_kind(checker->db, source) == TYPE_SLICE ? RANK_SHAPED : RANK_CONVERTED;
    case STEP_VIEW:
    case STEP_WIDEN:
    case STEP_WIDEN_RESULT:
    case STEP_WEAKEN:
    case STEP_ERASE: return RANK_CONVERTED;
    case STEP_NONE: break;
    }
    return RANK_NONE;
}

static bool takes_slice_for_owner(Db *db, const Type *expected, const Type *found) {
    if (expected->kind != TYPE_FUNCTION || found->kind != TYPE_FUNCTION || expected->count != found->count)
        return false;
    for (size_t i = 0; i < expected->count; i++) {
        if (type_kind(db, found->arguments[i]) == TYPE_SLICE &&
            type_kind(db, expected->arguments[i]) == TYPE_REFERENCE &&
            type_is(db, type_argument(db, expected->arguments[i], 0), CORE_DYNAMIC_ARRAY))
            return true;
    }
    return false;
}

static void explain_mismatch(Checker *checker, TypeId expected, TypeId found) {
    Db *db = checker->db;
    const Type *from = type_of(db, found);
    if (from->kind == TYPE_REFERENCE && SAME(from->arguments[0], expected)) {
        report_help(db, "a reference is never read implicitly: write `*` before it");
    } else if (is_carrier(checker, expected) && SAME(type_argument(db, expected, 0), found)) {
        report_help(db, "a value is never wrapped implicitly: write `%s(...)`",
                    is_core(checker, expected, CORE_OPTION) ? "Some" : "Ok");
    } else if (is_carrier(checker, found) && SAME(from->arguments[0], expected)) {
        report_help(db, "get at the value with `try` or `match`");
    } else if (type_kind(db, expected) == TYPE_SLICE &&
               SAME(type_sequence_element(db, found), type_argument(db, expected, 0))) {
        report_help(db, "make a slice of it: `ref %sitems[..]`", type_is_mutable(db, expected) ? "mut " : "");
    } else if (takes_slice_for_owner(db, type_of(db, expected), from)) {
        report_help(db, "`ref T[]` is a slice; a reference to a whole `T[]` is written `ref (T[])`");
    } else if (type_has_arithmetic(db, expected) && type_has_arithmetic(db, found)) {
        report_help(db, "numbers never convert implicitly: write `%s(...)`", show(checker, expected));
    } else if (type_kind(db, expected) == TYPE_REFERENCE &&
               type_kind(db, type_argument(db, expected, 0)) == TYPE_INTERFACE) {
        report_note(db, "a type conforms only if its `impl` says `implements %s`",
                    show(checker, type_argument(db, expected, 0)));
    }
}

Draft *report_mismatch(Checker *checker, const Node *at, TypeId expected, TypeId found) {
    Db *db = checker->db;
    if (!expected.hash || !found.hash) return check_failed(checker, at);
    bool needs_ref = type_kind(db, expected) == TYPE_REFERENCE && SAME(type_argument(db, expected, 0), found);
    bool look_alike = strcmp(show(checker, expected), show(checker, found)) == 0;
    const char *(*name)(Db *, TypeId) = look_alike ? type_show_qualified : type_show;
    Draft *failed = check_error(checker, at, needs_ref ? DIAG_REF_REQUIRED : DIAG_TYPE_MISMATCH,
                                "expected `%s`, found `%s`", name(db, expected), name(db, found));
    report_label(db, "this is `%s`", name(db, found));
    if (needs_ref)
        report_help(db, "only an argument is borrowed implicitly: write `ref%s`",
                    type_is_mutable(db, expected) ? " mut" : "");
    explain_mismatch(checker, expected, found);
    return failed;
}

// The place that a reference or a borrow denotes, or the operand itself if it is neither.
static Draft *referent(Checker *checker, Draft *operand) {
    if (operand->kind == EXPR_BORROW) return operand->children[0];
    if (type_kind(checker->db, operand->type) == TYPE_REFERENCE)
        return draft_dereference(checker, operand->at, operand);
    return as_place(checker, operand);
}

static Draft *widen_result(Checker *checker, Draft *operand, TypeId target) {
    Attempt *outer = checker->attempt;
    Attempt attempt = {0};
    checker->attempt = &attempt;
    Draft *value = unwrap(checker, operand);
    checker->attempt = outer;
    return attempt_as_result(checker, &attempt, value, target);
}

// Nothing can look inside an `any`, so it need not keep a value whose end nothing can observe.
static Draft *erase(Checker *checker, Draft *operand, TypeId target) {
    const Node *at = operand->at;
    if (operand->kind != EXPR_FUNCTION && type_has(checker->db, operand->type, TRAIT_END_IS_OBSERVABLE)) {
        return call_instance(checker, at, instance_of_core(checker->db, "_Erase", TYPES(operand->type)),
                             DRAFTS(as_value(checker, operand)));
    }
    Drafts prelude = {0};
    PUSH(checker->db, &prelude, DRAFT(checker, EXPR_DISCARD, at, VOID, as_value(checker, operand)));
    Draft *nothing = draft_leaf(checker, EXPR_NULL, at, type_part(checker->db, target, 0));
    return with_prelude(checker, prelude, draft_record(checker, at, target, DRAFTS(nothing)));
}

static Draft *widen(Checker *checker, Draft *operand, TypeId target) {
    return DRAFT(checker, EXPR_WIDEN, operand->at, target, as_value(checker, operand));
}

// Marks what expr_converted_transfer looks for, which each conversion must reach through first children.
static Draft *convert_owned(Checker *checker, Draft *operand, TypeId target,
                            Draft *(*convert)(Checker *, Draft *, TypeId)) {
    if (draft_is_lasting(checker, operand)) operand = as_value(checker, operand);
    const Draft *transfer = operand;
    while (transfer->kind == EXPR_RETYPE) transfer = transfer->children[0];
    bool is_named = expr_kind_is_transfer(transfer->kind) && draft_is_lasting(checker, transfer->children[0]);
    Draft *value = convert(checker, operand, target);
    return with_flags(value, is_named && !draft_failed(value) ? EXPR_CONVERTS : 0);
}

static Draft *take_step(Checker *checker, Draft *operand, TypeId target, bool is_argument) {
    bool is_mutable = type_is_mutable(checker->db, target);
    const Node *at = operand->at;
    switch (find_step(checker->db, operand->type, target, is_argument)) {
    case STEP_KEEP: return as_value(checker, operand);
    case STEP_REBORROW: return draft_borrow(checker, referent(checker, operand), is_mutable);
    case STEP_BORROW: return draft_borrow(checker, as_place(checker, operand), is_mutable);
    case STEP_VIEW:
        return DRAFT(checker, EXPR_VIEW, at, target, draft_borrow(checker, referent(checker, operand), is_mutable));
    case STEP_SLICE: return whole_slice(checker, referent(checker, operand), is_mutable);
    case STEP_WIDEN: return convert_owned(checker, operand, target, widen);
    case STEP_WIDEN_RESULT: return convert_owned(checker, operand, target, widen_result);
    case STEP_WEAKEN: return DRAFT(checker, EXPR_RETYPE, at, target, as_value(checker, operand));
    case STEP_ERASE: return convert_owned(checker, operand, target, erase);
    case STEP_NONE: break;
    }
    Draft *quantity = coerce_quantity(checker, operand, target);
    if (quantity) return quantity;
    if (checker->attempt && is_carrier(checker, operand->type) && operand->kind != EXPR_UNWRAP &&
        find_step(checker->db, type_argument(checker->db, operand->type, 0), target, is_argument) != STEP_NONE) {
        return coerce(checker, unwrap(checker, operand), target, is_argument);
    }
    return report_mismatch(checker, at, target, operand->type);
}

Draft *coerce(Checker *checker, Draft *operand, TypeId target, bool is_argument) {
    if (draft_failed(operand) || !target.hash) return check_failed(checker, operand->at);
    if (SAME(operand->type, target) && !draft_is_place(operand)) return operand;
    Draft *value = take_step(checker, operand, target, is_argument);
    if (SAME(value->type, target) || !types_may_agree(checker->db, value->type, target)) return value;
    return with_flags(DRAFT(checker, EXPR_RETYPE, value->at, target, value), EXPR_OPEN);
}

Draft *constrain(Checker *checker, Draft *value, TypeId named) {
    if (draft_failed(value)) return value;
    if (!SAME(value->type, named)) value = DRAFT(checker, EXPR_RETYPE, value->at, named, value);
    if (!type_has_contracts(checker->db, named)) return value;
    if (type_has_contract(checker->db, named, "regex"))
        return check_gap(checker, value->at, "testing a `regex` contract");
    return may_fail(checker, DRAFT(checker, EXPR_CONSTRAIN, value->at, named, value), CORE_CONVERSION_ERROR);
}
