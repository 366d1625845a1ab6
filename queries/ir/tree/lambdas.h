// Where each lambda lies in the body that holds it, so that translating one costs no more than its own size.
#pragma once

#include "queries/types/body.h"

HASHED_BEGIN
// Half-open ranges that cover the nodes that it runs and the locals that it declares.
typedef struct {
    uint32_t node; // its EXPR_LAMBDA
    uint32_t first_node, end_node;
    uint32_t first_local, end_local;
} LambdaExtent;
HASHED_END

// By lambda number. The key is an instance_definition.
typedef Span(LambdaExtent) LambdaExtents;

DECLARE_QUERY(lambda_extents, InstanceId, LambdaExtents);
