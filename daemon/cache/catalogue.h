// Where the entries are in one build's packs under one cache directory. Other servers add and remove packs meanwhile,
// so it is only a guide: every entry is checked as it is read. Any thread may use it.
#pragma once

#include "daemon/cache/pack.h"

typedef struct Catalogue Catalogue;

// `cache` must outlive it.
Catalogue *catalogue_create(const char *cache, uint64_t seed);
void catalogue_destroy(Catalogue *catalogue);

// The next lookup first sees whether packs have come or gone. This takes no lock.
void catalogue_doubt(Catalogue *catalogue);
bool catalogue_get(Catalogue *catalogue, Fingerprint key, Arena *arena, Text *bytes);

// Writes the draft as a new pack, which appears whole or not at all. Once edits have left many small packs, they are
// merged. A failure is no error: the entries are simply not kept.
void catalogue_add(Catalogue *catalogue, const Draft *draft);
