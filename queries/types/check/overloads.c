// The choice among overloads.
#include "queries/types/check/checker.h"

typedef struct {
    Member member;
    const Signature *signature;
    TypeList arguments;
    Rank *ranks;
    const char *objection; // why it cannot be called, if the arguments' own types do not say so
    DiagnosticCode code;
    bool is_viable;
} Candidate;

static TypeKind last_parameter_kind(Db *db, const Signature *signature) {
    size_t count = signature->parameters.count;
    return count ? type_kind(db, signature->parameters.items[count - 1].type) : TYPE_VOID;
}

static bool is_variadic(Db *db, const Signature *signature) {
    return last_parameter_kind(db, signature) == TYPE_VARIADIC || last_parameter_kind(db, signature) == TYPE_PACK;
}

bool takes_argument_count(Db *db, const Signature *signature, size_t count) {
    if (is_variadic(db, signature)) return count + 1 >= signature->parameters.count;
    return count == signature->parameters.count ||
           (signature->flags & SIGNATURE_C_VARARGS && count > signature->parameters.count);
}

Draft *report_argument_count(Checker *checker, const Call *call, const Signature *signature, const char *callee) {
    bool is_open = is_variadic(checker->db, signature);
    size_t wanted = signature->parameters.count - is_open;
    return check_error(checker, call->node, DIAG_ARGUMENT_COUNT, "%s takes %s%zu argument%s, not %zu", callee,
                       is_open ? "at least " : "", wanted, wanted == 1 ? "" : "s", call->arguments.count);
}

TypeId parameter_for(Db *db, const Signature *signature, size_t index) {
    size_t count = signature->parameters.count;
    if (is_variadic(db, signature) && index + 1 >= count)
        return type_argument(db, signature->parameters.items[count - 1].type, 0);
    return index < count ? signature->parameters.items[index].type : NO_HINT;
}

static Rank name_rank(Checker *checker, const Meaning *name, TypeId type) {
    Db *db = checker->db;
    if (type_kind(db, type) == TYPE_REFERENCE)
        return name_rank(checker, name, type_argument(db, type, 0)) == RANK_NONE ? RANK_NONE : RANK_SHAPED;
    if (name->kind == MEANING_VARIANT) {
        const Type *wanted = type_of(db, type_underlying(db, type));
        return wanted->kind == TYPE_UNION && SAME(wanted->item, name->item) ? RANK_SHAPED : RANK_NONE;
    }
    TypeId chosen =
        type_kind(db, type) == TYPE_FUNCTION ? function_value_type(checker, name, type_arguments(db, type)) : NO_HINT;
    return chosen.hash ? conversion_rank(checker, chosen, type, true) : RANK_NONE;
}

static Rank literal_rank(Checker *checker, const Node *node, TypeId type) {
    Db *db = checker->db;
    TypeKind kind = type_kind(db, type);
    if (kind == TYPE_REFERENCE)
        return literal_suits(checker, node, type_argument(db, type, 0)) ? RANK_SHAPED : RANK_NONE;
    if (kind == TYPE_SLICE && node->kind == NODE_ARRAY) {
        return literal_suits(checker, node, type_core(db, CORE_DYNAMIC_ARRAY, type_arguments(db, type)))
                   ? RANK_CONVERTED
                   : RANK_NONE;
    }
    if (node->kind == NODE_STRING && is_core(checker, type, CORE_STRING_VIEW)) return RANK_CONVERTED;
    if (is_core(checker, type, CORE_ANY) && literal_default(checker, node).hash) return RANK_CONVERTED;
    if (!literal_suits(checker, node, type)) return RANK_NONE;
    return SAME(type, literal_default(checker, node)) ? RANK_EXACT : RANK_SHAPED;
}

static Rank argument_rank(Checker *checker, const Argument *argument, TypeId type) {
    if (argument->name) return name_rank(checker, argument->name, type);
    if (!argument->operand) return literal_rank(checker, argument->node, type);
    if (argument_builds_owner(checker, argument, type)) return RANK_SHAPED;
    TypeId actual = argument_type(checker, argument);
    Rank rank = conversion_rank(checker, actual, type, true);
    if (rank == RANK_NONE && quantity_literal_converts(checker, argument->operand, type)) return RANK_CONVERTED;
    if (rank != RANK_NONE || !checker->attempt || !is_carrier(checker, actual)) return rank;
    rank = conversion_rank(checker, type_argument(checker->db, actual, 0), type, true);
    return rank == RANK_EXACT ? RANK_SHAPED : rank;
}

static void object(Candidate *candidate, DiagnosticCode code, const char *objection) {
    candidate->code = code;
    candidate->objection = objection;
}

static void bind_generics(Checker *checker, const Call *call, Candidate *candidate) {
    Db *db = checker->db;
    TypeId *bindings = start_bindings(checker, candidate->member, call->explicit, &candidate->arguments);
    if (!bindings) {
        object(candidate, DIAG_TYPE_ARGUMENTS, "it has fewer generic parameters than are given");
        return;
    }
    size_t inherited = candidate->member.arguments.count;
    if (candidate->arguments.count == inherited) return;
    infer_arguments(checker, call, candidate->member, bindings);
    const Generics *generics = item_generics(db, candidate->member.item);
    for (size_t i = inherited; i < candidate->arguments.count && !candidate->objection; i++) {
        if (bindings[i].hash) continue;
        object(candidate, DIAG_NEEDS_TYPE,
               db_format(db, "nothing here says what `%s` is", db_spelling(db, generics->parameters.items[i].name)));
    }
    for (size_t i = inherited; i < candidate->arguments.count && !candidate->objection; i++) {
        TypeList each = generics->parameters.items[i].is_pack ? NO_TYPES : candidate->arguments;
        const char *violation = each.count ? constraint_violation(db, candidate->member.item, each, i) : NULL;
        if (violation) object(candidate, DIAG_UNMET_CONSTRAINT, violation);
    }
}

static Candidate consider(Checker *checker, const Call *call, Member member) {
    Db *db = checker->db;
    Candidate candidate = {.member = member, .signature = item_signature(db, member.item)};
    if (!takes_argument_count(db, candidate.signature, call->arguments.count)) return candidate;
    bind_generics(checker, call, &candidate);
    candidate.is_viable = !candidate.objection;
    // A lone candidate needs no rank: passing its arguments reports what does not suit.
    if (!candidate.is_viable || call->candidates.count == 1) return candidate;
    candidate.ranks = ARENA_NEW(db_scratch(db), Rank, call->arguments.count);
    for (size_t i = 0; i < call->arguments.count; i++) {
        bool is_packed = candidate.signature->flags & SIGNATURE_PACK && i + 1 >= candidate.signature->parameters.count;
        TypeId type =
            is_packed ? NO_HINT : type_substitute(db, parameter_for(db, candidate.signature, i), candidate.arguments);
        candidate.ranks[i] = type.hash ? argument_rank(checker, &call->arguments.items[i], type) : RANK_SHAPED;
        candidate.is_viable &= candidate.ranks[i] != RANK_NONE;
    }
    return candidate;
}

// Nowhere worse and somewhere better; else fixed arity beats variadic, and then non-generic beats generic.
static bool beats(Db *db, const Candidate *one, const Candidate *other, size_t count) {
    bool is_better = false;
    for (size_t i = 0; i < count; i++) {
        if (one->ranks[i] > other->ranks[i]) return false;
        is_better |= one->ranks[i] < other->ranks[i];
    }
    if (is_better) return true;
    if (is_variadic(db, one->signature) != is_variadic(db, other->signature)) return is_variadic(db, other->signature);
    return one->arguments.count == one->member.arguments.count &&
           other->arguments.count > other->member.arguments.count;
}

static const char *callee_name(Db *db, ItemId item) {
    return item_in_library(db, item) && item_of(db, item)->parent.hash ? db_spelling(db, item_of(db, item)->name)
                                                                       : item_spelling(db, item);
}

static void report_lone_failure(Checker *checker, const Call *call, const Candidate *candidate) {
    Db *db = checker->db;
    const char *name = callee_name(db, candidate->member.item);
    if (!candidate->objection) {
        report_argument_count(checker, call, candidate->signature, db_format(db, "`%s`", name));
    } else if (candidate->code == DIAG_NEEDS_TYPE && checker->met_error_type) {
        return;
    } else {
        check_error(checker, call->node, candidate->code, "`%s` cannot be called like this: %s", name,
                    candidate->objection);
    }
    if (!item_in_library(db, candidate->member.item))
        report_related(db, site_of_item(candidate->member.item), "declared here");
}

static void report_choice(Checker *checker, const Call *call, const Candidate *candidates, bool is_ambiguous) {
    Db *db = checker->db;
    TextBuffer given = {.arena = db_scratch(db)};
    FOR_EACH (argument, call->arguments) {
        TypeId type = argument_type(checker, argument);
        text_appendf(&given, "%s%s", given.size ? ", " : "", type.hash ? show(checker, type) : "_");
    }
    const char *name = callee_name(db, candidates->member.item);
    if (is_ambiguous) {
        check_error(checker, call->node, DIAG_AMBIGUOUS_CALL, "more than one `%s` suits (%s) equally well", name,
                    text_finish(&given).bytes);
    } else {
        check_error(checker, call->node, DIAG_NO_OVERLOAD, "no `%s` takes (%s)", name, text_finish(&given).bytes);
    }
    for (const Candidate *candidate = candidates; candidate < candidates + call->candidates.count; candidate++) {
        if (is_ambiguous && !candidate->is_viable) continue;
        const char *type = show(checker, function_type(db, candidate->signature, 0));
        const char *text = db_format(db, "one is `%s`%s%s", type, candidate->objection ? ", but " : "",
                                     candidate->objection ? candidate->objection : "");
        if (item_in_library(db, candidate->member.item)) {
            report_note(db, "%s", text);
        } else {
            report_related(db, site_of_item(candidate->member.item), "%s", text);
        }
    }
}

InstanceId resolve_overload(Checker *checker, const Call *call) {
    Db *db = checker->db;
    size_t count = call->candidates.count;
    Candidate *candidates = ARENA_NEW(db_scratch(db), Candidate, count);
    const Candidate *best = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!(item_signature(db, call->candidates.items[i].item)->flags & SIGNATURE_VALID)) return (InstanceId){0};
        candidates[i] = consider(checker, call, call->candidates.items[i]);
        if (candidates[i].is_viable && (!best || beats(db, &candidates[i], best, call->arguments.count)))
            best = &candidates[i];
    }
    bool is_ambiguous = false;
    for (size_t i = 0; best && i < count; i++) {
        is_ambiguous |= candidates[i].is_viable && &candidates[i] != best &&
                        !beats(db, best, &candidates[i], call->arguments.count);
    }
    if (best && !is_ambiguous) return instance_of_item(db, best->member.item, best->arguments);
    if (count == 1) {
        report_lone_failure(checker, call, candidates);
    } else {
        report_choice(checker, call, candidates, is_ambiguous);
    }
    return (InstanceId){0};
}
