// `c::` names and `c::fn` types.
#include "queries/types/check/foreign.h"

bool is_c_word(const Node *node, const char *word) {
    return node->kind == NODE_C_NAME && node_count(node) == 1 && symbol_is(node_child(node, 0)->text, word);
}

static Draft *report_unknown(Checker *checker, const Node *node, const char *name) {
    Db *db = checker->db;
    if (is_c_word(node, "flex")) {
        return check_error(checker, node, DIAG_INVALID_C_FIELD,
                           "`c::flex[T]` can only be the last field of an `extern \"C\"` struct");
    }
    if (is_c_word(node, "callback"))
        return check_error(checker, node, DIAG_INVALID_CALLBACK, "`c::callback` needs a function: `c::callback(F)`");
    Nearest nearest = {.wanted = text_of(name)};
    CNames visible = c_names_visible(db, item_of(db, checker->item)->file);
    FOR_EACH (known, visible) nearest_offer(&nearest, *known);
    Draft *failed = check_error(checker, node, DIAG_UNKNOWN_NAME, "there is no C type `%s`", name);
    for (CoreType core = CORE_C_SIZE; core <= CORE_C_ARGUMENT_LIST; core++) {
        if (text_ends_with(text_of(core_spelling(core)), text_of(name + 1)))
            nearest.best = text_of(core_spelling(core));
    }
    if (nearest.best.size) {
        report_help(db, "did you mean `%.*s`?", TEXT_ARG(nearest.best));
    } else {
        report_help(db, "no headers are read: declare it with `@cAlias(name: \"%s\", target: ...)`", name);
    }
    return failed;
}

Meaning c_name_meaning(Checker *checker, const Node *node) {
    Db *db = checker->db;
    TextBuffer spelling = {.arena = db_scratch(db)};
    text_append(&spelling, TEXT("c"));
    FOR_CHILDREN (word, node, 0) {
        if (word->kind != NODE_NAME) return means_value(check_failed(checker, node));
        text_appendf(&spelling, "::%s", spell(checker, word));
    }
    const char *name = text_finish(&spelling).bytes;
    TypeId type = {0};
    if (c_name_find(db, item_of(db, checker->item)->file, name, &type)) return means_type(checker, node, type);
    return means_value(report_unknown(checker, node, name));
}

static TypeId require_c_type(Checker *checker, const Node *at, TypeId type, CPosition position) {
    return c_require_type(checker->db, type, position, node_site(checker, at)) ? type : check_failed(checker, at)->type;
}

TypeId resolve_c_function_type(Checker *checker, const Node *node) {
    Db *db = checker->db;
    TypeArray parameters = {0};
    uint32_t variadic_index = 0;
    FOR_CHILDREN (parameter, node_child(node, 0), 0) {
        if (parameter->kind != NODE_PARAMETER) return check_failed(checker, parameter)->type;
        if (variadic_index) return check_error(checker, parameter, DIAG_INVALID_TYPE, "nothing can follow `...`")->type;
        const Node *written = node_child(parameter, 1);
        if (node_present(written)) {
            PUSH(db, &parameters, require_c_type(checker, written, resolve_value_type(checker, written), C_PARAMETER));
        } else {
            variadic_index = (uint32_t)parameters.count + 1;
        }
    }
    const Node *written = node_child(node, 1);
    TypeId result = require_c_type(checker, written, resolve_result_type(checker, written), C_RESULT);
    TypeId signature = c_signature(db, (TypeList){parameters.items, parameters.count}, result, variadic_index);
    return type_core(db, CORE_C_FUNCTION, TYPES(signature));
}
