// Units as they are written: `<m/s^2>`, quantities such as `9.8<m/s^2>`, and a unit's metadata, `<m>.Scale`.
#include "queries/types/check/checker.h"

static ItemId find_unit(Checker *checker, const Node *path) {
    Db *db = checker->db;
    const Node *name = path->kind == NODE_MEMBER ? node_child(path, 1) : path;
    if (name->kind != NODE_NAME) return (ItemId){0};
    Symbol bracketed = db_symbol(db, text_of(db_format(db, "<%s>", spell(checker, name))));
    ItemList found = {0};
    if (path->kind == NODE_MEMBER) {
        Meaning owner = check_meaning(checker, node_child(path, 0), NO_HINT, true);
        if (meaning_failed(owner)) return (ItemId){0};
        if (owner.kind == MEANING_MODULE) {
            name_log_target(checker, path, MENTION_MODULE_SUBJECT, (Site){0}, (TypeId){owner.module.hash});
            found = *module_lookup(db, (NameKey){.module = owner.module, .name = bracketed});
        }
        if (owner.kind == MEANING_TYPE) found = *module_lookup(db, members_key(db, owner.type, bracketed));
    } else {
        ItemId holder = checker_holder(checker);
        if (holder.hash)
            found = *module_lookup(db, (NameKey){module_of_item(db, holder), item_of(db, holder)->path, bracketed});
        if (!found.count) found = file_lookup(db, (FileNameKey){item_of(db, checker->item)->file, bracketed})->items;
    }
    if (found.count) name_log_item(checker, name, found.items[0]);
    if (found.count && name_is_accessible(db, found.items[0], checker->item)) return found.items[0];
    check_error(checker, path, found.count ? DIAG_INACCESSIBLE : DIAG_UNKNOWN_NAME,
                found.count ? "the unit `%s` is private" : "unknown unit `%s`", spell(checker, name));
    if (!found.count) report_help(db, "declare it with `unit %s`, or look in the module `units`", spell(checker, name));
    return (ItemId){0};
}

bool resolve_unit(Checker *checker, const Node *node, UnitId *unit) {
    Db *db = checker->db;
    UnitId left = {0};
    UnitId right = {0};
    *unit = left;
    if (node->kind == NODE_INTEGER) return true;
    if (node->kind == NODE_BINARY) {
        if (!resolve_unit(checker, node_child(node, 0), &left) || !resolve_unit(checker, node_child(node, 1), &right))
            return false;
        *unit = unit_product(db, left, right, node->op == OP_MULTIPLY ? 1 : -1);
    } else if (node->kind == NODE_UNIT_POWER) {
        Integer exponent = integer_parse(db_text(db, node_child(node, 1)->text));
        if (!integer_fits(exponent, SCALAR_I16))
            return !check_error(checker, node, DIAG_INVALID_UNIT, "this exponent is too large");
        if (!resolve_unit(checker, node_child(node, 0), &right)) return false;
        *unit = unit_product(db, left, right, (int64_t)exponent.magnitude[0] * (node->flags & NODE_NEGATED ? -1 : 1));
    } else {
        ItemId item = find_unit(checker, node);
        if (!item.hash) return !check_failed(checker, node);
        *unit = unit_of_base(db, item.hash);
    }
    return true;
}

bool require_carrier(Checker *checker, const Node *at, TypeId carrier) {
    Db *db = checker->db;
    if (type_number_class(db, carrier) && type_kind(db, carrier) != TYPE_NAMED) return true;
    if (carrier.hash)
        check_error(checker, at, DIAG_INVALID_UNIT, "a unit stands on a built-in number type, not `%s`",
                    show(checker, carrier));
    return !check_failed(checker, at);
}

static TypeId default_carrier(Db *db, UnitId unit) {
    ItemId declared = unit_declaration(db, unit);
    if (!declared.hash) return type_core(db, CORE_DECIMAL, NO_TYPES);
    // Read here and not from the unit's facts, whose metadata may itself mention quantities.
    const Node *written = node_child(item_root(db, declared), ITEM_PARTS);
    return node_present(written) ? declared_unit(db, declared)->carrier : type_core(db, CORE_DECIMAL, NO_TYPES);
}

TypeId resolve_quantity(Checker *checker, TypeId carrier, const Node *written) {
    UnitId unit;
    if (!resolve_unit(checker, written, &unit)) return NO_HINT;
    return type_quantity(checker->db, carrier.hash ? carrier : default_carrier(checker->db, unit), unit);
}

bool is_quantity_literal(const Node *node) {
    if (node->kind == NODE_UNARY && (node->op == OP_NEGATE || node->op == OP_PLUS)) node = node_child(node, 0);
    return node->kind == NODE_WITH_UNIT &&
           (node_child(node, 0)->kind == NODE_INTEGER || node_child(node, 0)->kind == NODE_FRACTION);
}

// Its carrier is that of the type which its context hopes for, and else the unit's own.
static Draft *check_quantity(Checker *checker, const Node *node, TypeId hint) {
    Db *db = checker->db;
    const Node *number = node_child(node, 0);
    TypeId carrier = hint.hash && literal_suits(checker, number, hint) ? type_underlying(db, hint) : NO_HINT;
    if (!carrier.hash && number->op) carrier = literal_default(checker, number);
    TypeId type = resolve_quantity(checker, carrier, node_child(node, 1));
    if (!type.hash) return check_failed(checker, node);
    Draft *value = check_value(checker, number, type_underlying(db, type));
    if (draft_failed(value)) return value;
    value = with_flags(draft_retype(checker, node, value, type), EXPR_LITERAL);
    bool is_named = !is_core(checker, hint, CORE_QUANTITY) && type_unit(db, hint).hash &&
                    SAME(type_unit(db, hint), type_unit(db, type));
    return is_named && carrier.hash ? constrain(checker, value, hint) : value;
}

// `bit[N](value)<U>` labels a plain source, or keeps the unit that the source has.
static Draft *check_labelled_bits(Checker *checker, const Node *node) {
    Draft *bits = check_truncation(checker, node_child(node, 0));
    TypeId type = draft_failed(bits) ? NO_HINT : resolve_quantity(checker, bits->type, node_child(node, 1));
    if (!type.hash) return check_failed(checker, node);
    const Draft *source = bits->children[0];
    UnitId had = source->kind == EXPR_RETYPE ? type_unit(checker->db, source->children[0]->type) : (UnitId){0};
    if (!had.hash || SAME(had, type_unit(checker->db, type))) return draft_retype(checker, node, bits, type);
    return check_error(checker, node, DIAG_UNIT_MISMATCH, "`bit[N]` never changes a unit, and its operand is in `<%s>`",
                       unit_show(checker->db, had));
}

Meaning unit_form_meaning(Checker *checker, const Node *node, TypeId hint) {
    const Node *subject = node_child(node, 0);
    if (is_quantity_literal(node)) return means_value(check_quantity(checker, node, hint));
    if (subject->kind == NODE_CALL) return means_value(check_labelled_bits(checker, node));
    TypeId carrier = node_present(subject) ? resolve_type(checker, subject) : NO_HINT;
    if (node_present(subject) && !require_carrier(checker, subject, carrier))
        return means_value(check_failed(checker, node));
    return means_type(checker, node, resolve_quantity(checker, carrier, node_child(node, 1)));
}

Draft *nearest_decimal(Checker *checker, const Node *at, Ratio value) {
    Integer coefficient;
    int64_t scale = 0;
    ratio_to_decimal(value, SCALAR_I64, &coefficient, &scale);
    return decimal_constant(checker, at, type_core(checker->db, CORE_DECIMAL, NO_TYPES), coefficient, scale);
}

static Draft *tag_value(Checker *checker, const Node *at, UnitTag tag, const char *core) {
    TypeId type = tag.type.hash ? tag.type : type_declared(checker->db, core_item(checker->db, core), NO_TYPES);
    return with_index(draft_leaf(checker, EXPR_ENUM_MEMBER, at, type), tag.index);
}

static Draft *dimension_value(Checker *checker, const Node *at, UnitId dimension) {
    Db *db = checker->db;
    Draft *axes = draft_integer(checker, at, UINT, integer_of_unsigned(unit_powers(db, dimension).count));
    Draft *identity = draft_integer(checker, at, PRIMITIVE(TYPE_UINT64), integer_of_unsigned(dimension.hash));
    return draft_record(checker, at, type_core(db, CORE_UNIT_DIMENSION, NO_TYPES), DRAFTS(axes, identity));
}

static Draft *stated_value(Checker *checker, const Node *at, ItemId unit, const char *key) {
    InstanceId instance = unit_constant(checker->db, unit, key);
    Draft *place =
        draft_leaf(checker, EXPR_STATIC, at, instance.hash ? body_of(checker->db, instance).result : NO_HINT);
    place->instance = instance;
    return as_value(checker, place);
}

// NULL if the unit has no such value.
static Draft *metadata_value(Checker *checker, const Node *at, ItemId unit, const char *key) {
    Db *db = checker->db;
    const UnitFacts *facts = declared_unit(db, unit);
    if (!facts->is_valid) return check_failed(checker, at);
    const struct {
        const char *key;
        const char *core;
        UnitTag tag;
    } tags[] = {{"Category", "UnitCategory", {.index = facts->category}},
                {"Status", "UnitStatus", {.index = facts->status}},
                {"Transform", "UnitTransform", {.index = facts->transform}},
                {"Kind", "UnitKind", facts->kind},
                {"System", "UnitSystem", facts->system},
                {"Origin", "UnitOrigin", facts->origin}};
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        if (strcmp(key, tags[i].key) == 0) return tag_value(checker, at, tags[i].tag, tags[i].core);
    }
    if (strcmp(key, "Name") == 0) return draft_string(checker, at, item_of(db, unit)->name);
    if (strcmp(key, "Dimension") == 0)
        return facts->has_dimension ? dimension_value(checker, at, facts->dimension) : NULL;
    if (strcmp(key, "Scale") == 0 || strcmp(key, "Offset") == 0)
        return nearest_decimal(checker, at, key[0] == 'S' ? facts->scale : facts->offset);
    if (!unit_key(db, unit, key).hash)
        return strcmp(key, "BaseUnit") == 0 ? draft_integer(checker, at, BOOL, integer_of(0)) : NULL;
    if (strcmp(key, "LogBase") == 0) return nearest_decimal(checker, at, facts->log_base);
    if (strcmp(key, "LogFactor") == 0) return nearest_decimal(checker, at, facts->log_factor);
    if (strcmp(key, "Reference") != 0) return stated_value(checker, at, unit, key);
    Draft *reference = nearest_decimal(checker, at, facts->reference);
    return draft_retype(checker, at, reference, type_quantity(db, reference->type, facts->reference_unit));
}

Meaning unit_functions(Checker *checker, ItemId unit, Symbol name) {
    Meaning meaning = {.kind = MEANING_FUNCTIONS};
    ItemList members = unit_members(checker->db, unit, name);
    FOR_EACH (member, members) {
        if (item_of(checker->db, *member)->kind == ITEM_FUNCTION)
            PUSH(checker->db, &meaning.functions, (Member){.item = *member});
    }
    return meaning;
}

Meaning unit_member(Checker *checker, const Node *node) {
    Db *db = checker->db;
    const Node *name = node_child(node, 1);
    UnitId unit;
    if (!resolve_unit(checker, node_child(node_child(node, 0), 1), &unit))
        return means_value(check_failed(checker, node));
    ItemId declared = unit_declaration(db, unit);
    if (!declared.hash)
        return means_value(check_error(checker, node, DIAG_UNKNOWN_MEMBER, "only a named unit has metadata"));
    Meaning functions = unit_functions(checker, declared, name->text);
    if (functions.functions.count) return functions;
    Draft *value = metadata_value(checker, node, declared, spell(checker, name));
    return means_value(value ? value
                             : check_error(checker, name, DIAG_UNKNOWN_MEMBER, "the unit `<%s>` gives no `%s`",
                                           unit_show(db, unit), spell(checker, name)));
}
