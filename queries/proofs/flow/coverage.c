#include "queries/proofs/flow/coverage.h"

#include "queries/types/declared.h"

static bool is_alias(const Coverage *coverage, size_t variant) {
    return coverage_alternative(coverage, variant) != &coverage->alternatives[variant];
}

Coverage *coverage_of(Db *db, TypeId type) {
    Coverage *coverage = ARENA_NEW(db_scratch(db), Coverage, 1);
    type = type_underlying(db, type);
    *coverage = (Coverage){.db = db, .type = type};
    TypeKind kind = type_kind(db, type);
    coverage->has_unnamed = kind != TYPE_UNION && kind != TYPE_ENUM;
    coverage->count = coverage->has_unnamed ? 0 : shape_of(db, type)->parts.count;
    coverage->alternatives = ARENA_NEW(db_scratch(db), Alternative, coverage->count);
    if (kind == TYPE_ENUM) {
        const EnumDomain *domain = enum_domain(db, type);
        coverage->is_unknown = !domain->first_equal.count;
        coverage->domain = coverage->is_unknown ? NULL : domain;
        coverage->has_unnamed = domain->has_unnamed;
    }
    for (size_t variant = 0; variant < coverage->count; variant++) coverage->uncovered += !is_alias(coverage, variant);
    return coverage;
}

Alternative *coverage_alternative(const Coverage *coverage, size_t variant) {
    return &coverage->alternatives[coverage->domain ? coverage->domain->first_equal.items[variant] : variant];
}

Coverage *coverage_payload(Coverage *coverage, size_t variant) {
    Alternative *alternative = coverage_alternative(coverage, variant);
    if (!alternative->payload)
        alternative->payload = coverage_of(coverage->db, type_part_lazily(coverage->db, coverage->type, variant));
    return alternative->payload;
}

const Expr *coverage_first_test(const Expr *test) {
    return test->kind == EXPR_LOGICAL ? expr_child(test, 0) : test;
}

// The coverage of the part that the first half of a nested test finds.
static Coverage *found_part(Coverage *coverage, const Expr *first) {
    if (first->kind == EXPR_IS_VARIANT) return coverage_payload(coverage, first->index);
    FOR_EACH (concrete, coverage->concrete) {
        if (SAME((*concrete)->type, first->operand)) return *concrete;
    }
    PUSH(coverage->db, &coverage->concrete, coverage_of(coverage->db, first->operand));
    return coverage->concrete.items[coverage->concrete.count - 1];
}

bool coverage_includes(Coverage *coverage, const Expr *test) {
    if (coverage->is_whole) return true;
    if (!test) return !coverage->uncovered && !coverage->has_unnamed && !coverage->is_unknown;
    const Expr *first = coverage_first_test(test);
    if (first->kind == EXPR_IS_VARIANT && coverage_alternative(coverage, first->index)->is_covered) return true;
    return first != test && coverage_includes(found_part(coverage, first), expr_child(test, 1));
}

void coverage_add_variant(Coverage *coverage, size_t variant) {
    Alternative *alternative = coverage_alternative(coverage, variant);
    coverage->uncovered -= !alternative->is_covered;
    alternative->is_covered = true;
}

void coverage_add(Coverage *coverage, const Expr *test) {
    if (!test) {
        coverage->is_whole = true;
        return;
    }
    const Expr *first = coverage_first_test(test);
    if (first != test) {
        Coverage *part = found_part(coverage, first);
        coverage_add(part, expr_child(test, 1));
        if (!coverage_includes(part, NULL)) return;
    }
    if (first->kind == EXPR_IS_VARIANT) coverage_add_variant(coverage, first->index);
}

void missing_add(Missing *missing, const char *pattern) {
    if (missing->count < COUNT_OF(missing->shown)) missing->shown[missing->count] = pattern;
    missing->count++;
}

static const char *variant_name(const Coverage *coverage, size_t variant) {
    Db *db = coverage->db;
    const char *name = db_spelling(db, shape_of(db, coverage->type)->parts.items[variant].name);
    if (type_is(db, coverage->type, CORE_OPTION) || type_is(db, coverage->type, CORE_RESULT)) return name;
    return db_format(db, "%s.%s", item_spelling(db, type_of(db, coverage->type)->item), name);
}

static void find_missing_variant(const Coverage *coverage, size_t variant, Missing *missing) {
    Db *db = coverage->db;
    const Coverage *payload = coverage->alternatives[variant].payload;
    if (!payload) {
        PartKey key = {.item = type_of(db, coverage->type)->item, .index = (uint32_t)variant};
        bool has_payload =
            type_kind(db, coverage->type) == TYPE_UNION && declared_part_type(db, key)->hash != TYPE_VOID;
        missing_add(missing, db_format(db, "%s%s", variant_name(coverage, variant), has_payload ? "(_)" : ""));
        return;
    }
    Missing inside = {0};
    coverage_find_missing(payload, &inside);
    for (size_t i = 0; i < inside.count; i++) {
        bool is_shown = i < COUNT_OF(inside.shown);
        missing_add(missing,
                    is_shown ? db_format(db, "%s(%s)", variant_name(coverage, variant), inside.shown[i]) : NULL);
    }
}

void coverage_find_missing(const Coverage *coverage, Missing *missing) {
    if (coverage->is_whole || coverage->is_unknown) return;
    for (size_t variant = 0; variant < coverage->count; variant++) {
        const Alternative *alternative = &coverage->alternatives[variant];
        if (!is_alias(coverage, variant) && !alternative->is_covered && !alternative->is_summed &&
            !alternative->is_impossible) {
            find_missing_variant(coverage, variant, missing);
        }
    }
    if (coverage->has_unnamed) missing_add(missing, "_");
}

const char *missing_show(Db *db, const Missing *missing) {
    size_t shown = missing->count <= COUNT_OF(missing->shown) ? missing->count : COUNT_OF(missing->shown) - 1;
    TextBuffer text = {.arena = db_scratch(db)};
    for (size_t i = 0; i < shown; i++)
        text_appendf(&text, "%s`%s`", !i ? "" : i + 1 == missing->count ? " and " : ", ", missing->shown[i]);
    if (shown < missing->count) text_appendf(&text, " and %zu more", missing->count - shown);
    return text_finish(&text).bytes;
}
