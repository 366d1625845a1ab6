// Makes an optimised program demand the same foreign symbols as a debug one. The link owns the unit that is added.
#pragma once

#include "lower/link/link.h"

void imports_add_unit(Link *link);
