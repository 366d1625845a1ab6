// Literals of aggregates, built in their destination.
#include "queries/ir/cleanup/cleanup.h"
#include "queries/ir/tree/foreign.h"

// An aggregate in a packed struct is built apart, since the code that builds it counts on its alignment.
static void initialize_field(Translator *t, Transaction *transaction, TypeId type, IrReg record, const Expr *entry) {
    Builder *b = t->b;
    const Expr *value = expr_child(entry, 0);
    TypeId field = type_of_expr(t, value);
    bool in_place = object_is_aggregate(b, field) && !object_has_layout_modifiers(t->db, type);
    IrReg built = transaction_add(t, transaction, value, in_place ? build_field(b, type, record, entry->index) : 0);
    if (!in_place) object_write(b, field, build_field(b, type, record, entry->index), built);
    if (shape_of(t->db, type)->flags & SHAPE_OVERLAPPING) foreign_union_select(b, type, record, entry->index);
}

IrReg translate_record(Translator *t, const Expr *expr, IrReg into) {
    Builder *b = t->b;
    TypeId type = type_of_expr(t, expr);
    // The literal leaves out the rest of a union, and the bits between bitfields.
    if (shape_of(t->db, type)->flags & SHAPE_FOREIGN) build_zero(b, type, into, 0);
    Transaction transaction = transaction_begin(t);
    FOR_OPERANDS (entry, expr, 0) {
        if (entry->kind == EXPR_INITIALIZE) {
            initialize_field(t, &transaction, type, into, entry);
        } else {
            translate_statement(t, entry);
        }
    }
    transaction_commit(t, &transaction);
    return into;
}

IrReg translate_variant(Translator *t, const Expr *expr, IrReg into) {
    TypeId type = type_of_expr(t, expr);
    const Expr *payload = expr_child(expr, 0);
    if (expr->count && expr_present(payload)) {
        bool is_stored = type_of_expr(t, payload).hash > TYPE_NEVER;
        translate_into(t, payload, is_stored ? object_payload(t->b, type, into, expr->index) : 0);
    }
    object_set_tag(t->b, type, into, expr->index);
    return into;
}

static bool is_fixed_spread(Translator *t, const Expr *entry) {
    return type_kind(t->db, type_underlying(t->db, type_of_expr(t, expr_child(entry, 0)))) == TYPE_ARRAY;
}

static bool is_whole_pack(const Translator *t, const Expr *entry) {
    return type_kind(t->db, entry->type) == TYPE_VARIADIC;
}

// How many elements an entry gives, unless it is a spread of run-time length.
static uint64_t entry_length(Translator *t, const Expr *entry) {
    if (entry->kind == EXPR_SEGMENT) return type_of(t->db, translate_type(t, entry->operand))->value;
    if (entry->kind != EXPR_SPREAD) return 1;
    return type_array_length(t->db, type_underlying(t->db, type_of_expr(t, expr_child(entry, 0))));
}

static void add_segment(Translator *t, const Expr *segment, TypeId element, IrReg address) {
    Builder *b = t->b;
    IrReg first = translate_value(t, expr_child(segment, 0), 0);
    Counter counter = build_count_up(b, build_word(b, entry_length(t, segment)));
    IrReg offset = build_convert(b, object_scalar(b, element), counter.index);
    IrReg value = build_operation(b, IR_ADD, IR_WRAPPING, first, offset);
    build_store(b, build_element(b, element, address, counter.index), value);
    build_count_end(b, counter);
}

// Builds an entry of known length at `address`.
static void add_entry(Translator *t, Transaction *transaction, const Expr *entry, TypeId element, IrReg address) {
    if (entry->kind == EXPR_SEGMENT) {
        add_segment(t, entry, element, address);
    } else if (entry->kind == EXPR_SPREAD) {
        TypeId type = type_underlying(t->db, type_of_expr(t, expr_child(entry, 0)));
        transaction_hold(t, type, object_copy(t->b, type, translate_address(t, expr_child(entry, 0)), address));
    } else {
        transaction_add(t, transaction, entry, address);
    }
}

static void build_entries(Translator *t, const Expr *expr, TypeId element, IrReg first) {
    Transaction transaction = transaction_begin(t);
    uint64_t position = 0;
    FOR_OPERANDS (entry, expr, 0) {
        IrReg address = position ? build_element(t->b, element, first, build_word(t->b, position)) : first;
        add_entry(t, &transaction, entry, element, address);
        position += entry_length(t, entry);
    }
    transaction_commit(t, &transaction);
}

static TypeId element_type(Translator *t, const Expr *expr) {
    return type_argument(t->db, type_underlying(t->db, type_of_expr(t, expr)), 0);
}

IrReg translate_array(Translator *t, const Expr *expr, IrReg into) {
    build_entries(t, expr, element_type(t, expr), into);
    return into;
}

IrReg translate_fill(Translator *t, const Expr *expr, IrReg into) {
    Builder *b = t->b;
    Sequence array = object_sequence(b, type_of_expr(t, expr), into);
    IrReg value = translate_operand(t, expr_child(expr, 0));
    if (value == build_constant(b, object_scalar(b, array.element), 0)) {
        build_zero(b, type_of_expr(t, expr), into, 0);
        return into;
    }
    Counter counter = build_count_up(b, array.length);
    IrReg address = build_element(b, array.element, into, counter.index);
    object_write(b, array.element, address, value);
    object_share(b, array.element, address);
    build_count_end(b, counter);
    return into;
}

// A run of a variadic's elements before they are gathered, and whether they belong to the run or to a spread's source.
typedef struct {
    Sequence elements;
    bool is_borrowed;
} Run;

// With a spread of run-time length the elements are gathered on the heap, which the caller frees.
static Sequence gather(Translator *t, const Expr *expr, TypeId element) {
    Builder *b = t->b;
    Transaction transaction = transaction_begin(t);
    Array(Run) runs = {0};
    IrReg total = build_word(b, 0);
    FOR_OPERANDS (entry, expr, 0) {
        Run run = {.is_borrowed = entry->kind == EXPR_SPREAD && !is_fixed_spread(t, entry)};
        if (run.is_borrowed) {
            const Expr *source = expr_child(entry, 0);
            run.elements = object_sequence(b, type_of_expr(t, source), translate_address(t, source));
        } else if (is_whole_pack(t, entry)) {
            run.elements = object_sequence(b, type_of_expr(t, entry), transaction_add(t, &transaction, entry, 0));
        } else {
            run.elements.data = build_slot(b, type_array(t->db, element, entry_length(t, entry)));
            run.elements.length = build_word(b, entry_length(t, entry));
            add_entry(t, &transaction, entry, element, run.elements.data);
        }
        total = build_operation(b, IR_ADD, IR_CHECKED, total, run.elements.length);
        PUSH(t->db, &runs, run);
    }
    transaction_commit(t, &transaction);
    // One element more than is needed, so that there is always storage.
    IrReg room = build_variable_from(b, build_operation(b, IR_ADD, IR_CHECKED, total, build_word(b, 1)));
    IrReg storage = build_variable_from(b, build_allocate(b, element, room));
    cleanup_push(t, (Entry){.kind = ENTRY_STORAGE, .type = element, .address = storage, .count = room});
    IrReg next = storage;
    FOR_EACH (run, runs) {
        build_copy(b, element, next, run->elements.data, run->elements.length);
        if (run->is_borrowed) object_share_run(b, element, next, run->elements.length);
        next = build_element(b, element, next, run->elements.length);
    }
    return (Sequence){element, storage, total};
}

IrReg translate_variadic(Translator *t, const Expr *expr, IrReg into) {
    Builder *b = t->b;
    TypeId element = element_type(t, expr);
    bool is_fixed = true;
    uint64_t length = 0;
    FOR_OPERANDS (entry, expr, 0) {
        is_fixed &= entry->kind == EXPR_SPREAD ? is_fixed_spread(t, entry) : !is_whole_pack(t, entry);
        if (is_fixed) length += entry_length(t, entry);
    }
    Sequence elements = {element, build_null(b), build_word(b, length)};
    if (is_fixed) {
        elements.data = build_slot(b, type_array(t->db, element, length));
        build_entries(t, expr, element, elements.data);
    } else if (expr->count == 1 && !object_releases(b, element)) {
        const Expr *source = expr_child(expr_child(expr, 0), 0);
        elements = object_sequence(b, type_of_expr(t, source), translate_address(t, source));
    } else {
        elements = gather(t, expr, element);
    }
    return object_pair(b, type_of_expr(t, expr), elements.data, elements.length, into);
}
