// The rules that a template passes on trust, and that each instance must meet.
#pragma once

#include "queries/ownership/places/standing.h"

// Reports a node that copies, hashes or stores what the instance's arguments do not allow.
void instances_check_node(const BodyView *view, const Expr *expr, InstanceId instance);
void instances_check_parameters(const BodyView *view, InstanceId instance);

// Reports the fields that its arguments make `void`.
DECLARE_QUERY(type_instance_rules, TypeId, bool);
