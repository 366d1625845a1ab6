// Required expressions inside other code. Each is checked where it stands, and interned as a small body of its own.
#include "queries/declarations/declarations.h"
#include "queries/types/check/checker.h"
#include "queries/values/values.h"

InstanceId finish_required(Checker *checker, Draft *value, const Node *at, Requirement requirement, Symbol name) {
    Db *db = checker->db;
    Body body = draft_seal(checker, value);
    if (!body_is_valid(&body)) return (InstanceId){0};
    body.result = value->type;
    body.name = name;
    body.node = node_ref(checker, at);
    body.requirement = requirement;
    // Each instance has its own statics; any other value is shared unless it mentions a parameter.
    bool is_generic = requirement == REQUIRED_STATIC || requirement == REQUIRED_MUTABLE_STATIC;
    FOR_EACH (expr, body.nodes) is_generic |= expr_is_generic(db, expr);
    TypeList arguments = checker->arguments.count ? checker->arguments : generics_identity(db, checker->item);
    InstanceId instance = body_intern(db, &body, is_generic ? arguments : NO_TYPES);
    if (instance.hash && !checker->in_library) {
        values_adopt_required(db, instance);
        declarations_adopt_defaults(db, &body, NO_TYPES);
    }
    return instance;
}

InstanceId check_required(Checker *outer, const Node *node, TypeId expected, Requirement requirement) {
    Checker checker = checker_for_required(outer);
    InstanceId instance =
        finish_required(&checker, check_value(&checker, node, expected), node, requirement, (Symbol){0});
    if (!instance.hash) check_failed(outer, node);
    return instance;
}

static InstanceId required_integer(Checker *checker, const Node *node, Requirement requirement) {
    InstanceId instance = check_required(checker, node, NO_HINT, requirement);
    if (!instance.hash) return instance;
    TypeId type = body_of(checker->db, instance).result;
    if (number_is_integer(type_number_class(checker->db, type)) && !type_unit(checker->db, type).hash) return instance;
    check_error(checker, node, DIAG_TYPE_MISMATCH, "expected an integer, found `%s`", show(checker, type));
    return (InstanceId){0};
}

static bool is_plain_integer(const Node *node) {
    return node->kind == NODE_INTEGER && (!node->op || node->op == 'i' || node->op == 'u');
}

bool check_required_integer(Checker *checker, const Node *node, Requirement requirement, Integer *value,
                            InstanceId *generic) {
    if (is_plain_integer(node)) {
        *value = integer_parse(db_text(checker->db, node->text));
        return true;
    }
    InstanceId instance = required_integer(checker, node, requirement);
    if (instance.hash && instance_is_generic(checker->db, instance)) {
        if (!generic) {
            return !check_error(checker, node, DIAG_INVALID_WIDTH,
                                "this width fixes a layout, so it cannot depend on a type parameter");
        }
        *generic = instance;
        return true;
    }
    if (instance.hash && value_integer(checker->db, instance, value)) return true;
    check_failed(checker, node);
    return false;
}

static TypeId extent_parameter(const Checker *checker, const Node *node) {
    FOR_EACH (generic, checker->generics->parameters) {
        if (checker->in_library && node->kind == NODE_NAME && SAME(generic->name, node->text)) return generic->type;
    }
    return (TypeId){0};
}

TypeId check_extent(Checker *checker, const Node *node) {
    Db *db = checker->db;
    TypeId extent = extent_parameter(checker, node);
    if (extent.hash) return type_substitute(db, extent, checker->arguments);
    if (is_plain_integer(node)) {
        extent = extent_of_value(db, node_site(checker, node), integer_parse(db_text(db, node->text)));
    } else {
        InstanceId instance = required_integer(checker, node, REQUIRED_EXTENT);
        extent = type_make(db, (Type){.kind = TYPE_DEFERRED, .instance = instance}, NO_TYPES);
        if (!checker->defers_extents) {
            extent = type_substitute(db, extent, NO_TYPES);
        } else if (instance.hash && !instance_is_generic(db, instance)) {
            report_adopt(db, extent_length_ref(db, instance));
        }
    }
    return extent.hash ? extent : check_failed(checker, node)->type;
}
