// Starting a checker, and how it reports.
#include "queries/types/check/checker.h"

Checker checker_for_header(Db *db, ItemId item) {
    const ItemTree *header = item_header(db, item);
    Checker checker = {.db = db,
                       .item = item,
                       .header = header->tree,
                       .name_log = name_log_for(db, item),
                       .generics = item_generics(db, item),
                       .in_library = item_in_library(db, item),
                       .failed = header->has_errors || !header->tree.count};
    checker.in_unsafe = checker.in_library;
    PUSH(db, &checker.locals, (Local){0});
    return checker;
}

Checker checker_for_required(const Checker *outer) {
    Checker checker = {.db = outer->db,
                       .item = outer->item,
                       .header = outer->header,
                       .body = outer->body,
                       .generics = outer->generics,
                       .arguments = outer->arguments,
                       .outer = outer,
                       .name_log = outer->name_log,
                       .iota = outer->iota,
                       .in_library = outer->in_library,
                       .is_required = true,
                       .in_unsafe = outer->in_unsafe};
    PUSH(checker.db, &checker.locals, (Local){0});
    return checker;
}

static bool holds(Tree tree, const Node *node) {
    return (uintptr_t)node - (uintptr_t)tree.items < tree.count * sizeof *node;
}

NodeRef node_ref(const Checker *checker, const Node *node) {
    if (holds(checker->body, node)) return NODE_IN_BODY + (NodeRef)(node - checker->body.items);
    return holds(checker->header, node) ? (NodeRef)(node - checker->header.items) : NODE_OF_NAME;
}

Site node_site(const Checker *checker, const Node *node) {
    return (Site){checker->item, node_ref(checker, node)};
}

ItemId checker_holder(const Checker *checker) {
    ItemId item = checker->item;
    for (; item.hash; item = item_of(checker->db, item)->parent) {
        NodeKind kind = item_of(checker->db, item)->kind;
        if (kind == ITEM_IMPL || kind == ITEM_INTERFACE) break;
    }
    return item;
}

TypeId checker_self_type(const Checker *checker) {
    Db *db = checker->db;
    ItemId holder = checker_holder(checker);
    if (!holder.hash) return (TypeId){0};
    if (item_of(db, holder)->kind == ITEM_IMPL)
        return type_substitute(db, *impl_target(db, holder), checker->arguments);
    uint32_t index = (uint32_t)item_generics(db, holder)->parameters.count;
    return type_make(db, (Type){.kind = TYPE_PARAMETER, .index = index, .item = holder}, NO_TYPES);
}

Draft *check_failed(Checker *checker, const Node *at) {
    return draft_leaf(checker, EXPR_NOTHING, at, PRIMITIVE(TYPE_ERROR));
}

Draft *check_error(Checker *checker, const Node *at, DiagnosticCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report_va(checker->db, code, node_site(checker, at), format, arguments);
    va_end(arguments);
    return check_failed(checker, at);
}

Draft *check_gap(Checker *checker, const Node *at, const char *construct) {
    report_gap(checker->db, node_site(checker, at), construct);
    return check_failed(checker, at);
}

Draft *check_needs_type(Checker *checker, const Node *at, const char *what) {
    if (checker->met_error_type) return check_failed(checker, at);
    Draft *failed = check_error(checker, at, DIAG_NEEDS_TYPE, "nothing here says which type %s has", what);
    report_help(checker->db, "write the type, as in `let name: Type := ...`");
    return failed;
}

void require_unsafe(Checker *checker, const Node *at, const char *what) {
    if (checker->in_unsafe) return;
    check_error(checker, at, DIAG_UNSAFE_REQUIRED, "%s needs an unsafe context", what);
    report_help(checker->db, "put it in `unsafe { ... }`");
}

bool is_core(const Checker *checker, TypeId type, CoreType core) {
    return type_is(checker->db, type, core);
}

const char *show(const Checker *checker, TypeId type) {
    return type_show(checker->db, type);
}

const char *spell(const Checker *checker, const Node *name) {
    return db_spelling(checker->db, name->text);
}
