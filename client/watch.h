// `secc watch`: repeats a command whenever a file or directory that it read has other content.
#pragma once

#include "client/exchange.h"

// How the client does one command.
typedef struct {
    bool (*ask)(Client *client, Reply *reply);
    // Returns the exit status, unless the process becomes the program that was built.
    int (*show)(Client *client, Reply *reply, bool answered);
} Round;

// Returns only when no server answers, with the exit status.
int watch_repeat(const Client *client, Round round);
