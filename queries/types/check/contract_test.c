// Writes the function that tests a named type's contracts, so that the evaluator and compiled code share one.
#include "queries/declarations/declarations.h"
#include "queries/types/check/checker.h"
#include "queries/values/values.h"

typedef struct {
    Checker *checker;
    const Node *at;
    Draft *value; // the parameter
    TypeId result;
} Test;

static Draft *argument(const Test *test, InstanceId instance) {
    Draft *place = draft_leaf(test->checker, EXPR_STATIC, test->at, body_of(test->checker->db, instance).result);
    place->instance = instance;
    return place;
}

static Draft *number(const Test *test, TypeId type, int64_t value) {
    return draft_integer(test->checker, test->at, type, integer_of(value));
}

// The argument of a contract that takes an integer of any type, as a `type`. NULL if that cannot hold it.
static Draft *integer_argument(const Test *test, const Contract *contract, TypeId type) {
    Checker *checker = test->checker;
    Db *db = checker->db;
    if (instance_is_generic(db, contract->argument)) {
        Draft *value = as_value(checker, argument(test, contract->argument));
        return SAME(value->type, type)
                   ? value
                   : with_flags(DRAFT(checker, EXPR_CONVERT, test->at, type, value, NULL), EXPR_PANICS);
    }
    Integer value;
    if (!value_integer(db, contract->argument, &value) || contract_argument_fault(db, contract->kind, value)) {
        checker->failed = true;
        value = integer_of(1);
    }
    // Only a divisor may not fit, and its sign does not matter.
    if (!integer_fits(value, type_scalar(db, type))) value = integer_negate(value);
    return integer_fits(value, type_scalar(db, type)) ? draft_integer(checker, test->at, type, value) : NULL;
}

static Draft *call_core(const Test *test, const char *name, TypeId type, size_t count, Draft *const *values) {
    return call_instance(test->checker, test->at, instance_of_core(test->checker->db, name, TYPES(type)), count,
                         values);
}

static Draft *length(const Test *test, bool in_bytes) {
    Checker *checker = test->checker;
    if (in_bytes) return check_size_of(checker, test->at, test->value);
    if (type_sequence_element(checker->db, test->value->type).hash)
        return DRAFT(checker, EXPR_LENGTH, test->at, UINT, test->value);
    return call_method(checker, test->at, test->value, "Len");
}

static Draft *low_bit_is(const Test *test, int bit) {
    Checker *checker = test->checker;
    Draft *low =
        with_index(DRAFT(checker, EXPR_TRUNCATE, test->at, PRIMITIVE(TYPE_UINT8), as_value(checker, test->value)), 1);
    return compare(checker, test->at, OP_EQUAL, low, number(test, low->type, bit));
}

static Draft *in_range(const Test *test, const Contract *contract) {
    Checker *checker = test->checker;
    Draft *lower = contract->argument.hash
                       ? compare(checker, test->at, OP_GREATER_EQUAL, test->value, argument(test, contract->argument))
                       : NULL;
    Draft *upper = contract->upper.hash ? compare(checker, test->at, contract->exclusive ? OP_LESS : OP_LESS_EQUAL,
                                                  test->value, argument(test, contract->upper))
                                        : NULL;
    return draft_and(checker, lower, upper);
}

static Draft *is_multiple(const Test *test, const Contract *contract) {
    Checker *checker = test->checker;
    TypeId type = test->value->type;
    Draft *divisor = integer_argument(test, contract, type);
    if (!divisor) return compare(checker, test->at, OP_EQUAL, test->value, number(test, type, 0));
    return call_core(test, "_IsMultiple", type, DRAFTS(as_value(checker, test->value), divisor));
}

// What must be true of the value; NULL if that always is.
static Draft *condition(const Test *test, const Contract *contract) {
    static const Operator LENGTH_TESTS[] = {OP_GREATER_EQUAL, OP_LESS_EQUAL, OP_EQUAL};
    Checker *checker = test->checker;
    Db *db = checker->db;
    TypeId type = test->value->type;
    ContractKind kind = contract->kind;
    switch (kind) {
    case CONTRACT_RANGE: return in_range(test, contract);
    case CONTRACT_IN:
        return call_core(test, "_Contains", type,
                         DRAFTS(draft_borrow(checker, test->value, false),
                                whole_slice(checker, argument(test, contract->argument), false)));
    case CONTRACT_ODD:
    case CONTRACT_EVEN: return low_bit_is(test, kind == CONTRACT_ODD);
    case CONTRACT_MULTIPLE_OF: return is_multiple(test, contract);
    case CONTRACT_FINITE:
        return type_number_class(db, type) == NUMBER_FLOAT ? call_method(checker, test->at, test->value, "IsFinite")
                                                           : NULL;
    case CONTRACT_MIN_LEN:
    case CONTRACT_MAX_LEN:
    case CONTRACT_EXACT_LEN:
        return compare(checker, test->at, LENGTH_TESTS[kind - CONTRACT_MIN_LEN], length(test, false),
                       integer_argument(test, contract, UINT));
    case CONTRACT_MIN_BYTE_LEN:
    case CONTRACT_MAX_BYTE_LEN:
    case CONTRACT_EXACT_BYTE_LEN:
        return compare(checker, test->at, LENGTH_TESTS[kind - CONTRACT_MIN_BYTE_LEN], length(test, true),
                       integer_argument(test, contract, UINT));
    case CONTRACT_NOT_EMPTY:
        return compare(checker, test->at, OP_NOT_EQUAL, length(test, is_core(checker, type, CORE_STRING)),
                       number(test, UINT, 0));
    case CONTRACT_UNIQUE:
        return type_is_set(db, type) ? NULL
                                     : call_core(test, "_AllDistinct", type_sequence_element(db, type),
                                                 DRAFTS(whole_slice(checker, test->value, false)));
    case CONTRACT_REGEX:
    case CONTRACT_SCALE: break;
    }
    return NULL;
}

static Draft *leave(const Test *test, size_t variant, Draft *payload) {
    Draft *result = draft_variant(test->checker, test->at, test->result, variant, payload);
    return with_flags(DRAFT(test->checker, EXPR_RETURN, test->at, NEVER, result), EXPR_IMPLICIT);
}

// ConversionError.Contract(ContractError.Violation { Kind: kind, DeclarationIndex: index })
static Draft *violation(const Test *test, ContractKind kind, size_t index) {
    Checker *checker = test->checker;
    Db *db = checker->db;
    TypeId error = type_core(db, CORE_CONTRACT_ERROR, NO_TYPES);
    TypeId outer = type_argument(db, test->result, 1);
    Draft *fields[] = {
        with_index(draft_leaf(checker, EXPR_ENUM_MEMBER, test->at, type_core(db, CORE_CONTRACT_KIND, NO_TYPES)), kind),
        number(test, UINT, (int64_t)index)};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        fields[i] = with_index(DRAFT(checker, EXPR_INITIALIZE, test->at, VOID, fields[i]), i);
    Draft *inner =
        draft_variant(checker, test->at, error, 0,
                      draft_of(checker, EXPR_RECORD, test->at, type_part(db, error, 0), COUNT_OF(fields), fields));
    return draft_variant(checker, test->at, outer,
                         (size_t)shape_find(shape_of(db, outer), db_symbol(db, TEXT("Contract"))), inner);
}

// value = try <step>
static Draft *pass_through(const Test *test, Draft *step) {
    Checker *checker = test->checker;
    uint32_t failure = hidden_local(checker, test->at, type_argument(checker->db, test->result, 1), 0);
    Draft *passed = DRAFT(checker, EXPR_UNWRAP, test->at, test->value->type, step);
    passed->handler = failure;
    Draft *handler = leave(test, VARIANT_ERR, as_taken(checker, draft_local(checker, test->at, failure)));
    Draft *attempt = DRAFT(checker, EXPR_TRY, test->at, passed->type, passed,
                           with_index(DRAFT(checker, EXPR_CATCH, test->at, NEVER, handler), failure));
    return DRAFT(checker, EXPR_ASSIGN, test->at, VOID, test->value, attempt);
}

Draft *draft_fixed_scale(Checker *checker, const Node *at, TypeId named) {
    Db *db = checker->db;
    Scale scale = *named_scale(db, named);
    if (scale.kind != SCALE_FAILED) return draft_integer(checker, at, PRIMITIVE(TYPE_INT32), integer_of(scale.digits));
    if (!type_is_generic(db, named)) return check_failed(checker, at);
    return call_instance(checker, at, instance_of_core(db, "_FixedScale", TYPES(named)), 0, NULL);
}

// The scale that the type itself fixes; NULL if it fixes none.
static Draft *own_scale(const Test *test, TypeId named, const Contracts *contracts) {
    Checker *checker = test->checker;
    if (type_number_class(checker->db, named) != NUMBER_DECIMAL) return NULL;
    FOR_EACH (contract, contracts->contracts) {
        if (contract->kind == CONTRACT_SCALE) return integer_argument(test, contract, PRIMITIVE(TYPE_INT32));
    }
    bool is_inferred =
        named_fixes_scale(checker->db, named) && !named_fixes_scale(checker->db, type_base(checker->db, named));
    return is_inferred ? draft_fixed_scale(checker, test->at, named) : NULL;
}

static void add_tests(Test *test, TypeId named, const Contracts *contracts, Drafts *statements) {
    Checker *checker = test->checker;
    Draft *scale = own_scale(test, named, contracts);
    if (scale) {
        Draft *scaled =
            call_core(test, "_DecimalWithScale", test->value->type, DRAFTS(as_value(checker, test->value), scale));
        PUSH(checker->db, statements, pass_through(test, scaled));
    }
    for (size_t i = 0; i < contracts->contracts.count; i++) {
        const Contract *contract = &contracts->contracts.items[i];
        test->at = &checker->header.items[contract->node];
        Draft *holds = condition(test, contract);
        if (!holds) continue;
        Draft *failure =
            DRAFT(checker, EXPR_BLOCK, test->at, VOID, leave(test, VARIANT_ERR, violation(test, contract->kind, i)));
        PUSH(checker->db, statements,
             DRAFT(checker, EXPR_IF, test->at, VOID, draft_not(checker, holds), failure, NULL));
    }
}

Body check_contract_test(Checker *checker) {
    Db *db = checker->db;
    TypeId named = type_declared(db, checker->item, generics_identity(db, checker->item));
    const Contracts *contracts = declared_contracts(db, checker->item);
    if (!contracts->is_valid || !type_has_contracts(db, named)) return (Body){.item = checker->item};
    TypeId base = type_base(db, named);
    TypeId underlying = type_underlying(db, base);
    Test test = {.checker = checker, .at = node_child(tree_root(checker->header), ITEM_NAME)};
    test.result = type_core(db, CORE_RESULT, TYPES(underlying, type_core(db, CORE_CONVERSION_ERROR, NO_TYPES)));
    test.value =
        draft_local(checker, test.at, hidden_local(checker, test.at, underlying, LOCAL_PARAMETER | LOCAL_MUTABLE));
    Drafts statements = {0};
    if (type_has_contracts(db, base)) {
        Draft *inherited = DRAFT(checker, EXPR_CALL, test.at, test.result, draft_move(checker, test.at, test.value));
        inherited->instance = type_contract_test(db, base);
        PUSH(db, &statements, pass_through(&test, inherited));
    }
    add_tests(&test, named, contracts, &statements);
    PUSH(db, &statements, leave(&test, VARIANT_OK, as_taken(checker, test.value)));
    Body body = draft_seal(checker, draft_block(checker, test.at, VOID, statements));
    body.result = test.result;
    body.parameter_count = 1;
    return body;
}
