// Tells the many bodies that need no graph, because they move nothing and borrow only for calls.
#pragma once

#include "queries/ownership/places/standing.h"

bool body_needs_flow(const BodyView *view);
