// Going from a name to its declaration, to that of its type, and to what implements it.
#include "queries/ide/inquiry.h"
#include "queries/types/declared.h"

static void add_module(Inquiry *inquiry, ItemId import) {
    Db *db = inquiry->db;
    FOR_EACH (found, *file_imports(db, item_of(db, import)->file)) {
        if (!SAME(found->item, import) || !found->module.hash) continue;
        FOR_EACH (file, *module_files(db, found->module)) ANSWER(inquiry, places, place_in_file(db, *file, 0, 0));
    }
}

void answer_definition(Inquiry *inquiry) {
    Db *db = inquiry->db;
    const FileItem *item = locate_item_at(inquiry, inquiry->question->offset);
    Site site;
    const Mention *mention = locate_mention_at(inquiry, inquiry->question->offset, &site);
    if (item && item_of(db, item->id)->kind == ITEM_IMPORT) {
        add_module(inquiry, item->id);
    } else if (mention && mention->kind == MENTION_MODULE) {
        add_module(inquiry, mention->target.item);
    } else if (mention && mention->kind != MENTION_BUILT_IN) {
        ANSWER(inquiry, places, place_of_site(db, locate_name(db, mention)));
    } else if (mention && mention->flags & MENTION_NAMES_TYPE) {
        answer_type_definition(inquiry);
    }
}

static TypeId type_of_mention(Db *db, const Mention *mention) {
    if (mention->type.hash || mention->kind != MENTION_ITEM) return mention->type;
    ItemId item = mention->target.item;
    if (item_is_type(db, item)) return type_declared(db, item, generics_identity(db, item));
    if (item_is_function(db, item)) return item_signature(db, item)->result;
    NodeKind kind = item_of(db, item)->kind;
    return kind == ITEM_BINDING || kind == ITEM_PROPERTY ? *binding_type(db, item) : (TypeId){0};
}

// The declared types in it, outermost first.
static void add_declared_types(Inquiry *inquiry, TypeId id, Map *seen) {
    Db *db = inquiry->db;
    const Type *type = type_of(db, id);
    if (type->kind < TYPE_STRUCT || type->kind > TYPE_FUNCTION || !map_add(db_scratch(db), seen, id.hash)) return;
    if (type->kind <= TYPE_PAYLOAD && type->item.hash)
        ANSWER(inquiry, places, place_of_site(db, site_of_item(type->item)));
    FOR_EACH (argument, type_arguments(db, id)) add_declared_types(inquiry, *argument, seen);
}

void answer_type_definition(Inquiry *inquiry) {
    Site site;
    const Mention *mention = locate_mention_at(inquiry, inquiry->question->offset, &site);
    if (mention) add_declared_types(inquiry, type_of_mention(inquiry->db, mention), &(Map){0});
}

static TypeList interfaces_of(Db *db, ItemId type) {
    return *type_interfaces(db, type_declared(db, type, generics_identity(db, type)));
}

static ItemArray implementers_of(const Inquiry *inquiry, ItemId interface) {
    Db *db = inquiry->db;
    ItemArray found = {0};
    FileArray files = locate_files(inquiry);
    FOR_EACH (file, files) {
        FOR_EACH (item, *file_items(db, *file)) {
            if (!item_is_type(db, *item) || item_of(db, *item)->kind == ITEM_INTERFACE) continue;
            TypeList interfaces = interfaces_of(db, *item);
            bool conforms = false;
            FOR_EACH (met, interfaces) conforms |= SAME(type_of(db, *met)->item, interface);
            if (conforms) PUSH(db, &found, *item);
        }
    }
    return found;
}

static bool has_same_arity(Db *db, ItemId one, ItemId other) {
    if (item_of(db, one)->kind != item_of(db, other)->kind) return false;
    return !item_is_function(db, one) ||
           item_signature(db, one)->parameters.count == item_signature(db, other)->parameters.count;
}

// Adds the members of `type` that correspond to `member`.
static void add_namesakes(Db *db, ItemArray *family, ItemId type, ItemId member) {
    NameKey key = {module_of_item(db, type), item_of(db, type)->path, item_of(db, member)->name};
    FOR_EACH (found, *module_lookup(db, key)) {
        bool is_known = false;
        FOR_EACH (known, *family) is_known |= SAME(*known, *found);
        if (!is_known && has_same_arity(db, *found, member)) PUSH(db, family, *found);
    }
}

// A unit's conversion functions bear its name.
static void add_unit_family(Db *db, ItemArray *family, ItemId item) {
    const Item *named = item_of(db, item);
    Symbol unit = named->parent.hash ? item_of(db, named->parent)->path : named->path;
    if (!text_equal(db_text(db, unit), text_of(db_format(db, "<%s>", db_spelling(db, named->name))))) return;
    NameKey keys[] = {{module_of_item(db, item), .name = unit}, {module_of_item(db, item), unit, named->name}};
    for (size_t index = 0; index < COUNT_OF(keys); index++) {
        FOR_EACH (found, *module_lookup(db, keys[index])) {
            if (!SAME(*found, item)) PUSH(db, family, *found);
        }
    }
}

ItemArray navigation_family(const Inquiry *inquiry, ItemId item) {
    Db *db = inquiry->db;
    ItemArray family = {0};
    PUSH(db, &family, item);
    add_unit_family(db, &family, item);
    for (size_t next = 0; next < family.count; next++) {
        ItemId member = family.items[next];
        ItemId holder = item_of(db, member)->parent;
        if (!holder.hash || item_is_type(db, member)) continue;
        if (item_of(db, holder)->kind == ITEM_INTERFACE) {
            ItemArray types = implementers_of(inquiry, holder);
            FOR_EACH (type, types) add_namesakes(db, &family, *type, member);
        } else if (item_of(db, holder)->kind == ITEM_IMPL && impl_owner(db, holder).hash) {
            TypeList interfaces = interfaces_of(db, impl_owner(db, holder));
            FOR_EACH (interface, interfaces) add_namesakes(db, &family, type_of(db, *interface)->item, member);
        }
    }
    return family;
}

static bool is_requirement(Db *db, ItemId item) {
    ItemId holder = item_of(db, item)->parent;
    return holder.hash && item_of(db, holder)->kind == ITEM_INTERFACE;
}

void answer_implementations(Inquiry *inquiry) {
    Db *db = inquiry->db;
    Site site;
    const Mention *mention = locate_mention_at(inquiry, inquiry->question->offset, &site);
    if (!mention || mention->kind != MENTION_ITEM) return;
    ItemId item = mention->target.item;
    ItemArray found = {0};
    if (item_of(db, item)->kind == ITEM_INTERFACE) {
        found = implementers_of(inquiry, item);
    } else if (item_is_type(db, item)) {
        FOR_EACH (impl, type_impls(db, item)) PUSH(db, &found, *impl);
    } else {
        found = navigation_family(inquiry, item);
    }
    FOR_EACH (each, found) {
        if (!is_requirement(db, *each)) ANSWER(inquiry, places, place_of_site(db, site_of_item(*each)));
    }
}
