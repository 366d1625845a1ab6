// The step towards residual code that only C needs.
#pragma once

#include "queries/ir/instance_ir.h"

// The same function with the target's C ABI applied: signatures have become passings, bitfields shifts and masks, and
// the evaluator's record of a C union's field is gone. It is `source` itself, or lives in scratch memory.
const InstanceIr *foreign_apply_abi(Db *db, const InstanceIr *source);
