// From findings to diagnostics as users see them. This is where nodes get positions, and where the chains that depend
// on who asks are found. It runs in the request, outside any query, so nothing here is stored.
#pragma once

#include "queries/report/findings.h"

typedef Array(Remark) Remarks;

// How the source comes to require each instance, by a shortest way. It is worked out when it is first needed.
typedef struct {
    Array(Use) uses;
    Array(size_t) users; // for each use: the use of the subject that holds it, plus 1; 0 if an item holds it
    Map by_subject;      // a subject's first use, plus 1
    bool is_complete;
} Instantiations;

// Diagnostics and their texts go to `arena`. Their places point into the database.
typedef struct {
    Db *db;
    Arena *arena;
    Diagnostics *diagnostics;
    Instantiations instantiations;
} Printing;

Place place_in_file(Db *db, FileId file, uint32_t start, uint32_t end);
Place place_of_site(Db *db, Site site);

// What keeps a file from being read or parsed.
void print_file_errors(Printing *printing, FileId file);
// The same for a module. Says whether there is any.
bool print_source_errors(Printing *printing, ModuleId module);
void print_findings(Printing *printing, const Gathering *gathering);
// One diagnostic for each cycle in the source, however many cycles of queries it causes.
void print_cycles(Printing *printing, const Gathering *gathering);
// Adds the way from an item to the instance in which a finding was made.
void print_instantiation(Printing *printing, Subject instance, Remarks *remarks);

void printing_remark(Printing *printing, Remarks *remarks, RemarkKind kind, Site site, const char *format, ...)
    FORMATTED(5);
void printing_add(Printing *printing, DiagnosticCode code, Place place, Text message, const Remarks *remarks);
