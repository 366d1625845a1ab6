// The fields that a method may leave moved out of `self`. It ends those that are still there when it returns, and its
// caller counts all of them as moved.
#pragma once

#include "queries/ownership/places/standing.h"

enum { VACANCY_DEPTH = 7 };

// Fields of structs, from the receiver inwards. What lies deeper, or in a variant, takes the field above it along.
HASHED_BEGIN
typedef struct {
    uint32_t depth;
    uint32_t fields[VACANCY_DEPTH];
} Vacancy;
HASHED_END

typedef Span(Vacancy) Vacancies;
typedef Array(Vacancy) VacancyArray;

// The key is a definition.
DECLARE_QUERY(method_vacancies, InstanceId, Vacancies);

// Of any function, or of none.
Vacancies function_vacancies(Db *db, InstanceId function);
// Of any node.
Vacancies call_vacancies(const BodyView *view, const Expr *call);

// Only a caller that owns the receiver can take note of what is missing. Gives whether anything is.
bool vacancies_check_call(const BodyView *view, const Expr *call);
// Refuses a use through which the caller cannot see the method. `how` completes "called through".
void vacancies_check_indirect(const BodyView *view, const Expr *use, InstanceId function, const char *how);
void vacancies_check_definition(const BodyView *view, InstanceId definition);
