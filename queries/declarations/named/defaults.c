// Which value is a named type's default, and the uses of a default that turns out not to exist.
#include "queries/declarations/named/named.h"

static Default found(InstanceId value) {
    return (Default){value.hash ? DEFAULT_FOUND : DEFAULT_FAILED, value};
}

// An inherited list may start with entries that the type's own contracts refuse.
static Default first_entry(const Named *named, const Clause *list) {
    for (size_t i = 0; i < entry_count(named, list); i++) {
        InstanceId entry = propose_entry(named, list, i);
        VerdictKind verdict = list->is_own ? VERDICT_VALID : named_test(named, entry).kind;
        if (verdict == VERDICT_VALID) return found(propose_stored(named, entry));
        if (verdict == VERDICT_UNKNOWN) break;
    }
    return (Default){0};
}

static Default base_default(const Named *named) {
    Db *db = named->db;
    TypeId base = type_base(db, named->type);
    if (!type_has(db, base, TRAIT_VALID)) return (Default){0};
    if (!type_has(db, base, TRAIT_DEFAULTABLE)) return (Default){.kind = DEFAULT_NONE};
    if (type_kind(db, base) == TYPE_NAMED) return *default_of_named(db, base);
    if (part_without_default(db, base)->hash) return (Default){.kind = DEFAULT_NONE};
    return found(propose_underlying_default(named));
}

static Default default_by_contracts(const Named *named) {
    Domain domain = named_domain(named);
    if (domain.kind == DOMAIN_TIED) return (Default){.kind = DEFAULT_TIED};
    if (domain.kind != DOMAIN_INHABITED) return (Default){0};
    if (domain.nearest_zero.hash) return found(domain.nearest_zero);
    Default inherited = base_default(named);
    if (inherited.kind != DEFAULT_FOUND) return inherited;
    VerdictKind verdict = named_test(named, inherited.value).kind;
    if (verdict == VERDICT_UNKNOWN) return (Default){0};
    if (verdict != VERDICT_VALID) return (Default){.kind = DEFAULT_NONE};
    return named_clause(named, CONTRACT_REGEX) ? (Default){.kind = DEFAULT_NEEDS_REGEX} : inherited;
}

Default compute_default_of_named(Db *db, TypeId key) {
    Named named;
    if (!named_read(db, key, &named)) return (Default){0};
    if (shape_of(db, key)->destructor.hash) return (Default){.kind = DEFAULT_NONE};
    if (named.default_value.hash) return found(propose_stored(&named, named.default_value));
    if (!named_has_own_contracts(&named)) return base_default(&named);
    const Clause *list = named_clause(&named, CONTRACT_IN);
    return list ? first_entry(&named, list) : default_by_contracts(&named);
}

InstanceId named_default(Db *db, TypeId type) {
    return default_of_named(db, type)->value;
}

static TypeId field_without_default(Db *db, TypeId record) {
    const Shape *shape = shape_of(db, record);
    for (size_t i = 0; i < shape->parts.count; i++) {
        ItemId binding = shape->parts.items[i].binding;
        if (binding.hash && item_root(db, binding)->flags & NODE_HAS_BODY) continue;
        TypeId lacking = *part_without_default(db, type_part(db, record, i));
        if (lacking.hash) return lacking;
    }
    return (TypeId){0};
}

TypeId compute_part_without_default(Db *db, TypeId key) {
    Traits traits = *type_traits(db, key);
    if (!(traits & TRAIT_DEFAULTABLE) || traits & TRAIT_DEFAULT_IS_ZEROES) return (TypeId){0};
    switch (type_kind(db, key)) {
    case TYPE_NAMED: return default_of_named(db, key)->kind > DEFAULT_FOUND ? key : (TypeId){0};
    case TYPE_ARRAY: return *part_without_default(db, type_argument(db, key, 0));
    case TYPE_UNION: return *part_without_default(db, type_part(db, key, (size_t)shape_of(db, key)->default_part));
    case TYPE_STRUCT:
    case TYPE_PAYLOAD: return field_without_default(db, key);
    default: return (TypeId){0};
    }
}

bool type_has_default(Db *db, TypeId type) {
    Traits traits = *type_traits(db, type);
    if (!(traits & TRAIT_DEFAULTABLE)) return false;
    return traits & TRAIT_DEFAULT_IS_ZEROES || !part_without_default(db, type)->hash;
}

bool compute_default_use(Db *db, TypeUse key) {
    TypeId type = type_substitute(db, key.type, NO_TYPES);
    TypeId lacking = *part_without_default(db, type);
    if (!lacking.hash) return true;
    DefaultKind cause = default_of_named(db, lacking)->kind;
    if (cause == DEFAULT_NEEDS_REGEX) {
        report_gap(db, key.site, "testing a `regex` contract");
        return false;
    }
    bool is_tied = cause == DEFAULT_TIED;
    report(db, is_tied ? DIAG_AMBIGUOUS_DEFAULT : DIAG_NO_DEFAULT, key.site, "`%s` has no default value",
           type_show(db, type));
    report_related(db, site_of_item(type_of(db, lacking)->item),
                   is_tied ? "two values of `%s` are equally near zero" : "`%s` cannot take its base's default",
                   type_show(db, lacking));
    report_help(db, "give a value here, or give `%s` a `default` clause", type_show(db, lacking));
    return false;
}

void declarations_adopt_defaults(Db *db, const Body *body, TypeList arguments) {
    FOR_EACH (expr, body->nodes) {
        if (expr->kind != EXPR_DEFAULT || expr->type.hash < INTERN_RESERVED_IDS) continue;
        TypeId type = type_substitute_lazily(db, expr->type, arguments);
        if (!type_is_generic(db, type)) report_adopt(db, default_use_ref(db, (TypeUse){type, body_site(body, expr)}));
    }
}
