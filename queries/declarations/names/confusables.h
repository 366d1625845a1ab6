// Names that look alike, by the skeletons of Unicode Technical Standard #39.
#pragma once

#include "queries/source/items.h"

// A hash of the name's skeleton. It is neither zero nor the hash of a Symbol, so one Map can be keyed by both.
uint64_t name_skeleton(Db *db, Symbol name);
void report_confusable(Db *db, Symbol name, Site site, Symbol earlier_name, Site earlier);
