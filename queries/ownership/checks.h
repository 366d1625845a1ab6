// The queries that report. Their results say nothing; their diagnostics are what is adopted.
#pragma once

#include "queries/ownership/borrows/promises.h"
#include "queries/ownership/ownership.h"
#include "queries/ownership/places/holding.h"
#include "queries/ownership/summaries/indirect.h"
#include "queries/ownership/summaries/links.h"
#include "queries/ownership/summaries/summary.h"
#include "queries/ownership/summaries/vacancies.h"

DECLARE_QUERY(definition_ownership, InstanceId, bool);
DECLARE_QUERY(instance_ownership, InstanceId, bool);
