// A small project in the scratch directory, for the suites about manifests.
#pragma once

#include "scratch.h"

#define MANIFEST ".sec/sec.toml"
// Nine lines, which end inside `[version]`.
#define PROJECT_HEAD                                                                                                   \
    "[project]\nname = \"Tides\"\nuuid = \"7b1f3c52-9d04-4e6a-8c37-2a5e90d4f118\"\n"                                   \
    "[version]\nmajor = 2\nminor = 3\nrevision = 0\nbuild = 40 # so far\nformat = \"[major].[minor]+[build]\"\n"

// Writes a manifest whose target `tides` has the variants `desk` (the host) and `buoy` (32 bits), and a `main.sec`
// of `module main` and `source`. `more` continues the table `[target.tides]`.
void write_project(const char *more, const char *source);
void expect_status(const char *arguments, int status);
bool exists(const char *path);
