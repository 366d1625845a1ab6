// A checked body: the typed tree that every later query reads in place of syntax. exprs.def defines its nodes.
// A generic body is checked once, so its types mention its parameters; substitute the instance's arguments.
#pragma once

#include "core/model/integer.h"
#include "queries/types/instance.h"

typedef enum {
#define VALUE(name) name,
#define PLACE(name) name,
#include "queries/types/exprs.def"
#undef VALUE
#undef PLACE
} ExprKind;

enum {
    EXPR_MUTABLE = 1 << 0,
    EXPR_RECEIVER = 1 << 1,
    EXPR_EXCLUSIVE = 1 << 2, // `..<`
    EXPR_IMPLICIT = 1 << 3,  // no token of its own stands for it
    EXPR_LITERAL = 1 << 4,
    EXPR_NEGATIVE = 1 << 5,
    EXPR_WIDE = 1 << 6,
    EXPR_PANICS = 1 << 7,
    EXPR_TRUSTED = 1 << 8, // the compiler wrote it and knows that its check cannot fail
    EXPR_COMPOUND = 1 << 9,
    EXPR_HANDLERS = 1 << 10,
    EXPR_CONVERTS = 1 << 11,   // see expr_converted_transfer
    EXPR_OPEN = 1 << 14,       // whether its types agree is settled for each instance; see dependent.h
    EXPR_CONFIGURED = 1 << 15, // a constant that is a parameter of the plan
};

enum {
    LOCAL_MUTABLE = 1 << 0,
    LOCAL_PARAMETER = 1 << 1,
    LOCAL_SELF = 1 << 2, // a `ref mut` whose mutability is inferred, unless it is passed by value or being constructed
    LOCAL_CONSTRUCTED = 1 << 3, // the `self` of an init: its fields are assigned one by one, and its `free` never runs
    LOCAL_CAPTURE = 1 << 4,
    LOCAL_ALIAS = 1 << 5,
    LOCAL_HIDDEN = 1 << 6, // the compiler made it
};

HASHED_BEGIN
typedef struct {
    uint8_t kind; // ExprKind
    uint8_t op;   // Operator
    uint16_t flags;
    NodeRef node;
    TypeId type;
    int32_t children; // how many nodes away the first child is; the others follow it
    uint32_t count;
    uint32_t index;
    uint32_t handler; // a local, or 0
    union {
        uint64_t bits;
        Symbol text;
        TypeId operand;
        InstanceId instance;
    };
} Expr;

typedef struct {
    Symbol name;
    TypeId type;
    NodeRef node;
    uint32_t flags;
} Local;
HASHED_END

// Why a value must be known at compile time.
typedef enum {
    REQUIRED_NOT, // a function
    REQUIRED_STATIC,
    REQUIRED_MUTABLE_STATIC,
    REQUIRED_EXTENT,
    REQUIRED_ENUM_VALUE,
    REQUIRED_WIDTH,
    REQUIRED_CONTRACT,
    REQUIRED_DEFAULT,
    REQUIRED_LAYOUT,
    REQUIRED_SEGMENT,
    REQUIRED_INDEX,
    REQUIRED_UNIT,
    REQUIRED_EVAL,
    REQUIRED_QUIETLY, // a constant operand that a rule would like to know; a failure is no diagnostic
} Requirement;

HASHED_BEGIN
// An ill-typed body has no nodes, or is partial. The root is node 0: a BLOCK for a function, and the value for anything
// required. Local 0 is a placeholder; `self` and the parameters follow it.
typedef struct {
    ItemId item;
    TypeId result;        // also given for an ill-typed static, if it is known
    Symbol name;          // of a local static or an enum member
    NodeRef node;         // the initializer or other required expression
    uint16_t requirement; // Requirement
    // Its ill-typed statements are left out. It never runs, but the rules of later queries still apply to the rest.
    uint16_t is_partial;
    uint32_t parameter_count; // with `self`
    uint32_t lambda_count;
    Span(Local) locals;
    Span(Expr) nodes;
    Span(InstanceId) statics; // that a function declares, whether or not it uses them
} Body;
HASHED_END

// The key is an instance_definition that is not INSTANCE_REQUIRED.
DECLARE_QUERY(checked_body, InstanceId, Body);
void body_fingerprint(Fingerprint *sum, const Body *body);

// The body of any instance that is not generated. For a lambda, the body that holds it.
Body body_of(Db *db, InstanceId instance);
// Interns a required expression. `arguments` are those of its item, or none if it mentions no generic parameter.
InstanceId body_intern(Db *db, const Body *body, TypeList arguments);
// A subtree that reads no local, as a required expression of its own, for a rule that needs its value.
InstanceId body_extract(Db *db, const Body *body, const Expr *root, Requirement requirement);

// Whether a static was declared without `mut`. It checks no body.
bool static_is_constant(Db *db, InstanceId instance);

static inline bool body_has_tree(const Body *body) {
    return body->nodes.count != 0;
}

static inline bool body_is_valid(const Body *body) {
    return body_has_tree(body) && !body->is_partial;
}

static inline Site body_site(const Body *body, const Expr *expr) {
    return (Site){body->item, expr->node};
}

static inline const Expr *expr_child(const Expr *expr, size_t index) {
    return expr + expr->children + index;
}

static inline bool expr_present(const Expr *expr) {
    return expr->kind != EXPR_NOTHING;
}

static inline bool expr_kind_is_place(ExprKind kind) {
    return kind >= EXPR_LOCAL && kind <= EXPR_RUN_TIME;
}

// A place that is a fixed part of its one child, or its referent.
static inline bool expr_kind_is_projection(ExprKind kind) {
    return kind >= EXPR_DEREFERENCE && kind <= EXPR_UNDERLYING;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `child` is the name being declared
#define FOR_OPERANDS(child, parent, first)                                                                             \
    for (const Expr *child = expr_child(parent, first), *child##_end = expr_child(parent, (parent)->count);            \
         child < child##_end; child++)
// NOLINTEND(bugprone-macro-parentheses)

// Whether the node itself mentions a generic parameter.
bool expr_is_generic(Db *db, const Expr *expr);
Integer expr_integer(Db *db, const Expr *expr);
// Sets the value of an EXPR_INTEGER.
void expr_set_integer(Db *db, Expr *expr, Integer value);
static inline bool expr_kind_is_transfer(ExprKind kind) {
    return kind == EXPR_COPY || kind == EXPR_MOVE || kind == EXPR_TAKE;
}

// Whether finding the place has no effect and cannot fail: a local or a static, through fields and references.
bool place_is_simple(const Expr *place);
// If the value is that of a named place, implicitly converted to `error`, `any` or a wider `Result`: the COPY, MOVE or
// TAKE of the place. Else NULL. Such a conversion cannot fail and runs no code of the user's, so it can be put off.
const Expr *expr_converted_transfer(const Expr *value);
const char *expr_kind_name(ExprKind kind);
