// Failed checks: to the handler's local and its EXPR_CATCH, or a panic.
#include "queries/ir/cleanup/cleanup.h"
#include "queries/ir/emit/dynamic.h"

// Takes over `error`, whose type is `void` for a `None`.
static void raise_error(Translator *t, const Expr *expr, TypeId type, IrReg error) {
    Builder *b = t->b;
    const Catch *catcher = variable_at(t, expr->handler)->catcher;
    TypeId caught = type_of_local(t, expr->handler);
    INVARIANT(catcher && (SAME(caught, type) || type_is(t->db, caught, CORE_ERROR)));
    if (object_scalar(b, caught)) {
        build_move(b, catcher->storage, error);
    } else if (catcher->storage) {
        build_emit(b, (IrInstruction){.op = IR_RESERVE, .a = catcher->storage});
        if (SAME(caught, type)) {
            object_write(b, type, catcher->storage, error);
        } else {
            error_widen(b, type, error, catcher->storage);
        }
    }
    cleanup_leave(t, catcher->exit);
}

void fail_unless(Translator *t, const Expr *expr, IrReg holds, Failure failure) {
    Builder *b = t->b;
    Label passed = build_unless(b, holds);
    if (b->reachable && expr->handler) {
        TypeId type = type_core(t->db, failure.error, NO_TYPES);
        raise_error(t, expr, type, object_variant(b, type, failure.variant, 0));
    }
    build_emit(b, (IrInstruction){.op = IR_PANIC, .flags = IR_CHECKED, .detail = failure.reason});
    build_place(b, passed);
}

IrReg fail_unless_success(Translator *t, const Expr *expr, TypeId type, IrReg carrier, PanicReason reason) {
    Builder *b = t->b;
    if (!b->reachable) return 0;
    type = type_underlying(t->db, type);
    bool is_option = type_is(t->db, type, CORE_OPTION);
    size_t success = is_option ? VARIANT_SOME : VARIANT_OK;
    Label succeeded = build_unless(b, object_holds(b, type, carrier, success));
    if (!expr->handler) {
        build_panic(b, reason, expr->kind == EXPR_UNWRAP ? db_text(t->db, expr->text) : TEXT(""));
    } else if (is_option) {
        raise_error(t, expr, PRIMITIVE(TYPE_VOID), 0);
    } else {
        TypeId error = type_argument(t->db, type, 1);
        raise_error(t, expr, error, object_view(b, error, object_payload(b, type, carrier, VARIANT_ERR)));
    }
    build_place(b, succeeded);
    return type_argument(t->db, type, 0).hash == TYPE_VOID ? 0 : object_payload(b, type, carrier, success);
}

IrReg fail_or_unwrap(Translator *t, const Expr *expr, Returned carrier, PanicReason reason, IrReg into) {
    IrReg success = fail_unless_success(t, expr, carrier.type, carrier.value, reason);
    if (!success) return 0;
    return object_read(t->b, type_argument(t->db, type_underlying(t->db, carrier.type), 0), success, into);
}

static void open_catch(Translator *t, const Expr *handler, Catch *catcher) {
    Builder *b = t->b;
    TypeId type = type_of_local(t, handler->index);
    catcher->exit = cleanup_exit(t);
    catcher->storage =
        object_is_aggregate(b, type) ? build_unreserved_slot(b, type) : build_variable(b, object_scalar(b, type));
    variable_at(t, handler->index)->catcher = catcher;
}

static void translate_catch(Translator *t, const Expr *handler, Join join, Label done) {
    const Catch *catcher = variable_at(t, handler->index)->catcher;
    build_place(t->b, catcher->exit.label);
    Scope scope = scope_open(t, handler);
    variable_bind(t, handler->index, catcher->storage, build_next(t->b));
    join_give(t, join, expr_child(handler, 0));
    scope_close(t, scope);
    build_jump(t->b, done);
}

IrReg translate_try(Translator *t, const Expr *expr, IrReg into) {
    Builder *b = t->b;
    Catch *catchers = ARENA_NEW(db_scratch(t->db), Catch, expr->count);
    bool recovers = false;
    FOR_OPERANDS (handler, expr, 1) {
        open_catch(t, handler, catchers++);
        recovers |= expr_child(handler, 0)->type.hash != TYPE_NEVER;
    }
    uint32_t height = cleanup_height(t);
    Join join = join_begin(t, expr, into);
    bool was_conditional = t->is_conditional;
    t->is_conditional |= recovers;
    join_give(t, join, expr_child(expr, 0));
    t->is_conditional = was_conditional;
    Label done = build_label(b);
    build_jump(b, done);

    // A failure has ended the operand's temporaries by the time that a handler runs.
    size_t count = cleanup_height(t) - height;
    Entry *temporaries = count ? arena_copy(db_scratch(t->db), t->entries.items + height, count * sizeof(Entry)) : NULL;
    t->entries.count = height;
    FOR_OPERANDS (handler, expr, 1) translate_catch(t, handler, join, done);
    for (size_t i = 0; i < count; i++) PUSH(t->db, &t->entries, temporaries[i]);
    build_place(b, done);
    return join.reg;
}
