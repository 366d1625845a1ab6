// Which parts of a value are still owned. The survey makes a *path* for each place that is moved from or tested, and
// for those above it; a path that is moved from has a hidden flag. Everything else is owned whenever it is in scope.
#pragma once

#include "queries/ir/tree/translator.h"
#include "queries/ownership/summaries/vacancies.h"

struct Path {
    TypeId type;
    PathId parent, first_child, next_sibling;
    uint32_t index; // of the field or variant
    IrReg flag;
    bool is_constructed; // the `self` of an init
};

// The path of a place, which is made if need be. 0 for a place that no local or temporary owns.
PathId path_make(Translator *t, const Expr *place);
// 0 if the survey made none.
PathId path_find(Translator *t, const Expr *place);
// Gives the place a flag, if anything depends on whether it is owned.
void path_track(Translator *t, const Expr *place);
// Does so for a local that starts with no value or, under construction, with no fields.
void path_track_unset(Translator *t, uint32_t local);
// Whether moving from the place needs no one else's consent: it is not lent, behind a reference or under a `free`.
bool path_is_owned(Translator *t, const Expr *place);

// The flag of the path itself; absent if it has none.
IrReg path_flag(const Translator *t, PathId path);
void path_list_flags(Translator *t, PathId path, OperandArray *flags);

void path_set_owned(Translator *t, PathId path);
void path_set_moved(Translator *t, PathId path);
void path_set_unset(Translator *t, PathId path);
// The fields of `self` are all there when a method starts.
void path_own_self(Translator *t);
// Gives flags to the fields that a call of a method leaves moved out of its receiver.
void path_track_vacancies(Translator *t, const Expr *call);
void path_set_vacated(Translator *t, const Expr *call);
// The path of a field of `self`. `type` and `address` come in as those of `self`, and go out as the field's.
PathId path_of_own_vacancy(Translator *t, const Vacancy *vacancy, TypeId *type, IrReg *address);
// Whether nothing that contains it has been moved.
IrReg path_is_enclosed(Translator *t, PathId path);
IrReg path_is_available(Translator *t, PathId path);
// Ends what is still owned of the value at `address`. It changes no flag.
void path_destroy(Translator *t, PathId path, TypeId type, IrReg address);
