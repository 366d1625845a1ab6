// Finds the generic instances that a body or a type requires, and adopts the extents and sizes that become concrete
// on the way. A scan lives in scratch memory.
#pragma once

#include "queries/report/findings.h"
#include "queries/types/body.h"

typedef struct {
    Db *db;
    TypeList arguments; // of the instance being scanned; without them, whatever is generic is passed over
    Array(Use) uses;
    Map seen;
} UseScan;

void uses_in_body(UseScan *scan, const Body *body);
// The fields, payloads or base of a type item.
void uses_in_declaration(UseScan *scan, ItemId item);
void uses_add_instance(UseScan *scan, InstanceId written, Site site);
