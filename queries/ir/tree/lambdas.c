#include "queries/ir/tree/lambdas.h"

static void cover(uint32_t *first, uint32_t *end, uint32_t index) {
    if (!*end || index < *first) *first = index;
    if (index >= *end) *end = index + 1;
}

static bool names_local(ExprKind kind) {
    return kind == EXPR_LOCAL || kind == EXPR_LET || kind == EXPR_ALIAS || kind == EXPR_FOR_RANGE ||
           kind == EXPR_FOR_EACH || kind == EXPR_CATCH;
}

static void measure(const Body *body, const Expr *expr, LambdaExtent *extent) {
    cover(&extent->first_node, &extent->end_node, (uint32_t)(expr - body->nodes.items));
    if (names_local(expr->kind)) cover(&extent->first_local, &extent->end_local, expr->index);
    if (expr->kind == EXPR_FOR_EACH) cover(&extent->first_local, &extent->end_local, expr->index + 1);
    FOR_OPERANDS (child, expr, expr->kind == EXPR_LAMBDA ? 2 : 0) measure(body, child, extent);
}

LambdaExtents compute_lambda_extents(Db *db, InstanceId key) {
    Body body = body_of(db, key);
    Array(LambdaExtent) extents = {0};
    FOR_EACH (lambda, body.nodes) {
        if (lambda->kind != EXPR_LAMBDA) continue;
        while (extents.count <= lambda->index) PUSH(db, &extents, (LambdaExtent){0});
        LambdaExtent *extent = &extents.items[lambda->index];
        *extent = (LambdaExtent){.node = (uint32_t)(lambda - body.nodes.items)};
        measure(&body, expr_child(lambda, 0), extent);
        measure(&body, expr_child(lambda, 1), extent);
        FOR_OPERANDS (capture, lambda, 2) cover(&extent->first_local, &extent->end_local, capture->index);
    }
    LambdaExtents kept;
    KEEP(db, kept, extents);
    return kept;
}
