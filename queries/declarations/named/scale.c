// The fixed scale of a named decimal type: written, inherited, or inferred from its range.
#include "queries/declarations/named/named.h"
#include "queries/values/values.h"

static Scale written_scale(const Named *named, const Clause *clause) {
    Integer digits;
    if (!value_integer(named->db, clause->contract.argument, &digits) || !integer_fits(digits, SCALAR_I32))
        return (Scale){0};
    Scale scale = {.kind = SCALE_WRITTEN};
    integer_to_bytes(digits, SCALAR_I32, &scale.digits);
    return scale;
}

// The largest scale among the bounds, lowered until every bound fits the coefficient.
static Scale inferred_scale(const Named *named) {
    int64_t wanted = INT64_MIN;
    int64_t possible = INT32_MAX;
    FOR_EACH (clause, named->clauses) {
        InstanceId bounds[] = {clause->contract.argument, clause->contract.upper};
        for (size_t i = 0; clause->contract.kind == CONTRACT_RANGE && i < COUNT_OF(bounds); i++) {
            Decimal bound;
            if (!bounds[i].hash) continue;
            if (!read_decimal(named->db, bounds[i], &bound)) return (Scale){0};
            int64_t finest = decimal_finest_scale(named->db, bound, named->underlying);
            if (bound.scale > wanted) wanted = bound.scale;
            if (finest < possible) possible = finest;
        }
    }
    if (wanted == INT64_MIN) return (Scale){.kind = SCALE_VARIABLE};
    return (Scale){SCALE_INFERRED, (int32_t)(wanted < possible ? wanted : possible)};
}

static bool contracts_fix_scale(Db *db, ItemId item) {
    FOR_EACH (contract, declared_contracts(db, item)->contracts) {
        bool has_bound = contract->kind == CONTRACT_RANGE && (contract->argument.hash || contract->upper.hash);
        if (has_bound || contract->kind == CONTRACT_SCALE) return true;
    }
    return false;
}

bool named_fixes_scale(Db *db, TypeId type) {
    if (type_number_class(db, type) != NUMBER_DECIMAL) return false;
    for (; type_kind(db, type) == TYPE_NAMED; type = type_base(db, type)) {
        if (contracts_fix_scale(db, type_of(db, type)->item)) return true;
    }
    return false;
}

Scale compute_named_scale(Db *db, TypeId key) {
    if (type_kind(db, key) != TYPE_NAMED || type_number_class(db, key) != NUMBER_DECIMAL)
        return (Scale){.kind = SCALE_VARIABLE};
    Named named;
    if (!named_read(db, key, &named)) return (Scale){0};
    Scale base = *named_scale(db, type_base(db, key));
    if (base.kind == SCALE_FAILED) return base;
    if (base.kind != SCALE_VARIABLE) return (Scale){SCALE_INHERITED, base.digits};
    const Clause *written = named_clause(&named, CONTRACT_SCALE);
    return written ? written_scale(&named, written) : inferred_scale(&named);
}
