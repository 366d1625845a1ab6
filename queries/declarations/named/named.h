// What the contracts of a named type allow, taken together. Whether a value meets them is decided only by evaluating
// type_contract_test; the arithmetic here finds which value to propose, and proves that there is none.
#pragma once

#include "queries/declarations/rules.h"
#include "queries/types/check/checker.h"

// A contract of the type or of one that it is named over, with its arguments substituted.
typedef struct {
    Contract contract;
    Site site;
    bool is_own;
} Clause;

typedef struct {
    Db *db;
    TypeId type;
    ItemId item;
    TypeId underlying;
    Array(Clause) clauses; // its own first
    InstanceId default_value;
} Named;

// False if its declaration is ill-typed, or it has nothing to evaluate until it is instantiated.
bool named_read(Db *db, TypeId type, Named *named);
// The first clause of this kind, or NULL.
const Clause *named_clause(const Named *named, ContractKind kind);
bool named_has_own_contracts(const Named *named);

// values.c
typedef struct {
    Integer coefficient;
    int64_t scale;
} Decimal;

// These are false if evaluation fails.
bool read_decimal(Db *db, InstanceId instance, Decimal *decimal);
bool read_float(Db *db, InstanceId instance, double *number);
// The largest scale at which the number's coefficient fits that of the decimal `type`.
int64_t decimal_finest_scale(Db *db, Decimal number, TypeId type);

// Required expressions that the compiler writes. Their evaluation reports nothing.
InstanceId propose_integer(const Named *named, Integer value);
InstanceId propose_float(const Named *named, double value);
InstanceId propose_decimal(const Named *named, Decimal value);
InstanceId propose_underlying_default(const Named *named);
size_t entry_count(const Named *named, const Clause *list);
InstanceId propose_entry(const Named *named, const Clause *list, size_t index);
// The value as the type stores it: a decimal is brought to the type's scale.
InstanceId propose_stored(const Named *named, InstanceId value);
// The first entry that repeats an earlier one; 0 if none does.
size_t find_repeated_entry(const Named *named, const Clause *list);

typedef enum { VERDICT_UNKNOWN, VERDICT_VALID, VERDICT_VIOLATION, VERDICT_OFF_SCALE } VerdictKind;

typedef struct {
    VerdictKind kind;
    ContractKind broken;
} Verdict;

Verdict named_test(const Named *named, InstanceId value);

// domain.c
typedef enum { DOMAIN_UNKNOWN, DOMAIN_EMPTY, DOMAIN_TIED, DOMAIN_INHABITED } DomainKind;

typedef struct {
    DomainKind kind;
    InstanceId nearest_zero; // of an inhabited domain of numbers
} Domain;

// What all the contracts but `in`, `unique` and `regex` leave.
Domain named_domain(const Named *named);
