// Reads a declared unit and the metadata of its impl.
#include "queries/types/check/checker.h"
#include "queries/values/values.h"

#include <ctype.h>

ItemId unit_of_impl(Db *db, ItemId impl) {
    Text path = db_text(db, item_of(db, impl)->path);
    const char *name = memrchr(path.bytes, '<', path.size);
    if (!name) return (ItemId){0};
    size_t prefix = (size_t)(name - path.bytes);
    NameKey key = {module_of_item(db, impl), db_symbol(db, (Text){path.bytes, prefix ? prefix - 1 : 0}),
                   db_symbol(db, text_of(name))};
    const ItemList *found = module_lookup(db, key);
    return found->count ? found->items[0] : (ItemId){0};
}

ItemList unit_members(Db *db, ItemId unit, Symbol name) {
    return *module_lookup(db, (NameKey){module_of_item(db, unit), item_of(db, unit)->path, name});
}

ItemId unit_key(Db *db, ItemId unit, const char *key) {
    ItemList found = unit_members(db, unit, db_symbol(db, text_of(key)));
    return found.count && item_of(db, found.items[0])->kind == ITEM_UNIT_KEY ? found.items[0] : (ItemId){0};
}

const Node *open_unit_key(Db *db, ItemId unit, const char *key, Checker *checker) {
    ItemId item = unit_key(db, unit, key);
    if (!item.hash) return NULL;
    *checker = checker_for_header(db, item);
    checker->body = item_body(db, item)->tree;
    if (checker->body.count) return tree_root(checker->body);
    check_error(checker, tree_root(checker->header), DIAG_INVALID_UNIT, "the value of `%s` is not an expression", key);
    return NULL;
}

// Anything but literals and the four operators goes to the evaluator, and is then taken exactly as it came out.
static Ratio evaluated_ratio(Checker *checker, const Node *node) {
    Db *db = checker->db;
    InstanceId instance = check_required(checker, node, NO_HINT, REQUIRED_UNIT);
    TypeId type = instance.hash ? body_of(db, instance).result : NO_HINT;
    NumberClass class = type_number_class(db, type);
    Integer whole;
    if (number_is_integer(class) && value_integer(db, instance, &whole)) return ratio_of(whole);
    const Value *value = class == NUMBER_DECIMAL ? static_value(db, instance) : NULL;
    if (value && value->type.hash) {
        Scalar scalar = is_core(checker, type_underlying(db, type), CORE_DECIMAL) ? SCALAR_I64 : SCALAR_I128;
        int32_t scale = 0;
        memcpy(&scale, value->bytes.items + (scalar_bits(scalar) / 8), sizeof scale);
        return ratio_of_decimal(integer_from_bytes(value->bytes.items, scalar), scale);
    }
    if (type.hash && class != NUMBER_DECIMAL && !number_is_integer(class)) {
        check_error(checker, node, DIAG_INVALID_UNIT, "expected an integer or a decimal, found `%s`",
                    show(checker, type));
    }
    checker->failed = true;
    return (Ratio){0};
}

// Here `1 / 3` is a third.
static Ratio exact_ratio(Checker *checker, const Node *node) {
    if (node->kind == NODE_INTEGER || node->kind == NODE_FRACTION) return literal_ratio(checker, node);
    if (node->kind == NODE_UNARY && node->op == OP_NEGATE)
        return ratio_negate(exact_ratio(checker, node_child(node, 0)));
    if (node->kind != NODE_BINARY || node->op > OP_DIVIDE) return evaluated_ratio(checker, node);
    Ratio left = exact_ratio(checker, node_child(node, 0));
    Ratio right = exact_ratio(checker, node_child(node, 1));
    if (node->op == OP_ADD || node->op == OP_SUBTRACT)
        return ratio_add(left, node->op == OP_ADD ? right : ratio_negate(right));
    return node->op == OP_MULTIPLY ? ratio_multiply(left, right) : ratio_divide(left, right);
}

typedef struct {
    Db *db;
    ItemId unit;
    UnitFacts facts;
} Reader;

static Ratio read_ratio(Reader *reader, const char *key, int64_t omitted) {
    Checker checker;
    const Node *node = open_unit_key(reader->db, reader->unit, key, &checker);
    if (!node) return ratio_of(integer_of(omitted));
    if (node->kind == NODE_WITH_UNIT && node_present(node_child(node, 0)) && strcmp(key, "Reference") == 0) {
        resolve_unit(&checker, node_child(node, 1), &reader->facts.reference_unit);
        node = node_child(node, 0);
    }
    Ratio value = exact_ratio(&checker, node);
    if (!checker.failed && ratio_is_too_long(value))
        check_gap(&checker, node, "a fraction of more than 76 significant digits");
    if (!checker.failed && (!ratio_is_valid(value) || (ratio_equals(value, 0) && strcmp(key, "Offset") != 0))) {
        check_error(&checker, node, DIAG_INVALID_UNIT, "`%s` must be a fraction that is not zero", key);
    }
    reader->facts.is_valid &= !checker.failed;
    return value;
}

// The older spelling is a bare word: `absolute_zero` for `UnitOrigin.AbsoluteZero`.
static int find_bare_member(Db *db, TypeId type, Text word) {
    const Shape *shape = shape_of(db, type);
    for (size_t i = 0; i < shape->parts.count; i++) {
        const char *name = db_spelling(db, shape->parts.items[i].name);
        size_t at = 0;
        for (; at < word.size &&
               (word.bytes[at] == '_' || tolower((unsigned char)word.bytes[at]) == tolower((unsigned char)*name));
             at++) {
            name += word.bytes[at] != '_';
        }
        if (at == word.size && !*name) return (int)i;
    }
    return -1;
}

static UnitTag read_tag(Reader *reader, const char *key, const char *core, bool takes_any_enum) {
    Db *db = reader->db;
    Checker checker;
    const Node *node = open_unit_key(db, reader->unit, key, &checker);
    if (!node) return (UnitTag){0};
    TypeId usual = type_declared(db, core_item(db, core), NO_TYPES);
    int bare = node->kind == NODE_NAME ? find_bare_member(db, usual, db_text(db, node->text)) : -1;
    if (bare >= 0) return (UnitTag){usual, (uint64_t)bare};
    Draft *value = check_written(&checker, node, NO_HINT);
    if (value->kind == EXPR_ENUM_MEMBER && (takes_any_enum || SAME(value->type, usual)))
        return (UnitTag){value->type, value->index};
    if (!draft_failed(value))
        check_error(&checker, node, DIAG_INVALID_UNIT, "`%s` is a member of `%s`%s", key, core,
                    takes_any_enum ? " or of another enum" : "");
    reader->facts.is_valid = false;
    return (UnitTag){0};
}

// The first member of each core enum says that there is none.
static UnitTag unless_unknown(Db *db, UnitTag tag) {
    return tag.type.hash && !tag.index && item_in_library(db, type_of(db, tag.type)->item) ? (UnitTag){0} : tag;
}

static UnitId axis_named(Db *db, ItemId unit, const char *name) {
    static const char *const BUILT_IN[] = {"length",
                                           "mass",
                                           "time",
                                           "electric_current",
                                           "thermodynamic_temperature",
                                           "amount_of_substance",
                                           "luminous_intensity",
                                           "information"};
    uint64_t owner = module_of_item(db, unit).hash;
    for (size_t i = 0; i < COUNT_OF(BUILT_IN); i++) owner = strcmp(name, BUILT_IN[i]) == 0 ? 0 : owner;
    return unit_of_base(db, hash_bytes(name, strlen(name), owner) | 2);
}

static bool add_axis(Reader *reader, Checker *checker, const Node *entry) {
    Db *db = reader->db;
    bool has_exponent = entry->kind == NODE_BINARY && entry->op == OP_BIT_XOR;
    const Node *name = has_exponent ? node_child(entry, 0) : entry;
    const Node *written = has_exponent ? node_child(entry, 1) : NULL;
    const Node *digits = written && written->kind == NODE_UNARY && (written->op == OP_NEGATE || written->op == OP_PLUS)
                             ? node_child(written, 0)
                             : written;
    if (name->kind != NODE_NAME || (digits && digits->kind != NODE_INTEGER)) return false;
    Integer exponent = digits ? integer_parse(db_text(db, digits->text)) : integer_of(1);
    if (!integer_fits(exponent, SCALAR_I16) || !exponent.magnitude[0]) return false;
    size_t before = unit_powers(db, reader->facts.dimension).count;
    int64_t sign = written && written != digits && written->op == OP_NEGATE ? -1 : 1;
    reader->facts.dimension =
        unit_product(db, reader->facts.dimension, axis_named(db, reader->unit, spell(checker, name)),
                     sign * (int64_t)exponent.magnitude[0]);
    return unit_powers(db, reader->facts.dimension).count > before;
}

static void read_dimension(Reader *reader) {
    UnitFacts *facts = &reader->facts;
    Checker checker;
    const Node *node = open_unit_key(reader->db, reader->unit, "Dimension", &checker);
    facts->has_dimension = node || facts->category != CATEGORY_PHYSICAL;
    if (!node) {
        if (facts->category == CATEGORY_RATIO) return;
        facts->dimension = facts->category == CATEGORY_INFORMATION ? axis_named(reader->db, reader->unit, "information")
                                                                   : unit_of_base(reader->db, reader->unit.hash);
        return;
    }
    bool is_valid = node->kind == NODE_ARRAY;
    for (size_t i = 0; is_valid && i < node_count(node); i++)
        is_valid = add_axis(reader, &checker, node_child(node, i));
    if (is_valid) return;
    check_error(&checker, node, DIAG_INVALID_UNIT,
                "a dimension lists each axis once, with an exponent that is not zero: `[length^1, time^-2]`");
    facts->is_valid = false;
}

static void read_declaration(Reader *reader) {
    static const char *const CATEGORIES[] = {"physical", "currency", "information", "ratio", "other"};
    Db *db = reader->db;
    Checker checker = checker_for_header(db, reader->unit);
    const Node *carrier = node_child(item_root(db, reader->unit), ITEM_PARTS);
    const Node *category = node_child(item_root(db, reader->unit), ITEM_PARTS + 1);
    UnitFacts *facts = &reader->facts;
    facts->carrier = node_present(carrier) ? resolve_type(&checker, carrier) : type_core(db, CORE_DECIMAL, NO_TYPES);
    require_carrier(&checker, carrier, facts->carrier);
    facts->category = CATEGORY_OTHER;
    for (uint32_t i = 0; category->kind == NODE_MODIFIER && i < COUNT_OF(CATEGORIES); i++) {
        if (symbol_is(node_child(category, 0)->text, CATEGORIES[i])) facts->category = i;
    }
    facts->has_currency = facts->category == CATEGORY_CURRENCY;
    facts->is_valid = !checker.failed;
}

static void require_keys(Reader *reader, const char *transform, const char *const keys[3]) {
    for (size_t i = 0; i < 3; i++) {
        if (unit_key(reader->db, reader->unit, keys[i]).hash) continue;
        report(reader->db, DIAG_INVALID_UNIT, site_of_item(unit_key(reader->db, reader->unit, "Transform")),
               "%s unit must give `%s`, `%s` and `%s`", transform, keys[0], keys[1], keys[2]);
        reader->facts.is_valid = false;
        return;
    }
}

UnitFacts compute_declared_unit(Db *db, ItemId key) {
    Reader reader = {.db = db, .unit = key};
    UnitFacts *facts = &reader.facts;
    read_declaration(&reader);
    read_dimension(&reader);
    facts->scale = read_ratio(&reader, "Scale", 1);
    facts->offset = read_ratio(&reader, "Offset", 0);
    facts->log_base = read_ratio(&reader, "LogBase", 0);
    facts->log_factor = read_ratio(&reader, "LogFactor", 0);
    facts->reference = read_ratio(&reader, "Reference", 0);
    facts->kind = unless_unknown(db, read_tag(&reader, "Kind", "UnitKind", true));
    facts->origin = unless_unknown(db, read_tag(&reader, "Origin", "UnitOrigin", true));
    facts->system = read_tag(&reader, "System", "UnitSystem", true);
    facts->status = read_tag(&reader, "Status", "UnitStatus", false).index;
    facts->transform = read_tag(&reader, "Transform", "UnitTransform", false).index;
    if (facts->transform == TRANSFORM_AFFINE)
        require_keys(&reader, "an affine", (const char *[]){"Scale", "Offset", "Origin"});
    if (facts->transform == TRANSFORM_LOGARITHMIC)
        require_keys(&reader, "a logarithmic", (const char *[]){"LogBase", "LogFactor", "Reference"});
    static const char *const PLAIN_KEYS[] = {"LongName", "Symbol", "BaseUnit"};
    for (size_t i = 0; i < COUNT_OF(PLAIN_KEYS); i++) unit_constant(db, key, PLAIN_KEYS[i]);
    return *facts;
}

InstanceId unit_constant(Db *db, ItemId unit, const char *key) {
    Checker checker;
    const Node *node = open_unit_key(db, unit, key, &checker);
    if (!node) return (InstanceId){0};
    return check_required(&checker, node, strcmp(key, "BaseUnit") == 0 ? BOOL : type_core(db, CORE_STRING, NO_TYPES),
                          REQUIRED_UNIT);
}
