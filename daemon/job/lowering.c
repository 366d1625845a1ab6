#include "daemon/job/lowering.h"

#include "daemon/cache/folders.h"
#include "daemon/job/libraries.h"
#include "daemon/job/output.h"
#include "daemon/job/parts.h"
#include "daemon/job/products.h"
#include "daemon/job/trace.h"
#include "daemon/project/clean.h"
#include "daemon/project/files.h"

#include <sys/stat.h>
#include <uv.h>

static EmitStage stage_of(Command command) {
    if (command == COMMAND_EMIT_SEC_MLIR) return EMIT_SEC_MLIR;
    return command == COMMAND_EMIT_MLIR ? EMIT_MLIR : EMIT_LLVM;
}

// The assembler starts each message with a place in its own input, and follows it with the line and a marker.
static void report_assembly(Job *job, Text messages) {
    const char *cause = messages.bytes;
    if (cause[0] == '<' && strstr(cause, ": ")) cause = strstr(cause, ": ") + 2;
    JOB_REPORT(job, DIAG_INVALID_ASSEMBLY, "this is not valid assembly for %s: %.*s", job->plan->platform_name.bytes,
               (int)strcspn(cause, "\n"), cause);
}

static bool record_lowering(Job *job, const LowerResult *result) {
    job->counters.counts[COUNTER_FUNCTIONS_COMPILED] += result->functions_compiled;
    job->counters.counts[COUNTER_FUNCTIONS_REUSED] += result->functions_reused;
    job->counters.nanoseconds[PHASE_CODE_GENERATION] += result->compile_nanoseconds;
    job->counters.nanoseconds[PHASE_LINK] += result->link_nanoseconds;
    uint64_t link_started = uv_hrtime() - result->link_nanoseconds;
    trace_phase(job, "code generation", link_started - result->compile_nanoseconds, result->compile_nanoseconds);
    trace_phase(job, "link", link_started, result->link_nanoseconds);
    switch (result->status) {
    case LOWER_OK:
    case LOWER_CANCELLED: break;
    case LOWER_TOOL_FAILED: JOB_REPORT(job, DIAG_LINK_FAILED, "%.*s", TEXT_ARG(result->text)); break;
    case LOWER_UNWRITABLE: JOB_REPORT(job, DIAG_UNWRITABLE_OUTPUT, "%.*s", TEXT_ARG(result->text)); break;
    case LOWER_BAD_ASSEMBLY: report_assembly(job, result->text); break;
    case LOWER_UNSUPPORTED: JOB_REPORT(job, DIAG_IMPLEMENTATION_GAP, "%.*s", TEXT_ARG(result->text)); break;
    case LOWER_BROKEN: JOB_REPORT(job, DIAG_INVARIANT_FAILURE, "%.*s", TEXT_ARG(result->text)); break;
    }
    if (result->help.size) JOB_HELP(job, "%.*s", TEXT_ARG(result->help));
    return result->status == LOWER_OK;
}

static void keep_stage(Job *job, const CodeProgram *program, const LowerOptions *options, Backend *backend,
                       EmitStage stage) {
    const char *path = text_format(&job->arena, "%s.%s", job->output, stage == EMIT_MLIR ? "mlir" : "ll").bytes;
    LowerResult result = lower_emit(backend, program, options, stage, &job->arena);
    bool is_listed =
        !job->plan->request.settings.target.size || job->line.output || job->is_action || clean_remember(job, path);
    if (record_lowering(job, &result) && is_listed) files_replace(job, path, result.text);
}

static LowerOptions options_of(Job *job) {
    // Such an output is the same wherever its sources and the compiler lie.
    bool is_reproducible = job->line.no_daemon || job->plan->optimize;
    const char *cache = job->request.cache_directory;
    return (LowerOptions){
        .platform = job->plan->request.platform,
        .kind = job->plan->request.kind,
        .optimize = job->plan->optimize,
        .debug_information = job->plan->debug_information,
        .workspace_root = text_of(is_reproducible ? "." : job->root),
        .library_root = text_of(is_reproducible ? "stdlib" : job->request.library),
        .spare_directory = *cache ? folders_path(&job->arena, cache, FOLDER_SPARE) : NULL,
        .store = job->store,
        .always_uses_lld = job->line.always_uses_lld,
        .cancelled = &job->cancelled,
    };
}

static unsigned output_mode(const Job *job, const LowerOptions *options) {
    if (command_line_runs(&job->line)) return S_IRWXU;
    bool is_executable =
        options->linker_script || (options->kind != TARGET_LIBRARY && options->kind != TARGET_FIRMWARE);
    return (is_executable ? ACCESSPERMS : DEFFILEMODE) & ~job->request.umask;
}

// False after reporting why the output was not made.
static bool build(Job *job, Db *db, const CompilerAnswer *answer, LowerOptions options, const Sources *sources,
                  Backend *backend) {
    const CodeProgram *program = &answer->program;
    const char *output = output_choose(job, sources);
    if (!output || !libraries_resolve(job, output, &options.inputs) || !parts_prepare(job, &options)) return false;
    job->output = output;
    if (!products_find_script(job, output, &options.linker_script)) return false;
    const char *header = options.kind == TARGET_LIBRARY && !options.part ? products_header_path(job, output) : "";
    if (!header) return false;

    LowerResult result = lower_build(backend, program, &options, output, output_mode(job, &options), &job->arena);
    if (result.status == LOWER_OK) {
        if (*header) products_write_header(job, header, answer->text);
        if (options.part) parts_write(job, &options, output);
        if (job->line.given[OPTION_KEEP_MLIR]) keep_stage(job, program, &options, backend, EMIT_MLIR);
        if (job->line.given[OPTION_KEEP_LLVM]) keep_stage(job, program, &options, backend, EMIT_LLVM);
    }
    bool is_built = record_lowering(job, &result);
    if (result.function) {
        job->diagnostics.items[job->diagnostics.count - 1].place =
            compiler_place(db, program, result.function, result.position);
    }
    return is_built;
}

void lowering_run(Job *job, Db *db, const CompilerAnswer *answer, Text arguments, const Sources *sources,
                  Backend *backend) {
    LowerOptions options = options_of(job);
    bool runs = command_line_runs(&job->line);
    if (job->line.command != COMMAND_BUILD && !runs) {
        LowerResult result = lower_emit(backend, &answer->program, &options, stage_of(job->line.command), &job->arena);
        if (record_lowering(job, &result)) frame_append(&job->reply, FRAME_RESULT, result.text);
    } else if (build(job, db, answer, options, sources, backend) && runs) {
        frame_append(&job->reply, FRAME_PLATFORM, job->plan->platform_name);
        frame_append(&job->reply, FRAME_PROGRAM, text_of(job->output));
        if (arguments.size) frame_append(&job->reply, FRAME_PROGRAM, arguments);
    }
}
