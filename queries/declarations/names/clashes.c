// Declarations that share a name. One pass over a module's index finds them, so a name declared once costs no query.
#include "queries/declarations/names/confusables.h"
#include "queries/declarations/rules.h"
#include "queries/plan/plan.h"

void report_duplicate(Db *db, Symbol name, Site later, Site earlier) {
    report(db, DIAG_DUPLICATE, later, "`%s` is declared twice", db_spelling(db, name));
    report_label(db, "declared again here");
    report_related(db, earlier, "the first `%s`", db_spelling(db, name));
}

const DeclaredName *namespace_find_alike(Db *db, const Namespace *scope, Symbol name) {
    uint64_t found = map_get(&scope->indexes, name_skeleton(db, name));
    return found ? &scope->names.items[found - 1] : NULL;
}

void namespace_declare(Db *db, Namespace *scope, Symbol name, Site site) {
    uint64_t *slot = map_slot(db_scratch(db), &scope->indexes, name_skeleton(db, name));
    const DeclaredName *earlier = *slot ? &scope->names.items[*slot - 1] : NULL;
    if (!earlier) {
        *slot = scope->names.count + 1;
        PUSH(db, &scope->names, (DeclaredName){name, site});
    } else if (SAME(earlier->name, name)) {
        report_duplicate(db, name, site, earlier->site);
    } else {
        report_confusable(db, name, site, earlier->name, earlier->site);
    }
}

static void add_type(Db *db, Fingerprint *sum, TypeId written, TypeList arguments) {
    TypeId type = type_substitute(db, written, arguments);
    FINGERPRINT_VALUE(sum, type);
}

uint64_t overload_identity(Db *db, Member member) {
    const Signature *signature = item_signature(db, member.item);
    const Generics *generics = item_generics(db, member.item);
    const Item *item = item_of(db, member.item);
    uint64_t form[] = {item->kind, signature->flags & SIGNATURE_C_VARARGS, signature->parameters.count,
                       generics->parameters.count - generics->inherited};
    Fingerprint sum = {0};
    FINGERPRINT_VALUE(&sum, form);
    if (signature->flags & SIGNATURE_PACK) return (sum.low ^ item->tokens) | 1;
    FOR_EACH (parameter, signature->parameters) add_type(db, &sum, parameter->type, member.arguments);
    for (size_t i = generics->inherited; i < generics->parameters.count; i++) {
        const Constraints *constraints = parameter_constraints(db, generics->parameters.items[i].type);
        FINGERPRINT_VALUE(&sum, constraints->bounds);
        FOR_EACH (interface, constraints->interfaces) add_type(db, &sum, *interface, member.arguments);
    }
    return sum.low | 1;
}

// The function's own type parameters become those of `model`, so that their names and owners do not count.
static Member with_parameters_of(Db *db, ItemId function, ItemId model) {
    const Generics *generics = item_generics(db, function);
    TypeArray arguments = {0};
    FOR_EACH (parameter, generics->parameters) {
        Type own = {.kind = TYPE_PARAMETER, .index = (uint32_t)arguments.count, .item = model};
        PUSH(db, &arguments, arguments.count < generics->inherited ? parameter->type : type_make(db, own, NO_TYPES));
    }
    return (Member){function, {arguments.items, arguments.count}};
}

static void report_overload(Db *db, ItemId later, ItemId earlier) {
    report(db, DIAG_DUPLICATE, site_of_item(later), "`%s` is declared twice with the same parameter types",
           item_spelling(db, later));
    report_related(db, site_of_item(earlier), "the first declaration");
    report_note(db, "overloads differ in their parameter types; a result, an error type or `->` is not enough");
}

static void report_clash(Db *db, ItemId later, ItemId earlier) {
    const Item *item = item_of(db, later);
    if (!item->parent.hash && (item_is_conditional(db, later) || item_is_conditional(db, earlier))) {
        report(db, DIAG_VARIANTS_OVERLAP, site_of_item(later), "two variants of `%s` are active for `%s`",
               item_spelling(db, later), db->platform->name);
        report_related(db, site_of_item(earlier), "this one is active too");
        report_help(db, "make their selectors exclude each other; the more specific one does not win");
    } else if (item->kind == item_of(db, earlier)->kind && (item->kind == ITEM_FUNCTION || item->kind == ITEM_INIT)) {
        report_overload(db, later, earlier);
    } else {
        report_duplicate(db, item->name, site_of_item(later), site_of_item(earlier));
    }
}

bool compute_name_clashes(Db *db, NameKey key) {
    const ItemList *items = module_lookup(db, key);
    Map overloads = {0};
    ItemId first = {0}; // an `init` takes no name, so a member may be called that too
    FOR_EACH (item, *items) {
        NodeKind kind = item_of(db, *item)->kind;
        if (kind == ITEM_HARDWARE) continue;
        if (kind != ITEM_INIT && !first.hash) {
            first = *item;
        } else if (kind != ITEM_INIT && (kind != ITEM_FUNCTION || item_of(db, first)->kind != ITEM_FUNCTION)) {
            report_clash(db, *item, first);
            continue;
        }
        if (kind != ITEM_FUNCTION && kind != ITEM_INIT) continue;
        if (!(item_signature(db, *item)->flags & SIGNATURE_VALID)) continue;
        uint64_t identity = overload_identity(db, with_parameters_of(db, *item, items->items[0]));
        ItemId earlier = {map_get(&overloads, identity)};
        if (earlier.hash) {
            report_clash(db, *item, earlier);
        } else {
            *map_slot(db_scratch(db), &overloads, identity) = item->hash;
        }
    }
    return true;
}

static void find_repeated_tests(Db *db, ModuleId module) {
    Map tests = {0};
    const FileList *files = module_files(db, module);
    FOR_EACH (file, *files) {
        if (!file_holds_tests(db, *file)) continue;
        const ItemList *items = active_items(db, *file);
        FOR_EACH (id, *items) {
            const Item *item = item_of(db, *id);
            if (item->kind != ITEM_TEST || !item->name.hash) continue;
            uint64_t *first = map_slot(db_scratch(db), &tests, item->name.hash);
            if (*first) {
                report_duplicate(db, item->name, site_of_item(*id), site_of_item((ItemId){*first}));
            } else {
                *first = id->hash;
            }
        }
    }
}

// `alike` holds, for each owner and skeleton, the index of an entry plus 1. A unit's name has brackets of its own.
static void check_alike(Db *db, const ModuleIndex *index, size_t position, Map *alike) {
    const IndexEntry *entry = &index->items[position];
    uint64_t *slot = map_slot(db_scratch(db), alike, (name_skeleton(db, entry->name) ^ entry->owner.hash) | 1);
    if (!*slot) {
        *slot = position + 1;
        return;
    }
    const IndexEntry *earlier = &index->items[*slot - 1];
    if (earlier->order > entry->order) {
        *slot = position + 1;
        entry = earlier;
        earlier = &index->items[position];
    }
    report_confusable(db, entry->name, site_of_item(entry->item), earlier->name, site_of_item(earlier->item));
}

bool compute_module_declarations(Db *db, ModuleId key) {
    if (file_in_library(db, module_location(key))) return true;
    const ModuleIndex *index = module_index(db, key);
    Map alike = {0};
    for (size_t first = 0, end = 0; first < index->count; first = end) {
        const IndexEntry *entry = &index->items[first];
        while (end < index->count && SAME(index->items[end].owner, entry->owner) &&
               SAME(index->items[end].name, entry->name)) {
            end++;
        }
        if (!entry->name.hash) continue;
        check_alike(db, index, first, &alike);
        if (end - first > 1) report_adopt(db, name_clashes_ref(db, (NameKey){key, entry->owner, entry->name}));
    }
    find_repeated_tests(db, key);
    rule_variants(db, key);
    rule_vectors(db, key);
    return true;
}
