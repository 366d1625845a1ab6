// The clauses of a named type: which contracts it has, whether they fit its base, and their arguments.
#include "queries/types/check/checker.h"

typedef enum {
    FITS_NUMBERS,
    FITS_COMPARABLE,
    FITS_INTEGERS,
    FITS_FRACTIONS,
    FITS_DECIMALS,
    FITS_TEXT,
    FITS_COUNTED,
    FITS_SEQUENCES
} Fit;

// In the order of ContractKind.
static const struct {
    const char *word;
    Fit fit;
} CONTRACTS[] = {
    {"range", FITS_NUMBERS},       {"in", FITS_COMPARABLE},    {"odd", FITS_INTEGERS},      {"even", FITS_INTEGERS},
    {"multipleOf", FITS_INTEGERS}, {"finite", FITS_FRACTIONS}, {"regex", FITS_TEXT},        {"minLen", FITS_COUNTED},
    {"maxLen", FITS_COUNTED},      {"exactLen", FITS_COUNTED}, {"notEmpty", FITS_COUNTED},  {"unique", FITS_SEQUENCES},
    {"minByteLen", FITS_TEXT},     {"maxByteLen", FITS_TEXT},  {"exactByteLen", FITS_TEXT}, {"scale", FITS_DECIMALS},
};

// NULL if the base suits, else what it would have to be.
static const char *misfit(Db *db, Fit fit, TypeId base) {
    NumberClass class = type_number_class(db, base);
    TypeId element = type_sequence_element(db, base);
    bool is_string = type_is(db, base, CORE_STRING);
    switch (fit) {
    case FITS_NUMBERS: return class ? NULL : "a number";
    case FITS_COMPARABLE: return type_has(db, base, TRAIT_COMPARABLE) ? NULL : "comparable";
    case FITS_INTEGERS: return number_is_integer(class) ? NULL : "an integer";
    case FITS_FRACTIONS: return class == NUMBER_FLOAT || class == NUMBER_DECIMAL ? NULL : "a float or a decimal";
    case FITS_DECIMALS: return class == NUMBER_DECIMAL ? NULL : "a decimal";
    case FITS_TEXT: return is_string ? NULL : "a string";
    case FITS_COUNTED:
        return is_string || element.hash || type_is_map(db, base) || type_is_set(db, base) ? NULL
                                                                                           : "a string or a collection";
    case FITS_SEQUENCES: break;
    }
    return type_is_set(db, base) || (element.hash && type_has(db, element, TRAIT_COMPARABLE))
               ? NULL
               : "a collection of comparable elements";
}

const char *contract_word(ContractKind kind) {
    return CONTRACTS[kind].word;
}

bool contract_takes_integer(ContractKind kind) {
    return kind == CONTRACT_MULTIPLE_OF ||
           (kind >= CONTRACT_MIN_LEN && kind != CONTRACT_NOT_EMPTY && kind != CONTRACT_UNIQUE);
}

const char *contract_argument_fault(Db *db, ContractKind kind, Integer value) {
    if (kind == CONTRACT_MULTIPLE_OF) return integer_magnitude_bits(value) ? NULL : "an integer other than zero";
    if (kind == CONTRACT_SCALE) return integer_fits(value, SCALAR_I32) ? NULL : "an integer that fits `int32`";
    if (value.negative) return "a length of at least 0";
    return integer_fits(value, type_scalar(db, UINT)) ? NULL : "a length that fits `uint`";
}

// A value of the underlying type, or of one that the declared type is named over.
static Draft *check_base_value(Checker *checker, const Node *node, TypeId underlying) {
    Db *db = checker->db;
    Draft *value = check_operand(checker, node, underlying);
    TypeId layer = type_declared(db, checker->item, generics_identity(db, checker->item));
    for (; type_kind(db, layer) == TYPE_NAMED; layer = type_base(db, layer)) {
        if (SAME(layer, value->type)) return as_underlying(checker, as_value(checker, value));
    }
    return coerce(checker, value, underlying, false);
}

// A literal is given the widest type, so that its value is judged by the contract.
static Draft *check_integer(Checker *checker, const Node *node) {
    Draft *value = as_value(
        checker, check_operand(checker, node, literal_class(checker, node) ? PRIMITIVE(TYPE_INT256) : NO_HINT));
    if (draft_failed(value) || number_is_integer(type_number_class(checker->db, value->type)))
        return as_underlying(checker, value);
    return check_error(checker, node, DIAG_CONTRACT_ARGUMENT, "expected an integer, found `%s`",
                       show(checker, value->type));
}

// With no `base`, any integer.
static InstanceId check_argument(Checker *outer, const Node *node, TypeId base, Requirement requirement) {
    if (!node_present(node)) return (InstanceId){0};
    Checker checker = checker_for_required(outer);
    checker.requirement = requirement;
    Draft *value = base.hash ? check_base_value(&checker, node, base) : check_integer(&checker, node);
    InstanceId instance = finish_required(&checker, value, node, requirement, (Symbol){0});
    outer->failed |= !instance.hash;
    return instance;
}

static Contract read_contract(Checker *checker, const Node *clause, ContractKind kind, TypeId base) {
    Db *db = checker->db;
    Contract contract = {.kind = kind, .node = node_ref(checker, clause)};
    // The parser has reported a list with no value.
    checker->failed |= kind == CONTRACT_IN && node_count(clause) < 2;
    if (node_count(clause) < 2) return contract;
    const Node *argument = node_child(clause, 1);
    if (kind == CONTRACT_RANGE) {
        contract.exclusive = (argument->flags & NODE_EXCLUSIVE) != 0;
        contract.argument = check_argument(checker, node_child(argument, 0), base, REQUIRED_CONTRACT);
        contract.upper = check_argument(checker, node_child(argument, 1), base, REQUIRED_CONTRACT);
    } else if (kind == CONTRACT_IN) {
        Checker inner = checker_for_required(checker);
        inner.requirement = REQUIRED_CONTRACT;
        Drafts entries = {0};
        FOR_CHILDREN (entry, clause, 1) PUSH(db, &entries, check_base_value(&inner, entry, base));
        Draft *array =
            draft_of(&inner, EXPR_ARRAY, argument, type_array(db, base, entries.count), entries.count, entries.items);
        contract.argument = finish_required(&inner, array, argument, REQUIRED_CONTRACT, (Symbol){0});
        checker->failed |= !contract.argument.hash;
    } else {
        contract.argument =
            check_argument(checker, argument, kind == CONTRACT_REGEX ? base : NO_HINT, REQUIRED_CONTRACT);
    }
    return contract;
}

Contracts compute_declared_contracts(Db *db, ItemId key) {
    Checker checker = checker_for_header(db, key);
    const Node *root = item_root(db, key);
    if (root->kind != ITEM_NAMED_TYPE || checker.failed) return (Contracts){0};
    TypeId base = type_underlying(db, type_declared(db, key, generics_identity(db, key)));
    if (!base.hash) return (Contracts){0};
    Contracts result = {0};
    Array(Contract) contracts = {0};
    FOR_CHILDREN (clause, node_child(root, ITEM_PARTS + 1), 0) {
        Symbol word = node_child(clause, 0)->text;
        if (symbol_is(word, "default"))
            result.default_value = check_argument(&checker, node_child(clause, 1), base, REQUIRED_DEFAULT);
        for (size_t kind = 0; kind < COUNT_OF(CONTRACTS); kind++) {
            if (!symbol_is(word, CONTRACTS[kind].word)) continue;
            const char *wanted = misfit(db, CONTRACTS[kind].fit, base);
            bool suits_floats = !misfit(db, CONTRACTS[kind].fit, PRIMITIVE(TYPE_FLOAT64));
            if (suits_floats && type_is_long_double(db, base)) {
                check_gap(&checker, clause, "a contract on `c::long_double`");
            } else if (wanted) {
                check_error(&checker, clause, DIAG_CONTRACT_BASE, "`%s` needs a base that is %s, not `%s`",
                            CONTRACTS[kind].word, wanted, type_show(db, base));
            } else {
                PUSH(db, &contracts, read_contract(&checker, clause, (ContractKind)kind, base));
            }
        }
    }
    if (checker.failed) return (Contracts){0};
    result.is_valid = true;
    KEEP(db, result.contracts, contracts);
    return result;
}

void contracts_fingerprint(Fingerprint *sum, const Contracts *contracts) {
    FINGERPRINT_VALUE(sum, contracts->is_valid);
    FINGERPRINT_VALUE(sum, contracts->default_value);
    FINGERPRINT_SPAN(sum, contracts->contracts);
}

bool type_has_contract(Db *db, TypeId type, const char *word) {
    for (; type_kind(db, type) == TYPE_NAMED; type = type_base(db, type)) {
        FOR_CHILDREN (clause, node_child(item_root(db, type_of(db, type)->item), ITEM_PARTS + 1), 0) {
            if (clause->kind != NODE_MODIFIER) continue;
            Symbol written = node_child(clause, 0)->text;
            if (word ? symbol_is(written, word) : !symbol_is(written, "default")) return true;
        }
    }
    return false;
}

bool type_has_contracts(Db *db, TypeId type) {
    return type_has_contract(db, type, NULL);
}

InstanceId type_contract_test(Db *db, TypeId type) {
    return instance_make(db, (Instance){.item = type_of(db, type)->item, .kind = INSTANCE_CONTRACTS},
                         type_arguments(db, type));
}
