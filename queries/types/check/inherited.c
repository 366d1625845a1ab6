// The library's methods that a named type has from its base: the named type stands for the base in their parameters and
// results, as far as that bypasses no contract or unit.
#include "queries/types/check/checker.h"

bool require_unit_kept(Checker *checker, const Call *call, ItemId callee) {
    Db *db = checker->db;
    Symbol name = item_of(db, callee)->name;
    if (!symbol_is(name, "SquareRoot") && !symbol_is(name, "WrappingMul")) return true;
    TypeId type = call->heir.hash || !call->receiver ? call->heir : call->receiver->type;
    if (!item_in_library(db, callee) || !type_unit(db, type).hash) return true;
    check_error(checker, call->node, DIAG_UNKNOWN_MEMBER, "`%s` has no member `%s`", show(checker, type),
                db_spelling(db, name));
    report_help(db, "the result would not have this unit: drop it first, by dividing by `1<%s>`",
                unit_show(db, type_unit(db, type)));
    return false;
}

static TypeId type_without_contracts(Db *db, TypeId type) {
    while (type_has_contracts(db, type)) type = type_base(db, type);
    return type;
}

// These give one of their operands, which has met the contracts already.
static bool picks_an_operand(Checker *checker, const Call *call) {
    Symbol name = item_of(checker->db, call->candidates.items[0].item)->name;
    if (!symbol_is(name, "Min") && !symbol_is(name, "Max") && !symbol_is(name, "Clamp")) return false;
    FOR_EACH (argument, call->arguments) {
        if (argument->operand ? !SAME(argument->operand->type, call->heir)
                              : !literal_suits(checker, argument->node, call->heir))
            return false;
    }
    return true;
}

static bool stands_for_base(Checker *checker, const Call *call, TypeId type) {
    return SAME(type, call->heir) || SAME(type, type_without_contracts(checker->db, call->heir));
}

TypeId inherit_arguments(Checker *checker, Call *call) {
    Db *db = checker->db;
    bool picks = picks_an_operand(checker, call);
    TypeId base = type_underlying(db, call->heir);
    // The elements of `type Tree list[Tree]` stay what they are.
    bool holds_itself = false;
    FOR_EACH (part, type_arguments(db, base)) holds_itself |= SAME(*part, call->heir);
    FOR_EACH (argument, call->arguments) {
        if (picks && !argument->operand) argument->operand = check_value(checker, argument->node, call->heir);
        Draft *operand = argument->operand;
        if (!operand || holds_itself) continue;
        if (type_kind(db, operand->type) == TYPE_REFERENCE &&
            stands_for_base(checker, call, type_argument(db, operand->type, 0)) && !type_has(db, base, TRAIT_COPYABLE))
            operand = through_references(checker, operand);
        if (stands_for_base(checker, call, operand->type)) argument->operand = as_underlying(checker, operand);
    }
    return picks ? call->heir : type_without_contracts(db, call->heir);
}

Draft *inherit_result(Checker *checker, Draft *call, TypeId heir) {
    Db *db = checker->db;
    ItemId callee = instance_of(db, call->instance)->item;
    TypeId declared = item_signature(db, callee)->result;
    bool may_fail = is_core(checker, declared, CORE_RESULT);
    bool gives_own_type =
        SAME(may_fail ? type_argument(db, declared, 0) : declared, *impl_target(db, item_of(db, callee)->parent));
    if (!gives_own_type || type_kind(db, heir) != TYPE_NAMED || symbol_is(item_of(db, callee)->name, "ToString"))
        return call;
    if (!may_fail) return draft_retype(checker, call->at, call, heir);
    Attempt *outer = checker->attempt;
    Attempt attempt = {0};
    checker->attempt = &attempt;
    Draft *value = draft_retype(checker, call->at, unwrap(checker, call), heir);
    checker->attempt = outer;
    return attempt_as_result(checker, &attempt, value,
                             type_core(db, CORE_RESULT, TYPES(heir, type_argument(db, call->type, 1))));
}
