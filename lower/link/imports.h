// Makes an optimised program demand the same foreign symbols as a debug one. The link owns the unit that is added.
#pragma once

#include "lower/link/link.h"

// The symbol of their table. It is kept by name, so that the last link of a library is still free to drop it.
#define IMPORTS_SYMBOL "__sec_imports"

bool imports_need_table(const Link *link);
void imports_add_unit(Link *link);
