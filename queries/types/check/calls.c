// Calls: of functions, methods, function values and `init`s.
#include "queries/types/check/checker.h"
#include "queries/types/check/foreign.h"

Draft *with_prelude(Checker *checker, Drafts prelude, Draft *value) {
    if (!prelude.count) return value;
    PUSH(checker->db, &prelude, value);
    return draft_block(checker, value->at, value->type, prelude);
}

Draft *call_instance(Checker *checker, const Node *at, InstanceId callee, size_t count, Draft *const *values) {
    Db *db = checker->db;
    if (!callee.hash) return check_failed(checker, at);
    TypeId result =
        type_substitute(db, item_signature(db, instance_of(db, callee)->item)->result, instance_arguments(db, callee));
    Draft *call = draft_of(checker, EXPR_CALL, at, result, count, values);
    call->instance = callee;
    return call;
}

Draft *call_method(Checker *checker, const Node *at, Draft *place, const char *name) {
    Db *db = checker->db;
    InstanceId method = member_instance(db, place->type, name, NO_TYPES);
    const Signature *signature = item_signature(db, instance_of(db, method)->item);
    if (!(signature->flags & SIGNATURE_VALID) || signature->parameters.count || !signature->receiver.hash) {
        return check_error(checker, at, DIAG_INVALID_CALL, "`%s` has no `%s()` that can be called here",
                           show(checker, place->type), name);
    }
    return call_instance(checker, at, method,
                         DRAFTS(pass_receiver(checker, place, signature, instance_arguments(db, method))));
}

static Signature substituted(Db *db, const Signature *signature, TypeList arguments) {
    Signature result = *signature;
    Parameter *parameters =
        arena_copy(db_scratch(db), signature->parameters.items, signature->parameters.count * sizeof *parameters);
    for (size_t i = 0; i < signature->parameters.count; i++)
        parameters[i].type = type_substitute(db, parameters[i].type, arguments);
    result.parameters.items = parameters;
    result.result = type_substitute(db, signature->result, arguments);
    return result;
}

static bool mentions(Db *db, TypeId type, TypeId parameter) {
    FOR_EACH (argument, type_arguments(db, type)) {
        if (mentions(db, *argument, parameter)) return true;
    }
    return SAME(type, parameter);
}

// A view does not know its object's type, so it cannot offer a member whose signature names it.
static void check_view_call(Checker *checker, const Node *at, ItemId callee) {
    Db *db = checker->db;
    const Signature *signature = item_signature(db, callee);
    TypeId self = type_argument(db, signature->receiver, 0);
    bool names_self = mentions(db, signature->result, self);
    FOR_EACH (parameter, signature->parameters) names_self |= mentions(db, parameter->type, self);
    if (names_self)
        check_error(checker, at, DIAG_INVALID_CALL, "`%s` mentions `Self`, so it cannot be called through a view",
                    item_spelling(db, callee));
}

// The type that every candidate wants for an argument, as far as that is known before inference.
static TypeId agreed_parameter(Checker *checker, const Call *call, size_t index) {
    Db *db = checker->db;
    TypeId agreed = NO_HINT;
    FOR_EACH (candidate, call->candidates) {
        const Signature *signature = item_signature(db, candidate->item);
        size_t count = signature->parameters.count;
        TypeId last = count ? signature->parameters.items[count - 1].type : NO_HINT;
        bool is_variadic = index + 1 >= count && type_kind(db, last) == TYPE_VARIADIC;
        if (index >= count && !is_variadic) continue;
        TypeId type = is_variadic ? type_argument(db, last, 0) : signature->parameters.items[index].type;
        if (type_is_generic(db, type)) type = known_so_far(checker, call, *candidate, type);
        if (!type.hash || (agreed.hash && !SAME(agreed, type))) return NO_HINT;
        agreed = type;
    }
    return agreed;
}

static Draft *call_function(Checker *checker, Call *call) {
    Db *db = checker->db;
    if (calls_testing(checker, call)) {
        PUSH(db, &call->prelude, note_test_site(checker, call->node));
        if (node_count(call->node) == 3) checker->subtest = node_child(call->node, 2);
    }
    if (!check_arguments(checker, call, agreed_parameter)) return check_failed(checker, call->node);
    TypeId heir = call->heir.hash ? inherit_arguments(checker, call) : NO_HINT;
    InstanceId callee = bind_to_devices(checker, resolve_overload(checker, call), &call->receiver,
                                        call->arguments.items, call->arguments.count);
    if (!callee.hash) return check_failed(checker, call->node);
    ItemId item = instance_of(db, callee)->item;
    if (!require_unit_kept(checker, call, item)) return check_failed(checker, call->node);
    if (call->node->kind == NODE_CALL) name_log_function(checker, node_child(call->node, 0), item, true);
    const Signature *declared = item_signature(db, item);
    TypeList arguments = instance_arguments(db, callee);
    bool is_raw = type_kind(db, declared->receiver) == TYPE_POINTER;
    if (declared->flags & SIGNATURE_UNSAFE || is_raw)
        require_unsafe(checker, call->node, db_format(db, "calling `%s`", db_spelling(db, item_of(db, item)->name)));
    Drafts values = {0};
    if (declared->receiver.hash) {
        PUSH(db, &values, pass_receiver(checker, call->receiver, declared, arguments));
        if (declared->flags & SIGNATURE_REQUIREMENT && type_kind(db, call->receiver->type) == TYPE_INTERFACE)
            check_view_call(checker, call->node, item);
        check_number_format(checker, call->node, item, call->receiver->type);
    }
    Signature signature = arguments.count ? substituted(db, declared, arguments) : *declared;
    pass_arguments(checker, call, &signature, &values);
    Draft *result = draft_of(checker, EXPR_CALL, call->node, signature.result, values.count, values.items);
    result->instance = callee;
    if (heir.hash && !draft_failed(result)) result = inherit_result(checker, result, heir);
    return with_prelude(checker, call->prelude, result);
}

static TypeId value_parameter(Checker *checker, const Call *call, size_t index) {
    const Type *function = type_of(checker->db, call->receiver->type);
    size_t count = function->count - 1;
    if (count && index + 1 >= count && type_kind(checker->db, function->arguments[count - 1]) == TYPE_VARIADIC) {
        return type_argument(checker->db, function->arguments[count - 1], 0);
    }
    return index < count ? function->arguments[index] : NO_HINT;
}

static Draft *call_value(Checker *checker, const Node *node, Draft *callee) {
    Db *db = checker->db;
    if (checker->attempt && is_carrier(checker, callee->type)) callee = unwrap(checker, callee);
    TypeId referent = type_kind(db, callee->type) == TYPE_REFERENCE ? type_argument(db, callee->type, 0) : callee->type;
    if (c_signature_of_pointer(db, referent).hash)
        return call_c_pointer(checker, node, through_references(checker, callee));
    Call call = {.node = node, .receiver = as_indexable(checker, callee)};
    const Type *function = type_of(db, call.receiver->type);
    if (function->kind == TYPE_ERROR) return call.receiver;
    if (function->kind != TYPE_FUNCTION) {
        const Node *written = node_child(node, 0);
        Draft *failed = check_error(checker, written, DIAG_INVALID_CALL, "a value of type `%s` cannot be called",
                                    show(checker, callee->type));
        if (written->kind == NODE_MEMBER && node_count(node) == 1)
            report_help(db, "a field or a property takes no parentheses");
        return failed;
    }
    Parameter *parameters = ARENA_NEW(db_scratch(db), Parameter, function->count);
    for (size_t i = 0; i + 1 < function->count; i++)
        parameters[i] = (Parameter){.type = function->arguments[i], .consumes = type_consumes(db, function, i)};
    Signature signature = {.result = function->arguments[function->count - 1],
                           .parameters = {parameters, function->count - 1}};
    if (!check_arguments(checker, &call, value_parameter)) return check_failed(checker, node);
    if (!takes_argument_count(db, &signature, call.arguments.count))
        return report_argument_count(checker, &call, &signature, "this function");
    if (function->flags & TYPE_IS_UNSAFE) require_unsafe(checker, node, "calling this function");
    Drafts values = {0};
    bool consumes = function->flags & TYPE_IS_CONSUMING;
    PUSH(db, &values, consumes ? with_flags(draft_move(checker, callee->at, callee), EXPR_IMPLICIT) : call.receiver);
    pass_arguments(checker, &call, &signature, &values);
    return with_prelude(checker, call.prelude,
                        draft_of(checker, EXPR_CALL_VALUE, node, signature.result, values.count, values.items));
}

static Draft *check_len(Checker *checker, const Node *node) {
    Db *db = checker->db;
    if (node_count(node) != 2) return check_error(checker, node, DIAG_ARGUMENT_COUNT, "`len` takes one argument");
    Draft *place = as_indexable(checker, check_operand(checker, node_child(node, 1), NO_HINT));
    TypeKind kind = type_kind(db, place->type);
    if (kind == TYPE_ERROR) return place;
    if (is_core(checker, place->type, CORE_STRING)) return call_method(checker, node, place, "Len");
    if (kind == TYPE_ARRAY || kind == TYPE_SLICE || is_core(checker, place->type, CORE_DYNAMIC_ARRAY))
        return DRAFT(checker, EXPR_LENGTH, node, UINT, place);
    return check_error(checker, node, DIAG_INVALID_CALL, "`len` takes a string, an array or a slice, not `%s`",
                       show(checker, place->type));
}

// Strings and views have `IsEmpty` both as a property and as a method.
static bool is_text_emptiness(Checker *checker, const Node *node, const Draft *value) {
    const Node *callee = node_child(node, 0);
    if (node_count(node) != 1 || callee->kind != NODE_MEMBER || !symbol_is(node_child(callee, 1)->text, "IsEmpty"))
        return false;
    TypeId receiver = value->kind == EXPR_CALL && value->count ? value->children[0]->type : NO_HINT;
    if (type_kind(checker->db, receiver) != TYPE_REFERENCE) return false;
    receiver = type_argument(checker->db, receiver, 0);
    return is_core(checker, receiver, CORE_STRING) || is_core(checker, receiver, CORE_STRING_VIEW);
}

// `rows.Append(1..9)` adds a range segment.
static Draft *check_append_segment(Checker *checker, const Node *node, Meaning callee) {
    Db *db = checker->db;
    bool is_append = node_count(node) == 2 && node_child(node, 1)->kind == NODE_RANGE && callee.value &&
                     is_core(checker, callee.value->type, CORE_DYNAMIC_ARRAY) &&
                     symbol_is(item_of(db, callee.functions.items[0].item)->name, "Append");
    if (!is_append) return NULL;
    Draft *values = check_segment_array(checker, node_child(node, 1), type_argument(db, callee.value->type, 0));
    if (draft_failed(values)) return values;
    InstanceId append = member_instance(db, callee.value->type, "AppendAll", NO_TYPES);
    Draft *receiver = pass_receiver(checker, callee.value, item_signature(db, instance_of(db, append)->item),
                                    instance_arguments(db, append));
    return call_instance(checker, node, append,
                         DRAFTS(receiver, whole_slice(checker, as_place(checker, values), false)));
}

// With no callee the arguments have no types to meet, but may hold mistakes of their own.
static Draft *check_arguments_alone(Checker *checker, const Node *node) {
    FOR_CHILDREN (argument, node, 1) {
        if (argument->kind == NODE_SPREAD || argument->kind == NODE_RANGE || literal_class(checker, argument)) continue;
        check_meaning(checker, argument, NO_HINT, false);
    }
    return check_failed(checker, node);
}

Draft *check_call(Checker *checker, const Node *node, TypeId hint) {
    const Node *written = node_child(node, 0);
    if (is_c_word(written, "callback")) return check_callback(checker, node);
    if (written->kind == NODE_BITS) return check_truncation(checker, node);
    Meaning callee = check_meaning(checker, written, NO_HINT, false);
    switch (callee.kind) {
    case MEANING_FUNCTIONS: {
        Draft *appended = check_append_segment(checker, node, callee);
        Call call = {.node = node,
                     .receiver = callee.value,
                     .candidates = callee.functions,
                     .explicit = callee.arguments,
                     .hint = hint,
                     .heir = callee.heir};
        return appended ? appended : call_function(checker, &call);
    }
    case MEANING_TYPE: return check_conversion(checker, node, callee.type);
    case MEANING_VARIANT: return check_variant(checker, node, callee, hint);
    case MEANING_BUILTIN:
        if (callee.value) return check_register_call(checker, node, callee.value, callee.word);
        if (symbol_is(callee.word, "len")) return check_len(checker, node);
        if (symbol_is(callee.word, "fill")) return check_fill(checker, node, hint);
        return check_variant(checker, node, builtin_variant(checker, callee.word), hint);
    case MEANING_VALUE:
        if (draft_failed(callee.value)) return check_arguments_alone(checker, node);
        return is_text_emptiness(checker, node, callee.value) ? callee.value : call_value(checker, node, callee.value);
    case MEANING_GENERIC:
    case MEANING_MODULE: break;
    }
    return check_error(checker, written, DIAG_INVALID_CALL, "%s cannot be called", describe_meaning(checker, callee));
}

Draft *check_new(Checker *checker, const Node *node) {
    Db *db = checker->db;
    TypeId type = resolve_value_type(checker, node_child(node, 0));
    if (!type.hash) return check_arguments_alone(checker, node);
    Call call = {.node = node};
    bool takes_none = false;
    Members members = members_find(db, type, db_symbol(db, TEXT("init")), false);
    FOR_EACH (member, members) {
        if (item_of(db, member->item)->kind != ITEM_INIT) continue;
        takes_none |= takes_argument_count(db, item_signature(db, member->item), 0);
        PUSH(db, &call.candidates, *member);
    }
    if (node_count(node) == 1 && !takes_none && (!call.candidates.count || type_has(db, type, TRAIT_DEFAULTABLE))) {
        return default_value(checker, node, type);
    }
    if (!call.candidates.count)
        return check_error(checker, node, DIAG_INVALID_CALL, "`%s` has no `init`", show(checker, type));
    Draft *value = call_function(checker, &call);
    if (draft_failed(value) || SAME(value->type, type)) return value;
    if (checker->attempt) return unwrap(checker, value);
    Draft *failed = check_error(checker, node, DIAG_TRY_REQUIRED, "this `init` of `%s` may fail", show(checker, type));
    report_help(db, "write `try new ...`");
    return failed;
}
