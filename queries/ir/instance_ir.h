// Typed trees to Semantic IR, for each concrete instance, and the functions that the compiler writes itself.
#pragma once

#include "core/model/ir.h"
#include "queries/types/instance.h"

typedef struct {
    IrFunction function; // verified; zeroed if the instance is ill-typed
    Fingerprint fingerprint;
    // The item whose nodes the instructions name. None if they name none, as in most generated functions.
    ItemId item;
} InstanceIr;

// For a static or a required expression: a function whose one parameter is the address at which it leaves the value.
// It asks for no layout, no static's value and no other function's IR, since only what executes may be demanded.
DECLARE_QUERY(instance_ir, InstanceId, InstanceIr);
void instance_ir_fingerprint(Fingerprint *sum, const InstanceIr *ir);

// instance_show for any instance, generated ones too; different instances get different names. In scratch memory.
const char *ir_instance_name(Db *db, InstanceId instance);
// The function that ends the value of a static, given its address; none if its type needs nothing done.
InstanceId ir_destructor(Db *db, TypeId type);
// What the words of an `error` with this table hold: the concrete error, or a reference to one that is too large. None
// if the function is no such table.
TypeId ir_error_contents(Db *db, InstanceId table);
