// A template does not show what its arguments hold, so an instance whose arguments can hold a borrow or a closure has
// a body, a summary and a borrow check of its own.
#pragma once

#include "queries/types/body.h"

bool instance_is_specialized(Db *db, InstanceId instance);
// The body with the instance's arguments in place of its parameters; in scratch memory. It has no tree if they do not
// fit, which is reported elsewhere.
Body body_specialize(Db *db, InstanceId instance);
