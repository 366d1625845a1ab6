// The objects that were compiled from runtime/ with the compiler itself, and are part of it.
#pragma once

#include "lower/link/link.h"

// Adds a unit for each that this link needs.
void support_add_units(Link *link);
