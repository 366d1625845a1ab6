// The queries of this folder, and the two that check a body.
#pragma once

#include "queries/ownership/borrows/lendings.h"
#include "queries/ownership/ownership.h"
#include "queries/ownership/places/holders.h"
#include "queries/ownership/places/instances.h"
#include "queries/ownership/summaries/callbacks.h"
#include "queries/ownership/summaries/summary.h"
#include "queries/ownership/summaries/touches.h"
#include "queries/ownership/summaries/vacancies.h"

// Which instances of a template need a borrow check of their own.
typedef enum {
    RECHECK_NONE, // it has errors already
    RECHECK_SPECIALIZED,
    RECHECK_ALL, // something generic runs while a static is borrowed
} Recheck;

DECLARE_QUERY(definition_ownership, InstanceId, Recheck);
DECLARE_QUERY(instance_ownership, InstanceId, bool);
