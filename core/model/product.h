// What a plan makes of its entry module.
#pragma once

typedef enum { TARGET_COMMAND, TARGET_LIBRARY, TARGET_FIRMWARE, TARGET_TEST, TARGET_KIND_COUNT } TargetKind;

// As a manifest spells it.
static inline const char *target_kind_name(TargetKind kind) {
    static const char *const NAMES[TARGET_KIND_COUNT] = {"command", "library", "firmware", "test"};
    return NAMES[kind];
}

// How the C header of a library starts, by which it is known from one that somebody wrote.
#define LIBRARY_HEADER_MARK "// Written by secc"
