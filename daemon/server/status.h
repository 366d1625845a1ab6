// The result of `secc status`.
#pragma once

#include "daemon/server/pool.h"

void status_print(TextBuffer *out, const Pool *pool, const char *socket, const char *cache, bool json);
