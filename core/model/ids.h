// The identities that the front end, the evaluator and the lowering share. Each is a content hash (core/base/intern.h).
#pragma once

#include "core/base/hash.h"
#include "core/base/intern.h"

DECLARE_ID(TypeId);
// A function or a static with its type arguments: the one identity of both evaluation and code.
DECLARE_ID(InstanceId);
