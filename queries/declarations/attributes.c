// The closed set of attributes: what each attaches to, and the form of its arguments.
#include "queries/declarations/rules.h"
#include "queries/plan/plan.h"

enum {
    ON_FILE = 1 << 0,
    ON_TOP_LEVEL = 1 << 1,
    ON_FUNCTION = 1 << 2,
    ON_ACCESSOR = 1 << 3, // and `init` and `free`
    ON_LAMBDA = 1 << 4,   // a `let` that binds one
    ON_TYPE = 1 << 5,
    ON_EXTERN = 1 << 6,
    ON_MODULE_VARIABLE = 1 << 7,
};

typedef enum { FORM_BARE, FORM_SELECTOR, FORM_SYMBOL, FORM_VECTOR, FORM_ADDRESS } Form;

typedef struct {
    const char *name;
    unsigned places;
    Form form;
    const char *where;
} Attribute;

#define ON_CALLABLES "a function or a method"

static const Attribute ATTRIBUTES[] = {
    {"target", ON_FILE | ON_TOP_LEVEL, FORM_SELECTOR, "a file, an import or a top-level declaration"},
    {"when", ON_TOP_LEVEL, FORM_SELECTOR, "an import or a top-level declaration"},
    {"noCopy", ON_TYPE, FORM_BARE, "the declaration of a type"},
    {"noAlloc", ON_FUNCTION, FORM_BARE, ON_CALLABLES},
    {"noPanic", ON_FUNCTION | ON_ACCESSOR | ON_LAMBDA, FORM_BARE,
     "a function, a method, `init`, `free`, one accessor, or a `let` that binds a lambda"},
    {"noBlock", ON_FUNCTION, FORM_BARE, ON_CALLABLES},
    {"interruptSafe", ON_FUNCTION, FORM_BARE, ON_CALLABLES},
    {"isr", ON_FUNCTION, FORM_BARE, ON_CALLABLES},
    {"interrupt", ON_FUNCTION, FORM_VECTOR, ON_CALLABLES},
    {"address", ON_MODULE_VARIABLE, FORM_ADDRESS, "a module-level `let`"},
    {"link_name", ON_EXTERN, FORM_SYMBOL, "an `extern` function"},
};

const char *attribute_name(size_t index) {
    return index < COUNT_OF(ATTRIBUTES) ? ATTRIBUTES[index].name : NULL;
}

static const Attribute *find_attribute(const Declaration *declaration, const Node *written) {
    Db *db = declaration->db;
    Text name = db_text(db, node_child(written, 0)->text);
    Nearest nearest = {.wanted = name};
    for (size_t i = 0; i < COUNT_OF(ATTRIBUTES); i++) {
        if (text_equal(name, text_of(ATTRIBUTES[i].name))) return &ATTRIBUTES[i];
    }
    for (size_t i = 0; i < COUNT_OF(ATTRIBUTES); i++) nearest_offer(&nearest, text_of(ATTRIBUTES[i].name));
    report(db, DIAG_UNKNOWN_ATTRIBUTE, declaration_site(declaration, written), "there is no attribute `@%.*s`",
           TEXT_ARG(name));
    if (nearest.best.size) report_help(db, "did you mean `@%.*s`?", TEXT_ARG(nearest.best));
    return NULL;
}

// NULL if the arguments have the form, else what they should be.
static const char *wanted_arguments(Db *db, Form form, const Node *written) {
    size_t count = node_count(written) - 1;
    const Node *last = node_child(written, count);
    switch (form) {
    case FORM_BARE: return count ? "no arguments" : NULL;
    case FORM_SELECTOR: return NULL; // source selection has judged them
    case FORM_SYMBOL:
        return count == 1 && last->kind == NODE_STRING && db_text(db, last->text).size ? NULL
                                                                                       : "one non-empty string literal";
    case FORM_VECTOR: return written_vector(written) ? NULL : "`vector:` and a number or `Interrupt.Name`";
    case FORM_ADDRESS: break;
    }
    bool is_alias = count == 2 && last->kind == NODE_NAME && symbol_is(last->text, "alias");
    return count == 1 || is_alias ? NULL : "an endpoint or an integer, and then perhaps `alias`";
}

static bool check_list(const Declaration *declaration, const Node *list, unsigned places) {
    Db *db = declaration->db;
    const Node *seen[COUNT_OF(ATTRIBUTES)] = {0};
    size_t accepted = 0;
    FOR_CHILDREN (written, list, 0) {
        const Attribute *known = find_attribute(declaration, written);
        if (!known) continue;
        Site site = declaration_site(declaration, written);
        const Node **earlier = &seen[known - ATTRIBUTES];
        const char *wanted = wanted_arguments(db, known->form, written);
        if (*earlier) {
            report(db, DIAG_INVALID_ATTRIBUTE, site, "`@%s` is given twice", known->name);
            report_related(db, declaration_site(declaration, *earlier), "the first one");
        } else if (!(known->places & places)) {
            report(db, DIAG_INVALID_ATTRIBUTE, site, "`@%s` cannot stand on %s", known->name,
                   declaration_describe(db, declaration->id));
            report_help(db, "it attaches to %s", known->where);
        } else if (wanted) {
            report(db, DIAG_INVALID_ATTRIBUTE, site, "`@%s` takes %s", known->name, wanted);
        } else {
            accepted++;
        }
        *earlier = written;
    }
    return accepted == node_count(list);
}

static unsigned places_of(const Declaration *declaration) {
    Db *db = declaration->db;
    unsigned level = declaration->item->parent.hash ? 0 : ON_TOP_LEVEL;
    switch (declaration->item->kind) {
    case ITEM_MODULE: return ON_FILE;
    case ITEM_FUNCTION: return level | ON_FUNCTION | (node_present(declaration_part(declaration, 3)) ? ON_EXTERN : 0);
    case ITEM_GETTER:
    case ITEM_SETTER:
    case ITEM_INIT:
    case ITEM_FREE: return ON_ACCESSOR;
    case ITEM_INTERFACE: return level;
    case ITEM_BINDING: {
        unsigned places = level ? level | ON_MODULE_VARIABLE : 0;
        if (!item_attribute(db, declaration->id, "noPanic")) return places;
        Tree initializer = item_body(db, declaration->id)->tree;
        return initializer.count && tree_root(initializer)->kind == NODE_LAMBDA ? places | ON_LAMBDA : places;
    }
    default: return item_is_type(db, declaration->id) ? level | ON_TYPE : level;
    }
}

void rule_attributes(const Declaration *declaration) {
    const Node *list = node_child(declaration->root, ITEM_ATTRIBUTES);
    if (node_count(list) && check_list(declaration, list, places_of(declaration))) rule_handler(declaration);
}
