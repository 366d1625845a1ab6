#include "queries/ownership/places/holding.h"

#include "core/base/map.h"
#include "queries/ownership/places/holders.h"
#include "queries/types/declared.h"
#include "queries/types/signature.h"

// A declared type holds what its arguments and its own parts do. Each declaration is opened once, so that the search
// ends on recursive types, however their arguments grow.
typedef struct {
    Db *db;
    bool opens_errors;
    Holding found;
    Map opened;
    TypeArray declarations;
    TypeArray destructible; // those with a `free` that may use a borrow
} Search;

static void search_type(Search *search, TypeId id, bool is_argument) {
    Db *db = search->db;
    if (id.hash < INTERN_RESERVED_IDS) return;
    const Type *type = type_of(db, id);
    if (type->core == CORE_C_FUNCTION) return; // its argument is only a signature
    switch (type->kind) {
    case TYPE_REFERENCE:
    case TYPE_SLICE: search->found |= type->flags & TYPE_IS_MUTABLE ? HOLDS_EXCLUSIVE : HOLDS_SHARED; return;
    case TYPE_FUNCTION:
        search->found |= HOLDS_FUNCTION | (type->flags & TYPE_IS_CONSUMING ? 0 : HOLDS_REUSABLE);
        return;
    case TYPE_INTERFACE:
    case TYPE_PARAMETER: search->found |= is_argument ? HOLDS_PARAMETER : 0; return;
    case TYPE_STRUCT:
    case TYPE_UNION:
    case TYPE_NAMED:
    case TYPE_PAYLOAD: {
        uint64_t key = type->item.hash + (type->kind == TYPE_PAYLOAD ? type->index + 1 : 0);
        if (map_add(db_scratch(db), &search->opened, key)) PUSH(db, &search->declarations, id);
        break;
    }
    case TYPE_ARRAY:
    case TYPE_VARIADIC:
    case TYPE_PACK: break;
    default: return;
    }
    for (size_t index = 0; index < type->count; index++) search_type(search, type->arguments[index], is_argument);
}

static void search_declaration(Search *search, TypeId id) {
    Db *db = search->db;
    const Type *type = type_of(db, id);
    if (type->core == CORE_STRING_VIEW) search->found |= HOLDS_SHARED;
    if (type->core == CORE_ARENA) search->found |= HOLDS_ARENA;
    if (type->core == CORE_ANY) search->found |= HOLDS_PARAMETER | HOLDS_FREE;
    if (type->core == CORE_ERROR && search->opens_errors) search->found |= *error_holding(db, module_entry(db));
    const Shape *shape = shape_of(db, id);
    bool is_inert = item_in_library(db, type->item) && type->core != CORE_MUTEX_GUARD;
    if (shape->destructor.hash && !is_inert) PUSH(db, &search->destructible, id);
    if (type->kind == TYPE_NAMED) search_type(search, declared_base(db, type->item)->type, false);
    PartKey key = {type->item, type->kind == TYPE_PAYLOAD ? type->index + 1 : 0, 0};
    for (; key.index < shape->parts.count; key.index++) search_type(search, *declared_part_type(db, key), false);
}

static Search search_all(Db *db, TypeId type, bool opens_errors) {
    Search search = {.db = db, .opens_errors = opens_errors};
    search_type(&search, type, true);
    for (size_t next = 0; next < search.declarations.count; next++)
        search_declaration(&search, search.declarations.items[next]);
    return search;
}

static Holding find_holding(Db *db, TypeId type, bool opens_errors) {
    Search search = search_all(db, type, opens_errors);
    if (!search.found) return 0;
    FOR_EACH (owner, search.destructible) {
        if (search_all(db, *owner, opens_errors).found) return search.found | HOLDS_FREE;
    }
    return search.found;
}

Holding compute_declared_holding(Db *db, TypeId type) {
    return find_holding(db, type, true);
}

Holding type_holding_outside_errors(Db *db, TypeId type) {
    return find_holding(db, type, false);
}

Holding type_holding(Db *db, TypeId type) {
    if (type.hash < INTERN_RESERVED_IDS) return 0;
    if (type_referent(db, type).hash) return type_is_mutable(db, type) ? HOLDS_EXCLUSIVE : HOLDS_SHARED;
    return *declared_holding(db, type);
}

TypeId type_referent(Db *db, TypeId type) {
    TypeKind kind = type_kind(db, type);
    return kind == TYPE_REFERENCE || kind == TYPE_SLICE ? type_argument(db, type, 0) : (TypeId){0};
}
