// Only the uses that are known to read are listed here, so any new kind of use counts as a change.
#include "queries/analysis/facts/changes.h"

#include "core/base/order.h"
#include "queries/ownership/places/standing.h"
#include "queries/ownership/summaries/receivers.h"
#include "queries/types/signature.h"

#include <stdlib.h>

typedef struct {
    BodyView view;
    Array(NodeRef) changes;
} Search;

// The static whose own storage holds the place, or the elements of a collection that does.
static const Expr *static_at_root(const Search *search, const Expr *place) {
    while (place->kind != EXPR_STATIC) {
        const Expr *binder =
            place->kind == EXPR_LOCAL && search->view.binders ? search->view.binders[place->index] : NULL;
        if (!binder && (place->kind < EXPR_FIELD || place->kind > EXPR_ENTRY)) return NULL;
        place = expr_child(binder ? binder : place, 0);
    }
    return static_is_constant(search->view.db, place->instance) ? NULL : place;
}

bool compute_receiver_is_addressed(Db *db, InstanceId key) {
    Array(InstanceId) pending = {0};
    Map seen = {0};
    PUSH(db, &pending, key);
    while (pending.count) {
        InstanceId method = pending.items[--pending.count];
        ItemId item = instance_of(db, method)->item;
        if (item_in_library(db, item) || !map_add(db_scratch(db), &seen, method.hash)) continue;
        if (item_signature(db, item)->flags & SIGNATURE_REQUIREMENT) continue;
        BodyView view = body_view(db, checked_body(db, method));
        FOR_EACH (expr, view.body->nodes) {
            if (expr->kind == EXPR_ADDRESS && place_standing(&view, expr_child(expr, 0)).in_self) return true;
        }
        const ReceiverUse *use = receiver_use(db, method);
        FOR_EACH (callee, use->methods) PUSH(db, &pending, *callee);
    }
    return false;
}

static bool may_write_receiver(Db *db, const Expr *call) {
    return call_changes_receiver(db, call) ||
           *receiver_is_addressed(db, instance_definition(db, called_function(db, call)));
}

// `call` is the call whose receiver `user` is, if it is one.
static bool only_reads(const Search *search, const Expr *user, const Expr *call) {
    if (expr_kind_is_place(user->kind)) return true;
    switch (user->kind) {
    case EXPR_BORROW:
    case EXPR_SLICE:
        if (user->flags & EXPR_RECEIVER) return call && !may_write_receiver(search->view.db, call);
        return !(user->flags & EXPR_MUTABLE);
    case EXPR_COPY:
    case EXPR_TAKE:
    case EXPR_LENGTH ... EXPR_IS_EMPTY:
    case EXPR_COMPARE:
    case EXPR_IN_RANGE:
    case EXPR_SPREAD:
    case EXPR_CALL_VALUE:
    case EXPR_DISCARD:
    case EXPR_ALIAS:
    case EXPR_FOR_EACH: return true;
    default: return false;
    }
}

static void search_tree(Search *search, const Expr *expr, const Expr *call) {
    FOR_OPERANDS (child, expr, 0) {
        const Expr *root = expr_kind_is_place(child->kind) ? static_at_root(search, child) : NULL;
        if (root && !only_reads(search, expr, call)) PUSH(search->view.db, &search->changes, root->node);
        bool is_receiver = expr->kind == EXPR_CALL && call_receiver_place(expr) && child == expr_child(expr, 0);
        search_tree(search, child, is_receiver ? expr : expr->kind == EXPR_VIEW ? call : NULL);
    }
}

static int compare_nodes(const void *left, const void *right) {
    return ORDER_OF(*(const NodeRef *)left, *(const NodeRef *)right);
}

NodeList compute_static_changes(Db *db, InstanceId key) {
    Body body = body_of(db, key);
    Search search = {.view = body_view(db, &body)};
    if (body_is_valid(&body)) search_tree(&search, body.nodes.items, NULL);
    if (search.changes.count) qsort(search.changes.items, search.changes.count, sizeof(NodeRef), compare_nodes);
    NodeList list;
    KEEP(db, list, search.changes);
    return list;
}

bool changes_include(Db *db, InstanceId function, const IrInstruction *address) {
    if (static_is_constant(db, address->instance) || !instance_ir(db, function)->item.hash) return false;
    const NodeList *changes = static_changes(db, instance_definition(db, function));
    return changes->count && bsearch(&address->node, changes->items, changes->count, sizeof(NodeRef), compare_nodes);
}
