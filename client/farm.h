// The two ways in which a build tool starts secc: with files of arguments, and as a worker.
#pragma once

#include "client/client.h"

// Replaces each `@FILE` among the request's arguments. With `--persistent_worker` among them, this process becomes
// secd, and returns only to report why it cannot.
void farm_take_arguments(Client *client);
