// Patterns and `is`: a test on a place, and the bindings that take it apart.
#include "queries/types/check/checker.h"

static bool is_blank(const Node *name) {
    return name->kind == NODE_NAME && name->flags & NODE_IS_BLANK;
}

static void bind(Checker *checker, const Node *binding, Draft *place, bool may_move, Matching *matching) {
    if (binding->kind != NODE_BIND) {
        check_failed(checker, binding);
        return;
    }
    if (is_blank(node_child(binding, 0))) return;
    bool is_mutable = binding->flags & NODE_MUTABLE;
    Draft *value = NULL;
    if (!(binding->flags & NODE_BY_REF)) {
        value = may_move ? as_taken(checker, place) : as_value(checker, place);
    } else if (is_core(checker, place->type, CORE_DYNAMIC_ARRAY) || type_kind(checker->db, place->type) == TYPE_SLICE) {
        value = whole_slice(checker, place, is_mutable);
    } else {
        value = draft_borrow(checker, through_references(checker, place), is_mutable);
    }
    value->at = binding;
    if (SAME(place->type, VOID)) check_error(checker, binding, DIAG_INVALID_PATTERN, "there is no value to bind here");
    PUSH(checker->db, &matching->bindings,
         draft_let(checker, binding, declare_local(checker, node_child(binding, 0), value->type, 0), value));
}

// After a mistake the names are still declared, so that their uses add no errors.
static void bind_failed(Checker *checker, const Node *node) {
    if (node->kind == NODE_BIND) declare_local(checker, node_child(node, 0), NO_HINT, 0);
    FOR_CHILDREN (child, node, 0) bind_failed(checker, child);
    check_failed(checker, node);
}

static void bind_fields(Checker *checker, const Node *pattern, Draft *payload, Matching *matching) {
    const Shape *shape = shape_of(checker->db, payload->type);
    bool *is_bound = ARENA_NEW(db_scratch(checker->db), bool, shape->parts.count);
    FOR_CHILDREN (written, pattern, 1) {
        if (written->kind != NODE_FIELD_BIND) continue;
        const Node *name = node_child(written, 0);
        int field = shape_find(shape, name->text);
        name_log_part(checker, name, payload->type, (size_t)field);
        if (field >= 0 && !is_bound[field]) {
            is_bound[field] = true;
            bind(checker, node_child(written, 1), draft_field(checker, written, payload, (size_t)field), false,
                 matching);
            continue;
        }
        if (field < 0) {
            check_error(checker, name, DIAG_UNKNOWN_MEMBER, "`%s` has no field `%s`", show(checker, payload->type),
                        spell(checker, name));
        } else {
            check_error(checker, name, DIAG_INVALID_PATTERN, "the field `%s` is matched twice", spell(checker, name));
        }
        bind_failed(checker, written);
    }
}

static const Node *last_name(const Node *path) {
    return path->kind == NODE_MEMBER ? node_child(path, 1) : path;
}

// Whether what stands before the variant's name, if anything does, is the subject's type.
static bool qualifier_matches(Checker *checker, const Node *path, TypeId type) {
    if (path->kind != NODE_MEMBER || !node_present(node_child(path, 0))) return true;
    Meaning named = check_meaning(checker, node_child(path, 0), NO_HINT, true);
    if (named.kind == MEANING_TYPE
            ? SAME(type_underlying(checker->db, named.type), type)
            : named.kind == MEANING_GENERIC && SAME(named.item, type_of(checker->db, type)->item)) {
        return true;
    }
    if (meaning_failed(named)) return false;
    check_error(checker, path, DIAG_INVALID_PATTERN, "the subject is `%s`, but this names %s", show(checker, type),
                describe_meaning(checker, named));
    return false;
}

// The variant or member that a path names in `type`, or -1 after an error.
static int find_variant(Checker *checker, const Node *path, TypeId type) {
    Db *db = checker->db;
    TypeKind kind = type_kind(db, type);
    const Node *name = last_name(path);
    if (path->kind == NODE_MEMBER && (kind == TYPE_UNION || kind == TYPE_ENUM))
        name_log_target(checker, path, MENTION_TYPE_SUBJECT, (Site){0}, type);
    if (kind == TYPE_ERROR || name->kind != NODE_NAME) return -1;
    if (kind != TYPE_UNION && kind != TYPE_ENUM) {
        check_error(checker, path, DIAG_INVALID_PATTERN, "`%s` has no variants to match", show(checker, type));
        return -1;
    }
    if (!qualifier_matches(checker, path, type)) return -1;
    const Shape *shape = shape_of(db, type);
    int variant = shape_find(shape, name->text);
    name_log_part(checker, name, type, (size_t)variant);
    if (variant >= 0) return variant;
    Nearest nearest = {.wanted = db_text(db, name->text)};
    FOR_EACH (part, shape->parts) nearest_offer(&nearest, db_text(db, part->name));
    check_error(checker, name, DIAG_INVALID_PATTERN, "`%s` has no %s `%s`", show(checker, type),
                kind == TYPE_ENUM ? "member" : "variant", spell(checker, name));
    if (nearest.best.size) report_help(db, "did you mean `%.*s`?", TEXT_ARG(nearest.best));
    return -1;
}

static Draft *payload_of(Checker *checker, const Node *at, Draft *subject, size_t variant) {
    return with_index(DRAFT(checker, EXPR_PAYLOAD, at, type_part(checker->db, subject->type, variant), subject),
                      variant);
}

static void note_ignored_payload(Checker *checker, const Node *pattern) {
    if (checker->in_library) return;
    const char *name = spell(checker, last_name(node_child(pattern, 0)));
    report(checker->db, DIAG_IGNORED_PAYLOAD, node_site(checker, pattern), "this ignores what `%s` holds", name);
    report_help(checker->db, "write `%s(_)` to say so", name);
}

static void match_variant(Checker *checker, const Node *pattern, Draft *subject, Matching *matching) {
    Db *db = checker->db;
    name_log_target(checker, pattern, MENTION_MATCHED, (Site){0}, subject->type);
    int variant = find_variant(checker, node_child(pattern, 0), subject->type);
    if (variant < 0) {
        bind_failed(checker, pattern);
        return;
    }
    matching->test = with_index(DRAFT(checker, EXPR_IS_VARIANT, pattern, BOOL, subject), (size_t)variant);
    const Type *type = type_of(db, subject->type);
    bool has_payload = type->kind == TYPE_UNION &&
                       !SAME(*declared_part_type(db, (PartKey){.item = type->item, .index = variant}), VOID);
    if (!(pattern->flags & (NODE_HAS_PAYLOAD | NODE_HAS_FIELDS))) {
        if (has_payload) note_ignored_payload(checker, pattern);
        return;
    }
    Draft *payload = has_payload ? payload_of(checker, pattern, subject, (size_t)variant) : NULL;
    bool is_bound = node_count(pattern) > 1;
    if (!payload || (pattern->flags & NODE_HAS_FIELDS ? is_bound && type_kind(db, payload->type) != TYPE_PAYLOAD
                                                      : !is_bound && !SAME(payload->type, VOID))) {
        check_error(checker, pattern, DIAG_INVALID_PATTERN,
                    payload ? "this variant holds one value: match it as `%s(name)`" : "`%s` holds no value",
                    spell(checker, last_name(node_child(pattern, 0))));
        bind_failed(checker, pattern);
    } else if (pattern->flags & NODE_HAS_FIELDS) {
        bind_fields(checker, pattern, payload, matching);
    } else if (is_bound && type->core == CORE_RESULT && variant == VARIANT_ERR) {
        Draft *is_error = matching->test;
        matching->test = NULL;
        check_error_pattern(checker, node_child(pattern, 1), payload, matching);
        matching->test = draft_and(checker, is_error, matching->test);
    } else if (is_bound) {
        bind(checker, node_child(pattern, 1), payload, true, matching);
    }
}

TypeId error_pattern_type(Checker *checker, const Node *selector, TypeId sole) {
    Db *db = checker->db;
    const Node *path = node_child(selector, 0);
    if (path->kind == NODE_MEMBER && node_present(node_child(path, 0))) {
        Meaning named = check_meaning(checker, node_child(path, 0), NO_HINT, true);
        if (named.kind == MEANING_GENERIC && type_kind(db, sole) >= TYPE_STRUCT &&
            SAME(named.item, type_of(db, sole)->item))
            return sole;
        if (named.kind == MEANING_TYPE && type_is_error(db, named.type)) return named.type;
        if (!meaning_failed(named))
            check_error(checker, path, DIAG_INVALID_PATTERN, "expected an error type, found %s",
                        describe_meaning(checker, named));
        return NO_HINT;
    }
    if (sole.hash && !is_core(checker, sole, CORE_ERROR)) return sole;
    return check_error(checker, path, DIAG_INVALID_PATTERN,
                       "more than one error type may come here, so the variant needs its type before it")
        ->type;
}

void check_error_pattern(Checker *checker, const Node *selector, Draft *error, Matching *matching) {
    if (selector->kind != NODE_PATTERN) {
        bind(checker, selector, error, true, matching);
    } else if (is_core(checker, error->type, CORE_ERROR)) {
        Draft *is_type = DRAFT(checker, EXPR_IS_ERROR, selector, BOOL, error);
        is_type->operand = error_pattern_type(checker, selector, NO_HINT);
        match_variant(checker, selector, DRAFT(checker, EXPR_NARROWED, selector, is_type->operand, error), matching);
        matching->test = draft_and(checker, is_type, matching->test);
    } else {
        match_variant(checker, selector, error, matching);
    }
}

static bool names_state(Checker *checker, const Node *path, const char *state, TypeId type) {
    return path->kind == NODE_NAME && symbol_is(path->text, state) &&
           shape_find(shape_of(checker->db, type), path->text) < 0;
}

static Draft *test_empty(Checker *checker, const Node *at, Draft *subject) {
    if (subject->kind == EXPR_LOCAL && type_kind(checker->db, subject->type) == TYPE_UNION)
        return DRAFT(checker, EXPR_IS_EMPTY, at, BOOL, subject);
    return check_error(checker, at, DIAG_INVALID_PATTERN, "only a local variable of a union type can be `empty`");
}

void check_pattern(Checker *checker, const Node *pattern, Draft *subject, Matching *matching) {
    if (pattern->kind != NODE_PATTERN || draft_failed(subject)) {
        bind_failed(checker, pattern);
    } else if (names_state(checker, node_child(pattern, 0), "empty", subject->type)) {
        matching->test = test_empty(checker, pattern, subject);
    } else if (!is_blank(node_child(pattern, 0))) {
        match_variant(checker, pattern, subject, matching);
    }
}

static Draft *test_null(Checker *checker, const Node *node, Draft *operand) {
    if (type_kind(checker->db, type_underlying(checker->db, operand->type)) != TYPE_POINTER) {
        return check_error(checker, node, DIAG_INVALID_OPERAND, "only a raw pointer can be `null`, not `%s`",
                           show(checker, operand->type));
    }
    require_unsafe(checker, node, "`null`");
    Draft *null = draft_leaf(checker, EXPR_NULL, node, operand->type);
    return with_op(DRAFT(checker, EXPR_COMPARE, node, BOOL, as_value(checker, operand), null), OP_EQUAL);
}

static Draft *test_state(Checker *checker, const Node *node, Draft *operand) {
    const Node *state = node_child(node, 1);
    if (state->kind == NODE_NULL) return test_null(checker, node, operand);
    if (names_state(checker, state, "empty", operand->type)) return test_empty(checker, node, operand);
    if (names_state(checker, state, "available", operand->type)) {
        if (draft_is_place(operand)) return DRAFT(checker, EXPR_IS_AVAILABLE, node, BOOL, operand);
        return check_error(checker, node, DIAG_INVALID_OPERAND, "`is available` tests a variable or a part of one");
    }
    Draft *subject = as_indexable(checker, operand);
    name_log_target(checker, node, MENTION_MATCHED, (Site){0}, subject->type);
    int variant = find_variant(checker, state, subject->type);
    return variant < 0 ? check_failed(checker, node)
                       : with_index(DRAFT(checker, EXPR_IS_VARIANT, node, BOOL, subject), (size_t)variant);
}

Draft *check_subject(Checker *checker, const Node *node, const Node *sample) {
    Draft *operand = check_written(checker, node, NO_HINT);
    if (!checker->attempt || !is_carrier(checker, operand->type) || !sample || last_name(sample)->kind != NODE_NAME)
        return operand;
    bool is_about_carrier =
        is_blank(sample) || shape_find(shape_of(checker->db, operand->type), last_name(sample)->text) >= 0;
    return is_about_carrier ? operand : unwrap(checker, operand);
}

Draft *check_is(Checker *checker, const Node *node) {
    Draft *operand = check_subject(checker, node_child(node, 0), node_child(node, 1));
    if (node_present(node_child(node, 2))) {
        declare_local(checker, node_child(node, 2), NO_HINT, 0);
        return check_error(checker, node, DIAG_INVALID_PATTERN,
                           "`is Some(name)` binds, so it can only be the whole condition of an `if`");
    }
    Draft *test = draft_failed(operand) ? operand : test_state(checker, node, operand);
    return node->flags & NODE_NEGATED && !draft_failed(test) ? draft_not(checker, test) : test;
}

void check_some_binding(Checker *checker, const Node *test, Draft *subject, Matching *matching) {
    const Node *name = node_child(test, 2);
    if (!is_core(checker, subject->type, CORE_OPTION) && !draft_failed(subject)) {
        subject = check_error(checker, test, DIAG_INVALID_PATTERN, "`is Some(name)` tests an `Option`, not `%s`",
                              show(checker, subject->type));
    }
    Draft *value =
        draft_failed(subject) ? subject : as_taken(checker, payload_of(checker, test, subject, VARIANT_SOME));
    matching->test = with_index(DRAFT(checker, EXPR_IS_VARIANT, test, BOOL, subject), VARIANT_SOME);
    if (!is_blank(name))
        PUSH(checker->db, &matching->bindings,
             draft_let(checker, name, declare_local(checker, name, value->type, 0), value));
}
