// The values that an enum can hold.
#pragma once

#include "queries/proofs/operations/interval.h"
#include "queries/types/type.h"

// It has no members if the value of one failed.
typedef struct {
    Span(uint32_t) first_equal; // for each member, the first that has its value; the others are aliases
    Span(Integer) values;       // of an integer enum: the distinct ones, ascending
    bool has_unnamed;           // it is open, and its members leave some value out
} EnumDomain;

DECLARE_QUERY(enum_domain, TypeId, EnumDomain);
void enum_domain_fingerprint(Fingerprint *sum, const EnumDomain *domain);

// What an integer enum's backing, or its `bit[N]`, can hold.
Interval enum_capacity(Db *db, TypeId type);
// From the least to the greatest value of an integer enum.
Interval enum_interval(Db *db, TypeId type);
// Whether every integer of the interval is a value of the enum.
bool enum_has_all(Db *db, TypeId type, Interval interval);
