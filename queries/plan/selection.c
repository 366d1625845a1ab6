// Plan-time evaluation of `@target` and `@when`. It reads plan facts only, so it precedes every semantic query.
#include "core/model/integer.h"
#include "queries/plan/manifest/manifest.h"
#include "queries/plan/plan.h"
#include "queries/report/report.h"

typedef struct {
    Db *db;
    ItemId item;
} Selector;

__attribute__((format(printf, 3, 4))) static bool refuse(Selector selector, const Node *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_va(selector.db, DIAG_INVALID_SELECTOR, item_site(selector.db, selector.item, at), format, arguments);
    va_end(arguments);
    return false;
}

static bool is_one_of(const char *word, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(word, words[i]) == 0) return true;
    }
    return false;
}

static bool is_fact(Symbol fact, const char *value) {
    return fact.hash && symbol_is(fact, value);
}

static bool selector_matches(Selector selector, const Node *entry) {
    if (entry->kind != NODE_ENTRY || node_child(entry, 1)->kind != NODE_STRING) {
        return refuse(selector, entry, "a selector of `@target` is a name and a string, as in `os: \"linux\"`");
    }
    const Platform *platform = selector.db->platform;
    Symbol name = node_child(entry, 0)->text;
    const char *value = db_spelling(selector.db, node_child(entry, 1)->text);
    const Plan *plan = plan_current(selector.db);
    if (symbol_is(name, "os")) {
        if (!platform_knows_os(value)) return refuse(selector, entry, "unknown os `%s`", value);
        return strcmp(value, platform->os) == 0;
    }
    if (symbol_is(name, "arch")) {
        if (!platform_knows_arch(value)) return refuse(selector, entry, "unknown arch `%s`", value);
        return platform_arch_matches(value, platform->arch);
    }
    if (symbol_is(name, "cpu")) {
        bool arch_is_cpu = text_starts_with(text_of(platform->arch), TEXT("cortex-"));
        return is_fact(plan->cpu, value) || (arch_is_cpu && strcmp(value, platform->arch) == 0);
    }
    if (symbol_is(name, "device")) return is_fact(plan->device, value);
    if (symbol_is(name, "board")) return is_fact(plan->board, value);
    refuse(selector, entry, "unknown selector `%s`", db_spelling(selector.db, name));
    report_help(selector.db, "the selectors are `os`, `arch`, `cpu`, `device` and `board`");
    return false;
}

// NULL if the attribute has no such selector.
static const char *selector_value(Db *db, const Node *attribute, const char *name) {
    FOR_CHILDREN (entry, attribute, 1) {
        if (entry->kind != NODE_ENTRY || node_child(entry, 1)->kind != NODE_STRING) continue;
        if (symbol_is(node_child(entry, 0)->text, name)) return db_spelling(db, node_child(entry, 1)->text);
    }
    return NULL;
}

// Boards have no catalogue, so only the manifest can tie one to a device: it is the device of some variant with that
// board, or of none. NULL if nothing speaks against the pair.
static const char *other_device(Db *db, const char *board, const char *device) {
    const char *other = NULL;
    FOR_EACH (variant, *toml_get(&manifest_current(db)->root, "variant")) {
        const TomlValue *declared = toml_get(variant, "device");
        if (!toml_is(toml_get(variant, "board"), board) || !toml_exists(declared)) continue;
        if (toml_is(declared, device)) return NULL;
        other = declared->text.bytes;
    }
    return other;
}

static bool selectors_agree(Selector selector, const Node *attribute) {
    Db *db = selector.db;
    const char *arch = selector_value(db, attribute, "arch");
    const char *cpu = selector_value(db, attribute, "cpu");
    if (arch && cpu && platform_knows_arch(arch) && !platform_has_cpu(arch, cpu)) {
        return refuse(selector, attribute, "no plan can match: `%s` is not a processor of `%s`", cpu, arch);
    }
    const char *board = selector_value(db, attribute, "board");
    const char *device = selector_value(db, attribute, "device");
    const char *other = board && device && plan_current(db)->in_project ? other_device(db, board, device) : NULL;
    if (!other) return true;
    return refuse(selector, attribute, "no plan can match: the board `%s` has the device `%s`", board, other);
}

static bool parameter_holds(Selector selector, const Node *node) {
    Db *db = selector.db;
    const Node *name = node_child(node, 1);
    const PlanParameter *parameter = plan_parameter(db, name->text);
    if (parameter->kind == PARAMETER_BOOLEAN) return symbol_is(parameter->text, "true");
    if (parameter->kind == PARAMETER_NONE) {
        plan_report_unknown_parameter(db, item_site(db, selector.item, name), name->text);
        return false;
    }
    return refuse(selector, node, "`@when` takes boolean parameters, and `%s` is not one", db_spelling(db, name->text));
}

static bool target_holds(Selector selector, const Node *attribute) {
    if (node_count(attribute) == 1) return refuse(selector, attribute, "`@target` needs at least one selector");
    bool holds = selectors_agree(selector, attribute);
    FOR_CHILDREN (entry, attribute, 1) {
        holds &= selector_matches(selector, entry);
        for (const Node *earlier = node_child(attribute, 1); earlier < entry; earlier++) {
            if (entry->kind != NODE_ENTRY || earlier->kind != NODE_ENTRY) continue;
            if (!SAME(node_child(entry, 0)->text, node_child(earlier, 0)->text)) continue;
            return refuse(selector, entry, "this selector is given twice");
        }
    }
    return holds;
}

// A path with its calls, as in `Compiler.target().PointerBits`; NULL for anything else.
static const char *spell(Db *db, const Node *node) {
    if (node->kind == NODE_NAME) return db_spelling(db, node->text);
    bool is_call = node->kind == NODE_CALL && node_count(node) == 1;
    const char *subject = is_call || node->kind == NODE_MEMBER ? spell(db, node_child(node, 0)) : NULL;
    if (!subject) return NULL;
    return is_call ? db_format(db, "%s()", subject) : db_format(db, "%s.%s", subject, spell(db, node_child(node, 1)));
}

// A plan fact that is compared with a number, or with a member of the enum `type`.
typedef struct {
    const char *type;
    const char *const *members;
    size_t member_count;
    uint64_t value;
} Fact;

static bool find_fact(Db *db, const Node *node, Fact *fact) {
    static const char *const MODES[] = {"SafetyMode.Checked", "SafetyMode.Unchecked"};
    static const char *const ORDERS[] = {"Endianness.Little", "Endianness.Big"};
    static const char *const ABIS[] = {"CAbi.SysV64",     "CAbi.Aapcs64", "CAbi.Aapcs32", "CAbi.RiscvLp64d",
                                       "CAbi.RiscvIlp32", "CAbi.S390x",   "CAbi.Wasm"};
    const struct {
        const char *spelling;
        Fact fact;
    } facts[] = {
        {"Compiler.safety_mode()", {"SafetyMode", MODES, COUNT_OF(MODES), plan_current(db)->unchecked}},
        {"Compiler.target().Endianness", {"Endianness", ORDERS, COUNT_OF(ORDERS), db->platform->big_endian}},
        {"Compiler.target().CAbi", {"CAbi", ABIS, COUNT_OF(ABIS), db->platform->abi}},
        {"Compiler.target().PointerBits", {.value = db->platform->pointer_bits}},
        {"Compiler.target().MaxAlignment", {.value = db->platform->max_alignment}},
    };
    const char *spelling = spell(db, node);
    for (size_t i = 0; spelling && i < COUNT_OF(facts); i++) {
        if (strcmp(spelling, facts[i].spelling) != 0) continue;
        *fact = facts[i].fact;
        return true;
    }
    return false;
}

static bool fact_equals(Selector selector, Fact fact, const Node *operand) {
    Fact other;
    if (find_fact(selector.db, operand, &other) && other.members == fact.members) return other.value == fact.value;
    if (!fact.type) {
        if (operand->kind != NODE_INTEGER) return refuse(selector, operand, "this fact is compared with an integer");
        Integer number = integer_parse(db_text(selector.db, operand->text));
        return integer_compare(number, integer_of_unsigned(fact.value)) == 0;
    }
    const char *spelling = spell(selector.db, operand);
    if (!spelling || !is_one_of(spelling, fact.members, fact.member_count)) {
        return refuse(selector, operand, "this fact is compared with a member of `%s`", fact.type);
    }
    return strcmp(spelling, fact.members[fact.value]) == 0;
}

// Every operand is checked, so nothing short-circuits.
static bool condition_holds(Selector selector, const Node *node) {
    if (node->kind == NODE_TRUE || node->kind == NODE_FALSE) return node->kind == NODE_TRUE;
    if (node->kind == NODE_UNARY && node->op == OP_NOT) return !condition_holds(selector, node_child(node, 0));
    bool is_equality = node->op == OP_EQUAL || node->op == OP_NOT_EQUAL;
    if (node->kind == NODE_BINARY && (is_equality || node->op == OP_AND || node->op == OP_OR)) {
        for (unsigned side = 0; is_equality && side < 2; side++) {
            Fact fact;
            if (!find_fact(selector.db, node_child(node, side), &fact)) continue;
            return fact_equals(selector, fact, node_child(node, 1 - side)) == (node->op == OP_EQUAL);
        }
        bool left = condition_holds(selector, node_child(node, 0));
        bool right = condition_holds(selector, node_child(node, 1));
        if (is_equality) return (left == right) == (node->op == OP_EQUAL);
        return node->op == OP_AND ? left && right : left || right;
    }
    const char *spelling = spell(selector.db, node);
    if (spelling && strcmp(spelling, "Compiler.target().BitPreciseIntegers") == 0) {
        return plan_current(selector.db)->bit_precise_integers;
    }
    if (spelling && node->kind == NODE_MEMBER && node_child(node, 1)->kind == NODE_NAME &&
        symbol_is(node_child(node, 0)->text, "config")) {
        return parameter_holds(selector, node);
    }
    refuse(selector, node, "`@when` cannot use this, as it is decided before any declaration exists");
    report_help(selector.db, "it takes boolean parameters, `Compiler.safety_mode()` and fields of `Compiler.target()`, "
                             "with `!`, `&&`, `||`, `==` and `!=`");
    return false;
}

bool compute_selectors_hold(Db *db, ItemId key) {
    Selector selector = {db, key};
    const Node *target = item_attribute(db, key, "target");
    const Node *when = item_attribute(db, key, "when");
    bool selected = !target || target_holds(selector, target);
    if (!when) return selected;
    if (node_count(when) != 2) return refuse(selector, when, "`@when` takes one condition");
    return condition_holds(selector, node_child(when, 1)) && selected;
}
