// Checking arguments, expanding spreads, and passing them once the callee is known.
#include "queries/types/check/checker.h"
#include "queries/types/check/foreign.h"

// What an argument's own expression should aim for: a borrow is added afterwards, so it aims for the referent.
static TypeId aim(Checker *checker, const Node *node, TypeId parameter) {
    bool is_borrowed =
        type_kind(checker->db, parameter) == TYPE_REFERENCE && node->kind != NODE_REF && node->kind != NODE_MATCH;
    return is_borrowed ? type_argument(checker->db, parameter, 0) : parameter;
}

static void add_spread_elements(Checker *checker, Call *call, const Node *node, Draft *source, bool moves) {
    Db *db = checker->db;
    if (!draft_is_simple_place(source)) {
        // Earlier arguments are evaluated first, so they are named too.
        FOR_EACH (earlier, call->arguments) {
            if (!earlier->operand || draft_is_place(earlier->operand) || earlier->operand->kind == EXPR_MOVE) continue;
            uint32_t local = hidden_local(checker, earlier->node, earlier->operand->type, LOCAL_MUTABLE);
            PUSH(db, &call->prelude, draft_let(checker, earlier->node, local, earlier->operand));
            earlier->operand = draft_move(checker, earlier->node, draft_local(checker, earlier->node, local));
        }
        PUSH(db, &call->prelude, make_alias(checker, &source));
    }
    bool is_pack = type_kind(db, source->type) == TYPE_PACK;
    size_t count = is_pack ? type_of(db, source->type)->count : type_array_length(db, source->type);
    for (size_t i = 0; i < count; i++) {
        Draft *element = is_pack ? draft_field(checker, node, source, i)
                                 : DRAFT(checker, EXPR_ELEMENT, node, type_argument(db, source->type, 0), source,
                                         draft_integer(checker, node, UINT, integer_of_unsigned(i)));
        if (moves) element = with_flags(draft_move(checker, node, element), EXPR_IMPLICIT);
        PUSH(db, &call->arguments, (Argument){.node = node, .operand = element});
    }
}

static bool add_spread(Checker *checker, Call *call, const Node *node) {
    enum { LONGEST_EXPANDED = 1024 };
    Db *db = checker->db;
    const Node *written = node_child(node, 0);
    bool moves = written->kind == NODE_UNARY && written->op == OP_MOVE;
    Draft *source = as_indexable(checker, check_operand(checker, moves ? node_child(written, 0) : written, NO_HINT));
    TypeKind kind = type_kind(db, source->type);
    if (kind == TYPE_ERROR) return false;
    if (moves && kind != TYPE_PACK && kind != TYPE_VARIADIC) {
        return !check_error(checker, node, DIAG_INVALID_CALL,
                            "a spread copies; only a whole pack can be handed over with `<-`");
    }
    const Type *extent = kind == TYPE_ARRAY ? type_of(db, type_argument(db, source->type, 1)) : NULL;
    if (kind == TYPE_PACK || (extent && extent->kind == TYPE_CONSTANT && extent->value <= LONGEST_EXPANDED)) {
        add_spread_elements(checker, call, node, source, moves);
    } else if (type_sequence_element(db, source->type).hash) {
        if (moves) source = draft_move(checker, node, source);
        PUSH(db, &call->arguments, (Argument){.node = node, .operand = source, .is_sequence = true});
    } else {
        return !check_error(checker, node, DIAG_INVALID_CALL, "`%s` cannot be spread", show(checker, source->type));
    }
    return true;
}

static bool lacks_own_type(Checker *checker, const Meaning *meaning) {
    if (meaning->kind == MEANING_VARIANT) return !meaning->type.hash;
    return meaning->kind == MEANING_FUNCTIONS && !meaning->value &&
           !function_value_type(checker, meaning, NO_TYPES).hash;
}

static Argument check_argument(Checker *checker, const Node *node, TypeId hint) {
    Meaning meaning = check_meaning(checker, node, hint, false);
    if (!hint.hash && lacks_own_type(checker, &meaning))
        return (Argument){.node = node, .name = arena_copy(db_scratch(checker->db), &meaning, sizeof meaning)};
    return (Argument){.node = node, .operand = meaning_as_operand(checker, node, meaning, hint)};
}

bool check_arguments(Checker *checker, Call *call, TypeId (*hint_for)(Checker *, const Call *, size_t index)) {
    bool is_valid = true;
    FOR_CHILDREN (node, call->node, 1) {
        if (node->kind == NODE_SPREAD) {
            is_valid &= add_spread(checker, call, node);
            continue;
        }
        Argument argument = {.node = node};
        if (!literal_class(checker, node))
            argument =
                check_argument(checker, node, aim(checker, node, hint_for(checker, call, call->arguments.count)));
        is_valid &= !argument.operand || !draft_failed(argument.operand);
        PUSH(checker->db, &call->arguments, argument);
    }
    return is_valid;
}

Draft *pass_receiver(Checker *checker, Draft *place, const Signature *signature, TypeList arguments) {
    Db *db = checker->db;
    if (!(signature->flags & SIGNATURE_SELF_BY_VALUE)) {
        return with_flags(DRAFT(checker, EXPR_BORROW, place->at, type_reference(db, place->type, true), place),
                          EXPR_RECEIVER);
    }
    TypeId type = type_substitute(db, signature->receiver, arguments);
    if (type_kind(db, type) == TYPE_SLICE)
        return with_flags(whole_slice(checker, place, type_is_mutable(db, type)), EXPR_RECEIVER);
    if (place->kind == EXPR_TEMPORARY) return place->children[0];
    if (!(signature->flags & SIGNATURE_CONSUMING)) return as_value(checker, place);
    // A receiver that cannot be moved from may still be copied.
    if (!draft_root_local(place) || !draft_is_simple_place(place)) return as_taken(checker, place);
    return with_flags(draft_move(checker, place->at, place), EXPR_IMPLICIT);
}

bool argument_builds_owner(Checker *checker, const Argument *argument, TypeId parameter) {
    Db *db = checker->db;
    return argument->node->kind == NODE_ARRAY && argument->operand && is_core(checker, parameter, CORE_DYNAMIC_ARRAY) &&
           type_kind(db, argument->operand->type) == TYPE_ARRAY &&
           SAME(type_argument(db, argument->operand->type, 0), type_argument(db, parameter, 0));
}

static Draft *pass_one(Checker *checker, const Argument *argument, TypeId type, bool consumes) {
    Db *db = checker->db;
    if (argument->is_sequence && type_kind(db, argument->operand->type) == TYPE_ARRAY)
        return check_gap(checker, argument->node, "spreading a generic or very long array into anything but a `...T`");
    if (argument->is_sequence) {
        return check_error(checker, argument->node, DIAG_INVALID_CALL,
                           "the length of this spread is not known, so only a `...T` parameter can take it");
    }
    if (argument_builds_owner(checker, argument, type))
        return array_as_owner(checker, as_value(checker, argument->operand));
    TypeId hint = aim(checker, argument->node, type);
    Draft *operand = argument->operand ? argument->operand
                     : argument->name  ? meaning_as_operand(checker, argument->node, *argument->name, hint)
                                       : check_written(checker, argument->node, hint);
    if (consumes && draft_is_place(operand)) {
        check_error(checker, argument->node, DIAG_MOVE_MARKER, "this parameter consumes its argument");
        report_help(db, "hand it over with `<-`");
    }
    // A literal may also stand for a view of its text.
    if (operand->kind == EXPR_STRING && is_core(checker, type, CORE_STRING_VIEW)) {
        return DRAFT(checker, EXPR_SLICE, operand->at, type, as_place(checker, operand), NULL, NULL);
    }
    // A fresh function value is weakened before it is borrowed.
    if (type_kind(db, operand->type) == TYPE_FUNCTION && type_kind(db, hint) == TYPE_FUNCTION &&
        !draft_is_place(operand))
        operand = coerce(checker, operand, hint, true);
    return coerce(checker, operand, type, true);
}

static Draft *pass_variadic(Checker *checker, const Call *call, size_t first, TypeId type) {
    Db *db = checker->db;
    TypeId element = type_argument(db, type, 0);
    Drafts values = {0};
    for (size_t i = first; i < call->arguments.count; i++) {
        const Argument *argument = &call->arguments.items[i];
        if (!argument->is_sequence) {
            PUSH(db, &values, pass_one(checker, argument, element, false));
        } else if (!SAME(type_sequence_element(db, argument->operand->type), element)) {
            report_mismatch(checker, argument->node, element, type_sequence_element(db, argument->operand->type));
        } else if (argument->operand->kind != EXPR_MOVE) {
            PUSH(db, &values, DRAFT(checker, EXPR_SPREAD, argument->node, VOID, argument->operand));
        } else {
            if (call->arguments.count == first + 1) return argument->operand;
            PUSH(db, &values, argument->operand);
        }
    }
    return draft_of(checker, EXPR_VARIADIC, call->node, type, values.count, values.items);
}

static Draft *pass_pack(Checker *checker, const Call *call, size_t first, TypeId type) {
    Drafts values = {0};
    for (size_t i = first; i < call->arguments.count; i++) {
        Draft *value = pass_one(checker, &call->arguments.items[i], type_argument(checker->db, type, i - first), false);
        PUSH(checker->db, &values, value);
    }
    return draft_record(checker, call->node, type, values.count, values.items);
}

void pass_arguments(Checker *checker, const Call *call, const Signature *signature, Drafts *values) {
    Db *db = checker->db;
    for (size_t i = 0; i < signature->parameters.count; i++) {
        const Parameter *parameter = &signature->parameters.items[i];
        TypeKind kind = type_kind(db, parameter->type);
        if (kind == TYPE_VARIADIC) {
            PUSH(db, values, pass_variadic(checker, call, i, parameter->type));
        } else if (kind == TYPE_PACK) {
            PUSH(db, values, pass_pack(checker, call, i, parameter->type));
        } else if (i < call->arguments.count) {
            PUSH(db, values, pass_one(checker, &call->arguments.items[i], parameter->type, parameter->consumes));
        }
    }
    if (signature->flags & SIGNATURE_C_VARARGS) pass_c_varargs(checker, call, signature->parameters.count, values);
}
