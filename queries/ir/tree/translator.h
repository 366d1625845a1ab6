// The state of one typed tree's translation, and the steps that it is made of. Everything is in scratch memory.
// A survey of the tree comes first; then one walk emits the code, in source order.
#pragma once

#include "queries/ir/emit/objects.h"
#include "queries/types/body.h"

typedef struct {
    IrReg reg; // the address, or with `in_register` the value itself
    bool in_register;
} Location;

typedef struct Path Path;
typedef struct Entry Entry;
typedef struct Roaming Roaming;
typedef Array(Entry) EntryArray;

// An index into the translator's paths, or 0.
typedef uint32_t PathId;

// A field that a call of a method leaves moved out of its receiver.
typedef struct {
    const Expr *call;
    PathId path;
} Vacated;

// Where a jump out of scopes goes, and how many entries of the clean-up list stay.
typedef struct {
    uint32_t id;
    uint32_t height;
    Label label;
} Exit;

typedef struct {
    Exit exit;
    IrReg storage; // a variable or a slot, for the error
} Catch;

typedef struct {
    // What the survey found.
    const Expr *source;   // the place that an alias stands for, or that a reference was made from
    const Expr *taken_by; // the last `return` that takes its value
    bool is_addressed : 1;
    bool is_assigned : 1;
    bool is_inner : 1; // its block ends before the function does
    bool in_loop : 1;
    bool in_defer : 1;
    bool is_deferred : 1; // a `defer` uses it
    bool is_kept : 1;     // and it is an inner local
    bool starts_empty : 1;
    bool is_lent : 1;        // a capture that the environment goes on owning
    bool is_found_again : 1; // an alias whose place may move
    PathId path;
    // What the walk has made of it.
    Location place;
    uint32_t roamer;        // its index plus 1
    const Roaming *roaming; // that it roams in, if it may be initialized again
    const Catch *catcher;
} Variable;

// What the survey found in a node, or anywhere below it.
enum {
    NOTE_CALLS = 1 << 0,
    NOTE_ASSIGNS = 1 << 1,
    NOTE_LEAVES = 1 << 2, // by `return`, `break`, `continue` or a handler
    NOTES_INHERITED = NOTE_CALLS | NOTE_ASSIGNS | NOTE_LEAVES,
    // These are about the node alone.
    NOTE_MOVES = 1 << 3,
    NOTE_ADDRESSED = 1 << 4,
    NOTE_MUTATED = 1 << 5,     // of a `match`: its subject, by a guard
    NOTE_DISCARDED = 1 << 6,   // a place that `discard` consumes, rather than reads
    NOTE_ROAMS = 1 << 7,       // a `defer` in an inner block
    NOTE_REPEATS = 1 << 8,     // a `defer` in a loop
    NOTE_FINDS_AGAIN = 1 << 9, // its first child may have moved by the time that it is needed
    NOTE_REMEMBERED = 1 << 10, // a step on the way to such a place
};

typedef struct {
    Builder *b;
    Db *db;
    const Body *body;
    TypeList arguments;
    InstanceId instance;
    bool in_library;
    bool is_ill_typed; // a type or an extent of this instance failed
    Map types;
    // A lambda has only its share of the body.
    Span(Expr) nodes;
    uint32_t first_local;
    Variable *variables;
    uint16_t *notes;

    bool tests_availability;
    bool has_roaming_defer;
    Array(const Expr *) returns_found;
    Array(Path) paths;
    Map path_index;
    Array(Vacated) vacated;
    Map selectors; // the index, or the key's address, of each node with NOTE_REMEMBERED

    EntryArray entries;
    uint32_t id_count;
    Map shared_cleanup;
    Roaming *roaming; // NULL while every entry has a fixed place in the order
    bool has_subroutine;

    TypeId result_type;
    IrReg result; // a variable, or the address of an aggregate
    Exit returns, breaks, continues, falls_through;
    IrReg is_ending; // in a test plan: a test is ending, and this function is cleaning up
    Exit ends;
    bool is_conditional;  // the code being emitted may be skipped within its statement
    bool takes_snapshots; // the statement assigns in the middle of an expression
} Translator;

// function.c
// False if a type that the instance needs has failed.
bool translate_function(Builder *b, InstanceId instance, const Body *body);
TypeId translate_type(Translator *t, TypeId type);

static inline TypeId type_of_expr(Translator *t, const Expr *expr) {
    return translate_type(t, expr->type);
}

static inline TypeId type_of_local(Translator *t, uint32_t local) {
    return translate_type(t, t->body->locals.items[local].type);
}

static inline Variable *variable_at(const Translator *t, uint32_t local) {
    return &t->variables[local - t->first_local];
}

static inline bool noted(const Translator *t, const Expr *expr, uint16_t notes) {
    return t->notes[expr - t->nodes.items] & notes;
}

// survey.c
void survey(Translator *t, const Expr *root);
// Through aliases and EXPR_UNDERLYING.
const Expr *survey_resolve(const Translator *t, const Expr *place);
// Calls `visit` for each local that the subtree names, and for those that they stand for or refer to.
typedef void LocalVisitor(Translator *t, uint32_t local, void *context);
void survey_locals(Translator *t, const Expr *expr, LocalVisitor *visit, void *context);

// relocation.c
void relocation_survey(Translator *t, const Expr *expr);

// variables.c
// The local takes over a value, and its register or slot too if that is no older than `since`.
void variable_store(Translator *t, uint32_t local, IrReg value, IrReg since);
// Its life begins: it joins the clean-up list.
void variable_register(Translator *t, uint32_t local);
void variable_bind(Translator *t, uint32_t local, IrReg value, IrReg since);
void variable_bind_alias(Translator *t, uint32_t local, Location place);
void variable_destroy(Translator *t, uint32_t local);

// places.c
Location translate_place(Translator *t, const Expr *place);
IrReg translate_address(Translator *t, const Expr *place);
// The address of a node's first child, which was `found` before its other children were evaluated.
IrReg place_refresh(Translator *t, const Expr *holder, IrReg found);
// The value there, left where it is.
IrReg place_view(Translator *t, TypeId type, Location place);
void place_write(Translator *t, TypeId type, Location place, IrReg value, IrReg since);
// The value of a place or of any other operand, which is only read.
IrReg translate_operand(Translator *t, const Expr *operand);
IrReg translate_slice(Translator *t, const Expr *slice, IrReg into);

// expressions.c
IrReg translate_value(Translator *t, const Expr *expr, IrReg into);
void translate_into(Translator *t, const Expr *expr, IrReg address);

// Where the values of several branches meet.
typedef struct {
    IrReg reg; // absent if they give none
    bool is_scalar;
} Join;

Join join_begin(Translator *t, const Expr *expr, IrReg into);
void join_give(Translator *t, Join join, const Expr *branch);

// conditions.c
typedef struct {
    Label yes, no;
} Outcomes;

void translate_branch(Translator *t, const Expr *condition, Label yes, Label no);
// A whole condition, whose temporaries end before either outcome. The caller places both labels.
Outcomes translate_condition(Translator *t, const Expr *condition);
IrReg translate_test(Translator *t, const Expr *test);

// arithmetic.c
IrReg translate_unary(Translator *t, const Expr *expr, IrReg into);
IrReg translate_arithmetic(Translator *t, const Expr *expr, IrReg into);

// conversions.c
IrReg translate_convert(Translator *t, const Expr *expr, IrReg into);
IrReg translate_truncate(Translator *t, const Expr *expr);
IrReg translate_retype(Translator *t, const Expr *expr, IrReg into);
IrReg translate_to_enum(Translator *t, const Expr *expr, IrReg into);
IrReg translate_constrain(Translator *t, const Expr *expr, IrReg into);
IrReg translate_widen(Translator *t, const Expr *expr, IrReg into);
IrReg translate_view(Translator *t, const Expr *expr, IrReg into);

// text.c
IrReg translate_concatenate(Translator *t, const Expr *expr, IrReg into);
// `s += ...` without a copy of `s`. False if the assignment is not of that form.
bool translate_append(Translator *t, const Expr *assignment);

// construction.c
IrReg translate_record(Translator *t, const Expr *expr, IrReg into);
IrReg translate_variant(Translator *t, const Expr *expr, IrReg into);
IrReg translate_array(Translator *t, const Expr *expr, IrReg into);
IrReg translate_fill(Translator *t, const Expr *expr, IrReg into);
IrReg translate_variadic(Translator *t, const Expr *expr, IrReg into);

// closures.c
TypeId lambda_environment_type(Translator *t, const Expr *lambda);
InstanceId lambda_instance(Translator *t, const Expr *lambda);
IrReg translate_lambda(Translator *t, const Expr *lambda, bool on_heap, IrReg into);
// A value for a local, a parameter or a temporary, any of which can hold a closure that is not on the heap.
IrReg translate_resident(Translator *t, const Expr *expr);

// calls.c
// The function itself, or the one that meets it if it is a requirement of a concrete type.
InstanceId call_target(Db *db, InstanceId function);
IrReg translate_call(Translator *t, const Expr *call, IrReg into);
IrReg translate_call_value(Translator *t, const Expr *call, IrReg into);
void translate_insert(Translator *t, const Expr *insert);

// endings.c
void ending_prepare(Translator *t);
// After a call; of a function value if `callee` is none.
void ending_poll(Translator *t, InstanceId callee);
void ending_pass_on(Translator *t);

// failure.c
typedef struct {
    CoreType error;
    uint32_t variant;
    PanicReason reason;
} Failure;

// The check of `expr`: it goes to the node's handler, or panics.
void fail_unless(Translator *t, const Expr *expr, IrReg holds, Failure failure);
// Goes on only if the Result or Option at `carrier` holds a success, and gives the address of that.
IrReg fail_unless_success(Translator *t, const Expr *expr, TypeId type, IrReg carrier, PanicReason reason);
// The same, and it moves the success out.
IrReg fail_or_unwrap(Translator *t, const Expr *expr, Returned carrier, PanicReason reason, IrReg into);
IrReg translate_try(Translator *t, const Expr *expr, IrReg into);

// statements.c
void translate_statement(Translator *t, const Expr *statement);
// Evaluates it and destroys its value.
void translate_dropped(Translator *t, const Expr *expr);
IrReg translate_block(Translator *t, const Expr *block, IrReg into);
void translate_let(Translator *t, const Expr *let);
void translate_assign(Translator *t, const Expr *assignment);
void translate_discard(Translator *t, const Expr *discard);
// `value` may be NULL.
void translate_return(Translator *t, const Expr *value);
void translate_assert(Translator *t, const Expr *assertion);

// What a statement or a condition changes while it is translated, so that its temporaries end with it.
typedef struct {
    uint32_t height;
    bool was_conditional;
    bool took_snapshots;
} Scope;

// `whole` is what will be evaluated in it.
Scope scope_open(Translator *t, const Expr *whole);
void scope_close(Translator *t, Scope scope);

// branches.c
void translate_if(Translator *t, const Expr *statement);
void translate_switch(Translator *t, const Expr *statement);
IrReg translate_match(Translator *t, const Expr *match, IrReg into);

// loops.c
void translate_loop(Translator *t, const Expr *loop);
void translate_for_range(Translator *t, const Expr *loop);
void translate_for_each(Translator *t, const Expr *loop);
void translate_unrolled(Translator *t, const Expr *loop);
