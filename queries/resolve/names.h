// Modules, imports and the names that they declare. Each lookup depends on its one name, found or not.
#pragma once

#include "core/base/nearest.h"
#include "queries/source/items.h"

// The module's directory or, for a lone entry file, that file.
DECLARE_ID(ModuleId);

static inline FileId module_location(ModuleId module) {
    return (FileId){module.hash};
}

ModuleId module_of_file(Db *db, FileId file);
ModuleId module_of_item(Db *db, ItemId item);
ModuleId module_entry(Db *db);
ModuleId module_core(Db *db);
// The import path, or for the entry module its declared name.
const char *module_spelling(Db *db, ModuleId module);

typedef Span(FileId) FileList;

// By name. Empty if there is no such module.
DECLARE_QUERY(module_files, ModuleId, FileList);

HASHED_BEGIN
typedef struct {
    Symbol owner; // the path of the type that it is a member of; none at module level
    Symbol name;  // none for the owner's impl blocks; `<name>` for a unit
    ItemId item;
    uint64_t order; // by file, then position
} IndexEntry;

typedef struct {
    ModuleId module;
    Symbol owner;
    Symbol name;
} NameKey;

typedef struct {
    Symbol qualifier;
    ModuleId module; // none if the import failed
    ItemId item;
} Import;

typedef struct {
    FileId file;
    Symbol name;
} FileNameKey;
HASHED_END

// Every active declaration, sorted so that those with one owner and name are adjacent, in source order.
typedef Span(IndexEntry) ModuleIndex;

DECLARE_QUERY(module_index, ModuleId, ModuleIndex);

// More than one item is an overload set, or a clash that the declarations' own checks report.
DECLARE_QUERY(module_lookup, NameKey, ItemList);

typedef Span(Import) ImportList;

// Reports imports that are malformed, unresolved, repeated or not permitted.
DECLARE_QUERY(file_imports, FileId, ImportList);

// `a/internal/b` is for `a` and what lies under it.
bool module_is_open_to(Db *db, FileId importer, ModuleId module);

// What a bare name means outside any declaration: the file's module first, then its imports, then core.
typedef struct {
    ItemList items;
    Import import; // its item is none unless the name is a qualifier
    bool from_core;
} FileName;

DECLARE_QUERY(file_lookup, FileNameKey, FileName);
void file_name_fingerprint(Fingerprint *sum, const FileName *name);

typedef enum { VISIBLE_EVERYWHERE, VISIBLE_IN_MODULE, VISIBLE_IN_FILE } Visibility;

Visibility name_visibility(Db *db, Symbol name);
// Whether code in the item `user` may name the module-level declaration `item`.
bool name_is_accessible(Db *db, ItemId item, ItemId user);
// The same for a member, called `name`, of the type or impl `owner`.
bool member_is_accessible(Db *db, ItemId owner, Symbol name, ItemId user);

// Offers the names under `owner` in a module to a hint. This reads the whole index, so it is for errors only.
void names_offer(Db *db, ModuleId module, Symbol owner, ItemId user, Nearest *nearest);
void names_offer_file(Db *db, ItemId user, Nearest *nearest);
