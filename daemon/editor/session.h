// One editor's session: a thread that answers its messages in turn, and finds diagnostics while none is waiting.
// Only the loop's thread calls these. A session frees itself after its connection closes.
#pragma once

#include "daemon/server/connection.h"

// Takes the job, unless it returns false with an error in it.
bool session_start(uv_loop_t *loop, Job *job);
