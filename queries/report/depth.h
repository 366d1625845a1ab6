// The limit on instantiation. It is a property of an instance's key, so it does not depend on what is cached.
#pragma once

#include "queries/report/report.h"
#include "queries/types/instance.h"

bool instance_is_too_deep(Db *db, InstanceId instance);
// `item` is what would be instantiated, or none for a function that the compiler writes.
void report_too_deep(Db *db, ItemId item, Site site);
