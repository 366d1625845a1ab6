// Gathers what the checks of a program found, through a tree: item, file, module, program. A repeated request reads
// only the root, and an edit runs only its own path. Findings name nodes; printing.h gives them positions.
#pragma once

#include "queries/report/report.h"
#include "queries/resolve/names.h"
#include "queries/types/instance.h"

typedef Span(ModuleId) ModuleList;

// The entry module and the workspace's modules that it imports, directly or not. It reports cycles of imports.
DECLARE_QUERY(program_modules, ModuleId, ModuleList);

typedef enum { SUBJECT_ITEM, SUBJECT_INSTANCE, SUBJECT_TYPE } SubjectKind;

typedef enum {
    FINDING_REPORT,  // the id is that of a diagnostic's Records, interned
    FINDING_CYCLE,   // the id is that of the QueryRef of its first member, interned
    FINDING_FAILURE, // something failed, so there must be an error somewhere
} FindingKind;

HASHED_BEGIN
// What is checked: an item as it is written, or a concrete instance of one that is generic.
typedef struct {
    uint64_t kind; // SubjectKind
    uint64_t id;
} Subject;

typedef struct {
    Subject subject;
    Site site;
} Use;

typedef struct {
    uint64_t kind; // FindingKind
    uint64_t id;
    Subject instance; // that it was found in; zeroes if it was found in an item
} Finding;
HASHED_END

typedef Span(Use) UseList;

// Adopts all checks of the subject, and gives the instances that it requires, each with its first use.
DECLARE_QUERY(subject_checks, Subject, UseList);

// Neither list has repeats.
typedef struct {
    Span(Finding) found;
    Span(Subject) required;
} Findings;

DECLARE_QUERY(subject_findings, Subject, Findings);
DECLARE_QUERY(file_findings, FileId, Findings);
DECLARE_QUERY(module_findings, ModuleId, Findings);
// Those of program_modules, and of every instance that they require.
DECLARE_QUERY(program_findings, ModuleId, Findings);
void findings_fingerprint(Fingerprint *sum, const Findings *findings);

// Findings in the making, in scratch memory. Start one as `Gathering gathering = {.db = db}`.
typedef struct {
    Db *db;
    Array(Finding) found;
    Array(Subject) required;
    Map seen;
} Gathering;

// Adds the notes of a query and of all that it adopts, directly or not.
void gather_query(Gathering *gathering, QueryRef query);
void gather_findings(Gathering *gathering, const Findings *findings);
// Adds the findings of a subject and of all that it requires. False if that has no end.
bool gather_instance(Gathering *gathering, Subject instance);

typedef Span(Record) RecordList;

// Of a FINDING_REPORT: the diagnostic, then its remarks.
RecordList finding_records(Db *db, const Finding *finding);
