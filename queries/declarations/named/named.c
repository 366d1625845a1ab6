// Gathers the contracts that a named type declares and inherits.
#include "queries/declarations/named/named.h"

// False if it depends on a generic parameter.
static bool make_concrete(Db *db, InstanceId *argument, TypeId type) {
    if (!argument->hash) return true;
    *argument = instance_substitute(db, *argument, type_arguments(db, type));
    return argument->hash && !instance_is_generic(db, *argument);
}

bool named_read(Db *db, TypeId type, Named *named) {
    *named = (Named){.db = db, .type = type, .item = type_of(db, type)->item, .underlying = type_underlying(db, type)};
    if (!named->underlying.hash || type_is_generic(db, named->underlying)) return false;
    for (TypeId layer = type; type_kind(db, layer) == TYPE_NAMED; layer = type_base(db, layer)) {
        ItemId item = type_of(db, layer)->item;
        const Contracts *contracts = declared_contracts(db, item);
        if (!contracts->is_valid) return false;
        FOR_EACH (contract, contracts->contracts) {
            Clause clause = {*contract, {item, contract->node}, SAME(layer, type)};
            if (!make_concrete(db, &clause.contract.argument, layer)) return false;
            if (!make_concrete(db, &clause.contract.upper, layer)) return false;
            PUSH(db, &named->clauses, clause);
        }
    }
    named->default_value = declared_contracts(db, named->item)->default_value;
    return make_concrete(db, &named->default_value, type);
}

const Clause *named_clause(const Named *named, ContractKind kind) {
    FOR_EACH (clause, named->clauses) {
        if (clause->contract.kind == kind) return clause;
    }
    return NULL;
}

bool named_has_own_contracts(const Named *named) {
    return named->clauses.count && named->clauses.items[0].is_own;
}
