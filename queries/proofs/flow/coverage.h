// Which values of a union, an enum or an `error` some arms have covered. It lives in scratch memory.
#pragma once

#include "queries/proofs/operations/enums.h"
#include "queries/types/body.h"

typedef struct Coverage Coverage;

typedef struct {
    bool is_covered;    // by arms without guards
    bool is_summed;     // by a guard that compares the payload around it with this member
    bool is_impossible; // the subject is proven not to hold it
    Coverage *payload;  // if some arm looks into that
} Alternative;

struct Coverage {
    Db *db;
    TypeId type;
    bool is_unknown;          // the value of a member failed, so nothing can be said
    bool is_whole;            // an arm takes anything
    bool has_unnamed;         // there are values that no alternative stands for
    size_t uncovered;         // how many alternatives, aliases aside
    size_t count;             // of variants or members
    const EnumDomain *domain; // of an enum
    Alternative *alternatives;
    Array(Coverage *) concrete; // of an `error`: the types that arms have named
};

Coverage *coverage_of(Db *db, TypeId type);
// That of an alias is the first equal member's.
Alternative *coverage_alternative(const Coverage *coverage, size_t variant);
Coverage *coverage_payload(Coverage *coverage, size_t variant);

// A test is that of an EXPR_ARM, other than IS_EMPTY; NULL takes anything.
const Expr *coverage_first_test(const Expr *test);
bool coverage_includes(Coverage *coverage, const Expr *test);
void coverage_add(Coverage *coverage, const Expr *test);
void coverage_add_variant(Coverage *coverage, size_t variant);

// Patterns for what is possible and not covered, the first few of them spelled out: "`A`, `B` and 3 more".
typedef struct {
    size_t count;
    const char *shown[4];
} Missing;

void missing_add(Missing *missing, const char *pattern);
void coverage_find_missing(const Coverage *coverage, Missing *missing);
const char *missing_show(Db *db, const Missing *missing);
