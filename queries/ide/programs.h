#pragma once

#include "queries/source/files.h"

// How many files of a directory declare a `main`: 0, 1, or 2 for any more.
DECLARE_QUERY(directory_programs, FileId, uint64_t);
