// The queries of this folder. Other folders go through proofs.h.
#pragma once

#include "queries/proofs/guarantees/guarantees.h"
#include "queries/proofs/operations/enums.h"

// Reports what is wrong with the flow and the checked operations of a body. False if it is ill-typed.
DECLARE_QUERY(definition_proofs, InstanceId, bool);
