// From what a command asks for, and the manifest if there is one, to the plans that it means.
// Plans and diagnostics live in the caller's arena, and point into the database until a file is next invalidated.
#pragma once

#include "queries/compiler.h"
#include "queries/plan/manifest/values.h"
#include "queries/syntax/format/format.h"

// One INPUT of a command. With neither a name nor a path it is the whole project.
typedef struct {
    Text name; // a target, if the manifest has one of this name
    bool has_path;
    bool is_file;
    Text path; // from the workspace's root
} PlanInput;

typedef enum {
    SCOPE_CHECK, // every target and variant that is chosen
    SCOPE_BUILD, // the same, but a `test` target only by name
    SCOPE_ONE,   // exactly one plan
    SCOPE_RUN,   // exactly one plan, and of several targets a command
    SCOPE_TEST,  // exactly one plan, which needs no target
} PlanScope;

typedef struct {
    bool is_given;
    uint64_t value;
} GivenNumber;

typedef const char *Argument;

// What the command line says. Pointers are NULL for what it leaves open.
typedef struct {
    bool in_project;
    Span(PlanInput) inputs;
    PlanScope scope;
    const Platform *platform;
    const char *variant;
    const char *os;
    const char *arch;
    const char *profile;
    GivenNumber unchecked;
    GivenNumber budgets[BUDGET_COUNT];
    GivenNumber build_number;
    bool counts_build;
    Span(Argument) parameters;    // NAME=VALUE
    const atomic_bool *cancelled; // may be NULL
} PlanChoice;

typedef enum { RULE_DEFAULT, RULE_OFF, RULE_INFORMATION, RULE_WARNING, RULE_ERROR } RuleSetting;

// The field of the manifest that a successful build advances by one.
typedef struct {
    bool is_enabled;
    Text target; // whose version holds it; empty for the project's
    int64_t stored;
} BuildCounter;

typedef struct {
    CompilerRequest request; // without a goal. Its platform is NULL if Sec knows it and this compiler does not
    Text platform_name;
    Text profile; // as it was spelled
    bool optimize;
    bool debug_information;
    Text artifact;
    Span(Text) link; // as the manifest spells them
    BuildCounter counter;
    FormatStyle format;
    uint8_t rules[DIAGNOSTIC_CODE_COUNT]; // RuleSetting
} ProjectPlan;

// No plan comes with an error, and at least one without.
typedef struct {
    Array(ProjectPlan) plans;
    CompilerAnswer answer; // has only diagnostics and statistics
} ProjectPlans;

ProjectPlans project_plans(Db *db, const PlanChoice *choice, Arena *arena);

// Drops what the plan's rules turn off, and gives the rest their severities.
void project_apply_rules(const ProjectPlan *plan, Diagnostics *diagnostics);
