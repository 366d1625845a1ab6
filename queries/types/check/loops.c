// `while`, and `for` over ranges, sequences, text, maps, sets, packs and iterators.
#include "queries/types/check/checker.h"

// The loop's block, after the statements that declare its bindings.
static Draft *check_body(Checker *checker, const Node *block, Drafts bindings) {
    checker->loops++;
    Draft *body = check_block(checker, block);
    checker->loops--;
    if (!bindings.count) return body;
    for (size_t i = 0; i < body->count; i++) PUSH(checker->db, &bindings, body->children[i]);
    return draft_block(checker, block, body->type, bindings);
}

Draft *check_outside_loops(Checker *checker, const Node *block) {
    unsigned loops = checker->loops;
    checker->loops = 0;
    Draft *checked = check_block(checker, block);
    checker->loops = loops;
    return checked;
}

Draft *check_while(Checker *checker, const Node *node) {
    Draft *condition = check_condition(checker, node_child(node, 0));
    return DRAFT(checker, EXPR_LOOP, node, VOID, condition, check_body(checker, node_child(node, 1), (Drafts){0}));
}

typedef struct {
    Checker *checker;
    const Node *node;
    const Node *names; // a list of BIND
    const Node *block;
    Drafts bindings;
} Loop;

static Draft *fail_loop(Loop *loop) {
    FOR_CHILDREN (binding, loop->names, 0) {
        if (binding->kind == NODE_BIND) declare_local(loop->checker, node_child(binding, 0), NO_HINT, 0);
    }
    check_body(loop->checker, loop->block, (Drafts){0});
    return check_failed(loop->checker, loop->node);
}

// `most_borrowing` is 0 if the binding must be by value, NODE_BY_REF if it may be `ref`, and with NODE_MUTABLE `ref
// mut`.
static void bind(Loop *loop, const Node *binding, Draft *source, unsigned most_borrowing, const char *what) {
    Checker *checker = loop->checker;
    if (binding->kind != NODE_BIND || node_child(binding, 0)->flags & NODE_IS_BLANK) return;
    unsigned mode = binding->flags & (NODE_BY_REF | NODE_MUTABLE);
    Draft *value = as_value(checker, source);
    if (mode & ~most_borrowing) {
        value = check_error(checker, binding, DIAG_INVALID_LOOP, "%s cannot be bound by `ref%s`", what,
                            most_borrowing ? " mut" : "");
    } else if (mode && is_core(checker, source->type, CORE_DYNAMIC_ARRAY)) {
        value = whole_slice(checker, source, mode & NODE_MUTABLE);
    } else if (mode) {
        value = draft_borrow(checker, through_references(checker, source), mode & NODE_MUTABLE);
    }
    value->at = binding;
    PUSH(checker->db, &loop->bindings,
         draft_let(checker, binding, declare_local(checker, node_child(binding, 0), value->type, 0), value));
}

static bool require_bindings(Loop *loop, size_t fewest, size_t most, const char *forms) {
    size_t count = node_count(loop->names);
    if (count >= fewest && count <= most) return true;
    check_error(loop->checker, loop->node, DIAG_INVALID_LOOP, "this loop is written `for %s in ...`", forms);
    return false;
}

// `typed` is a step that is no literal, and has been checked.
static Draft *check_step(Loop *loop, TypeId type, Draft *typed) {
    Checker *checker = loop->checker;
    const Node *step = node_child(loop->node, 2);
    if (node_present(step)) {
        Draft *value = as_value(checker, typed ? typed : check_beside(checker, step, type));
        return SAME(value->type, type) ? value : report_mismatch(checker, step, type, value->type);
    }
    if (number_is_integer(type_number_class(checker->db, type))) return NULL;
    return check_error(checker, node_child(loop->node, 1), DIAG_INVALID_LOOP, "a range of `%s` needs a `step`",
                       show(checker, type));
}

static Draft *check_range_loop(Loop *loop, const Node *range) {
    Checker *checker = loop->checker;
    if (!node_present(node_child(range, 0)) || !node_present(node_child(range, 1))) {
        check_error(checker, range, DIAG_INVALID_LOOP, "a loop's range needs both bounds");
        return fail_loop(loop);
    }
    Draft *bounds[2];
    const Node *step = node_child(loop->node, 2);
    // Bounds that are both literals take the type of the step.
    bool step_decides = node_present(step) && !literal_class(checker, step) &&
                        literal_class(checker, node_child(range, 0)) && literal_class(checker, node_child(range, 1));
    Draft *typed_step = step_decides ? check_operand(checker, step, NO_HINT) : NULL;
    TypeId hint = typed_step ? typed_step->type : literal_default(checker, step);
    check_pair(checker, node_child(range, 0), node_child(range, 1), hint, bounds);
    TypeId type = bounds[0]->type;
    if (!type.hash || !bounds[1]->type.hash || !require_bindings(loop, 1, 1, "value")) return fail_loop(loop);
    if (type_is_long_double(checker->db, type)) {
        check_gap(checker, range, "a loop over a range of `c::long_double`");
        return fail_loop(loop);
    }
    if (!SAME(type, bounds[1]->type) || !type_number_class(checker->db, type)) {
        check_error(checker, range, DIAG_INVALID_LOOP,
                    "a range runs between two numbers of one type, not `%s` and `%s`", show(checker, type),
                    show(checker, bounds[1]->type));
        return fail_loop(loop);
    }
    Draft *stride = check_step(loop, type, typed_step);
    const Node *binding = node_child(loop->names, 0);
    if (binding->kind != NODE_BIND) return fail_loop(loop);
    if (binding->flags & NODE_BY_REF)
        check_error(checker, binding, DIAG_INVALID_LOOP, "a range gives values, which cannot be bound by `ref`");
    uint32_t local = declare_local(checker, node_child(binding, 0), type, 0);
    Draft *result = DRAFT(checker, EXPR_FOR_RANGE, loop->node, VOID, as_value(checker, bounds[0]),
                          as_value(checker, bounds[1]), stride, check_body(checker, loop->block, (Drafts){0}));
    return with_flags(with_index(result, local), range->flags & NODE_EXCLUSIVE ? EXPR_EXCLUSIVE : 0);
}

static void bind_entry(Loop *loop, Draft *entry, bool is_map) {
    Checker *checker = loop->checker;
    bind(loop, node_child(loop->names, 0), draft_field(checker, entry->at, entry, 0), NODE_BY_REF,
         is_map ? "a key" : "an element of a set");
    if (is_map)
        bind(loop, node_child(loop->names, 1), draft_field(checker, entry->at, entry, 1), NODE_BY_REF | NODE_MUTABLE,
             "");
}

static Draft *check_each_loop(Loop *loop, Draft *source, TypeId element) {
    Checker *checker = loop->checker;
    Db *db = checker->db;
    bool is_map = type_is_map(db, source->type);
    bool is_set = type_is_set(db, source->type);
    if (!require_bindings(loop, is_map ? 2 : 1, is_set ? 1 : 2,
                          is_map   ? "key, value"
                          : is_set ? "item"
                                   : "[index,] item"))
        return fail_loop(loop);
    const Node *at = source->at;
    uint32_t position = hidden_local(checker, at, UINT, 0);
    Draft *item = draft_local(checker, at, hidden_local(checker, at, element, LOCAL_ALIAS));
    if (is_map || is_set) {
        bind_entry(loop, item, is_map);
    } else {
        if (node_count(loop->names) == 2) {
            Draft *index = DRAFT(checker, EXPR_CONVERT, at, PRIMITIVE(TYPE_INT),
                                 as_value(checker, draft_local(checker, at, position)), NULL);
            bind(loop, node_child(loop->names, 0), with_flags(index, EXPR_TRUSTED), 0, "the index");
        }
        unsigned most = !type_sequence_element(db, source->type).hash ? 0 : NODE_BY_REF | NODE_MUTABLE;
        bind(loop, node_child(loop->names, node_count(loop->names) - 1), item, most, "a rune of text");
    }
    return with_index(
        DRAFT(checker, EXPR_FOR_EACH, loop->node, VOID, source, check_body(checker, loop->block, loop->bindings)),
        position);
}

// The body is checked once for each element, against that element's type.
static Draft *check_pack_loop(Loop *loop, Draft *pack) {
    Checker *checker = loop->checker;
    if (!require_bindings(loop, 1, 2, "[index,] item")) return fail_loop(loop);
    Drafts passes = {0};
    for (size_t i = 0; i < type_of(checker->db, pack->type)->count; i++) {
        size_t scope = bindings_mark(checker);
        loop->bindings = (Drafts){0};
        if (node_count(loop->names) == 2) {
            bind(loop, node_child(loop->names, 0),
                 draft_integer(checker, pack->at, PRIMITIVE(TYPE_INT), integer_of_unsigned(i)), 0, "the index");
        }
        bind(loop, node_child(loop->names, node_count(loop->names) - 1), draft_field(checker, pack->at, pack, i),
             NODE_BY_REF | NODE_MUTABLE, "");
        PUSH(checker->db, &passes, check_body(checker, loop->block, loop->bindings));
        bindings_rewind(checker, scope);
    }
    return draft_of(checker, EXPR_UNROLLED, loop->node, VOID, passes.count, passes.items);
}

static TypeId iterator_interface(Checker *checker, TypeId type) {
    const TypeList *interfaces = type_interfaces(checker->db, type);
    FOR_EACH (interface, *interfaces) {
        if (is_core(checker, *interface, CORE_ITERATOR)) return *interface;
    }
    return NO_HINT;
}

// for { match iterator.Next() { Some(item) => body, _ => break } }
static Draft *check_iterator_loop(Loop *loop, Draft *iterator, TypeId interface) {
    Checker *checker = loop->checker;
    Db *db = checker->db;
    if (!require_bindings(loop, 1, 1, "item")) return fail_loop(loop);
    const Node *at = iterator->at;
    ItemId requirement = members_find(db, interface, db_symbol(db, TEXT("Next")), false).items[0].item;
    InstanceId next = instance_of_item(db, requirement, TYPES(type_argument(db, interface, 0), iterator->type));
    Draft *held = make_alias(checker, &iterator);
    Draft *option = as_place(checker, call_instance(checker, at, next, DRAFTS(draft_borrow(checker, iterator, true))));
    Draft *subject = make_alias(checker, &option);
    Draft *item = with_index(DRAFT(checker, EXPR_PAYLOAD, at, type_argument(db, interface, 0), option), VARIANT_SOME);
    bind(loop, node_child(loop->names, 0), as_taken(checker, item), 0, "what an iterator gives");
    Matching some = {with_index(DRAFT(checker, EXPR_IS_VARIANT, at, BOOL, option), VARIANT_SOME), loop->bindings};
    Draft *pass = make_arm(checker, loop->block, some, NULL, check_body(checker, loop->block, (Drafts){0}));
    Draft *end = make_arm(checker, at, (Matching){0}, NULL,
                          with_flags(draft_leaf(checker, EXPR_BREAK, at, NEVER), EXPR_IMPLICIT));
    Draft *step = DRAFT(checker, EXPR_BLOCK, loop->block, VOID,
                        DRAFT(checker, EXPR_MATCH, at, VOID, subject, pass, with_flags(end, EXPR_IMPLICIT)));
    return DRAFT(checker, EXPR_BLOCK, loop->node, VOID, held, DRAFT(checker, EXPR_LOOP, loop->node, VOID, NULL, step));
}

static Draft *check_source_loop(Loop *loop, const Node *written) {
    Checker *checker = loop->checker;
    Db *db = checker->db;
    Draft *source = through_references(checker, check_operand(checker, written, NO_HINT));
    TypeId interface = iterator_interface(checker, source->type);
    if (!interface.hash) source = as_underlying(checker, source);
    if (draft_failed(source)) return fail_loop(loop);
    if (node_present(node_child(loop->node, 2)))
        check_error(checker, node_child(loop->node, 2), DIAG_INVALID_LOOP, "`step` is for ranges only");
    if (interface.hash) return check_iterator_loop(loop, source, interface);
    if (is_core(checker, source->type, CORE_VECTOR)) source = draft_field(checker, written, source, 0);
    const Type *type = type_of(db, source->type);
    if (type->kind == TYPE_PACK) return check_pack_loop(loop, source);
    TypeId element = type_sequence_element(db, source->type);
    if (type->core == CORE_STRING || type->core == CORE_STRING_VIEW) element = PRIMITIVE(TYPE_RUNE);
    if (type_is_map(db, source->type))
        element = type_core(db, CORE_ENTRY, TYPES(type->arguments[0], type->arguments[1]));
    if (type_is_set(db, source->type)) element = type_core(db, CORE_ENTRY, TYPES(type->arguments[0], BOOL));
    if (element.hash) return check_each_loop(loop, source, element);
    check_error(checker, written, DIAG_INVALID_LOOP, "`for` cannot run over `%s`", show(checker, source->type));
    report_help(
        db,
        "it takes a range, an array, a slice, a collection, text, or a type whose impl says `implements Iterator[T]`");
    return fail_loop(loop);
}

Draft *check_for(Checker *checker, const Node *node) {
    Loop loop = {.checker = checker, .node = node, .names = node_child(node, 0), .block = node_child(node, 3)};
    const Node *source = node_child(node, 1);
    if (!node_present(source))
        return DRAFT(checker, EXPR_LOOP, node, VOID, NULL, check_body(checker, loop.block, (Drafts){0}));
    size_t scope = bindings_mark(checker);
    Draft *result = source->kind == NODE_RANGE ? check_range_loop(&loop, source) : check_source_loop(&loop, source);
    bindings_rewind(checker, scope);
    return result;
}
