// Meets the shared server in its private directory, which holds a socket for each build, a lock and a log.
#pragma once

#include "client/locations.h"

// Returns a connected socket, or -1. Unless an error is reported, -1 means that no server runs and `start` was false.
int rendezvous_connect(Client *client, const Installation *installation, bool start);
