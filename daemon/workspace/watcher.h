// Learns from inotify which paths may have changed. It watches each file that it is given, so that a write through any
// hard link shows, and each directory on the way to it, so that a rename does. It owns its copies of the paths.
#pragma once

#include "queries/compiler.h"

typedef struct Watcher Watcher;

// NULL if the system has no inotify instance to spare.
Watcher *watcher_create(void);
void watcher_destroy(Watcher *watcher);

// Whether every later change to `path`, which need not exist, will be reported. It will not be if the path passes a
// symbolic link, lies on a file system that others can write behind this kernel's back, or no watch can be set.
// `root` is the descriptor of the directory that the path is relative to.
bool watcher_cover(Watcher *watcher, int root, SourcePath path);

typedef struct {
    void *context;
    // The path is no longer covered.
    void (*changed)(void *context, SourcePath path);
    int roots[2]; // by whether it is the library; negative if it cannot be opened
} WatcherReport;

// Reports each covered path that may have changed. False if events were lost: then no path is covered any longer.
bool watcher_drain(Watcher *watcher, const WatcherReport *report);
