// `secc --persistent_worker`: a loop that takes Bazel's requests from standard input, hands them to the workspaces as
// the server does, and answers each once on standard output.
#pragma once

#include "daemon/worker/action.h"

// Ends the process once the input has ended and all of its requests are answered.
_Noreturn void worker_run(const WorkerSettings *settings);
