// Generic parameters, their constraints, and whether arguments meet them.
#include "queries/types/check/checker.h"

static const struct {
    const char *spelling;
    const char *wanted;
} BOUNDS[] = {
    {"error", "an error type"},
    {"_Integer", "an integer type"},
    {"_Signed", "a signed integer type"},
    {"_Unsigned", "an unsigned integer type"},
    {"_Float", "a float type"},
    {"_Decimal", "a decimal type"},
    {"_Number", "a number type"},
    {"_Comparable", "comparable with `==`"},
    {"_Ordered", "ordered by `<`"},
    {"_Hashable", "usable as a key"},
    {"_Copyable", "copyable"},
    {"_Defaultable", "a type with a default value"},
    {"_Trivial", "trivially destructible"},
    {"_Extent", "an extent"},
};

static TypeId parameter_type(Db *db, ItemId item, size_t index) {
    return type_make(db, (Type){.kind = TYPE_PARAMETER, .index = (uint32_t)index, .item = item}, NO_TYPES);
}

// The item whose parameters come before this one's.
static ItemId enclosing_generics(Db *db, ItemId item) {
    if (item_of(db, item)->kind != ITEM_IMPL) return item_of(db, item)->parent;
    return impl_is_pattern(db, item) ? (ItemId){0} : impl_owner(db, item);
}

Generics compute_item_generics(Db *db, ItemId key) {
    Array(GenericParameter) parameters = {0};
    ItemId enclosing = enclosing_generics(db, key);
    if (enclosing.hash) {
        const Generics *inherited = item_generics(db, enclosing);
        FOR_EACH (parameter, inherited->parameters) PUSH(db, &parameters, *parameter);
        if (item_of(db, enclosing)->kind == ITEM_INTERFACE && !item_is_type(db, key)) {
            TypeId self = parameter_type(db, enclosing, parameters.count);
            PUSH(db, &parameters, (GenericParameter){db_symbol(db, TEXT("Self")), self, NODE_OF_NAME, false});
        }
    }
    Generics generics = {.inherited = parameters.count};
    const Node *own = node_child(item_root(db, key), ITEM_GENERICS);
    FOR_CHILDREN (generic, own, 0) {
        if (generic->kind != NODE_GENERIC) continue;
        PUSH(db, &parameters,
             (GenericParameter){node_child(generic, 0)->text, parameter_type(db, key, parameters.count),
                                (NodeRef)item_site(db, key, generic).node, (generic->flags & NODE_VARIADIC) != 0});
    }
    KEEP(db, generics.parameters, parameters);
    return generics;
}

void generics_fingerprint(Fingerprint *sum, const Generics *generics) {
    FINGERPRINT_VALUE(sum, generics->inherited);
    FINGERPRINT_SPAN(sum, generics->parameters);
}

TypeList generics_identity(Db *db, ItemId item) {
    const Generics *generics = item_generics(db, item);
    TypeId *types = ARENA_NEW(db_scratch(db), TypeId, generics->parameters.count);
    for (size_t i = 0; i < generics->parameters.count; i++) types[i] = generics->parameters.items[i].type;
    return (TypeList){types, generics->parameters.count};
}

static uint64_t bound_named(const Checker *checker, const Node *constraint) {
    size_t known = checker->in_library ? COUNT_OF(BOUNDS) : 1;
    for (size_t i = 0; constraint->kind == NODE_NAME && i < known; i++) {
        if (symbol_is(constraint->text, BOUNDS[i].spelling)) return (uint64_t)1 << i;
    }
    return 0;
}

static uint64_t with_implied(uint64_t bounds) {
    if (bounds & (BOUND_SIGNED | BOUND_UNSIGNED)) bounds |= BOUND_INTEGER;
    if (bounds & BOUND_INTEGER) bounds |= BOUND_HASHABLE;
    if (bounds & (BOUND_INTEGER | BOUND_FLOAT | BOUND_DECIMAL)) bounds |= BOUND_NUMBER;
    if (bounds & BOUND_NUMBER) bounds |= BOUND_ORDERED | BOUND_COPYABLE | BOUND_DEFAULTABLE | BOUND_TRIVIAL;
    if (bounds & (BOUND_ORDERED | BOUND_HASHABLE)) bounds |= BOUND_COMPARABLE;
    return bounds;
}

Constraints compute_parameter_constraints(Db *db, TypeId key) {
    const Type *parameter = type_of(db, key);
    const Generics *generics = item_generics(db, parameter->item);
    Constraints constraints = {0};
    TypeArray interfaces = {0};
    if (parameter->index < generics->parameters.count) {
        Checker checker = checker_for_header(db, parameter->item);
        const Node *generic = &checker.header.items[generics->parameters.items[parameter->index].node];
        FOR_CHILDREN (constraint, generic, 1) {
            uint64_t bound = bound_named(&checker, constraint);
            constraints.bounds |= bound;
            TypeId interface = bound ? (TypeId){0} : resolve_interface(&checker, constraint);
            if (interface.hash) PUSH(db, &interfaces, interface);
        }
    } else if (item_of(db, parameter->item)->kind == ITEM_INTERFACE) {
        PUSH(db, &interfaces, type_declared(db, parameter->item, generics_identity(db, parameter->item)));
    }
    constraints.bounds = with_implied(constraints.bounds);
    KEEP(db, constraints.interfaces, interfaces);
    return constraints;
}

void constraints_fingerprint(Fingerprint *sum, const Constraints *constraints) {
    FINGERPRINT_VALUE(sum, constraints->bounds);
    FINGERPRINT_SPAN(sum, constraints->interfaces);
}

static bool meets_bound(Db *db, TypeId type, uint64_t bound) {
    if (bound == BOUND_ERROR) return type_is_error(db, type);
    if (bound == BOUND_EXTENT) return true;
    if (bound <= BOUND_NUMBER) {
        NumberClass class = type_has_contracts(db, type) ? NUMBER_NONE : type_number_class(db, type);
        return (bound == BOUND_NUMBER && class != NUMBER_NONE) ||
               (bound == BOUND_INTEGER && number_is_integer(class)) ||
               (bound == BOUND_SIGNED && class == NUMBER_SIGNED) ||
               (bound == BOUND_UNSIGNED && class == NUMBER_UNSIGNED) ||
               (bound == BOUND_FLOAT && class == NUMBER_FLOAT) || (bound == BOUND_DECIMAL && class == NUMBER_DECIMAL);
    }
    Traits traits = *type_traits(db, type);
    if (!(traits & TRAIT_VALID)) return true;
    switch (bound) {
    case BOUND_COMPARABLE: return traits & TRAIT_COMPARABLE;
    case BOUND_ORDERED: return traits & TRAIT_ORDERED;
    case BOUND_HASHABLE: return traits & TRAIT_HASHABLE || type_is_generic(db, type);
    case BOUND_COPYABLE: return traits & TRAIT_PERHAPS_COPYABLE;
    case BOUND_DEFAULTABLE: return traits & TRAIT_DEFAULTABLE || type_is_generic(db, type);
    default: return !(traits & TRAIT_DESTROYS) || type_is_generic(db, type);
    }
}

const char *constraint_violation(Db *db, ItemId item, TypeList arguments, size_t index) {
    const Constraints *constraints = parameter_constraints(db, item_generics(db, item)->parameters.items[index].type);
    TypeId argument = arguments.items[index];
    // What a bound on numbers implies holds for every type that meets it.
    size_t tested = constraints->bounds & BOUND_NUMBER ? (size_t)__builtin_ctz(BOUND_NUMBER) + 1 : COUNT_OF(BOUNDS);
    // So does what a key implies, which lets a generic key pass on trust.
    uint64_t bounds = constraints->bounds & ~(uint64_t)(constraints->bounds & BOUND_HASHABLE ? BOUND_COMPARABLE : 0);
    for (size_t i = 0; i < tested; i++) {
        if (!(bounds >> i & 1) || meets_bound(db, argument, (uint64_t)1 << i)) continue;
        return db_format(db, "`%s` is not %s", type_show(db, argument), BOUNDS[i].wanted);
    }
    FOR_EACH (written, constraints->interfaces) {
        TypeId interface = type_substitute(db, *written, arguments);
        if (!interface.hash || type_conforms(db, argument, interface)) continue;
        return db_format(db, "`%s` does not implement `%s`", type_show(db, argument), type_show(db, interface));
    }
    return NULL;
}

bool report_unmet_constraints(Db *db, TypeUse use) {
    const Type *type = type_of(db, use.type);
    const Generics *generics = item_generics(db, type->item);
    for (size_t i = generics->inherited; i < type->count && i < generics->parameters.count; i++) {
        const char *violation = constraint_violation(db, type->item, type_arguments(db, use.type), i);
        if (!violation) continue;
        report(db, DIAG_UNMET_CONSTRAINT, use.site, "`%s` is not a valid type: %s", type_show(db, use.type), violation);
        if (!item_in_library(db, type->item)) {
            report_related(db, (Site){type->item, generics->parameters.items[i].node}, "required by this parameter");
        }
        return true;
    }
    return false;
}

bool compute_has_unmet_constraints(Db *db, TypeUse key) {
    return report_unmet_constraints(db, key);
}
