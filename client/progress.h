// The line that a terminal shows while the server works. It owns no memory.
#pragma once

#include "core/base/text.h"

typedef struct {
    const char *command; // NULL if nothing is to be shown
    uint64_t started;    // in seconds
    bool is_shown;
    char activity[160]; // as the server last described it
} Progress;

Progress progress_start(const char *command);
void progress_describe(Progress *progress, Text activity);
// Keeps the line up to date until there is something to read.
void progress_wait(Progress *progress, int connection);
void progress_erase(Progress *progress);
