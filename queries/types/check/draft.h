// A typed tree while it is being built: nodes that point to their children, which may be shared. Sealing packs one.
#pragma once

#include "queries/types/body.h"

typedef struct Checker Checker;
typedef struct Draft Draft;
typedef struct BitField BitField;

// The fields are those of Expr.
struct Draft {
    ExprKind kind;
    Operator op;
    unsigned flags;
    const Node *at;
    TypeId type;
    uint32_t index;
    uint32_t handler;
    union {
        uint64_t bits;
        Symbol text;
        TypeId operand;
        InstanceId instance;
    };
    size_t count;
    Draft **children;
    const BitField *bit_field; // if it reads a register's field or a device
};

typedef Array(Draft *) Drafts;

#define VOID PRIMITIVE(TYPE_VOID)
#define NEVER PRIMITIVE(TYPE_NEVER)
#define BOOL PRIMITIVE(TYPE_BOOL)
#define UINT PRIMITIVE(TYPE_UINT)
#define NO_HINT ((TypeId){0})

// A NULL child becomes EXPR_NOTHING. A draft of the error type is a failed one, and fails the checker.
Draft *draft_of(Checker *checker, ExprKind kind, const Node *at, TypeId type, size_t count, Draft *const *children)
    __attribute__((returns_nonnull));

#define DRAFTS(...) sizeof((Draft *[]){__VA_ARGS__}) / sizeof(Draft *), ((Draft *[]){__VA_ARGS__})
#define DRAFT(checker, kind, at, type, ...) draft_of(checker, kind, at, type, DRAFTS(__VA_ARGS__))

static inline Draft *draft_leaf(Checker *checker, ExprKind kind, const Node *at, TypeId type) {
    return draft_of(checker, kind, at, type, 0, NULL);
}

static inline bool draft_failed(const Draft *draft) {
    return !draft->type.hash;
}

static inline bool draft_is_place(const Draft *draft) {
    return expr_kind_is_place(draft->kind);
}

static inline Draft *with_index(Draft *draft, size_t index) {
    draft->index = (uint32_t)index;
    return draft;
}

static inline Draft *with_flags(Draft *draft, unsigned flags) {
    draft->flags |= flags;
    return draft;
}

static inline Draft *with_op(Draft *draft, Operator op) {
    draft->op = op;
    return draft;
}

// A place is copied; a value stays as it is.
Draft *as_value(Checker *checker, Draft *operand);
// A value is put in a temporary; a place stays as it is.
Draft *as_place(Checker *checker, Draft *operand);
// A place is copied if it can be, and moved otherwise.
Draft *as_taken(Checker *checker, Draft *operand);
// Seen through named types.
Draft *as_underlying(Checker *checker, Draft *operand);

// `<-operand`. A marker on a value means nothing.
Draft *draft_move(Checker *checker, const Node *at, Draft *operand);
Draft *draft_local(Checker *checker, const Node *at, uint32_t local);
Draft *draft_let(Checker *checker, const Node *at, uint32_t local, Draft *value);
Draft *draft_integer(Checker *checker, const Node *at, TypeId type, Integer value);
Draft *draft_float(Checker *checker, const Node *at, TypeId type, double value);
Draft *draft_string(Checker *checker, const Node *at, Symbol text);
// The value itself if it has that type already.
Draft *draft_retype(Checker *checker, const Node *at, Draft *value, TypeId type);
Draft *draft_borrow(Checker *checker, Draft *place, bool is_mutable);
Draft *draft_dereference(Checker *checker, const Node *at, Draft *reference);
Draft *draft_field(Checker *checker, const Node *at, Draft *place, size_t index);
Draft *draft_variant(Checker *checker, const Node *at, TypeId type, size_t index, Draft *payload);
// From a value for each field, in order.
Draft *draft_record(Checker *checker, const Node *at, TypeId type, size_t count, Draft *const *values);
// Some value of a type, for code that never runs.
Draft *draft_vacant(Checker *checker, const Node *at, TypeId type);
Draft *draft_not(Checker *checker, Draft *condition);
// Either may be NULL, for "true".
Draft *draft_and(Checker *checker, Draft *left, Draft *right);
Draft *draft_block(Checker *checker, const Node *at, TypeId type, Drafts statements);

// The local at the root of a place, not looking through references; 0 if there is none.
uint32_t draft_root_local(const Draft *place);
bool draft_is_simple_place(const Draft *place);
// Whether it is a place that is not part of a temporary.
bool draft_is_lasting(const Checker *checker, const Draft *operand);

// The locals and nodes are in scratch memory. It has no nodes if the checker failed.
Body draft_seal(Checker *checker, const Draft *root);
