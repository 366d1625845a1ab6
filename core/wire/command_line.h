// Reads a command line. The client does so to know its own part, and the server to know what is asked.
#pragma once

#include "core/diagnostics/diagnostic.h"
#include "core/model/platform.h"
#include "core/wire/commands.h"
#include "core/wire/request.h"

// Strings are NULL if not given. They point into the arguments, or live in the arena that parsing was given.
typedef struct {
    Command command; // COMMAND_HELP also for `--help` and `--version`
    Command topic;   // of help; COMMAND_COUNT for secc as a whole
    bool version;
    bool watches;           // `watch` stands before the command
    const char *input;      // the first of `inputs`
    Words inputs;           // for `init`, its operands
    const char *expression; // of `eval`, the type of `layout`, or the name that `why` is asked about
    Words program_arguments;
    const char *output;
    Words libraries; // of `--link`, in order
    const char *linker_script;
    const char *test_pattern;
    bool lists_tests;

    // What is not given here is for the manifest to say, or else has its default.
    bool given[OPTION_COUNT];
    const Platform *platform;          // the host, if not given
    Array(const Platform *) platforms; // every one given, of which that is the last; only `layout` uses them all
    const char *profile;
    const char *variant;
    const char *os;
    const char *arch;
    Words parameters;
    uint64_t build_number;
    bool fail_fast;
    bool unchecked;
    bool no_fold;
    uint64_t cte_steps;
    uint64_t cte_depth;
    uint64_t cte_memory;
    uint64_t cte_value_size;

    const char *root;
    const char *depfile;
    bool builds_tests;
    unsigned part_count; // 0 unless the build is split
    unsigned part;       // from 1; 0 for the link
    Words part_files;

    const char *project_name;
    bool minimal;
    bool dry_run;
    unsigned indentation_width; // 0 if it is not given

    bool stats;
    const char *stats_file;
    const char *trace_file;
    bool no_daemon;
    bool always_uses_lld;
    bool json;
    bool dot;
    bool json_diagnostics;
} CommandLine;

// Reports the first mistake, and reads on, so that the options that say how to report it still take effect.
CommandLine command_line_parse(Arena *arena, Words arguments, Diagnostics *diagnostics);
// Whether the client ends by becoming the program that the server built.
static inline bool command_line_runs(const CommandLine *line) {
    return line->command == COMMAND_RUN || (line->command == COMMAND_TEST && !line->lists_tests);
}
// Prints diagnostics in the form that the command line asks for.
void command_line_print_diagnostics(TextBuffer *out, const CommandLine *line, const Diagnostics *diagnostics,
                                    DiagnosticStyle style);
// Whether a file of this name is one that people write, and so never an output.
bool command_line_names_source(const char *path);
