#include "queries/ownership/places/standing.h"

#include "queries/types/declared.h"
#include "queries/types/signature.h"

#include <string.h>

BodyView body_view(Db *db, const Body *body) {
    BodyView view = {.db = db, .body = body};
    FOR_EACH (expr, body->nodes) {
        if (expr->kind != EXPR_ALIAS && expr->kind != EXPR_FOR_EACH) continue;
        if (!view.binders) view.binders = ARENA_NEW(db_scratch(db), const Expr *, body->locals.count);
        view.binders[expr->index + (expr->kind == EXPR_FOR_EACH)] = expr;
    }
    return view;
}

static const Expr *binder_of(const BodyView *view, const Expr *place) {
    return place->kind == EXPR_LOCAL && view->binders ? view->binders[place->index] : NULL;
}

bool static_is_mutable(Db *db, InstanceId instance) {
    const Instance *head = instance_of(db, instance);
    if (head->kind == INSTANCE_REQUIRED) return body_of(db, instance).requirement == REQUIRED_MUTABLE_STATIC;
    return item_root(db, head->item)->flags & NODE_MUTABLE;
}

static void freeze(Standing *standing, Frozen reason, const Expr *culprit) {
    if (standing->frozen == FROZEN_SHARED) return;
    standing->frozen = reason;
    standing->frozen_by = culprit;
}

static void fix(Standing *standing, Fixed reason, const Expr *culprit) {
    if (standing->fixed != FIXED_NOT && standing->fixed != FIXED_SELF) return;
    standing->fixed = reason;
    standing->fixed_by = culprit;
}

// A `ref mut` gives its authority even from an immutable holder, but not from behind a shared reference.
static void pass_reference(Db *db, Standing *standing, const Expr *holder) {
    standing->is_indirect = true;
    if (!type_is_mutable(db, type_underlying(db, holder->type))) freeze(standing, FROZEN_SHARED, holder);
    if (standing->frozen != FROZEN_SHARED) standing->frozen = FROZEN_NOT;
}

Standing elements_standing(const BodyView *view, const Expr *sequence) {
    Db *db = view->db;
    Standing standing = place_standing(view, sequence);
    TypeId type = type_underlying(db, sequence->type);
    if (type_kind(db, type) == TYPE_SLICE) pass_reference(db, &standing, sequence);
    if (type_kind(db, type) == TYPE_VARIADIC) freeze(&standing, FROZEN_PACK, sequence);
    if (type_is_set(db, type) || type_is(db, type, CORE_STRING) || type_is(db, type, CORE_STRING_VIEW))
        freeze(&standing, FROZEN_KEY, sequence);
    fix(&standing, FIXED_ELEMENT, sequence);
    return standing;
}

static Standing local_standing(const BodyView *view, const Expr *place) {
    const Expr *binder = binder_of(view, place);
    if (binder && binder->kind == EXPR_ALIAS) return place_standing(view, expr_child(binder, 0));
    if (binder) return elements_standing(view, expr_child(binder, 0));
    uint32_t flags = view->body->locals.items[place->index].flags;
    Standing standing = {.root = place};
    if (!(flags & (LOCAL_MUTABLE | LOCAL_CONSTRUCTED | LOCAL_HIDDEN))) freeze(&standing, FROZEN_LOCAL, place);
    if ((flags & (LOCAL_SELF | LOCAL_CONSTRUCTED | LOCAL_CAPTURE)) == LOCAL_SELF &&
        type_kind(view->db, place->type) == TYPE_REFERENCE) {
        standing.in_self = true;
        fix(&standing, FIXED_SELF, place);
    }
    return standing;
}

static bool is_being_constructed(const BodyView *view, const Expr *place) {
    return place->kind == EXPR_LOCAL && view->body->locals.items[place->index].flags & LOCAL_CONSTRUCTED;
}

static Standing part_standing(const BodyView *view, const Expr *place) {
    Db *db = view->db;
    const Expr *whole = expr_child(place, 0);
    Standing standing = place_standing(view, whole);
    const Shape *shape = shape_of(db, whole->type);
    if (shape->destructor.hash && place->kind != EXPR_NARROWED) fix(&standing, FIXED_FREE, whole);
    if (shape->flags & SHAPE_OVERLAPPING) fix(&standing, FIXED_FOREIGN, whole);
    if (place->kind == EXPR_UNDERLYING && type_has_contracts(db, whole->type))
        freeze(&standing, FROZEN_CONSTRAINED, whole);
    if (place->kind != EXPR_FIELD) return standing;

    if (standing.fixed == FIXED_SELF && type_kind(db, whole->type) == TYPE_STRUCT) standing.fixed = FIXED_NOT;
    if (type_kind(db, whole->type) == TYPE_PACK) {
        freeze(&standing, FROZEN_PACK, whole);
        fix(&standing, FIXED_PACK, whole);
    }
    if (place->index == 0 && type_is(db, whole->type, CORE_ENTRY)) freeze(&standing, FROZEN_KEY, whole);
    ItemId binding = place->index < shape->parts.count ? shape->parts.items[place->index].binding : (ItemId){0};
    if (binding.hash && !(item_root(db, binding)->flags & NODE_MUTABLE) && !is_being_constructed(view, whole))
        freeze(&standing, FROZEN_BINDING, place);
    return standing;
}

Standing place_standing(const BodyView *view, const Expr *place) {
    Standing standing = {.root = place};
    switch (place->kind) {
    case EXPR_LOCAL: return local_standing(view, place);
    case EXPR_STATIC:
        if (!static_is_mutable(view->db, place->instance)) freeze(&standing, FROZEN_STATIC, place);
        fix(&standing, FIXED_STATIC, place);
        return standing;
    case EXPR_DEREFERENCE: {
        const Expr *holder = expr_child(place, 0);
        standing = place_standing(view, holder);
        bool is_receiver = standing.in_self && !standing.is_indirect;
        pass_reference(view->db, &standing, holder);
        if (!is_receiver) fix(&standing, FIXED_REFERENT, holder);
        return standing;
    }
    case EXPR_FIELD:
    case EXPR_PAYLOAD:
    case EXPR_NARROWED:
    case EXPR_UNDERLYING: return part_standing(view, place);
    case EXPR_ELEMENT:
    case EXPR_ENTRY: return elements_standing(view, expr_child(place, 0));
    default: return standing;
    }
}

// The operand of a projection, which looks through references by itself.
static const char *show_operand(const BodyView *view, const Expr *place) {
    const Expr *binder = binder_of(view, place);
    if (binder && binder->kind == EXPR_ALIAS) return show_operand(view, expr_child(binder, 0));
    return place_show(view, place->kind == EXPR_DEREFERENCE ? expr_child(place, 0) : place);
}

static const char *show_part(const BodyView *view, const Expr *place) {
    Db *db = view->db;
    const Expr *whole = expr_child(place, 0);
    const Shape *shape = shape_of(db, whole->type);
    const char *operand = show_operand(view, whole);
    if (type_is(db, whole->type, CORE_ENTRY)) return operand;
    if (place->index >= shape->parts.count) return db_format(db, "%s[%u]", operand, place->index);
    return db_format(db, "%s.%s", operand, db_spelling(db, shape->parts.items[place->index].name));
}

static const char *show_local(const BodyView *view, const Expr *place) {
    const Expr *binder = binder_of(view, place);
    if (binder && binder->kind == EXPR_ALIAS) return place_show(view, expr_child(binder, 0));
    if (binder) return db_format(view->db, "%s[_]", show_operand(view, expr_child(binder, 0)));
    Symbol name = view->body->locals.items[place->index].name;
    return name.hash ? db_spelling(view->db, name) : "(temporary)";
}

const char *place_show(const BodyView *view, const Expr *place) {
    Db *db = view->db;
    switch (place->kind) {
    case EXPR_LOCAL: return show_local(view, place);
    case EXPR_STATIC: return instance_show_briefly(db, place->instance);
    case EXPR_DEREFERENCE: {
        const char *holder = place_show(view, expr_child(place, 0));
        return strcmp(holder, "self") == 0 ? holder : db_format(db, "*%s", holder);
    }
    case EXPR_FIELD:
    case EXPR_PAYLOAD: return show_part(view, place);
    case EXPR_NARROWED:
    case EXPR_UNDERLYING: return place_show(view, expr_child(place, 0));
    case EXPR_ELEMENT:
    case EXPR_ENTRY: return db_format(db, "%s[_]", show_operand(view, expr_child(place, 0)));
    default: return "(temporary)";
    }
}

Transfer expr_transfer(const BodyView *view, const Expr *expr) {
    if (expr->kind == EXPR_COPY || expr->kind == EXPR_SPREAD) return TRANSFER_COPY;
    if (expr->kind != EXPR_MOVE && expr->kind != EXPR_TAKE && expr->kind != EXPR_DISCARD) return TRANSFER_NONE;
    const Expr *place = expr_child(expr, 0);
    if (!expr_kind_is_place(place->kind)) return TRANSFER_NONE;
    if (expr->kind == EXPR_TAKE && place->type.hash < INTERN_RESERVED_IDS) return TRANSFER_COPY;
    Traits traits = *type_traits(view->db, place->type);
    if (expr->kind == EXPR_TAKE && (traits & TRAIT_COPYABLE || !(traits & TRAIT_VALID))) return TRANSFER_COPY;
    Standing standing = place_standing(view, place);
    bool may_copy = traits & TRAIT_PERHAPS_COPYABLE;
    if (expr->kind == EXPR_TAKE && may_copy && (standing.fixed || standing.in_self)) return TRANSFER_COPY;
    if (expr->kind == EXPR_DISCARD && traits & TRAIT_COPYABLE && standing.in_self) return TRANSFER_NONE;
    // `<-pack...` is a move of each element.
    bool is_handed_over = standing.fixed == FIXED_PACK && expr->kind == EXPR_MOVE && expr->flags & EXPR_IMPLICIT;
    if (!standing.fixed || is_handed_over) return TRANSFER_MOVE;
    return expr->kind == EXPR_DISCARD && may_copy ? TRANSFER_NONE : TRANSFER_REFUSED;
}

bool expr_drops(const Expr *parent, const Expr *child) {
    if (child->type.hash < INTERN_RESERVED_IDS) return false;
    bool has_value = parent->type.hash > TYPE_NEVER;
    if (parent->kind == EXPR_BLOCK) return !has_value || child != expr_child(parent, parent->count - 1);
    return !has_value && (parent->kind == EXPR_MATCH || parent->kind == EXPR_TRY);
}

const Expr *body_lambda(const Body *body, uint32_t number) {
    for (size_t index = 0; number && index < body->nodes.count; index++) {
        const Expr *expr = &body->nodes.items[index];
        if (expr->kind == EXPR_LAMBDA && expr->index == number) return expr;
    }
    return NULL;
}

const Expr *expr_changed_place(const BodyView *view, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_ASSIGN:
    case EXPR_INSERT: return expr_child(expr, 0);
    case EXPR_BORROW:
        return (expr->flags & (EXPR_MUTABLE | EXPR_RECEIVER)) == EXPR_MUTABLE ? expr_child(expr, 0) : NULL;
    case EXPR_SLICE: return expr->flags & EXPR_MUTABLE ? expr_child(expr, 0) : NULL;
    case EXPR_CALL_VALUE: {
        const Expr *callee = expr_child(expr, 0);
        bool is_exclusive = type_is_mutable(view->db, type_underlying(view->db, callee->type));
        return is_exclusive && expr_kind_is_place(callee->kind) ? callee : NULL;
    }
    default: return NULL;
    }
}

const Expr *call_receiver_place(const Expr *call) {
    if (call->kind != EXPR_CALL || call->count == 0) return NULL;
    const Expr *receiver = expr_child(call, 0);
    if (receiver->kind == EXPR_VIEW) receiver = expr_child(receiver, 0);
    return receiver->kind == EXPR_BORROW && receiver->flags & EXPR_RECEIVER ? expr_child(receiver, 0) : NULL;
}

InstanceId function_as_called(Db *db, InstanceId function) {
    const Instance *callee = instance_of(db, function);
    if (callee->kind != INSTANCE_ITEM || callee->count == 0) return function;
    if (!(item_signature(db, callee->item)->flags & SIGNATURE_REQUIREMENT)) return function;
    TypeKind self = type_kind(db, callee->arguments[callee->count - 1]);
    if (self == TYPE_INTERFACE || self == TYPE_PARAMETER) return function;
    InstanceId implementation = requirement_implementation(db, function);
    return implementation.hash ? implementation : function;
}

bool call_is_arena_method(Db *db, const Expr *call, const char *name) {
    const Expr *receiver = call_receiver_place(call);
    if (!receiver || !type_is(db, receiver->type, CORE_ARENA)) return false;
    return strcmp(db_spelling(db, item_of(db, instance_of(db, call->instance)->item)->name), name) == 0;
}
