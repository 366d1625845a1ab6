// The diagnostics of a failed evaluation: what failed, what required it, and the calls between the two.
#include "queries/values/evaluation.h"

#include "queries/ir/instance_ir.h"
#include "queries/layout/layout.h"
#include "queries/plan/plan.h"
#include "queries/report/depth.h"
#include "queries/types/declared.h"
#include "queries/types/signature.h"
#include "queries/values/inspect.h"

#include <inttypes.h>

// Spelling an instance can take time exponential in its depth.
enum { DEEPEST_SPELLED = 8 };

const char *value_function_name(Db *db, InstanceId function) {
    const Instance *named = instance_of(db, function);
    if (instance_depth(db, function) > DEEPEST_SPELLED)
        return named->item.hash ? item_spelling(db, named->item) : "...";
    return named->kind < INSTANCE_FIRST_GENERATED ? instance_show_briefly(db, function)
                                                  : ir_instance_name(db, function);
}

static void append_arguments(Db *db, TextBuffer *path, const CteFrame *frame) {
    const Instance *named = instance_of(db, frame->function);
    if (named->kind != INSTANCE_ITEM || named->lambda) return;
    const Signature *signature = item_signature(db, named->item);
    const IrFunction *ir = &instance_ir(db, frame->function)->function;
    size_t count = signature->parameters.count;
    if ((signature->flags & SIGNATURE_PACK) || count > ir->parameter_count) return;
    text_append(path, TEXT("("));
    for (size_t i = 0; i < count; i++) {
        size_t position = ir->parameter_count - count + i;
        const Parameter *parameter = &signature->parameters.items[i];
        TypeId type = type_substitute_lazily(db, parameter->type, instance_arguments(db, frame->function));
        text_appendf(path, "%s%s", i ? ", " : "", db_spelling(db, parameter->name));
        const char *shown =
            position < CTE_ARGUMENTS_SHOWN ? value_show_word(db, type, frame->arguments[position]) : NULL;
        if (shown) text_appendf(path, ": %s", shown);
    }
    text_append(path, TEXT(")"));
}

static void report_call_path(Db *db, InstanceId instance, const CteResult *result) {
    if (result->frames.count < 2) return;
    TextBuffer path = {.arena = db_scratch(db)};
    text_appendf(&path, "call path: %s", value_name(db, instance));
    for (size_t i = 1; i < result->frames.count; i++) {
        if (result->frames_omitted && i == CTE_FRAMES_SHOWN) {
            text_appendf(&path, "\n-> ... %" PRIu64 " more calls", result->frames_omitted);
        }
        text_appendf(&path, "\n-> %s", value_function_name(db, result->frames.items[i].function));
        append_arguments(db, &path, &result->frames.items[i]);
    }
    report_note(db, "%s", text_finish(&path).bytes);
}

static Site frame_site(Db *db, const CteFrame *frame) {
    return (Site){instance_ir(db, frame->function)->item, frame->node};
}

// The innermost frame whose code is the user's, or also the library's. NULL if there is none.
static const CteFrame *innermost_frame(Db *db, const CteResult *result, bool of_user) {
    for (size_t i = result->frames.count; i-- > 0;) {
        ItemId item = frame_site(db, &result->frames.items[i]).item;
        if (item.hash && !(of_user && item_in_library(db, item))) return &result->frames.items[i];
    }
    return NULL;
}

static void report_places(Db *db, const CteResult *result, const char *what) {
    const CteFrame *users = innermost_frame(db, result, true);
    const CteFrame *last = innermost_frame(db, result, false);
    if (users && users != last) report_related(db, frame_site(db, users), "this calls the library");
    if (last) report_related(db, frame_site(db, last), "%s", what);
}

static const char *panic_description(PanicReason reason) {
    switch (reason) {
    case PANIC_ARITHMETIC_OVERFLOW: return "this overflows";
    case PANIC_DIVISION_BY_ZERO: return "this divides by zero";
    case PANIC_INVALID_SHIFT: return "this shift count is out of range";
    case PANIC_BOUNDS_FAILURE: return "this is out of bounds";
    case PANIC_CONTRACT_FAILURE: return "this value does not suit its type";
    case PANIC_ASSERTION_FAILED: return "this assertion fails";
    case PANIC_UNREACHABLE_REACHED: return "this is reached";
    case PANIC_NONE:
    case PANIC_INVALID_REFERENCE_GENERATION:
    case PANIC_EXPLICIT:
    case PANIC_FOREIGN_ABORT:
    case PANIC_STRING_MATERIALIZATION_FAILURE: break;
    }
    return "it panics here";
}

typedef struct {
    DiagnosticCode code;
    const char *message; // follows "compile-time evaluation"
    const char *at_operation;
    const char *help;
} Failure;

static Failure over_budget(Db *db, Budget budget) {
    static const struct {
        const char *name, *flag, *unit, *remedy;
    } BUDGETS[BUDGET_COUNT] = {
        {"ExecutionSteps", "--cte-steps", "steps", "make sure that the computation ends"},
        {"CallDepth", "--cte-depth", "calls", "make sure that the recursion ends"},
        {"TransientMemory", "--cte-memory", "bytes", "keep less data alive at once"},
        {"AggregateValueSize", "--cte-value-size", "bytes", "compute a smaller value"},
    };
    return (Failure){DIAG_CTE_RESOURCE_LIMIT,
                     db_format(db, "exceeded the %s budget of %" PRIu64 " %s", BUDGETS[budget].name,
                               *plan_budget(db, budget), BUDGETS[budget].unit),
                     "the budget ran out here",
                     db_format(db, "%s, or raise the budget with `%s`", BUDGETS[budget].remedy, BUDGETS[budget].flag)};
}

static Failure describe(Db *db, const CteResult *result) {
    static const char *const NO_FALLBACK =
        "this value is never left to run time; change its inputs, or the code that fails";
    Text text = result->text;
    switch (result->status) {
    case CTE_PANIC:
        return (Failure){
            DIAG_CTE_EXECUTION_FAILED,
            db_format(db, "failed: %s%s%.*s", panic_reason_name(result->reason), text.size ? ": " : "", TEXT_ARG(text)),
            panic_description(result->reason), NO_FALLBACK};
    case CTE_BAD_ACCESS:
        return (Failure){DIAG_CTE_EXECUTION_FAILED, db_format(db, "failed: %.*s", TEXT_ARG(text)),
                         "this access is invalid", NO_FALLBACK};
    case CTE_FORBIDDEN:
        return (Failure){DIAG_CTE_NOT_EVALUABLE, db_format(db, "requires %.*s", TEXT_ARG(text)),
                         "this is possible only at run time",
                         "take this operation off the path that is executed, or compute the value at run time"};
    case CTE_MUTABLE_STATIC:
        return (Failure){DIAG_CTE_NOT_EVALUABLE,
                         db_format(db, "cannot use the mutable static `%s`", value_name(db, result->instance)),
                         "it is used here", "a `let mut` static has a value only at run time; use an immutable one"};
    case CTE_OVER_BUDGET: return over_budget(db, result->budget);
    case CTE_OK:
    case CTE_DEPENDENCY_FAILED: break;
    }
    INVARIANT_FAIL("this outcome has no diagnostic of its own");
}

// What the user declares without generics has checks of its own. Adopting it too would make a chain quadratic.
static bool is_checked_anyway(Db *db, InstanceId instance) {
    const Instance *named = instance_of(db, instance);
    return named->kind == INSTANCE_ITEM && !named->count && !item_in_library(db, named->item);
}

static void adopt_dependency(Db *db, InstanceId instance, const Outcome *outcome) {
    report_failure(db);
    const CteFrame *frame = innermost_frame(db, &outcome->result, false);
    Site site = frame ? frame_site(db, frame) : value_site(db, instance);
    InstanceId needed = outcome->failed_function.hash ? outcome->failed_function : outcome->failed_static;
    if (needed.hash && instance_is_too_deep(db, needed)) {
        report_too_deep(db, instance_of(db, needed)->item, site);
    } else if (outcome->failed_function.hash) {
        report_adopt(db, instance_ir_ref(db, needed));
    } else if (needed.hash && !is_checked_anyway(db, needed)) {
        report_adopt(db, static_value_ref(db, needed));
    } else if (outcome->failed_for_evaluator) {
        report_adopt(db, evaluator_layout_ref(db, outcome->failed_type));
    } else if (outcome->failed_type.hash) {
        layout_adopt_failure(db, outcome->failed_type, value_site(db, instance));
    }
}

void evaluation_report(Db *db, InstanceId instance, const Outcome *outcome) {
    const CteResult *result = &outcome->result;
    if (result->status == CTE_DEPENDENCY_FAILED) {
        adopt_dependency(db, instance, outcome);
        return;
    }
    Failure failure = describe(db, result);
    (result->status == CTE_BAD_ACCESS ? report_symptom : report)(db, failure.code, value_site(db, instance),
                                                                 "compile-time evaluation %s", failure.message);
    report_label(db, "required by %s", value_role(db, instance));
    report_places(db, result, failure.at_operation);
    report_call_path(db, instance, result);
    report_help(db, "%s", failure.help);
}
