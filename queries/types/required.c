// The required expressions of headers, and the rules that say which values suit extents, widths and enums.
#include "queries/types/required.h"

#include "queries/types/check/checker.h"
#include "queries/types/dependent.h"
#include "queries/values/values.h"

InstanceId header_required(Db *db, ItemId item, const Node *expression, TypeId expected, Requirement requirement) {
    Checker checker = checker_for_header(db, item);
    return check_required(&checker, expression, expected, requirement);
}

TypeId header_type(Db *db, ItemId item, const Node *type) {
    Checker checker = checker_for_header(db, item);
    checker.defers_extents = true;
    return resolve_type(&checker, type);
}

TypeId extent_of_value(Db *db, Site site, Integer value) {
    if (integer_fits(value, type_scalar(db, PRIMITIVE(TYPE_UINT)))) return type_constant(db, value.magnitude[0]);
    report(db, DIAG_INVALID_EXTENT, site, "an array cannot have %s elements",
           integer_show(db_scratch(db), value).bytes);
    report_label(db, value.negative ? "an extent is at least 0" : "an extent must fit the target's `uint`");
    return (TypeId){0};
}

// The length of `T[extent]`. Evaluation comes first; suiting an array is this rule's concern.
TypeId compute_extent_length(Db *db, InstanceId key) {
    Body body = body_of(db, key);
    if (body.requirement == REQUIRED_SEGMENT) return segment_extent_of_bounds(db, key);
    values_adopt_required(db, key);
    Integer value;
    if (!value_integer(db, key, &value)) return (TypeId){0};
    return extent_of_value(db, (Site){body.item, body.node}, value);
}

unsigned check_width(Checker *checker, const Node *width, InstanceId *generic) {
    enum { WIDEST = 256 };
    Integer value = integer_of(1);
    if (node_present(width) && !check_required_integer(checker, width, REQUIRED_WIDTH, &value, generic)) return 0;
    if (generic && generic->hash) return WIDEST;
    if (integer_compare(value, integer_of(1)) >= 0 && integer_compare(value, integer_of(WIDEST)) <= 0)
        return value.magnitude[0];
    check_error(checker, width, DIAG_INVALID_WIDTH, "a width cannot be %s bits",
                integer_show(db_scratch(checker->db), value).bytes);
    report_label(checker->db, "it must be from 1 to %d", WIDEST);
    return 0;
}

static Base base_of_width(Checker *checker, const Node *width, bool may_be_generic) {
    InstanceId generic = {0};
    unsigned bits = check_width(checker, width, may_be_generic ? &generic : NULL);
    if (generic.hash) return (Base){type_of_width(checker->db, generic, bits), bits};
    return bits ? (Base){type_integer(scalar_integer(bits, false)), bits} : (Base){0};
}

static Base enum_backing(Checker *checker, const Node *root) {
    const Node *written = node_child(root, ITEM_PARTS + 1);
    if (!node_present(written))
        return (Base){.type = PRIMITIVE(node_present(node_child(root, ITEM_PARTS + 2)) ? TYPE_INT32 : TYPE_INT)};
    if (written->kind == NODE_BITS) return base_of_width(checker, node_child(written, 0), true);
    TypeId type = resolve_type(checker, written);
    if (!type.hash || number_is_integer(type_number_class(checker->db, type)) ||
        type_is(checker->db, type, CORE_STRING)) {
        return (Base){.type = type_underlying(checker->db, type)};
    }
    check_error(checker, written, DIAG_INVALID_TYPE, "an enum cannot be backed by `%s`", type_show(checker->db, type));
    report_help(checker->db, "its backing is an integer type, `string` or `bit[N]`");
    return (Base){0};
}

Base compute_declared_base(Db *db, ItemId key) {
    Checker checker = checker_for_header(db, key);
    checker.defers_extents = true;
    const Node *root = item_root(db, key);
    if (root->kind == ITEM_ENUM) return enum_backing(&checker, root);
    if (root->kind == ITEM_REGISTER) return base_of_width(&checker, node_child(root, ITEM_PARTS + 2), false);
    if (root->kind != ITEM_NAMED_TYPE) return (Base){0};
    TypeId base = resolve_value_type(&checker, node_child(root, ITEM_PARTS));
    // Following the chain here makes a type that is named over itself a cycle, so that no later walk can loop.
    for (TypeId next = base; type_kind(db, next) == TYPE_NAMED;) {
        next = type_substitute_lazily(db, declared_base(db, type_of(db, next)->item)->type, type_arguments(db, next));
        if (!next.hash) return (Base){0};
    }
    return (Base){.type = base};
}

// The expression that a member evaluates: its own, or that of the last member before it that has one. NULL for `iota`.
static const Node *enum_initializer(Db *db, ItemId item, size_t member) {
    uint32_t source = type_shape(db, (PartKey){.item = item})->parts.items[member].initializer;
    return source ? node_child(node_child(node_child(item_root(db, item), ITEM_PARTS), source - 1), 1) : NULL;
}

InstanceId compute_declared_enum_value(Db *db, PartKey key) {
    const Shape *shape = type_shape(db, (PartKey){.item = key.item});
    TypeId backing = declared_base(db, key.item)->type;
    if (key.index >= shape->parts.count || !backing.hash) return (InstanceId){0};
    const Part *member = &shape->parts.items[key.index];
    Checker outer = checker_for_header(db, key.item);
    const Node *name = &outer.header.items[member->node];
    bool is_text = type_is(db, backing, CORE_STRING);
    if (is_text && member->initializer != key.index + 1) {
        check_error(&outer, name, DIAG_NEEDS_TYPE, "a member of a string enum needs a value");
        return (InstanceId){0};
    }
    Checker checker = checker_for_required(&outer);
    if (!is_text) checker.iota = (Iota){backing, key.index, name};
    const Node *initializer = enum_initializer(db, key.item, key.index);
    Draft *value = initializer ? check_value(&checker, initializer, backing) : check_iota(&checker, name);
    return finish_required(&checker, value, member->initializer == key.index + 1 ? initializer : name,
                           REQUIRED_ENUM_VALUE, member->name);
}

InstanceId enum_value(Db *db, TypeId type, size_t member) {
    InstanceId value = *declared_enum_value(db, (PartKey){.item = type_of(db, type)->item, .index = (uint32_t)member});
    return instance_substitute(db, value, type_arguments(db, type));
}

static bool names_only_iota(const Node *node) {
    if (node->kind == NODE_NAME) return symbol_is(node->text, "iota");
    FOR_CHILDREN (child, node, 0) {
        if (!names_only_iota(child)) return false;
    }
    return true;
}

bool enum_value_is_simple(Db *db, TypeId type, size_t member) {
    const Node *initializer = enum_initializer(db, type_of(db, type)->item, member);
    return !initializer || names_only_iota(initializer);
}
