// The compile-time evaluator: Semantic IR -> bytecode -> register machine -> frozen value. It reaches the front end
// only through CteHost, and no program, valid or not, can make it touch memory that is not its own.
#pragma once

#include "core/model/ir.h"
#include "core/model/layout.h"
#include "core/model/value.h"

typedef enum { BUDGET_STEPS, BUDGET_DEPTH, BUDGET_MEMORY, BUDGET_VALUE_SIZE, BUDGET_COUNT } Budget;

typedef struct {
    const Value *value; // a zeroed Value if it failed
    bool is_mutable;    // its address may be taken, but reading or writing it is not evaluable
} CteStatic;

// An evaluation asks for each thing when execution first needs it, and for nothing else, whatever earlier evaluations
// left in the bytecode cache: the questions are its dependencies. Answers stay valid until it ends.
// Any callback may start another evaluation, and any may leave by longjmp.
typedef struct {
    void *context;
    // Also gives the function's fingerprint, under which its bytecode is cached.
    const IrFunction *(*function)(void *context, InstanceId function, Fingerprint *fingerprint);
    CteStatic (*static_value)(void *context, InstanceId instance);
    const Layout *(*evaluator_layout)(void *context, TypeId type);
    const Layout *(*target_layout)(void *context, TypeId type); // for IR_SIZE_OF
    // Memory for the finished value, zeroed.
    void *(*keep)(void *context, size_t size);
    // Called every few milliseconds of execution, so that the host can cancel or show progress.
    void (*poll)(void *context, uint64_t steps);
    // For a layout that `is_described`: the type that the function stands for, or none. It fits in the field.
    TypeId (*described_type)(void *context, InstanceId function);
} CteHost;

typedef enum {
    CTE_OK,
    CTE_DEPENDENCY_FAILED, // an invalid function, static or layout, or IR_INVALID; it has its own diagnostic
    CTE_PANIC,             // `reason`, and perhaps a message in `text`
    CTE_BAD_ACCESS,        // `text` says which: null, ended, out of range, or a write to immutable storage
    CTE_FORBIDDEN,         // `text` names the effect
    CTE_MUTABLE_STATIC,    // `instance` was read or written
    CTE_OVER_BUDGET,       // `budget`
} CteStatus;

enum { CTE_ARGUMENTS_SHOWN = 6, CTE_FRAMES_SHOWN = 8 };

typedef struct {
    InstanceId function;
    uint32_t node; // of the instruction that it was executing
    // What the first parameters hold now, as IrRegister.bits would; meaningless for pointers and wide integers.
    uint64_t arguments[CTE_ARGUMENTS_SHOWN];
} CteFrame;

// Its texts and frames belong to the evaluation.
typedef struct {
    CteStatus status;
    Value value;
    uint64_t steps;
    PanicReason reason;
    Budget budget;
    InstanceId instance;
    Text text;
    // The calls at the failure, outermost first. Of a deep stack only CTE_FRAMES_SHOWN at each end are given.
    Span(CteFrame) frames;
    uint64_t frames_omitted;
} CteResult;

// Bytecode by function fingerprint, shared by the evaluations of one thread. It changes no result and no step count.
typedef struct CteCache CteCache;

CteCache *cte_cache_create(void);
void cte_cache_destroy(CteCache *cache);
size_t cte_cache_bytes_held(const CteCache *cache);

// One evaluation owns all its memory, so destroying it cleans up after a callback that never returned.
typedef struct Evaluation Evaluation;

Evaluation *cte_create(CteCache *cache, const CteHost *host, unsigned pointer_bits,
                       const uint64_t budgets[BUDGET_COUNT]);
void cte_destroy(Evaluation *evaluation);

// Runs `function`, whose only parameter is the address at which it must leave a value of `type`. Call it once.
CteResult cte_evaluate(Evaluation *evaluation, InstanceId function, TypeId type);

HASHED_BEGIN
typedef struct {
    InstanceId function;
    uint64_t steps; // of entering it and of its own code
    uint64_t calls;
} CteCost;
HASHED_END

typedef Span(CteCost) CteCosts;

// Before cte_evaluate: counts steps by function. That is slower, and changes no result.
void cte_profile(Evaluation *evaluation);
// After it, whether or not it failed: every function that was called, and `root`. They belong to the evaluation.
CteCosts cte_costs(Evaluation *evaluation, InstanceId root);
