// The type checker's own state and steps: syntax in, a typed tree out. Everything here lives in scratch memory.
#pragma once

#include "queries/report/report.h"
#include "queries/types/check/draft.h"
#include "queries/types/check/name_log.h"
#include "queries/types/declared.h"
#include "queries/types/signature.h"

// A function's body, or a lambda's: what `return`, `break` and `try` cannot cross.
typedef struct Activation {
    TypeId result;
    uint32_t constructed; // in an `init`, the local that a bare `return` gives
    bool ends_in_ok;      // a fallible setter or `init`, or a test
    const char *no_defer; // where we are, if `defer` may not stand here
    bool infers_result;   // a spawn block, until its first `return`
    bool in_defer;
} Activation;

// One type of failure that a `try` may meet.
typedef struct {
    TypeId error; // `void` for `None`
    uint32_t local;
    bool is_certain; // it comes from a carrier, so no proof can remove it
    bool is_named;   // a handler has named its type
} Failure;

typedef struct {
    Array(Failure) failures;
    bool is_fallible;
} Attempt;

// A name in scope: a local, or a local static.
struct Binding {
    Symbol name;
    const Node *declaration;
    const Activation *activation;
    uint32_t local;
    InstanceId instance;
    TypeId type;
    size_t hidden;     // the binding of this name that it hides, plus 1
    uint64_t skeleton; // set if no binding before it looks like it
};

typedef struct {
    TypeId type; // none outside an integer enum's initializer
    uint32_t value;
    const Node *member;
} Iota;

struct Checker {
    Db *db;
    ItemId item;
    Tree header;
    Tree body;
    const Generics *generics;
    TypeList arguments;   // for a function with a pack, which is checked for each instance
    const Checker *outer; // of a required expression: the code around it
    NameLog *name_log;    // NULL unless an editor listens
    Iota iota;
    ItemList devices;        // as instance_devices gives them
    Map lent_devices;        // by the local of a parameter
    Requirement requirement; // of a required expression, if that changes what is said of its literals

    bool in_library;
    bool is_required;
    bool defers_extents;
    bool in_unsafe;
    bool may_name_pack;
    bool names_pack;
    bool reads_bit_fields;
    bool presumes_captures; // for an INSTANCE_PRESUMED
    bool failed;
    bool is_partial;     // a failed statement has been left out
    bool met_error_type; // in this statement, so an expected type may be missing through no fault of the code

    Array(Local) locals;
    Array(InstanceId) statics;
    Array(Binding) bindings;
    Map bindings_by_name; // the index of the innermost, plus 1; by skeleton, that of the outermost
    Map literal_classes;  // by node, for operators
    Map known_members;    // by immutable local: the enum member that it holds, plus 1
    uint32_t lambda_count;
    Activation *activation;
    unsigned loops;      // around here, inside the innermost activation or `defer`
    const Node *subtest; // the argument of `testing.Run` that, if it is a lambda, is a `try` boundary
    Attempt *attempt;    // the `try` whose operand this is
};

// checker.c
Checker checker_for_header(Db *db, ItemId item);
Checker checker_for_required(const Checker *outer);
NodeRef node_ref(const Checker *checker, const Node *node);
Site node_site(const Checker *checker, const Node *node);
// The impl or interface that the item is in, or none; and the type that it is for.
ItemId checker_holder(const Checker *checker);
TypeId checker_self_type(const Checker *checker);
// These give a failed draft. The first is for a cause that has been reported elsewhere.
Draft *check_failed(Checker *checker, const Node *at);
Draft *check_error(Checker *checker, const Node *at, DiagnosticCode code, const char *format, ...) FORMATTED(4);
Draft *check_gap(Checker *checker, const Node *at, const char *construct);
Draft *check_needs_type(Checker *checker, const Node *at, const char *what);
void require_unsafe(Checker *checker, const Node *at, const char *what);
bool is_core(const Checker *checker, TypeId type, CoreType core);
const char *show(const Checker *checker, TypeId type);
const char *spell(const Checker *checker, const Node *name);

// scope.c
size_t bindings_mark(const Checker *checker);
void bindings_rewind(Checker *checker, size_t mark);
const Binding *bindings_find(const Checker *checker, Symbol name);
uint32_t add_local(Checker *checker, Symbol name, const Node *at, TypeId type, uint32_t flags);
uint32_t hidden_local(Checker *checker, const Node *at, TypeId type, uint32_t flags);
// These refuse a name that is already visible.
uint32_t declare_local(Checker *checker, const Node *name, TypeId type, uint32_t flags);
void declare_binding(Checker *checker, Binding binding);

// What a name or a path denotes.
typedef enum {
    MEANING_VALUE, // a failed draft is how any meaning fails
    MEANING_TYPE,
    MEANING_GENERIC, // a type that still needs its arguments: `item` with the `arguments` that it inherits, or `word`
    MEANING_MODULE,
    MEANING_FUNCTIONS,
    MEANING_VARIANT, // `index` of `type`, or of the generic union `item`
    MEANING_BUILTIN, // `word`: Some, None, Ok, Err, len or fill; or, with a `value`, a reserved member of that register
} MeaningKind;

typedef struct {
    MeaningKind kind;
    Draft *value; // or the receiver of functions, as a place
    TypeId type;
    unsigned dimensions; // of `type` that the suffixes just read made; the next goes inside them
    ItemId item;
    Symbol word;
    uint32_t index;
    ModuleId module;
    Members functions;
    TypeList arguments; // of functions: the explicit ones
    TypeId heir;        // of functions: the named type that has them from its base, if one does
} Meaning;

static inline Meaning means_value(Draft *value) {
    return (Meaning){.kind = MEANING_VALUE, .value = value};
}

static inline bool meaning_failed(Meaning meaning) {
    return meaning.kind == MEANING_VALUE && draft_failed(meaning.value);
}

// names.c
Meaning means_type(Checker *checker, const Node *at, TypeId type);
Meaning name_meaning(Checker *checker, const Node *name, bool wants_type);
// Whether a local, a member, the module or an import has the name.
bool name_is_declared(Checker *checker, const Node *name);
// Whether the name could mean a type here, whatever member has it too.
bool name_is_type(Checker *checker, const Node *name);
// Whether it is `Union.Variant` of a generic union, which like `None` takes its type from what stands beside it.
bool names_open_variant(Checker *checker, const Node *node);
Meaning module_member_meaning(Checker *checker, ModuleId module, const Node *name);
Meaning item_meaning(Checker *checker, const Node *at, Member member);
Draft *check_self(Checker *checker, const Node *at);
Draft *check_iota(Checker *checker, const Node *at);
const char *describe_meaning(Checker *checker, Meaning meaning);

// type_syntax.c
bool builtin_type_meaning(Checker *checker, const Node *name, Meaning *meaning);
Meaning apply_suffix(Checker *checker, const Node *node, Meaning subject);
Meaning type_form_meaning(Checker *checker, const Node *node);
TypeId resolve_type(Checker *checker, const Node *node);
// Not a bare interface; and, but for a result, not `void`.
TypeId resolve_value_type(Checker *checker, const Node *node);
TypeId resolve_result_type(Checker *checker, const Node *node);
TypeId resolve_interface(Checker *checker, const Node *node);
bool require_storable(Checker *checker, const Node *at, TypeId type);

// ../signature.c and ../required.c
typedef Array(Parameter) ParameterArray;
ParameterArray resolve_parameters(Checker *checker, const Node *list);
TypeId function_type(Db *db, const Signature *signature, unsigned flags);
TypeId extent_of_value(Db *db, Site site, Integer value);
// 0 after an error. `generic` is as for check_required_integer.
unsigned check_width(Checker *checker, const Node *width, InstanceId *generic);

// required.c
InstanceId check_required(Checker *outer, const Node *node, TypeId expected, Requirement requirement);
InstanceId finish_required(Checker *checker, Draft *value, const Node *at, Requirement requirement, Symbol name);
// One that depends on a generic parameter has no value yet, and is left in `generic` if that is not NULL.
bool check_required_integer(Checker *checker, const Node *node, Requirement requirement, Integer *value,
                            InstanceId *generic);
TypeId check_extent(Checker *checker, const Node *node);

// expressions.c. A `hint` shapes literals and completes inference; an `expected` type must be met. Either may be none.
Meaning check_meaning(Checker *checker, const Node *node, TypeId hint, bool wants_type);
Draft *meaning_as_operand(Checker *checker, const Node *at, Meaning meaning, TypeId hint);
// A place or a value, as written.
Draft *check_written(Checker *checker, const Node *node, TypeId hint);
// The same, but under `try` a carrier is unwrapped unless the hint is one.
Draft *check_operand(Checker *checker, const Node *node, TypeId hint);
Draft *check_value(Checker *checker, const Node *node, TypeId expected);
Draft *check_condition(Checker *checker, const Node *node);

// literals.c: what has no type until its context gives it one.
typedef enum {
    LITERAL_NONE,
    LITERAL_INTEGER,
    LITERAL_SIGNED,
    LITERAL_UNSIGNED,
    LITERAL_FRACTION,
    LITERAL_FLOAT,
    LITERAL_DECIMAL,
    LITERAL_CHAR,
    LITERAL_RUNE,
    LITERAL_CHARACTER,
    LITERAL_STRING,
    LITERAL_BOOL,
    LITERAL_CONSTRUCTED, // `None`, `null`, `Ok(..)`, `Err(..)`, `fill(..)`, and `Some(..)` or `[..]` of literals
} LiteralClass;

LiteralClass parameter_class(Checker *checker, const Node *node);
LiteralClass literal_class(Checker *checker, const Node *node);
bool literal_suits(Checker *checker, const Node *node, TypeId type);
// Its type without context; none if it has none.
TypeId literal_default(Checker *checker, const Node *node);
// The type without context of literals that must agree: `1` and `2.5` are decimals, `None` and `Some(1)` options.
typedef struct {
    TypeId type;
    const Node *sample;
} SharedLiterals;
void literals_share(Checker *checker, SharedLiterals *shared, const Node *literal);
TypeId literal_element_default(Checker *checker, const Node *array);
TypeId literal_shared_default(Checker *checker, const Node *left, const Node *right);
// The type that a literal takes from a hint: the hint if it suits, else its default.
TypeId literal_type(Checker *checker, const Node *node, TypeId hint);
// The built-in that a name means, as for MEANING_BUILTIN, or none.
Symbol builtin_named(Checker *checker, const Node *node);

// constants.c. `type` is not named.
// A number that is not in the source, spelled like a literal of `kind` after any `-`.
Draft *check_spelled_number(Checker *checker, const Node *at, NodeKind kind, Text spelling, TypeId type);
// Whether the node is `config.name`, whether or not the plan has such a parameter.
bool names_parameter(Checker *checker, const Node *node);
Draft *check_parameter(Checker *checker, const Node *node, TypeId type);
Draft *check_constant(Checker *checker, const Node *node, TypeId type);
Draft *decimal_constant(Checker *checker, const Node *at, TypeId type, Integer coefficient, int64_t scale);

// coerce.c
typedef enum { RANK_EXACT, RANK_SHAPED, RANK_CONVERTED, RANK_NONE } Rank;
Rank conversion_rank(Checker *checker, TypeId source, TypeId target, bool is_argument);
Draft *coerce(Checker *checker, Draft *operand, TypeId target, bool is_argument);
Draft *report_mismatch(Checker *checker, const Node *at, TypeId expected, TypeId found);
// Gives a value of the underlying type the named type, testing its contracts.
Draft *constrain(Checker *checker, Draft *value, TypeId named);

// try.c
bool is_carrier(const Checker *checker, TypeId type);
Draft *may_fail(Checker *checker, Draft *operation, CoreType error);
Draft *unwrap(Checker *checker, Draft *carrier);
// Unwraps under `try`; elsewhere a failure panics for `reason`.
Draft *unwrap_or_panic(Checker *checker, Draft *carrier, PanicReason reason, const char *message);
// `Ok(value)` as a `result`, where the failures that `attempt` collected give its `Err`.
Draft *attempt_as_result(Checker *checker, const Attempt *attempt, Draft *value, TypeId result);
Draft *check_try(Checker *checker, const Node *node, TypeId hint, bool is_statement);

// operators.c, comparisons.c, text.c
void check_pair(Checker *checker, const Node *left, const Node *right, TypeId hint, Draft *pair[2]);
Draft *check_beside(Checker *checker, const Node *node, TypeId other);
Draft *check_unary(Checker *checker, const Node *node, TypeId hint);
Draft *check_binary(Checker *checker, const Node *node, TypeId hint);
// `left op <right>` for an arithmetic operator, with the left side checked. It leaves contracts to its caller.
// Of two checked operands. The result has yet to meet its type's contracts.
Draft *check_operation(Checker *checker, const Node *at, Operator op, Draft *left, Draft *right);
// The result of arithmetic, as a value of `named`.
Draft *constrain_number(Checker *checker, Draft *result, TypeId named);
Draft *check_arithmetic(Checker *checker, const Node *at, Operator op, Draft *left, const Node *right);
Draft *check_reference(Checker *checker, const Node *node, TypeId hint);
bool require_addressable(Checker *checker, const Draft *operand);
Draft *compare(Checker *checker, const Node *at, Operator op, Draft *left, Draft *right);
Draft *check_in_range(Checker *checker, const Node *at, Draft *subject, const Node *range);
Draft *check_membership(Checker *checker, const Node *node);
bool is_text(const Checker *checker, TypeId type);
Draft *concatenate(Checker *checker, const Node *at, Draft *left, Draft *right);
Draft *check_interpolation(Checker *checker, const Node *node);

// number_format.c
void check_number_format(Checker *checker, const Node *call, ItemId callee, TypeId receiver);

// members.c
// A property that has not been read yet, since it may be assigned.
typedef struct {
    Member property;
    Draft *receiver; // a place; NULL for a static property
} PropertyUse;
Meaning check_member(Checker *checker, const Node *node, bool wants_type, PropertyUse *assigned);
Meaning value_member(Checker *checker, const Node *at, Draft *subject, const Node *name, PropertyUse *assigned);
Meaning type_member(Checker *checker, const Node *at, TypeId type, const Node *name, PropertyUse *assigned);
Meaning bare_member(Checker *checker, const Node *name, PropertyUse *assigned);
bool is_bare_member(Checker *checker, const Node *name);
Draft *call_accessor(Checker *checker, const Node *at, PropertyUse use, Draft *assigned);
Draft *through_references(Checker *checker, Draft *operand);

// builtin_members.c
Draft *builtin_value_member(Checker *checker, const Node *at, Draft *place, Symbol name);
Draft *builtin_type_member(Checker *checker, const Node *at, TypeId type, Symbol name);
Draft *check_size_of(Checker *checker, const Node *at, Draft *subject);

// indexing.c
Draft *as_indexable(Checker *checker, Draft *subject);
Draft *check_index(Checker *checker, const Node *node, Draft *subject);
Draft *check_slice(Checker *checker, const Node *node, Draft *place, bool is_mutable);
Draft *whole_slice(Checker *checker, Draft *place, bool is_mutable);

// calls.c, overloads.c, inference.c, arguments.c, function_values.c
typedef struct {
    const Node *node;
    Draft *operand;      // NULL for a literal or a `name`, which wait for their parameter
    bool is_sequence;    // a spread whose length is known only at run time
    const Meaning *name; // of overloaded or generic functions, or of a variant of a generic union
} Argument;

typedef Array(Argument) Arguments;

typedef struct {
    const Node *node;
    Draft *receiver; // a place, or NULL
    Members candidates;
    TypeList explicit;
    TypeId hint;
    Arguments arguments;
    Drafts prelude; // statements that name the sources of spreads
    TypeId heir;    // as in Meaning
} Call;

Draft *check_call(Checker *checker, const Node *node, TypeId hint);
Draft *check_new(Checker *checker, const Node *node);
Draft *check_function_value(Checker *checker, const Node *at, Meaning functions, TypeId hint);
// The type of the one function that has these parameter types and result, of which any may be none; or none.
TypeId function_value_type(Checker *checker, const Meaning *functions, TypeList parts);
// The function that a call means, with all its type arguments; none after an error.
InstanceId resolve_overload(Checker *checker, const Call *call);
// One binding for each generic parameter: the inherited and explicit ones, then none. NULL if too many are explicit.
TypeId *start_bindings(Checker *checker, Member callee, TypeList explicit, TypeList *arguments);
// A type of the callee's with those put in, and what the arguments checked so far imply; none if that is not enough.
TypeId known_so_far(Checker *checker, const Call *call, Member callee, TypeId type);
bool takes_argument_count(Db *db, const Signature *signature, size_t count);
Draft *report_argument_count(Checker *checker, const Call *call, const Signature *signature, const char *callee);
// The declared type that argument `index` meets; none for one of C's varargs.
TypeId parameter_for(Db *db, const Signature *signature, size_t index);
// Without context, and of one element for a spread; none if it has no type of its own.
TypeId argument_type(Checker *checker, const Argument *argument);
// Completes `bindings` from the whole call, as far as it can.
void infer_arguments(Checker *checker, const Call *call, Member callee, TypeId *bindings);
// Completes `bindings` from a value of type `actual` given for `pattern`.
void infer_from_argument(Checker *checker, TypeId pattern, TypeId actual, TypeId *bindings, size_t count);
bool check_arguments(Checker *checker, Call *call, TypeId (*hint_for)(Checker *, const Call *, size_t index));
// Whether it is an array literal, checked before `parameter` was known, and that is the `T[]` of its elements.
bool argument_builds_owner(Checker *checker, const Argument *argument, TypeId parameter);
Draft *pass_receiver(Checker *checker, Draft *place, const Signature *signature, TypeList arguments);
// Appends a value for each of the callee's parameters, whose types have been substituted.
void pass_arguments(Checker *checker, const Call *call, const Signature *signature, Drafts *values);
// A call that the compiler writes, with values of exactly the right types.
Draft *call_instance(Checker *checker, const Node *at, InstanceId callee, size_t count, Draft *const *values);
Draft *call_method(Checker *checker, const Node *at, Draft *place, const char *name);
Draft *with_prelude(Checker *checker, Drafts prelude, Draft *value);

// matrix_product.c
Draft *check_matrix_product(Checker *checker, const Node *node);

// inherited.c
bool require_unit_kept(Checker *checker, const Call *call, ItemId callee);
// Gives the arguments of the `heir` type the base's. Returns the type that stands for the base in the result.
TypeId inherit_arguments(Checker *checker, Call *call);
Draft *inherit_result(Checker *checker, Draft *call, TypeId heir);

// conversions.c
Draft *check_conversion(Checker *checker, const Node *node, TypeId target);
Draft *check_truncation(Checker *checker, const Node *node);

// records.c, variants.c, arrays.c
Draft *default_value(Checker *checker, const Node *at, TypeId type);
Draft *field_default(Checker *checker, const Node *at, TypeId record, size_t index);
Draft *check_literal(Checker *checker, const Node *node, TypeId hint);
Draft *check_record(Checker *checker, const Node *node, TypeId type);
// `node` is the variant's name, a call of it, or a literal of it.
Draft *check_variant(Checker *checker, const Node *node, Meaning variant, TypeId hint);
Meaning builtin_variant(Checker *checker, Symbol word);
Draft *check_array(Checker *checker, const Node *node, TypeId hint);
// The `T[]` of the elements of a fixed array.
Draft *array_as_owner(Checker *checker, Draft *array);
Draft *check_fill(Checker *checker, const Node *node, TypeId hint);
Draft *check_segment_array(Checker *checker, const Node *range, TypeId element);

// patterns.c, match.c
// What a pattern does with a place: a test, which is NULL if it always holds, and the bindings that it declares.
typedef struct {
    Draft *test;
    Drafts bindings;
} Matching;
void check_pattern(Checker *checker, const Node *pattern, Draft *subject, Matching *matching);
// The part of `Err(...)` inside the parentheses.
void check_error_pattern(Checker *checker, const Node *selector, Draft *error, Matching *matching);
// The error type that such a part names, or for the short form `.Variant` the `sole` one. None after an error.
TypeId error_pattern_type(Checker *checker, const Node *selector, TypeId sole);
Draft *check_is(Checker *checker, const Node *node);
// What `is` or `match` looks at. Under `try` a carrier stays wrapped if the path `sample` is one of its own variants.
Draft *check_subject(Checker *checker, const Node *node, const Node *sample);
void check_some_binding(Checker *checker, const Node *test, Draft *subject, Matching *matching);
// Where the arms of a match or the handlers of a try have got to in agreeing on a type.
typedef struct {
    TypeId hint;
    TypeId type;
    bool is_statement;
    bool drops_values; // as a statement, its arms may still be any expression
} Joining;
Draft *finish_arm(Checker *checker, const Node *arm, Matching matching, Joining *joining, size_t first_local);
Draft *make_arm(Checker *checker, const Node *at, Matching matching, Draft *guard, Draft *body);
// Names a place for several uses: gives the EXPR_ALIAS, and leaves the name in `*place`.
Draft *make_alias(Checker *checker, Draft **place);
Draft *check_match(Checker *checker, const Node *node, TypeId hint, bool is_statement);
Draft *check_if_some(Checker *checker, const Node *node);

// statements.c, assignments.c, loops.c, switch.c, lambdas.c
void check_statement(Checker *checker, const Node *node, Drafts *statements);
Draft *check_block(Checker *checker, const Node *node);
// The first value of a binding, local or not. Unless the binding `is_typed`, this gives it its `type`.
Draft *check_initializer(Checker *checker, const Node *binder, const Node *initializer, TypeId *type, bool is_typed);
Draft *check_value_block(Checker *checker, const Node *node, Joining *joining, size_t first_local);
Draft *join_value(Checker *checker, const Node *node, Joining *joining, size_t first_local);
Draft *check_expression_statement(Checker *checker, const Node *node);
Draft *check_branch(Checker *checker, const Node *node);
void require_droppable(Checker *checker, const Draft *value);
Draft *check_return(Checker *checker, const Node *node);
Draft *check_function_block(Checker *checker, const Node *node, Drafts prologue);
Draft *check_assignment(Checker *checker, const Node *node);
// A block that `break` and `continue` cannot leave.
Draft *check_outside_loops(Checker *checker, const Node *block);
Draft *check_while(Checker *checker, const Node *node);
Draft *check_for(Checker *checker, const Node *node);
Draft *check_switch(Checker *checker, const Node *node);
Draft *check_lambda(Checker *checker, const Node *node);
uint32_t declare_parameter(Checker *checker, const Node *name, TypeId type);

// tests.c
// The start of the runner's `_OfferTests`; nothing for any other function.
Drafts list_tests(Checker *checker);
bool calls_testing(Checker *checker, const Call *call);
Draft *note_test_site(Checker *checker, const Node *call);

// concurrency.c
bool is_handle(const Checker *checker, TypeId type);
Draft *check_spawn(Checker *checker, const Node *node);
Draft *check_await(Checker *checker, const Node *node);
Draft *check_concurrent_statement(Checker *checker, const Node *node);

// contract_test.c
Body check_contract_test(Checker *checker);
// The scale of a named decimal type that fixes one, as an `int32`.
Draft *draft_fixed_scale(Checker *checker, const Node *at, TypeId named);

#include "queries/types/check/measures.h"
