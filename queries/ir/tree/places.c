// Finding places, and the checks on the way.
#include "queries/ir/cleanup/cleanup.h"
#include "queries/ir/emit/dynamic.h"
#include "queries/ir/tree/foreign.h"

enum { INDEX_OUT_OF_BOUNDS };
enum { RANGE_INVALID, RANGE_START_AFTER_END, RANGE_OUT_OF_BOUNDS };

static const Failure BAD_INDEX = {CORE_INDEX_ERROR, INDEX_OUT_OF_BOUNDS, PANIC_BOUNDS_FAILURE};

IrReg place_view(Translator *t, TypeId type, Location place) {
    if (place.in_register) return t->takes_snapshots ? build_snapshot(t->b, place.reg) : place.reg;
    return object_view(t->b, type, place.reg);
}

void place_write(Translator *t, TypeId type, Location place, IrReg value, IrReg since) {
    if (place.in_register) {
        build_assign(t->b, place.reg, value, since);
    } else {
        object_write(t->b, type, place.reg, value);
    }
}

// A place in a register gets here only to be read.
IrReg translate_address(Translator *t, const Expr *place) {
    Location found = translate_place(t, place);
    return found.in_register ? object_address(t->b, type_of_expr(t, place), found.reg) : found.reg;
}

static Location hold(Translator *t, const Expr *value, PathId path, bool is_addressed, bool is_mutated) {
    Builder *b = t->b;
    TypeId type = type_of_expr(t, value);
    IrReg held = translate_resident(t, value);
    path_set_owned(t, path);
    if (object_scalar(b, type) && !is_addressed && !object_releases(b, type)) {
        return (Location){.reg = build_snapshot(b, held), .in_register = true};
    }
    Location place = {.reg = object_address(b, type, held)};
    if (value->kind != EXPR_STRING || is_mutated) cleanup_own(t, ENTRY_VALUE, type, place.reg, path);
    return place;
}

IrReg translate_operand(Translator *t, const Expr *operand) {
    TypeId type = type_of_expr(t, operand);
    if (expr_kind_is_place(operand->kind)) return place_view(t, type, translate_place(t, operand));
    if (!object_releases(t->b, type)) return translate_value(t, operand, 0);
    return place_view(t, type, hold(t, operand, 0, true, false));
}

static Location element_at(Translator *t, const Expr *expr, Location place, IrReg index) {
    Builder *b = t->b;
    TypeId type = type_representation(t->db, type_of_expr(t, expr_child(expr, 0)));
    IrInstruction element = {.op = IR_ELEMENT, .a = place.reg, .b = index, .type = type_of_expr(t, expr)};
    bool is_inline = type_kind(t->db, type) == TYPE_ARRAY || type_is(t->db, type, CORE_BOUNDED_LIST);
    if (is_inline || expr->handler) {
        element.a = object_data(b, type, place.reg);
        element.c = object_length(b, type, place.reg);
    } else {
        element.op = IR_SEQUENCE_ELEMENT;
    }
    Integer length;
    Integer known;
    if (b->reachable && build_known(b, element.c, &length)) {
        Scalar scalar = build_scalar_of(b, index);
        bool is_known = build_known(b, index, &known);
        bool may_be_negative = is_known ? known.negative : scalar_is_signed(scalar);
        if (!may_be_negative && integer_compare(is_known ? known : integer_max(scalar), length) < 0) element.c = 0;
    }
    if (expr->handler && element.c) {
        fail_unless(t, expr, build_fits(b, index, b->word), BAD_INDEX);
        element.b = build_convert(b, b->word, index);
        fail_unless(t, expr, build_test(b, IR_LESS, element.b, element.c), BAD_INDEX);
        element.c = 0;
    }
    bool has_check = element.c || element.op == IR_SEQUENCE_ELEMENT;
    element.flags = has_check && !(expr->flags & EXPR_TRUSTED) ? IR_CHECKED : 0;
    return (Location){.reg = build_value(b, SCALAR_POINTER, element)};
}

static Location entry_at(Translator *t, const Expr *expr, IrReg map, IrReg key) {
    Builder *b = t->b;
    IrReg value = object_call_method(b, type_of_expr(t, expr_child(expr, 0)), "_Find", OPERANDS(map, key)).value;
    if (expr->handler) {
        fail_unless(t, expr, build_is_nonzero(b, value), BAD_INDEX);
    } else {
        // Not an implicit check: it stays in Unchecked code.
        Label found = build_if(b, build_is_zero(b, value));
        build_panic(b, PANIC_BOUNDS_FAILURE, TEXT(""));
        build_place(b, found);
    }
    return (Location){.reg = value};
}

static Location part_at(Translator *t, const Expr *expr, Location place) {
    Builder *b = t->b;
    TypeId whole = type_of_expr(t, expr_child(expr, 0));
    if (expr->kind == EXPR_NARROWED) {
        place.reg = error_narrow(b, place.reg, type_of_expr(t, expr));
    } else if (expr->kind == EXPR_PAYLOAD) {
        place.reg = object_payload(b, whole, place.reg, expr->index);
    } else {
        if (shape_of(t->db, whole)->flags & SHAPE_OVERLAPPING) foreign_union_require(b, whole, place.reg, expr->index);
        place.reg = build_field(b, whole, place.reg, expr->index);
    }
    return place;
}

static uint64_t *selector_of(Translator *t, const Expr *step) {
    return map_slot(db_scratch(t->db), &t->selectors, (uint64_t)(step - t->nodes.items) + 1);
}

// With the indexes and keys that it had the first time, and with its checks.
static Location find_again(Translator *t, const Expr *place) {
    if (!t->b->reachable) return (Location){0};
    place = survey_resolve(t, place);
    if (!noted(t, place, NOTE_REMEMBERED)) return translate_place(t, place);
    const Expr *first = expr_child(place, 0);
    Location whole = find_again(t, first);
    switch (place->kind) {
    case EXPR_DEREFERENCE: return (Location){.reg = place_view(t, type_of_expr(t, first), whole)};
    case EXPR_ELEMENT: return element_at(t, place, whole, (IrReg)*selector_of(t, place));
    case EXPR_ENTRY: return entry_at(t, place, whole.reg, (IrReg)*selector_of(t, place));
    default: return part_at(t, place, whole);
    }
}

IrReg place_refresh(Translator *t, const Expr *holder, IrReg found) {
    return noted(t, holder, NOTE_FINDS_AGAIN) ? find_again(t, expr_child(holder, 0)).reg : found;
}

static Location find_element(Translator *t, const Expr *expr) {
    Location place = translate_place(t, expr_child(expr, 0));
    IrReg index = translate_value(t, expr_child(expr, 1), 0);
    if (noted(t, expr, NOTE_REMEMBERED)) *selector_of(t, expr) = build_snapshot(t->b, index);
    place.reg = place_refresh(t, expr, place.reg);
    return element_at(t, expr, place, index);
}

static Location find_entry(Translator *t, const Expr *expr) {
    Builder *b = t->b;
    IrReg map = translate_address(t, expr_child(expr, 0));
    IrReg key = translate_address(t, expr_child(expr, 1));
    TypeId type = type_of_expr(t, expr_child(expr, 1));
    if (noted(t, expr, NOTE_REMEMBERED) && type_has(t->db, type, TRAIT_COPYABLE)) {
        key = object_address(b, type, object_copy(b, type, key, 0));
        cleanup_own(t, ENTRY_VALUE, type, key, 0);
    }
    if (noted(t, expr, NOTE_REMEMBERED)) *selector_of(t, expr) = key;
    return entry_at(t, expr, place_refresh(t, expr, map), key);
}

static Location find(Translator *t, const Expr *expr) {
    Builder *b = t->b;
    const Expr *first = expr_child(expr, 0);
    switch (expr->kind) {
    case EXPR_LOCAL:
        return variable_at(t, expr->index)->is_found_again ? find_again(t, expr) : variable_at(t, expr->index)->place;
    case EXPR_STATIC:
        return (Location){.reg = build_static(b, instance_substitute(t->db, expr->instance, t->arguments))};
    case EXPR_TEMPORARY:
        return hold(t, first, path_find(t, expr), noted(t, expr, NOTE_ADDRESSED), noted(t, expr, NOTE_MUTATED));
    case EXPR_DEREFERENCE: return (Location){.reg = place_view(t, type_of_expr(t, first), translate_place(t, first))};
    case EXPR_FIELD:
    case EXPR_PAYLOAD:
    case EXPR_NARROWED: return part_at(t, expr, translate_place(t, first));
    case EXPR_UNDERLYING: return translate_place(t, first);
    case EXPR_ELEMENT: return find_element(t, expr);
    case EXPR_ENTRY: return find_entry(t, expr);
    case EXPR_RUN_TIME:
        build_forbid(b, db_format(t->db, "the run-time value `%s`", db_spelling(t->db, expr->text)));
        break;
    default:
        INVARIANT(expr->type.hash == TYPE_NEVER);
        translate_value(t, expr, 0);
        break;
    }
    build_invalid(b);
    return (Location){0};
}

Location translate_place(Translator *t, const Expr *place) {
    if (!t->b->reachable) return (Location){0};
    NodeRef outer = t->b->node;
    t->b->node = place->node;
    Location found = find(t, place);
    t->b->node = outer;
    return found;
}

static void require_range(Translator *t, const Expr *slice, IrReg holds, uint32_t variant) {
    fail_unless(t, slice, holds, (Failure){CORE_RANGE_ERROR, variant, PANIC_BOUNDS_FAILURE});
}

// The bounds as words; each is absent if it is not written.
typedef struct {
    IrReg start, end;
    bool includes_end;
} Bounds;

static Bounds translate_bounds(Translator *t, const Expr *slice) {
    Builder *b = t->b;
    IrReg written[2] = {0};
    for (size_t i = 0; i < 2 && i + 1 < slice->count; i++) written[i] = translate_value(t, expr_child(slice, i + 1), 0);
    for (size_t i = 0; i < 2; i++) {
        if (!written[i]) continue;
        require_range(t, slice, build_fits(b, written[i], b->word), RANGE_INVALID);
        written[i] = build_convert(b, b->word, written[i]);
    }
    Bounds bounds = {written[0], written[1], !(slice->flags & EXPR_EXCLUSIVE)};
    if (bounds.start && bounds.end) {
        require_range(t, slice, build_test(b, IR_LESS_EQUAL, bounds.start, bounds.end), RANGE_START_AFTER_END);
    }
    return bounds;
}

// Also checks the end against `length`.
static IrReg exclusive_end(Translator *t, const Expr *slice, Bounds bounds, IrReg length) {
    Builder *b = t->b;
    IrOp test = bounds.includes_end ? IR_LESS : IR_LESS_EQUAL;
    require_range(t, slice, build_test(b, test, bounds.end, length), RANGE_OUT_OF_BOUNDS);
    return bounds.includes_end ? build_operation(b, IR_ADD, IR_WRAPPING, bounds.end, build_word(b, 1)) : bounds.end;
}

// No text has more runes than bytes, so its size is a first bound for the end.
static IrReg slice_text(Translator *t, const Expr *slice, Sequence text, Bounds bounds, IrReg into) {
    Builder *b = t->b;
    IrReg view = object_pair(b, type_of_expr(t, slice), text.data, text.length, 0);
    IrReg start = bounds.start ? bounds.start : build_word(b, 0);
    IrReg end = bounds.end ? exclusive_end(t, slice, bounds, text.length) : start;
    Returned found =
        object_call_core(b, "_SliceText", NO_TYPES, 0, OPERANDS(view, start, end, build_bool(b, bounds.end)));
    require_range(t, slice, object_holds(b, found.type, found.value, VARIANT_SOME), RANGE_OUT_OF_BOUNDS);
    return object_read(b, type_of_expr(t, slice), object_payload(b, found.type, found.value, VARIANT_SOME), into);
}

IrReg translate_slice(Translator *t, const Expr *slice, IrReg into) {
    Builder *b = t->b;
    IrReg source = translate_address(t, expr_child(slice, 0));
    Bounds bounds = translate_bounds(t, slice);
    source = place_refresh(t, slice, source);
    Sequence sequence = object_sequence(b, type_of_expr(t, expr_child(slice, 0)), source);
    if (!sequence.element.hash && (bounds.start || bounds.end)) return slice_text(t, slice, sequence, bounds, into);
    if (bounds.end) {
        sequence.length = exclusive_end(t, slice, bounds, sequence.length);
    } else if (bounds.start) {
        require_range(t, slice, build_test(b, IR_LESS_EQUAL, bounds.start, sequence.length), RANGE_OUT_OF_BOUNDS);
    }
    if (bounds.start && bounds.start != build_word(b, 0)) {
        sequence.data = build_element(b, sequence.element, sequence.data, bounds.start);
        sequence.length = build_operation(b, IR_SUBTRACT, IR_WRAPPING, sequence.length, bounds.start);
    }
    return object_pair(b, type_of_expr(t, slice), sequence.data, sequence.length, into);
}
