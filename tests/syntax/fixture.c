#include "fixture.h"

// The number of children of the kinds that have a fixed one.
static const uint8_t arities[ITEM_EXPRESSION + 1] = {
    [NODE_MEMBER] = 2,        [NODE_ENTRY] = 2,      [NODE_SPREAD] = 1,
    [NODE_RANGE] = 2,         [NODE_UNARY] = 1,      [NODE_BINARY] = 2,
    [NODE_REF] = 1,           [NODE_IS] = 3,         [NODE_UNSAFE] = 1,
    [NODE_SPAWN] = 3,         [NODE_BITS] = 1,       [NODE_WITH_UNIT] = 2,
    [NODE_UNIT_POWER] = 2,    [NODE_LAMBDA] = 5,     [NODE_CAPTURE] = 1,
    [NODE_ARM] = 3,           [NODE_BIND] = 1,       [NODE_FIELD_BIND] = 2,
    [NODE_FUNCTION_TYPE] = 3, [NODE_BINDER] = 3,     [NODE_ASSIGN] = 2,
    [NODE_RETURN] = 1,        [NODE_IF] = 3,         [NODE_WHILE] = 2,
    [NODE_FOR] = 4,           [NODE_CASE] = 2,       [NODE_RELATION] = 1,
    [NODE_SELECT_BRANCH] = 4, [NODE_DEFER] = 1,      [NODE_DISCARD] = 1,
    [NODE_DETACH] = 1,        [NODE_JOIN] = 1,       [NODE_PANIC] = 1,
    [NODE_ASSERT] = 2,        [NODE_ASM] = 4,        [NODE_PARAMETER] = 2,
    [NODE_FIELD] = 5,         [NODE_VARIANT] = 2,    [NODE_ENUM_MEMBER] = 2,
    [ITEM_MODULE] = 3,        [ITEM_IMPORT] = 4,     [ITEM_FUNCTION] = 7,
    [ITEM_BINDING] = 4,       [ITEM_NAMED_TYPE] = 5, [ITEM_STRUCT] = 6,
    [ITEM_UNION] = 5,         [ITEM_ENUM] = 6,       [ITEM_REGISTER] = 6,
    [ITEM_UNIT] = 5,          [ITEM_INTERFACE] = 4,  [ITEM_IMPL] = 5,
    [ITEM_PROPERTY] = 4,      [ITEM_GETTER] = 3,     [ITEM_SETTER] = 5,
    [ITEM_INIT] = 5,          [ITEM_FREE] = 3,       [ITEM_EVENT] = 5,
    [ITEM_UNIT_KEY] = 4,      [ITEM_TEST] = 3,       [ITEM_HARDWARE] = 5,
    [ITEM_C_ALIAS] = 5,       [ITEM_EXPRESSION] = 3,
};

static bool may_repeat_children(const Node *node) {
    return node->kind == NODE_BINDER || node->kind == ITEM_BINDING || node->kind == ITEM_IMPORT;
}

// What is wrong with a tree, or NULL.
static const char *find_fault(Arena *arena, ParsedTree parsed, size_t size, bool has_errors) {
    Tree tree = parsed.tree;
    size_t children = 0;
    bool *has_parent = ARENA_NEW(arena, bool, tree.count);
    FOR_EACH (node, tree) {
        NodeSpan span = parsed.spans[node - tree.items];
        if (span.start > span.focus || span.focus > span.end || span.end > size) return "a span is out of range";
        if (arities[node->kind] && arities[node->kind] != node_count(node)) return "a node has the wrong arity";
        if (node->kind == NODE_ERROR && !has_errors) return "an item without errors holds an error node";
        FOR_CHILDREN (child, node, 0) {
            if (child < tree.items || child >= node || has_parent[child - tree.items]) return "the nodes are no tree";
            has_parent[child - tree.items] = true;
            children++;
            NodeSpan inner = parsed.spans[child - tree.items];
            if (inner.start == inner.end) continue;
            if (inner.end > span.end || (inner.start < span.start && !may_repeat_children(node))) {
                return text_format(arena, "%s at %u is outside its %s", node_kind_name(child->kind), inner.start,
                                   node_kind_name(node->kind))
                    .bytes;
            }
        }
    }
    return tree.count && children != tree.count - 1 ? "a node is dead" : NULL;
}

static const char *find_file_fault(Arena *arena, const ParsedFile *file, size_t size) {
    FOR_EACH (item, file->items) {
        if (item->parent >= item - file->items.items) return "a parent comes after its member";
        if (item->has_errors && !file->errors.count) return "an item has errors, but none is reported";
        bool has_body = tree_root(item->header.tree)->flags & NODE_HAS_BODY;
        if (has_body != (item->body.tree.count > 0)) return "NODE_HAS_BODY is wrong";
        const char *fault = find_fault(arena, item->header, size, item->has_errors);
        if (!fault) fault = find_fault(arena, item->body, size, item->has_errors);
        if (fault) return fault;
    }
    FOR_EACH (error, file->errors) {
        if (error->start > error->end || error->end > size) return "an error is out of range";
    }
    return NULL;
}

ParsedFile fixture_parse(Fixture *fixture, Text source) {
    // A copy of the exact size lets the sanitizer see a read past the end.
    Text copy = {arena_copy(&fixture->arena, source.bytes, source.size), source.size};
    ParsedFile file = parse_file(&fixture->interner, &fixture->arena, copy);
    const char *fault = find_file_fault(&fixture->arena, &file, source.size);
    if (fault) cr_assert_fail("%s in:\n%.*s", fault, (int)(source.size < 8000 ? source.size : 8000), source.bytes);
    return file;
}

const char *fixture_dump(Fixture *fixture, const ParsedFile *file) {
    TextBuffer out = {.arena = &fixture->arena};
    syntax_dump_file(&out, &fixture->interner, file);
    return text_finish(&out).bytes;
}

void fixture_free(Fixture *fixture) {
    interner_free(&fixture->interner);
    arena_free(&fixture->arena);
}

static const char *list_errors(Fixture *fixture, const ParsedFile *file) {
    TextBuffer out = {.arena = &fixture->arena};
    FOR_EACH (error, file->errors) {
        text_appendf(&out, "%s at %u: %s (%s)\n", diagnostic_kind((DiagnosticCode)error->code)->id, error->start,
                     symbol_text(&fixture->interner, error->message).bytes,
                     symbol_text(&fixture->interner, error->help).bytes);
    }
    return text_finish(&out).bytes;
}

// Both the source and its dump are given without the `[before, after]` that surrounds them.
static void expect_dump(const char *source, const char *const source_frame[2], const char *dump,
                        const char *const dump_frame[2]) {
    Fixture fixture = {0};
    ParsedFile file = fixture_parse(
        &fixture, text_format(&fixture.arena, "module m\n%s%s%s", source_frame[0], source, source_frame[1]));
    cr_expect_eq(file.errors.count, 0, "%s\n%s", source, list_errors(&fixture, &file));
    const char *actual = fixture_dump(&fixture, &file);
    Text expected = text_format(&fixture.arena, "(module [] m [])\n%s%s%s\n", dump_frame[0], dump, dump_frame[1]);
    cr_expect_str_eq(actual, expected.bytes, "%s\ngave:\n%s", source, actual);
    fixture_free(&fixture);
}

void expect_expression(const char *source, const char *dump) {
    expect_dump(source, (const char *[]){"let v := ", ""}, dump, (const char *[]){"(binding:body [] v [] -) = ", ""});
}

void expect_type(const char *source, const char *dump) {
    expect_dump(source, (const char *[]){"let v: ", ""}, dump, (const char *[]){"(binding [] v [] ", ")"});
}

void expect_statements(const char *source, const char *dump) {
    expect_dump(source, (const char *[]){"test \"t\" {\n", "\n}"}, dump,
                (const char *[]){"(test:body [] t []) = (block ", ")"});
}

void expect_items(const char *source, const char *dump) {
    expect_dump(source, (const char *[]){"", ""}, dump, (const char *[]){"", ""});
}

static void expect_error(const char *before, const char *source, const char *after, DiagnosticCode code,
                         const char *words) {
    Fixture fixture = {0};
    const char *marker = strstr(source, "¦");
    cr_assert_not_null(marker);
    int offset = (int)(marker - source);
    ParsedFile file = fixture_parse(
        &fixture, text_format(&fixture.arena, "%s%.*s%s%s", before, offset, source, marker + strlen("¦"), after));
    const char *errors = list_errors(&fixture, &file);
    size_t start = strlen(before) + (size_t)offset;
    cr_expect(file.errors.count == 1 && file.errors.items[0].code == code && file.errors.items[0].start == start &&
                  strstr(errors, words),
              "%s\nshould give %s at %zu, but gave:\n%s", source, diagnostic_kind(code)->id, start, errors);
    fixture_free(&fixture);
}

void expect_file_error(const char *source, DiagnosticCode code, const char *words) {
    expect_error("", source, "", code, words);
}

void expect_item_error(const char *source, DiagnosticCode code, const char *words) {
    expect_error("module m\n", source, "\nfn Next() void {}\n", code, words);
}

void expect_statement_error(const char *source, DiagnosticCode code, const char *words) {
    expect_error("module m\nfn F() void {\n    ", source, "\n    let next := 1\n}\n", code, words);
}
