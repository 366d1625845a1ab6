// Tasks, threads and `select`. They are typed, so that code which holds them can be evaluated on its other paths, but
// they do not run: reaching one is forbidden at compile time, and a live one is an implementation gap.
#include "queries/types/check/checker.h"

static Draft *unsupported(Checker *checker, const Node *at, const char *what) {
    Draft *text = draft_string(checker, at, db_symbol(checker->db, text_of(what)));
    return call_instance(checker, at, instance_of_core(checker->db, "_Unsupported", NO_TYPES), DRAFTS(text));
}

static Draft *after_unsupported(Checker *checker, const char *what, Draft *value) {
    return DRAFT(checker, EXPR_BLOCK, value->at, value->type, unsupported(checker, value->at, what), value);
}

static TypeId core_named(Checker *checker, const char *name, TypeList arguments) {
    return type_declared(checker->db, core_item(checker->db, name), arguments);
}

// A spawn block is a function body whose first `return` gives it its type. Only its errors and that type are kept.
static TypeId check_spawn_block(Checker *checker, const Node *block) {
    Activation *activation = checker->activation;
    if (!activation) return check_gap(checker, block, "a spawn block directly inside a compile-time value")->type;
    Activation saved = *activation;
    *activation = (Activation){.result = VOID, .infers_result = true};
    check_outside_loops(checker, block);
    TypeId result = activation->result;
    *activation = saved;
    return result;
}

Draft *check_spawn(Checker *checker, const Node *node) {
    const Node *kind = node_child(node, 0);
    const Node *work = node_child(node, 2);
    if (node_present(kind) && symbol_is(kind->text, "process")) return check_gap(checker, node, "`spawn process`");
    bool is_thread = node_present(kind) && symbol_is(kind->text, "thread");
    if (node_child(node, 1)->kind == NODE_LIST) {
        FOR_CHILDREN (entry, node_child(node, 1), 0) {
            if (entry->kind == NODE_ENTRY) check_value(checker, node_child(entry, 1), NO_HINT);
        }
    }
    Drafts steps = {0};
    PUSH(checker->db, &steps, unsupported(checker, node, is_thread ? "starting a thread" : "starting a task"));
    TypeId gives = NO_HINT;
    if (work->kind == NODE_BLOCK) {
        gives = check_spawn_block(checker, work);
    } else if (work->kind == NODE_CALL) {
        PUSH(checker->db, &steps, check_written(checker, work, NO_HINT));
        gives = steps.items[1]->type;
    } else {
        return check_error(checker, work, DIAG_INVALID_CALL, "`spawn` starts a call or a block");
    }
    TypeId handle = type_core(checker->db, is_thread ? CORE_THREAD : CORE_TASK, TYPES(gives));
    TypeId error = core_named(checker, is_thread ? "ThreadSpawnError" : "TaskSpawnError", NO_TYPES);
    return with_prelude(checker, steps,
                        draft_vacant(checker, node, type_core(checker->db, CORE_RESULT, TYPES(handle, error))));
}

bool is_handle(const Checker *checker, TypeId type) {
    return is_core(checker, type, CORE_TASK) || is_core(checker, type, CORE_THREAD);
}

static Draft *check_handle(Checker *checker, const Node *node) {
    Draft *handle = check_operand(checker, node, NO_HINT);
    if (draft_failed(handle) || is_handle(checker, handle->type)) return handle;
    return check_error(checker, node, DIAG_INVALID_OPERAND, "expected a `Task` or a `Thread`, found `%s`",
                       show(checker, handle->type));
}

static Draft *resolve_handle(Checker *checker, const Node *at, Draft *handle) {
    InstanceId resolve = instance_of_core(checker->db, "_Resolve", TYPES(handle->type));
    return call_instance(checker, at, resolve, DRAFTS(with_flags(draft_move(checker, at, handle), EXPR_IMPLICIT)));
}

Draft *check_await(Checker *checker, const Node *node) {
    Draft *handle = check_handle(checker, node_child(node, 0));
    if (draft_failed(handle)) return handle;
    Draft *outcome =
        draft_vacant(checker, node, core_named(checker, "TaskOutcome", type_arguments(checker->db, handle->type)));
    return DRAFT(checker, EXPR_BLOCK, node, outcome->type, resolve_handle(checker, node, handle),
                 unsupported(checker, node, "awaiting a task"), outcome);
}

static Draft *check_select_branches(Checker *checker, const Node *branch, const Node *end) {
    if (branch == end) return NULL;
    if (branch->kind != NODE_SELECT_BRANCH) return check_failed(checker, branch);
    const Node *keyword = node_child(branch, 0);
    const Node *name = node_child(branch, 1);
    const Node *operation = node_child(branch, 2);
    size_t scope = bindings_mark(checker);
    Drafts steps = {0};
    if (node_present(keyword) && symbol_is(keyword->text, "join")) {
        check_handle(checker, operation);
    } else if (node_present(operation)) {
        Draft *value = check_value(checker, operation,
                                   node_present(keyword) ? type_core(checker->db, CORE_DURATION, NO_TYPES) : NO_HINT);
        PUSH(checker->db, &steps,
             node_present(name) ? draft_let(checker, name, declare_local(checker, name, value->type, 0), value)
                                : value);
    }
    PUSH(checker->db, &steps, check_block(checker, node_child(branch, 3)));
    bindings_rewind(checker, scope);
    Draft *taken = draft_block(checker, branch, VOID, steps);
    if (branch + 1 == end) return taken;
    return DRAFT(checker, EXPR_IF, branch, VOID, draft_vacant(checker, branch, BOOL), taken,
                 check_select_branches(checker, branch + 1, end));
}

Draft *check_concurrent_statement(Checker *checker, const Node *node) {
    switch (node->kind) {
    case NODE_SELECT:
        if (!node_count(node)) return unsupported(checker, node, "`select`");
        return after_unsupported(
            checker, "`select`",
            check_select_branches(checker, node_child(node, 0), node_child(node, node_count(node))));
    case NODE_DETACH:
        return after_unsupported(checker, "detaching a task",
                                 resolve_handle(checker, node, check_handle(checker, node_child(node, 0))));
    case NODE_JOIN:
        return after_unsupported(checker, "joining a thread",
                                 resolve_handle(checker, node, check_handle(checker, node_child(node, 0))));
    default:
        return DRAFT(checker, EXPR_BLOCK, node, VOID, unsupported(checker, node, "cancelling a task"),
                     with_index(draft_leaf(checker, EXPR_PANIC, node, NEVER), PANIC_UNREACHABLE_REACHED));
    }
}
