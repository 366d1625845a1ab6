#include "queries/ownership/summaries/receivers.h"

#include "core/base/map.h"
#include "queries/ownership/ownership.h"
#include "queries/ownership/places/standing.h"
#include "queries/types/signature.h"

static bool is_in_self(const BodyView *view, const Expr *place) {
    return place && place_standing(view, place).in_self;
}

// Checking a lambda with captures asks about receivers, so this must not wait for that.
static const Body *body_for_receiver(Db *db, InstanceId definition) {
    Instance presumed = *instance_of(db, definition);
    presumed.kind = INSTANCE_PRESUMED;
    FOR_EACH (node, item_body(db, presumed.item)->tree) {
        if (node->kind == NODE_CAPTURE && !item_in_library(db, presumed.item))
            return checked_body(db, instance_make(db, presumed, instance_arguments(db, definition)));
    }
    return checked_body(db, definition);
}

ReceiverUse compute_receiver_use(Db *db, InstanceId definition) {
    ItemId item = instance_of(db, definition)->item;
    uint64_t flags = item_signature(db, item)->flags;
    if (!(flags & SIGNATURE_VALID)) return (ReceiverUse){0};
    if (flags & SIGNATURE_REQUIREMENT) return (ReceiverUse){.changes = flags & SIGNATURE_MUTATING};
    if (item_in_library(db, item) && item_attribute(db, item, "mutating")) return (ReceiverUse){.changes = true};
    if (flags & SIGNATURE_INTRINSIC) return (ReceiverUse){0};

    BodyView view = body_view(db, body_for_receiver(db, definition));
    Array(InstanceId) methods = {0};
    Map seen = {0};
    ReceiverUse use = {0};
    FOR_EACH (expr, view.body->nodes) {
        use.moves |= expr_transfer(&view, expr) == TRANSFER_MOVE && is_in_self(&view, expr_child(expr, 0));
        use.changes |= use.moves || is_in_self(&view, expr_changed_place(&view, expr));
        // Nothing more is asked about the library, and looking further would check more of it.
        if (use.changes && item_in_library(db, item)) return (ReceiverUse){.changes = true};
        if (!is_in_self(&view, call_receiver_place(expr))) continue;
        InstanceId method = instance_definition(db, called_function(db, expr));
        if (map_add(db_scratch(db), &seen, method.hash)) PUSH(db, &methods, method);
    }
    KEEP(db, use.methods, methods);
    return use;
}

void receiver_use_fingerprint(Fingerprint *sum, const ReceiverUse *use) {
    FINGERPRINT_VALUE(sum, use->changes);
    FINGERPRINT_VALUE(sum, use->moves);
    FINGERPRINT_SPAN(sum, use->methods);
}

// The least fixed point is reachability: some body on the way changes its receiver, or moves from it.
static bool reaches(Db *db, InstanceId definition, bool wants_move) {
    Array(InstanceId) queue = {0};
    Map seen = {0};
    PUSH(db, &queue, definition);
    *map_slot(db_scratch(db), &seen, definition.hash) = 1;
    for (size_t next = 0; next < queue.count; next++) {
        InstanceId visited = queue.items[next];
        if (wants_move && item_in_library(db, instance_of(db, visited)->item)) continue;
        if (definition_precedes(visited, definition)) {
            if (wants_move ? *receiver_moves(db, visited) : *receiver_changes(db, visited)) return true;
            continue;
        }
        const ReceiverUse *use = receiver_use(db, visited);
        if (wants_move ? use->moves : use->changes) return true;
        FOR_EACH (method, use->methods) {
            if (map_add(db_scratch(db), &seen, method->hash)) PUSH(db, &queue, *method);
        }
    }
    return false;
}

bool compute_receiver_changes(Db *db, InstanceId definition) {
    return reaches(db, definition, false);
}

bool compute_receiver_moves(Db *db, InstanceId definition) {
    return reaches(db, definition, true);
}

bool call_changes_receiver(Db *db, const Expr *call) {
    return *receiver_changes(db, instance_definition(db, called_function(db, call)));
}

bool receiver_is_mutable(Db *db, ItemId function) {
    InstanceId instance = instance_of_item(db, function, generics_identity(db, function));
    return instance.hash && *receiver_changes(db, instance_definition(db, instance));
}
