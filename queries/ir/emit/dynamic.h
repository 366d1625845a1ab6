// The values whose concrete type is known only at run time: interface views, `error` and function values.
//
// A *table* is a function from a 64-bit key to the address of a function. A requirement's key does not depend on the
// interface that it is reached through, so a view converts to that of an inherited interface unchanged.
#pragma once

#include "queries/ir/emit/objects.h"

IrReg table_call(Builder *b, IrReg table, uint64_t key, TypeId result, IrReg into, Operands arguments);

// Not 0. It tells the analysis which rows a call can reach.
static inline uint16_t table_tag(uint64_t key) {
    return (uint16_t)(key % UINT16_MAX + 1);
}

// A view is {data, table}.
uint64_t view_key(ItemId requirement, TypeList interface_arguments);
IrReg view_make(Builder *b, TypeId view, TypeId concrete, IrReg address, IrReg into);

// An `error` is {table, words}. The words hold the concrete error or, if it is too large, a pointer to it.
enum { ERROR_TABLE, ERROR_WORDS };
// The functions of its table take the address of the whole `error`.
enum { ERROR_KEY_END, ERROR_KEY_TO_STRING };

bool error_is_boxed(Db *db, TypeId concrete);
// Takes over `value`.
IrReg error_widen(Builder *b, TypeId concrete, IrReg value, IrReg into);
IrReg error_holds(Builder *b, IrReg error, TypeId concrete);
IrReg error_narrow(Builder *b, IrReg error, TypeId concrete);
// Ends an `error` whose concrete value has been ended or moved out.
void error_end_storage(Builder *b, IrReg error, TypeId concrete);
IrReg error_dispatch(Builder *b, IrReg error, uint64_t key, TypeId result, IrReg into);

// A function value is {code, environment}. The environment is null unless there are captures, and is then the code's
// last argument. It is a record of these and the captures. One that is not on the heap belongs to a local, a parameter
// or a temporary, and goes to the heap when that is moved from.
enum { CLOSURE_CODE, CLOSURE_ENVIRONMENT };
enum { ENVIRONMENT_MANAGER, ENVIRONMENT_ON_HEAP, ENVIRONMENT_IS_SPENT, ENVIRONMENT_CAPTURES };

// What an environment's manager can do. It takes the environment and one of these, and gives the new environment.
// A type does not show that a closure is move-only, so to duplicate one hands its captures over and leaves it spent.
// The borrow checker allows that only where a move is meant, and no use afterwards.
typedef enum { CLOSURE_END, CLOSURE_DUPLICATE, CLOSURE_ESCAPE } ClosureRequest;

TypeId closure_environment_type(Builder *b, TypeList captures);
void closure_manage(Builder *b, TypeId type, IrReg function, ClosureRequest request);
IrReg closure_call(Builder *b, TypeId type, IrReg function, TypeId result, IrReg into, Operands arguments);
