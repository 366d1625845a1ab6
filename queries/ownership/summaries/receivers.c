#include "queries/ownership/summaries/receivers.h"

#include "core/base/map.h"
#include "queries/ownership/ownership.h"
#include "queries/ownership/places/standing.h"
#include "queries/types/signature.h"

static bool changes_self(const BodyView *view, const Expr *expr) {
    const Expr *place = expr_changed_place(view, expr);
    if (!place && expr_transfer(view, expr) == TRANSFER_MOVE) place = expr_child(expr, 0);
    return place && place_standing(view, place).in_self;
}

ReceiverUse compute_receiver_use(Db *db, InstanceId definition) {
    ItemId item = instance_of(db, definition)->item;
    uint64_t flags = item_signature(db, item)->flags;
    if (!(flags & SIGNATURE_VALID)) return (ReceiverUse){0};
    if (flags & SIGNATURE_REQUIREMENT) return (ReceiverUse){.changes = flags & SIGNATURE_MUTATING};
    if (item_in_library(db, item) && item_attribute(db, item, "mutating")) return (ReceiverUse){.changes = true};
    if (flags & SIGNATURE_INTRINSIC) return (ReceiverUse){0};

    BodyView view = body_view(db, checked_body(db, definition));
    Array(InstanceId) methods = {0};
    Map seen = {0};
    FOR_EACH (expr, view.body->nodes) {
        if (changes_self(&view, expr)) return (ReceiverUse){.changes = true};
        const Expr *receiver = call_receiver_place(expr);
        if (!receiver || !place_standing(&view, receiver).in_self) continue;
        InstanceId method = instance_definition(db, called_function(db, expr));
        if (!(*map_slot(db_scratch(db), &seen, method.hash))++) PUSH(db, &methods, method);
    }
    ReceiverUse use = {0};
    KEEP(db, use.methods, methods);
    return use;
}

void receiver_use_fingerprint(Fingerprint *sum, const ReceiverUse *use) {
    FINGERPRINT_VALUE(sum, use->changes);
    FINGERPRINT_SPAN(sum, use->methods);
}

// The least fixed point is reachability: some body on the way changes its receiver.
bool compute_receiver_changes(Db *db, InstanceId definition) {
    Array(InstanceId) queue = {0};
    Map seen = {0};
    PUSH(db, &queue, definition);
    *map_slot(db_scratch(db), &seen, definition.hash) = 1;
    for (size_t next = 0; next < queue.count; next++) {
        if (definition_precedes(queue.items[next], definition)) {
            if (*receiver_changes(db, queue.items[next])) return true;
            continue;
        }
        const ReceiverUse *use = receiver_use(db, queue.items[next]);
        if (use->changes) return true;
        FOR_EACH (method, use->methods) {
            if (!(*map_slot(db_scratch(db), &seen, method->hash))++) PUSH(db, &queue, *method);
        }
    }
    return false;
}

bool call_changes_receiver(Db *db, const Expr *call) {
    return *receiver_changes(db, instance_definition(db, called_function(db, call)));
}

bool receiver_is_mutable(Db *db, ItemId function) {
    InstanceId instance = instance_of_item(db, function, generics_identity(db, function));
    return instance.hash && *receiver_changes(db, instance_definition(db, instance));
}
