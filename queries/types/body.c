// Reading typed trees, and interning those of required expressions.
#include "queries/types/body.h"

#include "queries/types/signature.h"

void body_fingerprint(Fingerprint *sum, const Body *body) {
    fingerprint_add(sum, body, offsetof(Body, locals));
    FINGERPRINT_SPAN(sum, body->locals);
    FINGERPRINT_SPAN(sum, body->nodes);
    FINGERPRINT_SPAN(sum, body->statics);
}

// An interned body is the Body with null pointers, then its locals, then its nodes.
InstanceId body_intern(Db *db, const Body *body, TypeList arguments) {
    size_t locals_size = body->locals.count * sizeof(Local);
    size_t nodes_size = body->nodes.count * sizeof(Expr);
    Body *record = arena_alloc(db_scratch(db), sizeof *record + locals_size + nodes_size);
    *record = *body;
    record->locals.items = NULL;
    record->nodes.items = NULL;
    if (locals_size) memcpy(record + 1, body->locals.items, locals_size);
    if (nodes_size) memcpy((char *)(record + 1) + locals_size, body->nodes.items, nodes_size);
    uint64_t expression = db_intern(db, record, sizeof *record + locals_size + nodes_size);
    return instance_make(db, (Instance){.item = body->item, .expression = expression, .kind = INSTANCE_REQUIRED},
                         arguments);
}

Body body_of(Db *db, InstanceId instance) {
    if (instance_of(db, instance)->kind != INSTANCE_REQUIRED)
        return *checked_body(db, instance_definition(db, instance));
    const Body *record = db_interned(db, instance_of(db, instance)->expression);
    Body body = *record;
    body.locals.items = (const Local *)(record + 1);
    body.nodes.items = (const Expr *)(body.locals.items + body.locals.count);
    return body;
}

bool static_is_constant(Db *db, InstanceId instance) {
    if (instance_of(db, instance)->kind == INSTANCE_REQUIRED)
        return body_of(db, instance).requirement != REQUIRED_MUTABLE_STATIC;
    return !(item_root(db, instance_of(db, instance)->item)->flags & NODE_MUTABLE);
}

bool expr_is_generic(Db *db, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_SIZE_OF:
    case EXPR_IS_ERROR: return type_is_generic(db, expr->operand);
    case EXPR_STATIC:
    case EXPR_FUNCTION:
    case EXPR_CALL: return instance_is_generic(db, expr->instance) || type_is_generic(db, expr->type);
    default: return type_is_generic(db, expr->type);
    }
}

InstanceId body_extract(Db *db, const Body *body, const Expr *root, Requirement requirement) {
    // Breadth first: each copy stands at the index of its original in `originals`.
    Array(const Expr *) originals = {0};
    Array(Expr) nodes = {0};
    bool is_generic = false;
    PUSH(db, &originals, root);
    for (size_t i = 0; i < originals.count; i++) {
        Expr copy = *originals.items[i];
        copy.children = copy.count ? (int32_t)(originals.count - i) : 0;
        copy.handler = 0;
        is_generic |= expr_is_generic(db, &copy);
        PUSH(db, &nodes, copy);
        FOR_OPERANDS (child, originals.items[i], 0) PUSH(db, &originals, child);
    }
    Body extract = {.item = body->item,
                    .result = root->type,
                    .node = root->node,
                    .requirement = requirement,
                    .locals = {&(Local){0}, 1},
                    .nodes = {nodes.items, nodes.count}};
    return body_intern(db, &extract, is_generic ? generics_identity(db, body->item) : NO_TYPES);
}

Integer expr_integer(Db *db, const Expr *expr) {
    Integer value = integer_of_unsigned(expr->bits);
    if (expr->flags & EXPR_WIDE) memcpy(value.magnitude, db_interned(db, expr->bits), sizeof value.magnitude);
    value.negative = (expr->flags & EXPR_NEGATIVE) != 0;
    return value;
}

void expr_set_integer(Db *db, Expr *expr, Integer value) {
    bool is_wide = integer_magnitude_bits(value) > 64;
    expr->flags &= ~(EXPR_WIDE | EXPR_NEGATIVE);
    expr->flags |= (is_wide ? EXPR_WIDE : 0) | (value.negative ? EXPR_NEGATIVE : 0);
    expr->bits = is_wide ? db_intern(db, value.magnitude, sizeof value.magnitude) : value.magnitude[0];
}

bool place_is_simple(const Expr *place) {
    while (expr_kind_is_projection(place->kind)) place = expr_child(place, 0);
    return place->kind == EXPR_LOCAL || place->kind == EXPR_STATIC || place->kind == EXPR_RUN_TIME;
}

const Expr *expr_converted_transfer(const Expr *value) {
    while (value->kind == EXPR_RETYPE) value = expr_child(value, 0);
    if (!(value->flags & EXPR_CONVERTS)) return NULL;
    while (!expr_kind_is_transfer(value->kind)) value = expr_child(value, 0);
    return value;
}

const char *expr_kind_name(ExprKind kind) {
    static const char *const NAMES[] = {
#define VALUE(name) #name,
#define PLACE(name) #name,
#include "queries/types/exprs.def"
#undef VALUE
#undef PLACE
    };
    return NAMES[kind] + strlen("EXPR_");
}
