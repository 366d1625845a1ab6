// The queries of this folder, and the two that check a body.
#pragma once

#include "queries/ownership/borrows/lendings.h"
#include "queries/ownership/ownership.h"
#include "queries/ownership/places/holders.h"
#include "queries/ownership/places/instances.h"
#include "queries/ownership/summaries/summary.h"
#include "queries/ownership/summaries/touches.h"
#include "queries/ownership/summaries/vacancies.h"

// It gives whether a static is borrowed while something runs that depends on the template's arguments.
DECLARE_QUERY(definition_ownership, InstanceId, bool);
DECLARE_QUERY(instance_ownership, InstanceId, bool);
