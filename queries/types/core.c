#include "queries/resolve/names.h"
#include "queries/types/type.h"

static const struct {
    const char *declared;
    const char *spelled;
} CORE_TYPES[] = {
    {"", ""},
#define CORE(tag, declared, spelled) {declared, spelled},
#include "queries/types/core.def"
#undef CORE
};

const char *core_declared_name(CoreType core) {
    return CORE_TYPES[core].declared;
}

const char *core_spelling(CoreType core) {
    return CORE_TYPES[core].spelled;
}

ItemId core_item(Db *db, const char *name) {
    const ItemList *items =
        module_lookup(db, (NameKey){.module = module_core(db), .name = db_symbol(db, text_of(name))});
    if (!items->count) INVARIANT_FAIL(db_format(db, "the core library lacks `%s`", name));
    return items->items[0];
}

TypeId type_core(Db *db, CoreType core, TypeList arguments) {
    return type_declared(db, core_item(db, core_declared_name(core)), arguments);
}
