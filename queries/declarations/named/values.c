// Reads the arguments of contracts, and asks the evaluator about values that they might allow.
#include "queries/declarations/named/named.h"
#include "queries/values/inspect.h"

bool read_decimal(Db *db, InstanceId instance, Decimal *decimal) {
    ValuePart whole = value_whole(static_value(db, instance));
    if (!whole.type.hash) return false;
    int32_t scale = 0;
    memcpy(&scale, part_bytes(part_field(db, whole, 1)), sizeof scale);
    *decimal = (Decimal){part_integer(db, part_field(db, whole, 0)), scale};
    return true;
}

bool read_float(Db *db, InstanceId instance, double *number) {
    const Value *value = static_value(db, instance);
    if (!value->type.hash) return false;
    float narrow = 0;
    bool is_narrow = type_scalar(db, value->type) == SCALAR_F32;
    memcpy(is_narrow ? (void *)&narrow : (void *)number, value->bytes.items,
           is_narrow ? sizeof narrow : sizeof *number);
    if (is_narrow) *number = narrow;
    return true;
}

int64_t decimal_finest_scale(Db *db, Decimal number, TypeId type) {
    if (!integer_magnitude_bits(number.coefficient)) return INT32_MAX;
    Scalar scalar = type_scalar(db, type_part(db, type, 0));
    for (;; number.scale++) {
        number.coefficient = integer_multiply(number.coefficient, integer_of(10));
        if (!integer_fits(number.coefficient, scalar)) return number.scale;
    }
}

static Checker start(const Named *named) {
    return checker_for_header(named->db, named->item);
}

// What the compiler writes stands at the type's name.
static const Node *place(const Named *named) {
    return node_child(item_root(named->db, named->item), ITEM_NAME);
}

static InstanceId finish(Checker *checker, Draft *value) {
    Body body = draft_seal(checker, value);
    if (!body_is_valid(&body)) return (InstanceId){0};
    body.result = value->type;
    body.node = NODE_OF_NAME;
    body.requirement = REQUIRED_QUIETLY;
    bool is_generic = false;
    FOR_EACH (expr, body.nodes) is_generic |= expr_is_generic(checker->db, expr);
    return is_generic ? (InstanceId){0} : body_intern(checker->db, &body, NO_TYPES);
}

static Draft *draft_static(Checker *checker, const Named *named, InstanceId value) {
    Db *db = named->db;
    TypeId type = type_substitute(db, body_of(db, value).result, instance_arguments(db, value));
    Draft *draft = draft_leaf(checker, EXPR_STATIC, place(named), type);
    draft->instance = value;
    return draft;
}

InstanceId propose_integer(const Named *named, Integer value) {
    Checker checker = start(named);
    return finish(&checker, draft_integer(&checker, place(named), named->underlying, value));
}

InstanceId propose_float(const Named *named, double value) {
    Checker checker = start(named);
    return finish(&checker, draft_float(&checker, place(named), named->underlying, value));
}

InstanceId propose_decimal(const Named *named, Decimal value) {
    Checker checker = start(named);
    return finish(&checker,
                  decimal_constant(&checker, place(named), named->underlying, value.coefficient, value.scale));
}

InstanceId propose_underlying_default(const Named *named) {
    Checker checker = start(named);
    return finish(&checker, draft_leaf(&checker, EXPR_DEFAULT, place(named), named->underlying));
}

size_t entry_count(const Named *named, const Clause *list) {
    return body_of(named->db, list->contract.argument).nodes.items->count;
}

static Draft *draft_entry(Checker *checker, const Named *named, const Clause *list, size_t index) {
    Draft *position = draft_integer(checker, place(named), UINT, integer_of_unsigned(index));
    return DRAFT(checker, EXPR_ELEMENT, place(named), named->underlying,
                 draft_static(checker, named, list->contract.argument), position);
}

InstanceId propose_entry(const Named *named, const Clause *list, size_t index) {
    Checker checker = start(named);
    return finish(&checker, as_value(&checker, draft_entry(&checker, named, list, index)));
}

// A question about the list, or about one entry and the list, that a function of the core library answers.
static bool ask_of_list(const Named *named, const Clause *list, const char *function, const size_t *entry,
                        Integer *answer) {
    Checker checker = start(named);
    Drafts values = {0};
    if (entry) PUSH(named->db, &values, draft_borrow(&checker, draft_entry(&checker, named, list, *entry), false));
    PUSH(named->db, &values, whole_slice(&checker, draft_static(&checker, named, list->contract.argument), false));
    InstanceId callee = instance_of_core(named->db, function, TYPES(named->underlying));
    Draft *call = call_instance(&checker, place(named), callee, values.count, values.items);
    return value_integer(named->db, finish(&checker, call), answer);
}

size_t find_repeated_entry(const Named *named, const Clause *list) {
    Integer answer;
    if (!ask_of_list(named, list, "_AllDistinct", NULL, &answer) || answer.magnitude[0]) return 0;
    for (size_t i = 1; i < entry_count(named, list); i++) {
        if (ask_of_list(named, list, "_FindElement", &i, &answer) && answer.magnitude[0] < i) return i;
    }
    return 0;
}

static Draft *draft_test(Checker *checker, const Named *named, InstanceId value) {
    Db *db = named->db;
    TypeId result =
        type_core(db, CORE_RESULT, TYPES(named->underlying, type_core(db, CORE_CONVERSION_ERROR, NO_TYPES)));
    Draft *call =
        DRAFT(checker, EXPR_CALL, place(named), result, as_value(checker, draft_static(checker, named, value)));
    call->instance = type_contract_test(db, named->type);
    return call;
}

InstanceId propose_stored(const Named *named, InstanceId value) {
    if (!value.hash || type_number_class(named->db, named->underlying) != NUMBER_DECIMAL ||
        named_scale(named->db, named->type)->kind == SCALE_VARIABLE) {
        return value;
    }
    Checker checker = start(named);
    Draft *stored = DRAFT(&checker, EXPR_UNWRAP, place(named), named->underlying, draft_test(&checker, named, value));
    return finish(&checker, with_index(stored, PANIC_CONTRACT_FAILURE));
}

static size_t variant_of(Db *db, ValuePart part) {
    return part_unsigned(db, part_field(db, part, 0));
}

static ValuePart payload_of(Db *db, ValuePart part) {
    return part_field(db, part, 1 + variant_of(db, part));
}

Verdict named_test(const Named *named, InstanceId value) {
    Db *db = named->db;
    if (!value.hash) return (Verdict){0};
    if (!named->clauses.count) return (Verdict){.kind = VERDICT_VALID};
    Checker checker = start(named);
    InstanceId test = finish(&checker, draft_test(&checker, named, value));
    if (!test.hash || !static_value(db, test)->type.hash) return (Verdict){0};
    ValuePart result = value_whole(static_value(db, test));
    if (variant_of(db, result) == VARIANT_OK) return (Verdict){.kind = VERDICT_VALID};
    ValuePart cause = payload_of(db, payload_of(db, result));
    if (!type_is(db, cause.type, CORE_CONTRACT_ERROR)) return (Verdict){VERDICT_OFF_SCALE, CONTRACT_SCALE};
    // The library's enum counts from 0 in the order of ContractKind.
    return (Verdict){VERDICT_VIOLATION, (ContractKind)part_unsigned(db, part_field(db, payload_of(db, cause), 0))};
}
