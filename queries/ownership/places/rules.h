// The rules that need no flow: each looks at one node and the place that it uses.
#pragma once

#include "queries/ownership/places/standing.h"

// Reports a node that changes a place without the authority to.
void mutability_check(const BodyView *view, const Expr *expr);
// Reports a copy of what cannot be copied, and a move from where nothing can be moved.
void transfer_check(const BodyView *view, const Expr *expr);
// Reports a pack that is used as a value, other than to hand it to a callee.
void packs_check(const BodyView *view);

// The type that a node duplicates, or none.
TypeId expr_copied_type(const BodyView *view, const Expr *expr);
// Reports that the node copies `type`, which is not copyable, with the chain of parts that makes it so.
void report_copy(const BodyView *view, const Expr *expr, TypeId type);
