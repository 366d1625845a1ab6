// Calls, and the moves that they commit.
#include "queries/foreign/foreign.h"
#include "queries/ir/cleanup/cleanup.h"
#include "queries/ir/emit/dynamic.h"
#include "queries/ir/intrinsics.h"
#include "queries/ir/tree/foreign.h"

static uint64_t signature_flags(Db *db, InstanceId function) {
    const Instance *instance = instance_of(db, function);
    return instance->kind == INSTANCE_ITEM && !instance->lambda ? item_signature(db, instance->item)->flags : 0;
}

static bool is_dispatched(Db *db, InstanceId requirement) {
    TypeList arguments = instance_arguments(db, requirement);
    return type_kind(db, arguments.items[arguments.count - 1]) == TYPE_INTERFACE;
}

InstanceId call_target(Db *db, InstanceId function) {
    if (!function.hash || !(signature_flags(db, function) & SIGNATURE_REQUIREMENT)) return function;
    return is_dispatched(db, function) ? function : requirement_implementation(db, function);
}

// `may_reside` says that the callee keeps each argument in a parameter, as an intrinsic does not.
static Operands translate_arguments(Translator *t, Transaction *transaction, const Expr *call, size_t first,
                                    bool may_reside) {
    IrReg *values = ARENA_NEW(db_scratch(t->db), IrReg, call->count);
    for (size_t i = first; i < call->count; i++) {
        const Expr *argument = expr_child(call, i);
        if (may_reside && !transaction_reserves(t, argument)) {
            values[i] = translate_resident(t, argument);
            transaction_hold(t, type_of_expr(t, argument), values[i]);
        } else {
            values[i] = transaction_add(t, transaction, argument, 0);
        }
    }
    return (Operands){values + first, call->count - first};
}

static IrReg dispatch_on_view(Translator *t, const Expr *call, InstanceId requirement, Operands arguments, IrReg into) {
    Builder *b = t->b;
    TypeId view = type_of_expr(t, expr_child(call, 0));
    TypeList inherited = instance_arguments(t->db, requirement);
    inherited.count--;
    IrReg table = build_load_field(b, SCALAR_POINTER, view, arguments.items[0], 1);
    uint64_t key = view_key(instance_of(t->db, requirement)->item, inherited);
    IrReg *values = arena_copy(db_scratch(t->db), arguments.items, arguments.count * sizeof *values);
    values[0] = build_load_field(b, SCALAR_POINTER, view, arguments.items[0], 0);
    return table_call(b, table, key, type_of_expr(t, call), into, (Operands){values, arguments.count});
}

// The collection, if this is one of the calls that must not lose what is offered to them.
static TypeId collection_offered_to(Translator *t, const Expr *call, InstanceId function) {
    Db *db = t->db;
    ItemId item = instance_of(db, function)->item;
    if (call->count < 2 || !item_in_library(db, item)) return (TypeId){0};
    Symbol name = item_of(db, item)->name;
    if (!symbol_is(name, "Append") && !symbol_is(name, "Insert") && !symbol_is(name, "Add")) return (TypeId){0};
    TypeId receiver = type_of_expr(t, expr_child(call, 0));
    if (type_kind(db, receiver) != TYPE_REFERENCE) return (TypeId){0};
    TypeId type = type_underlying(db, type_argument(db, receiver, 0));
    return type_sequence_element(db, type).hash || type_is_set(db, type) ? type : (TypeId){0};
}

// Whether room is needed at all depends on a map's key, a set's member, or the index of an `Insert`.
static Returned make_room_for(Translator *t, const Expr *call, TypeId collection, IrReg receiver, IrReg selector) {
    IrReg address = object_address(t->b, type_of_expr(t, expr_child(call, 1)), selector);
    return object_call_method(t->b, collection, "_MakeRoomFor", OPERANDS(receiver, address));
}

// Goes on only if there is room. Otherwise the call's result is the error, and control is at `failed`.
static void make_room(Translator *t, const Expr *call, TypeId collection, Operands arguments, IrReg into, Exit failed) {
    Builder *b = t->b;
    Returned room = arguments.count > 2 || type_is_set(t->db, collection)
                        ? make_room_for(t, call, collection, arguments.items[0], arguments.items[1])
                        : object_call_method(b, collection, "_MakeRoom", OPERANDS(arguments.items[0]));
    if (!b->reachable) return;
    Label has_room = build_unless(b, object_holds(b, room.type, room.value, VARIANT_OK));
    TypeId error = type_argument(t->db, room.type, 1);
    IrReg cause = object_view(b, error, object_payload(b, room.type, room.value, VARIANT_ERR));
    object_write(b, error, object_payload(b, type_of_expr(t, call), into, VARIANT_ERR), cause);
    object_set_tag(b, type_of_expr(t, call), into, VARIANT_ERR);
    cleanup_leave(t, failed);
    build_place(b, has_room);
}

static bool moves_anything_tracked(const Translator *t, const Transaction *transaction) {
    FOR_EACH (path, transaction->moves) {
        if (path_flag(t, *path)) return true;
    }
    return transaction->conversions.count > 0;
}

IrReg translate_call(Translator *t, const Expr *call, IrReg into) {
    Builder *b = t->b;
    InstanceId function = call_target(t->db, instance_substitute(t->db, call->instance, t->arguments));
    uint64_t flags = function.hash ? signature_flags(t->db, function) : 0;
    Expansion expansion = {.b = b, .instance = function, .result = type_of_expr(t, call), .into = into, .call = call};
    bool is_intrinsic = flags & SIGNATURE_INTRINSIC;
    if (is_intrinsic && instance_is_assembly(t->db, function)) return translate_assembly(t, call, into);
    if (is_intrinsic && intrinsic_takes_literals(t->db, function)) return intrinsic_expand(&expansion);

    Transaction transaction = transaction_begin(t);
    Operands arguments = translate_arguments(t, &transaction, call, 0, !is_intrinsic);
    if (!function.hash) build_invalid(b);
    bool is_offer = b->reachable && moves_anything_tracked(t, &transaction);
    TypeId collection = is_offer ? collection_offered_to(t, call, function) : (TypeId){0};
    Exit no_room = collection.hash ? cleanup_exit(t) : (Exit){0};
    if (collection.hash) make_room(t, call, collection, arguments, into, no_room);
    transaction_commit(t, &transaction);

    IrReg value = 0;
    expansion.arguments = arguments;
    if (b->reachable && is_intrinsic) {
        value = intrinsic_expand(&expansion);
    } else if (b->reachable && flags & SIGNATURE_FOREIGN) {
        ItemId item = instance_of(t->db, function)->item;
        TypeId signature = foreign_call_signature(t, c_signature_of_item(t->db, item), call, 0);
        value = foreign_call_import(b, item, signature, into, arguments);
    } else if (b->reachable && flags & SIGNATURE_REQUIREMENT) {
        value = dispatch_on_view(t, call, function, arguments, into);
    } else {
        value = object_call(b, function, expansion.result, into, arguments);
    }
    path_set_vacated(t, call);
    if (function.hash && !is_intrinsic) ending_poll(t, function);
    if (!collection.hash) return value;
    build_place(b, no_room.label);
    return into;
}

static IrReg translate_c_pointer_call(Translator *t, const Expr *call, TypeId signature, IrReg into) {
    IrReg code = build_snapshot(t->b, translate_operand(t, expr_child(call, 0)));
    Transaction transaction = transaction_begin(t);
    Operands arguments = translate_arguments(t, &transaction, call, 1, true);
    transaction_commit(t, &transaction);
    foreign_require_code(t->b, code);
    return foreign_call(t->b, code, foreign_call_signature(t, signature, call, 1), into, arguments);
}

// A call that consumes the function uses it where it is, and ends it afterwards.
IrReg translate_call_value(Translator *t, const Expr *call, IrReg into) {
    Builder *b = t->b;
    const Expr *callee = expr_child(call, 0);
    TypeId c_signature = c_signature_of_pointer(t->db, type_of_expr(t, callee));
    if (c_signature.hash) return translate_c_pointer_call(t, call, c_signature, into);
    TypeId type = type_underlying(t->db, type_of_expr(t, callee));
    bool consumes = !expr_kind_is_place(callee->kind);
    const Expr *place = consumes ? transaction_source(t, callee) : callee;
    Transaction transaction = transaction_begin(t);
    IrReg function = place ? translate_address(t, place) : translate_resident(t, callee);
    if (!place) transaction_hold(t, type, function);
    if (place && consumes) PUSH(t->db, &transaction.moves, path_find(t, place));
    Operands arguments = translate_arguments(t, &transaction, call, 1, true);
    transaction_commit(t, &transaction);
    IrReg value = closure_call(b, type, function, type_of_expr(t, call), into, arguments);
    if (consumes) object_destroy(b, type, function);
    ending_poll(t, (InstanceId){0});
    return value;
}

enum { PLACED_VALUE, PLACED_IS_NEW };

// `_Place` takes the key whatever happens, so room is made first for one that is only reserved. The value is taken once
// it has a place.
void translate_insert(Translator *t, const Expr *insert) {
    Builder *b = t->b;
    IrReg map = translate_address(t, expr_child(insert, 0));
    Transaction of_key = transaction_begin(t);
    IrReg key = transaction_add(t, &of_key, expr_child(insert, 1), 0);
    Transaction of_value = transaction_begin(t);
    TypeId type = type_of_expr(t, expr_child(insert, 2));
    IrReg value = transaction_add(t, &of_value, expr_child(insert, 2), 0);
    map = place_refresh(t, insert, map);
    TypeId collection = type_of_expr(t, expr_child(insert, 0));
    if (b->reachable && of_key.moves.count) {
        Returned room = make_room_for(t, insert, collection, map, key);
        fail_unless_success(t, insert, room.type, room.value, PANIC_EXPLICIT);
    }
    FOR_EACH (path, of_key.moves) path_set_moved(t, *path);
    cleanup_release(t, of_key.height, of_value.height);
    of_value.height = of_key.height;

    Returned result = object_call_method(b, collection, "_Place", OPERANDS(map, key));
    IrReg placed = fail_unless_success(t, insert, result.type, result.value, PANIC_EXPLICIT);
    transaction_commit(t, &of_value);
    if (!b->reachable) return;
    TypeId placed_type = type_argument(t->db, result.type, 0);
    IrReg address = build_load_field(b, SCALAR_POINTER, placed_type, placed, PLACED_VALUE);
    if (object_releases(b, type)) {
        Label is_new = build_unless(b, build_load_field(b, SCALAR_BOOL, placed_type, placed, PLACED_IS_NEW));
        object_destroy(b, type, address);
        build_place(b, is_new);
    }
    object_write(b, type, address, value);
}
