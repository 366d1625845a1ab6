// What a request says of its plan beyond the platform and the safety mode. It owns nothing.
#pragma once

#include "core/base/array.h"
#include "core/base/text.h"

typedef enum { PARAMETER_NONE, PARAMETER_BOOLEAN, PARAMETER_INTEGER, PARAMETER_FLOAT, PARAMETER_STRING } ParameterKind;

typedef struct {
    Text name;
    ParameterKind kind;
    Text text; // `true` or `false`, a number in decimal digits after any `-`, or a string's contents
} ParameterSetting;

// The fields of BuildInfo that a plan decides.
#define BUILD_FACTS(FACT)                                                                                              \
    FACT(ProjectUUID)                                                                                                  \
    FACT(ProjectName)                                                                                                  \
    FACT(TargetName)                                                                                                   \
    FACT(VariantName)                                                                                                  \
    FACT(VersionMajor)                                                                                                 \
    FACT(VersionMinor)                                                                                                 \
    FACT(VersionRevision)                                                                                              \
    FACT(VersionBuild)                                                                                                 \
    FACT(VersionUserDefined)                                                                                           \
    FACT(VersionRendered) FACT(OperatingSystem) FACT(Architecture) FACT(BuildProfile) FACT(TargetProfile)

typedef enum {
#define FACT(name) BUILD_##name,
    BUILD_FACTS(FACT)
#undef FACT
        BUILD_FACT_COUNT
} BuildFact;

typedef enum {
    ALLOCATION_HOSTED,
    ALLOCATION_FORBIDDEN,
    ALLOCATION_SUPPLIED, // from an arena or a provider other than the system's heap
} AllocationPolicy;

// Zeroes describe a file or directory outside any project.
typedef struct {
    bool in_project;
    Text target; // this and the next four may be empty
    Text variant;
    Text cpu;
    Text device;
    Text board;
    Span(ParameterSetting) parameters; // by name
    Text facts[BUILD_FACT_COUNT];      // numbers in decimal digits
    AllocationPolicy allocation;
    Text named_file; // that stood for the entry module on the command line; may be empty
} PlanSettings;
