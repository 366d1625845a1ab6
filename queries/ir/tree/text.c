// Concatenation: a whole chain becomes one call, with a view of each part.
#include "queries/ir/cleanup/cleanup.h"

#include <utf8proc.h>

enum { LONGEST_RUNE = 4 };

static bool append_literal(Translator *t, TextBuffer *text, const Expr *part) {
    if (part->kind == EXPR_STRING) {
        text_append(text, db_text(t->db, part->text));
    } else if (part->kind == EXPR_INTEGER) {
        utf8proc_uint8_t bytes[LONGEST_RUNE];
        utf8proc_ssize_t size = utf8proc_encode_char((utf8proc_int32_t)expr_integer(t->db, part).magnitude[0], bytes);
        text_append(text, (Text){(const char *)bytes, (size_t)size});
    }
    return part->kind == EXPR_STRING || part->kind == EXPR_INTEGER;
}

// A string in a place is viewed where it is, unless a later part could change it.
static Sequence view_part(Translator *t, const Expr *part, bool later_parts_act) {
    Builder *b = t->b;
    TypeId type = type_of_expr(t, part);
    TextBuffer literal = {.arena = db_scratch(t->db)};
    Sequence text = {0};
    if (append_literal(t, &literal, part)) {
        text.data = build_with_text(b, SCALAR_POINTER, (IrInstruction){.op = IR_LITERAL}, text_finish(&literal));
        text.length = build_word(b, literal.size);
    } else if (object_scalar(b, type)) {
        IrReg rune = build_convert(b, object_scalar(b, PRIMITIVE(TYPE_RUNE)), translate_value(t, part, 0));
        text.data = build_slot(b, type_array(t->db, PRIMITIVE(TYPE_BYTE), LONGEST_RUNE));
        text.length = object_call_core(b, "_EncodeRune", NO_TYPES, 0, OPERANDS(rune, text.data)).value;
    } else {
        bool stays = part->kind == EXPR_COPY && !later_parts_act;
        IrReg string = translate_operand(t, stays ? expr_child(part, 0) : part);
        if (b->reachable) text = object_sequence(b, type, string);
    }
    return text;
}

// A slice of views, of the parts from `first` on.
static IrReg view_parts(Translator *t, const Expr *chain, size_t first) {
    Builder *b = t->b;
    size_t last_to_act = 0;
    for (size_t i = first; i < chain->count; i++) {
        if (noted(t, expr_child(chain, i), NOTE_CALLS | NOTE_ASSIGNS)) last_to_act = i;
    }
    TypeId view = type_core(t->db, CORE_STRING_VIEW, NO_TYPES);
    IrReg views = build_slot(b, type_array(t->db, view, chain->count - first));
    for (size_t i = first; i < chain->count; i++) {
        Sequence text = view_part(t, expr_child(chain, i), i < last_to_act);
        object_pair(b, view, text.data, text.length, build_element(b, view, views, build_word(b, i - first)));
    }
    return object_pair(b, type_slice(t->db, view, false), views, build_word(b, chain->count - first), 0);
}

IrReg translate_concatenate(Translator *t, const Expr *expr, IrReg into) {
    TextBuffer whole = {.arena = db_scratch(t->db)};
    size_t literals = 0;
    while (literals < expr->count && append_literal(t, &whole, expr_child(expr, literals))) literals++;
    if (literals == expr->count) return object_string(t->b, text_finish(&whole), into);
    Returned result = object_call_core(t->b, "_Concatenate", NO_TYPES, 0, OPERANDS(view_parts(t, expr, 0)));
    return fail_or_unwrap(t, expr, result, PANIC_STRING_MATERIALIZATION_FAILURE, into);
}

typedef struct {
    uint32_t root;
    bool is_named;
} Search;

static void search(Translator *t, uint32_t local, void *context) {
    (void)t;
    Search *wanted = context;
    wanted->is_named |= local == wanted->root;
}

// Whether evaluating the other parts leaves the target alone: to change it they would have to name its owner.
static bool is_undisturbed(Translator *t, const Expr *target, const Expr *chain) {
    target = survey_resolve(t, target);
    while (target->kind != EXPR_LOCAL && target->kind != EXPR_TEMPORARY && target->count) {
        target = survey_resolve(t, expr_child(target, 0));
    }
    Search wanted = {.root = target->index};
    FOR_OPERANDS (part, chain, 1) {
        if (!noted(t, part, NOTE_CALLS | NOTE_ASSIGNS)) continue;
        if (target->kind != EXPR_LOCAL) return false;
        survey_locals(t, part, search, &wanted);
    }
    return !wanted.is_named;
}

bool translate_append(Translator *t, const Expr *assignment) {
    const Expr *target = expr_child(assignment, 0);
    const Expr *chain = expr_child(assignment, 1);
    if (!(assignment->flags & EXPR_COMPOUND) || chain->kind != EXPR_CONCATENATE) return false;
    if (expr_child(chain, 0)->kind != EXPR_COPY || !is_undisturbed(t, target, chain)) return false;
    IrReg address = translate_address(t, target);
    t->b->node = chain->node;
    Returned result;
    if (chain->count == 2) {
        Sequence part = view_part(t, expr_child(chain, 1), false);
        result = object_call_core(t->b, "_AppendPart", NO_TYPES, 0, OPERANDS(address, part.data, part.length));
    } else {
        result = object_call_core(t->b, "_AppendText", NO_TYPES, 0, OPERANDS(address, view_parts(t, chain, 1)));
    }
    fail_or_unwrap(t, chain, result, PANIC_STRING_MATERIALIZATION_FAILURE, 0);
    return true;
}
