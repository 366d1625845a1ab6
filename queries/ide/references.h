// Finds the uses of a declaration. Only the items that spell its name are checked. Results are in scratch memory.
#pragma once

#include "queries/ide/inquiry.h"

typedef struct {
    Site site;
    const Mention *mention; // NULL for a name of this spelling that the checker found no meaning for
} Occurrence;

typedef Array(Occurrence) Occurrences;

// In the order of files, items and nodes. The uses of an interface's member and of those that meet it count as one.
Occurrences references_find(const Inquiry *inquiry, const Mention *mention);
