// The mutable statics that other statics borrow in their initializers.
#pragma once

#include "queries/ownership/summaries/summary.h"

// What the value of a static borrows and carries, as the effects on a result.
DECLARE_QUERY(initializer_summary, InstanceId, Summary);

typedef struct {
    Path lent;
    bool is_exclusive;
} Lending;

typedef Span(Lending) Lendings;

// Those that it takes over from other statics too. In scratch memory.
Lendings static_lendings(Db *db, InstanceId holder);

// The statics that have any. It reports those whose borrows exclude each other. The key is the entry module.
DECLARE_QUERY(program_lenders, ModuleId, InstanceList);
