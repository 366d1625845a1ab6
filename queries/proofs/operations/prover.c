#include "queries/proofs/operations/prover.h"

Prover prover_for(Db *db, const Body *body) {
    Prover prover = {.db = db,
                     .body = body,
                     .nodes = ARENA_NEW(db_scratch(db), NodeNotes, body->nodes.count),
                     .declarations = (const Expr **)ARENA_NEW(db_scratch(db), const Expr *, body->locals.count)};
    FOR_EACH (expr, body->nodes) {
        if (expr->kind == EXPR_LET || expr->kind == EXPR_ALIAS || expr->kind == EXPR_FOR_RANGE)
            prover.declarations[expr->index] = expr;
    }
    return prover;
}

const Expr *prover_source(const Prover *prover, uint32_t local) {
    const Expr *declaration = prover->declarations[local];
    if (!declaration || declaration->kind == EXPR_FOR_RANGE) return NULL;
    if (declaration->kind == EXPR_LET && prover->body->locals.items[local].flags & LOCAL_MUTABLE) return NULL;
    return expr_optional(declaration, 0);
}

const Expr *expr_read_place(const Expr *value) {
    while (value->kind == EXPR_RETYPE || value->kind == EXPR_COPY || value->kind == EXPR_TAKE ||
           value->kind == EXPR_UNDERLYING) {
        value = expr_child(value, 0);
    }
    return expr_kind_is_place(value->kind) ? value : NULL;
}

const Expr *expr_optional(const Expr *expr, size_t index) {
    return index < expr->count && expr_present(expr_child(expr, index)) ? expr_child(expr, index) : NULL;
}

bool type_is_discrete(Db *db, TypeId type) {
    if (type.hash < INTERN_RESERVED_IDS) return type.hash >= TYPE_BOOL && type.hash <= TYPE_RUNE;
    TypeKind kind = type_kind(db, type);
    return (kind == TYPE_NAMED || kind == TYPE_ENUM) && type_is_discrete(db, type_base(db, type));
}

bool type_fixed_length(Db *db, TypeId type, uint64_t *length) {
    if (type_kind(db, type) != TYPE_ARRAY) return false;
    const Type *extent = type_of(db, type_argument(db, type, 1));
    *length = extent->value;
    return extent->kind == TYPE_CONSTANT;
}
