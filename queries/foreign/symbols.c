// The symbols that a program imports from C and exports to it.
#include "queries/foreign/foreign.h"

#include "queries/plan/plan.h"
#include "queries/report/findings.h"
#include "queries/types/declared.h"

static const Node *abi_of(Db *db, ItemId item) {
    if (item_of(db, item)->kind != ITEM_FUNCTION || item_of(db, item)->parent.hash) return NULL;
    const Node *abi = node_child(item_root(db, item), ITEM_PARTS + 3);
    return abi->kind == NODE_STRING ? abi : NULL;
}

bool c_item_is_export(Db *db, ItemId item) {
    return abi_of(db, item) && item_root(db, item)->flags & NODE_HAS_BODY;
}

bool c_item_uses_c_abi(Db *db, ItemId function) {
    const Node *abi = abi_of(db, function);
    return abi && !symbol_is(abi->text, "Sec");
}

// NULL if there is none, or if it is malformed in a way that the rule for attributes reports.
static const Node *written_link_name(Db *db, ItemId function) {
    const Node *attribute = item_attribute(db, function, "link_name");
    const Node *name = attribute && node_count(attribute) == 2 ? node_child(attribute, 1) : NULL;
    return name && name->kind == NODE_STRING && db_text(db, name->text).size ? name : NULL;
}

Text c_link_name(Db *db, ItemId function) {
    const Node *name = written_link_name(db, function);
    return db_text(db, name ? name->text : item_of(db, function)->name);
}

ItemList compute_file_foreign_functions(Db *db, FileId key) {
    Array(ItemId) functions = {0};
    const ItemList *items = active_items(db, key);
    FOR_EACH (item, *items) {
        if (abi_of(db, *item)) PUSH(db, &functions, *item);
    }
    ItemList list;
    KEEP(db, list, functions);
    return list;
}

// NULL if the function may have this symbol. Only an import may name a version, after `@`.
static const char *symbol_fault(Text symbol, bool is_export) {
    for (size_t i = 0; i < symbol.size; i++) {
        char byte = symbol.bytes[i];
        if ((unsigned char)byte <= ' ' || strchr("\x7F\"\\%*?[,", byte) || (is_export && byte == '@'))
            return "it holds a character that no C symbol can";
    }
    if (strchr(".@", symbol.bytes[0]) || text_starts_with(symbol, TEXT("llvm.")) ||
        text_starts_with(symbol, TEXT("__sec_")))
        return "it is reserved for the compiler";
    bool starts_program = text_equal(symbol, TEXT("main")) || text_equal(symbol, TEXT("_start"));
    return is_export && starts_program ? "the program's start-up code defines it" : NULL;
}

// Bindings may differ in what a pointer points to, or in which name they give to one scalar.
static bool travel_alike(Db *db, TypeId left_id, TypeId right_id) {
    const Type *left = type_of(db, left_id);
    const Type *right = type_of(db, right_id);
    if (left->count != right->count || left->index != right->index) return false;
    for (size_t i = 0; i < left->count; i++) {
        Scalar scalar = type_scalar(db, left->arguments[i]);
        if (scalar != type_scalar(db, right->arguments[i])) return false;
        if (!scalar && !SAME(left->arguments[i], right->arguments[i])) return false;
    }
    return true;
}

typedef struct {
    Db *db;
    Map declarations; // by symbol: its export, or else its first import
    Array(ItemId) exports;
} Symbols;

static void check_against(Db *db, ItemId function, ItemId other) {
    Text symbol = c_link_name(db, function);
    TypeId own = c_signature_of_item(db, function);
    TypeId others = c_signature_of_item(db, other);
    if (c_item_is_export(db, function) && c_item_is_export(db, other)) {
        report(db, DIAG_SYMBOL_CONFLICT, site_of_item(function), "the symbol `%s` is exported twice", symbol.bytes);
        report_help(db, "give one of them another symbol with `@link_name`");
    } else if (own.hash && others.hash && !travel_alike(db, own, others)) {
        report(db, DIAG_SYMBOL_CONFLICT, site_of_item(function), "the symbol `%s` is declared with two signatures",
               symbol.bytes);
        report_label(db, "this is `%s`", type_show(db, own));
    } else {
        return;
    }
    report_related(db, site_of_item(other), "it is `%s` here", others.hash ? type_show(db, others) : symbol.bytes);
}

static void declare(Symbols *symbols, ItemId function) {
    Db *db = symbols->db;
    Text symbol = c_link_name(db, function);
    bool is_export = c_item_is_export(db, function);
    const char *fault = symbol.size ? symbol_fault(symbol, is_export) : NULL;
    if (fault) {
        const Node *name = written_link_name(db, function);
        report(db, DIAG_INVALID_SYMBOL, name ? item_site(db, function, name) : site_of_item(function),
               "`%s` cannot have this symbol", item_spelling(db, function));
        report_label(db, "%s", fault);
    }
    if (fault || !symbol.size) return;
    uint64_t *known = map_slot(db_scratch(db), &symbols->declarations, db_symbol(db, symbol).hash);
    ItemId other = {*known};
    if (!other.hash || is_export) *known = function.hash;
    if (other.hash) check_against(db, function, other);
    if (is_export) PUSH(db, &symbols->exports, function);
}

ItemList compute_program_exports(Db *db, ModuleId key) {
    Symbols symbols = {.db = db};
    const ModuleList *modules = program_modules(db, key);
    FOR_EACH (module, *modules) {
        const FileList *files = module_files(db, *module);
        FOR_EACH (file, *files) {
            const ItemList *functions = file_foreign_functions(db, *file);
            FOR_EACH (function, *functions) declare(&symbols, *function);
        }
    }
    ItemList list;
    KEEP(db, list, symbols.exports);
    return list;
}
