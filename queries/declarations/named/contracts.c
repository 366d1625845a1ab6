// The rules about a named type's contracts that need their values: arguments, satisfiability and the default.
#include "queries/declarations/named/named.h"
#include "queries/values/materialize.h"

static const char *shown(const Named *named, Integer value) {
    return integer_show(db_scratch(named->db), value).bytes;
}

static const char *name_of(const Named *named) {
    return item_spelling(named->db, named->item);
}

static bool check_integer_argument(const Named *named, const Clause *clause) {
    Db *db = named->db;
    Integer value;
    if (!value_integer(db, clause->contract.argument, &value)) return false;
    const char *wanted = contract_argument_fault(db, clause->contract.kind, value);
    if (!wanted) return true;
    report(db, DIAG_CONTRACT_ARGUMENT, value_site(db, clause->contract.argument), "`%s` needs %s, not %s",
           contract_word(clause->contract.kind), wanted, shown(named, value));
    return false;
}

static bool check_written_scale(const Named *named, const Clause *clause, Scale scale) {
    Db *db = named->db;
    const Clause *first = named_clause(named, CONTRACT_SCALE);
    Integer written;
    if (clause != first) {
        report(db, DIAG_CONTRACT_ARGUMENT, clause->site, "`%s` already has a `scale`", name_of(named));
        report_related(db, first->site, "the first one");
        return false;
    }
    if (!value_integer(db, clause->contract.argument, &written)) return false;
    if (!integer_compare(written, integer_of(scale.digits))) return true;
    report(db, DIAG_CONTRACT_ARGUMENT, clause->site, "`%s` inherits scale %d, and can only restate it", name_of(named),
           scale.digits);
    return false;
}

static bool check_bound(const Named *named, InstanceId instance, Scale scale) {
    Db *db = named->db;
    Decimal bound;
    if (!instance.hash) return true;
    if (!read_decimal(db, instance, &bound)) return false;
    if (decimal_finest_scale(db, bound, named->underlying) >= scale.digits) return true;
    report(db, DIAG_CONTRACT_ARGUMENT, value_site(db, instance), "this bound overflows `%s` at scale %d",
           type_show(db, named->underlying), scale.digits);
    return false;
}

static bool check_scale(const Named *named) {
    Scale scale = *named_scale(named->db, named->type);
    if (scale.kind == SCALE_FAILED) return false;
    if (scale.kind == SCALE_INFERRED) {
        report(named->db, DIAG_INFERRED_SCALE, named_clause(named, CONTRACT_RANGE)->site,
               "`%s` has the fixed scale %d, inferred from its range", name_of(named), scale.digits);
        report_help(named->db, "write `scale %d` to say so, or another scale to choose it", scale.digits);
    }
    bool is_valid = true;
    FOR_EACH (clause, named->clauses) {
        const Contract *contract = &clause->contract;
        if (clause->is_own && contract->kind == CONTRACT_SCALE) is_valid &= check_written_scale(named, clause, scale);
        if (clause->is_own && contract->kind == CONTRACT_RANGE)
            is_valid &= check_bound(named, contract->argument, scale) && check_bound(named, contract->upper, scale);
    }
    return is_valid;
}

static bool check_arguments_of(const Named *named) {
    bool is_valid = true;
    FOR_EACH (clause, named->clauses) {
        if (clause->is_own && contract_takes_integer(clause->contract.kind))
            is_valid &= check_integer_argument(named, clause);
    }
    return is_valid && (type_number_class(named->db, named->underlying) != NUMBER_DECIMAL || check_scale(named));
}

static Site entry_site(const Named *named, const Clause *list, size_t index) {
    const Node *clause = &item_header(named->db, named->item)->tree.items[list->contract.node];
    return item_site(named->db, named->item, node_child(clause, index + 1));
}

static const char *why_refused(const Named *named, Verdict verdict) {
    if (verdict.kind == VERDICT_VIOLATION)
        return db_format(named->db, "breaks the contract `%s`", contract_word(verdict.broken));
    return db_format(named->db, "cannot be stored at scale %d", named_scale(named->db, named->type)->digits);
}

static void check_entries(const Named *named, const Clause *list) {
    Db *db = named->db;
    size_t repeated = find_repeated_entry(named, list);
    if (repeated) report(db, DIAG_CONTRACT_ARGUMENT, entry_site(named, list, repeated), "this value is listed twice");
    for (size_t i = 0; named->clauses.count > 1 && i < entry_count(named, list); i++) {
        Verdict verdict = named_test(named, propose_entry(named, list, i));
        if (verdict.kind == VERDICT_UNKNOWN) return;
        if (verdict.kind == VERDICT_VALID) continue;
        report(db, DIAG_CONTRACT_ARGUMENT, entry_site(named, list, i), "this value of `%s` %s", name_of(named),
               why_refused(named, verdict));
    }
}

static bool refuses_every_entry(const Named *named, const Clause *list) {
    for (size_t i = 0; i < entry_count(named, list); i++) {
        if (named_test(named, propose_entry(named, list, i)).kind <= VERDICT_VALID) return false;
    }
    return true;
}

static bool has_no_value(const Named *named) {
    const Clause *list = named_clause(named, CONTRACT_IN);
    return named_domain(named).kind == DOMAIN_EMPTY || (list && !list->is_own && refuses_every_entry(named, list));
}

static bool check_satisfiable(const Named *named) {
    Db *db = named->db;
    if (!named_has_own_contracts(named) || !has_no_value(named)) return true;
    Named base;
    TypeId base_type = type_base(db, named->type);
    if (type_kind(db, base_type) == TYPE_NAMED && named_read(db, base_type, &base) && has_no_value(&base)) return false;
    report(db, DIAG_UNSATISFIABLE, site_of_item(named->item), "no value meets all the contracts of `%s`",
           name_of(named));
    FOR_EACH (clause, named->clauses) {
        if (!clause->is_own) report_related(db, clause->site, "it inherits this contract");
    }
    return false;
}

static void check_default(const Named *named) {
    Db *db = named->db;
    report_adopt(db, static_is_storable_ref(db, named->default_value));
    if (!*static_is_storable(db, named->default_value)) return;
    Verdict verdict = named_test(named, named->default_value);
    if (verdict.kind <= VERDICT_VALID) return;
    report(db, verdict.kind == VERDICT_VIOLATION ? DIAG_DEFAULT_BREAKS_CONTRACT : DIAG_DEFAULT_DOES_NOT_FIT,
           value_site(db, named->default_value), "the default of `%s` %s", name_of(named), why_refused(named, verdict));
    report_label(db, "this is %s", db_spelling(db, *value_text(db, named->default_value)));
}

bool compute_contract_rules(Db *db, TypeId key) {
    Named named;
    if (!named_read(db, key, &named) || !check_arguments_of(&named) || !check_satisfiable(&named)) return false;
    bool states_values = named.default_value.hash;
    FOR_EACH (clause, named.clauses) {
        if (!clause->is_own || clause->contract.kind != CONTRACT_IN) continue;
        check_entries(&named, clause);
        states_values = true;
    }
    if (named.default_value.hash) check_default(&named);
    const Clause *pattern = named_clause(&named, CONTRACT_REGEX);
    if (pattern && states_values) report_gap(db, site_of_item(named.item), "testing a `regex` contract");
    return true;
}

void declarations_adopt_contracts(Db *db, TypeId type) {
    if (type.hash && node_count(node_child(item_root(db, type_of(db, type)->item), ITEM_PARTS + 1)))
        report_adopt(db, contract_rules_ref(db, type));
}
