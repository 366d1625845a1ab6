// Public declarations that plans choose between must agree. Excluded source is never resolved, so they are compared as
// they are written.
#include "core/base/order.h"
#include "queries/declarations/rules.h"
#include "queries/plan/plan.h"

#include <stdlib.h>

typedef struct {
    Symbol name;
    size_t order;
    ItemId item;
    uint64_t selector; // a hash of its selectors and its file's
    bool is_active;
} Variant;

typedef Array(Variant) Variants;

// The `module` line, if it selects the file.
static ItemId file_selector(Db *db, FileId file) {
    const ItemList *items = file_items(db, file);
    const Item *first = items->count ? item_of(db, items->items[0]) : NULL;
    return first && first->kind == ITEM_MODULE && first->has_selector ? items->items[0] : (ItemId){0};
}

bool item_is_conditional(Db *db, ItemId item) {
    return item_of(db, item)->has_selector || file_selector(db, item_of(db, item)->file).hash;
}

// A type parameter counts by its position among `generics`, not by its name.
static void add_syntax(Fingerprint *sum, const Node *node, const Node *generics) {
    Node copy = *node;
    copy.children = 0;
    copy.flags &= ~NODE_PARENTHESIZED;
    for (size_t i = 0; generics && node->kind == NODE_NAME && i < node_count(generics); i++) {
        if (SAME(node_child(node_child(generics, i), 0)->text, node->text)) copy.count = i;
    }
    FINGERPRINT_VALUE(sum, copy);
    FOR_CHILDREN (child, node, 0) add_syntax(sum, child, generics);
}

static uint64_t hash_syntax(const Node *root, const Node *node) {
    Fingerprint sum = {0};
    add_syntax(&sum, node, node_child(root, ITEM_GENERICS));
    return sum.low;
}

static bool differs(const Node *left, const Node *right, size_t child) {
    return hash_syntax(left, node_child(left, child)) != hash_syntax(right, node_child(right, child));
}

static uint64_t hash_parameters(const Node *root) {
    Fingerprint sum = {0};
    FOR_CHILDREN (parameter, node_child(root, ITEM_PARTS), 0) {
        FINGERPRINT_VALUE(&sum, parameter->flags);
        add_syntax(&sum, node_child(parameter, 1), node_child(root, ITEM_GENERICS));
    }
    return sum.low | 1;
}

// The public fields, variants or enum members, in any order. A member's value is not part of the surface.
static uint64_t hash_surface(Db *db, const Node *root) {
    uint64_t surface = 0;
    FOR_CHILDREN (part, node_child(root, ITEM_PARTS), 0) {
        Symbol name = node_child(part, 0)->text;
        if (name_visibility(db, name) != VISIBLE_EVERYWHERE) continue;
        uint64_t type = part->kind == NODE_ENUM_MEMBER ? 0 : hash_syntax(root, node_child(part, 1));
        surface += hash_bytes(&name, sizeof name, type);
    }
    return surface;
}

// What two variants disagree about; NULL if they agree.
static const char *disagreement(Db *db, const Node *left, const Node *right) {
    if (left->kind != right->kind) return "what kind of declaration it is";
    if (differs(left, right, ITEM_GENERICS)) return "its type parameters";
    switch (left->kind) {
    case ITEM_FUNCTION:
        if (hash_parameters(left) != hash_parameters(right)) return "its parameters";
        if (differs(left, right, ITEM_PARTS + 1)) return "its result";
        if ((left->flags ^ right->flags) & NODE_UNSAFE_FN) return "whether it is unsafe";
        return differs(left, right, ITEM_PARTS + 3) ? "its ABI" : NULL;
    case ITEM_BINDING: {
        if ((left->flags ^ right->flags) & NODE_MUTABLE) return "whether it is mutable";
        bool are_typed = node_present(node_child(left, ITEM_PARTS)) && node_present(node_child(right, ITEM_PARTS));
        return are_typed && differs(left, right, ITEM_PARTS) ? "its type" : NULL;
    }
    case ITEM_STRUCT: return hash_surface(db, left) != hash_surface(db, right) ? "its public fields" : NULL;
    case ITEM_UNION:
    case ITEM_ENUM: return hash_surface(db, left) != hash_surface(db, right) ? "its members" : NULL;
    default: return NULL;
    }
}

static void compare_pair(Db *db, const Variant *later, const Variant *earlier) {
    if (later->is_active && earlier->is_active) return; // overloads, or an overlap that is reported as one
    const char *what = disagreement(db, item_root(db, earlier->item), item_root(db, later->item));
    if (!what) return;
    report(db, DIAG_VARIANTS_DISAGREE, site_of_item(later->item), "the variants of `%s` disagree about %s",
           db_spelling(db, later->name), what);
    report_related(db, site_of_item(earlier->item), "the first variant");
    report_note(db, "a public declaration looks the same to its users in every plan");
}

// Where one selector has several functions of the name they are overloads, and each is paired by its parameters.
static void compare_group(Db *db, const Variant *group, size_t count) {
    Map selectors = {0};
    bool is_overloaded = false;
    for (size_t i = 0; i < count; i++) is_overloaded |= !map_add(db_scratch(db), &selectors, group[i].selector);
    Map firsts = {0};
    for (size_t i = 0; i < count; i++) {
        const Node *root = item_root(db, group[i].item);
        uint64_t pairing = is_overloaded && root->kind == ITEM_FUNCTION ? hash_parameters(root) : 1;
        uint64_t *first = map_slot(db_scratch(db), &firsts, pairing);
        if (*first) {
            compare_pair(db, &group[i], &group[*first - 1]);
        } else {
            *first = i + 1;
        }
    }
}

static uint64_t hash_selectors(Db *db, ItemId item, ItemId file) {
    const Node *selectors[] = {item_attribute(db, item, "target"), item_attribute(db, item, "when"),
                               file.hash ? item_attribute(db, file, "target") : NULL};
    Fingerprint sum = {0};
    for (size_t i = 0; i < COUNT_OF(selectors); i++) {
        if (selectors[i]) add_syntax(&sum, selectors[i], NULL);
    }
    return sum.low | 1;
}

static void collect_variants(Db *db, FileId file, Variants *variants) {
    ItemId selector = file_selector(db, file);
    bool file_is_active = !selector.hash || item_is_selected(db, selector);
    const ItemList *items = file_items(db, file);
    FOR_EACH (id, *items) {
        const Item *item = item_of(db, *id);
        if (item->parent.hash || !(item->has_selector || selector.hash)) continue;
        if (item->kind != ITEM_FUNCTION && item->kind != ITEM_BINDING && !item_is_type(db, *id)) continue;
        if (item_header(db, *id)->has_errors || name_visibility(db, item->name) != VISIBLE_EVERYWHERE) continue;
        // Each kind of target has its own form of entry point, which nothing imports.
        if (symbol_is(item->name, "main")) continue;
        bool is_active = file_is_active && item_is_selected(db, *id);
        PUSH(db, variants, (Variant){item->name, variants->count, *id, hash_selectors(db, *id, selector), is_active});
    }
}

static int compare_variants(const void *left_variant, const void *right_variant) {
    const Variant *left = left_variant;
    const Variant *right = right_variant;
    if (!SAME(left->name, right->name)) return left->name.hash < right->name.hash ? -1 : 1;
    return ORDER_OF(left->order, right->order);
}

void rule_variants(Db *db, ModuleId module) {
    Variants variants = {0};
    const FileList *files = module_files(db, module);
    FOR_EACH (file, *files) collect_variants(db, *file, &variants);
    if (!variants.count) return;
    qsort(variants.items, variants.count, sizeof *variants.items, compare_variants);
    for (size_t first = 0, end = 0; first < variants.count; first = end) {
        while (end < variants.count && SAME(variants.items[end].name, variants.items[first].name)) end++;
        compare_group(db, &variants.items[first], end - first);
    }
}
