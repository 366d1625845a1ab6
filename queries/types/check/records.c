// Struct literals and default values.
#include "queries/types/check/checker.h"
#include "queries/types/check/foreign.h"

Draft *default_value(Checker *checker, const Node *at, TypeId type) {
    Traits traits = *type_traits(checker->db, type);
    if (!(traits & TRAIT_VALID)) return check_failed(checker, at);
    if (traits & TRAIT_DEFAULTABLE) return draft_leaf(checker, EXPR_DEFAULT, at, type);
    return check_error(checker, at, DIAG_NO_DEFAULT, "`%s` has no default value", show(checker, type));
}

Draft *field_default(Checker *checker, const Node *at, TypeId record, size_t index) {
    Db *db = checker->db;
    ItemId binding = shape_of(db, record)->parts.items[index].binding;
    if (binding.hash)
        return call_instance(checker, at, instance_of_item(db, binding, type_arguments(db, record)), 0, NULL);
    TypeId type = type_part(db, record, index);
    Traits traits = *type_traits(db, type);
    return traits & TRAIT_VALID && !(traits & TRAIT_DEFAULTABLE) ? NULL : default_value(checker, at, type);
}

typedef struct {
    Checker *checker;
    const Node *node;
    TypeId type;
    const Shape *shape;
    const Node **written; // for each field, its entry
    Drafts steps;
} RecordLiteral;

static void initialize(RecordLiteral *literal, size_t field, Draft *value) {
    PUSH(literal->checker->db, &literal->steps,
         with_index(DRAFT(literal->checker, EXPR_INITIALIZE, value->at, VOID, value), field));
}

// The field that an entry names, or -1 after an error.
static int find_field(RecordLiteral *literal, const Node *entry) {
    Checker *checker = literal->checker;
    Db *db = checker->db;
    const Node *name = node_child(entry, 0);
    int field = shape_find(literal->shape, name->text);
    name_log_part(checker, name, literal->type, (size_t)field);
    if (field < 0) {
        Nearest nearest = {.wanted = db_text(db, name->text)};
        FOR_EACH (part, literal->shape->parts) nearest_offer(&nearest, db_text(db, part->name));
        check_error(checker, name, DIAG_UNKNOWN_MEMBER, "`%s` has no field `%s`", show(checker, literal->type),
                    spell(checker, name));
        if (nearest.best.size) report_help(db, "did you mean `%.*s`?", TEXT_ARG(nearest.best));
    } else if (literal->shape->parts.items[field].binding.hash) {
        check_error(checker, name, DIAG_INVALID_LITERAL, "`%s` is an instance binding, which a literal cannot name",
                    spell(checker, name));
    } else if (!member_is_accessible(db, type_of(db, literal->type)->item, name->text, checker->item)) {
        check_error(checker, name, DIAG_INACCESSIBLE, "the field `%s` is private", spell(checker, name));
    } else if (literal->written[field]) {
        check_error(checker, name, DIAG_INVALID_LITERAL, "the field `%s` is given twice", spell(checker, name));
        report_related(db, node_site(checker, literal->written[field]), "first here");
    } else {
        literal->written[field] = entry;
        return field;
    }
    return -1;
}

// The last spread gives every field that no later entry does. Whatever it overrides is computed and dropped.
static void add_spread(RecordLiteral *literal, const Node *spread, bool is_last) {
    Checker *checker = literal->checker;
    Db *db = checker->db;
    Draft *source = check_value(checker, node_child(spread, 0), literal->type);
    uint32_t local = hidden_local(checker, spread, literal->type, 0);
    PUSH(db, &literal->steps, draft_let(checker, spread, local, source));
    if (!is_last) return;
    for (size_t i = 0; i < literal->shape->parts.count; i++) {
        if (literal->written[i] && literal->written[i] > spread) continue;
        initialize(literal, i, as_value(checker, draft_field(checker, spread, draft_local(checker, spread, local), i)));
    }
}

static void add_defaults(RecordLiteral *literal) {
    Checker *checker = literal->checker;
    const Shape *shape = literal->shape;
    for (size_t i = 0; i < shape->parts.count; i++) {
        if (literal->written[i]) continue;
        Draft *value =
            (shape->flags & SHAPE_FOREIGN ? c_field_filler : field_default)(checker, literal->node, literal->type, i);
        if (value) {
            initialize(literal, i, value);
            continue;
        }
        check_error(checker, literal->node, DIAG_INVALID_LITERAL, "the field `%s` is missing, and has no default",
                    db_spelling(checker->db, shape->parts.items[i].name));
        return;
    }
}

Draft *check_record(Checker *checker, const Node *node, TypeId type) {
    Db *db = checker->db;
    RecordLiteral literal = {.checker = checker, .node = node, .type = type, .shape = shape_of(db, type)};
    literal.written = (const Node **)arena_alloc(db_scratch(db), literal.shape->parts.count * sizeof(const Node *));
    int *fields = ARENA_NEW(db_scratch(db), int, node_count(node));
    name_log_target(checker, node, MENTION_TYPE_SUBJECT, (Site){0}, type);
    const Node *last_spread = NULL;
    bool is_complete = true;
    FOR_CHILDREN (entry, node, 1) {
        if (entry->kind == NODE_SPREAD) last_spread = entry;
        int *field = &fields[entry - node_child(node, 0)];
        *field = entry->kind == NODE_ENTRY ? find_field(&literal, entry) : -1;
        is_complete &= *field >= 0 || entry->kind == NODE_SPREAD;
        if (entry->kind != NODE_ENTRY && entry->kind != NODE_SPREAD && entry->kind != NODE_ERROR) {
            check_error(checker, entry, DIAG_INVALID_LITERAL, "a field is given by its name, as in `Name: value`");
        }
    }
    FOR_CHILDREN (entry, node, 1) {
        int field = fields[entry - node_child(node, 0)];
        if (entry->kind == NODE_SPREAD) add_spread(&literal, entry, entry == last_spread);
        if (field < 0) continue;
        TypeId wanted = type_part(db, type, (size_t)field);
        Draft *value = wanted.hash ? check_value(checker, node_child(entry, 1), wanted) : check_failed(checker, entry);
        if (last_spread && entry < last_spread) {
            PUSH(db, &literal.steps, DRAFT(checker, EXPR_DISCARD, entry, VOID, value));
        } else {
            initialize(&literal, (size_t)field, fit_c_field(checker, type, (size_t)field, value));
        }
    }
    if (!is_complete) return check_failed(checker, node);
    if (literal.shape->flags & SHAPE_OVERLAPPING) {
        if (literal.steps.count != 1 || last_spread)
            check_error(checker, node, DIAG_INVALID_LITERAL, "a literal of a C union gives exactly one field");
    } else if (!last_spread) {
        add_defaults(&literal);
    }
    return draft_of(checker, EXPR_RECORD, node, type, literal.steps.count, literal.steps.items);
}

Draft *check_literal(Checker *checker, const Node *node, TypeId hint) {
    Db *db = checker->db;
    const Node *written = node_child(node, 0);
    Meaning meaning = check_meaning(checker, written, NO_HINT, true);
    if (meaning_failed(meaning)) return meaning.value;
    if (meaning.kind == MEANING_VARIANT) return check_variant(checker, node, meaning, hint);
    if (meaning.kind == MEANING_GENERIC)
        return check_error(checker, written, DIAG_TYPE_ARGUMENTS, "%s needs its arguments",
                           describe_meaning(checker, meaning));
    if (meaning.kind == MEANING_TYPE && type_kind(db, meaning.type) == TYPE_REGISTER)
        return check_register_literal(checker, node, meaning.type);
    if (meaning.kind != MEANING_TYPE || type_kind(db, meaning.type) != TYPE_STRUCT) {
        return check_error(checker, written, DIAG_INVALID_LITERAL,
                           "expected a struct or a variant before `{`, found %s", describe_meaning(checker, meaning));
    }
    if (!require_storable(checker, written, meaning.type)) return check_failed(checker, node);
    if (checker->in_library || !type_of(db, meaning.type)->core) return check_record(checker, node, meaning.type);
    if (node_count(node) == 1) return default_value(checker, node, meaning.type);
    return check_error(checker, node, DIAG_INVALID_LITERAL, "the only literal of `%s` is the empty one",
                       show(checker, meaning.type));
}
