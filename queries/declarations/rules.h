// The rules behind declarations.h. Each reports in the query that runs it, and holds only scratch memory.
#pragma once

#include "queries/declarations/declarations.h"
#include "queries/report/report.h"
#include "queries/types/declared.h"
#include "queries/types/signature.h"

typedef enum { DEFAULT_FAILED, DEFAULT_FOUND, DEFAULT_NONE, DEFAULT_TIED, DEFAULT_NEEDS_REGEX } DefaultKind;

HASHED_BEGIN
typedef struct {
    uint64_t kind; // DefaultKind
    InstanceId value;
} Default;
HASHED_END

DECLARE_QUERY(default_of_named, TypeId, Default);
// The named type, this one or a part of it, that leaves a TRAIT_DEFAULTABLE type without a default; none if none does.
DECLARE_QUERY(part_without_default, TypeId, TypeId);

// These exist for their reports.
DECLARE_QUERY(item_declaration, ItemId, bool);
DECLARE_QUERY(name_clashes, NameKey, bool); // of a name that has several declarations
DECLARE_QUERY(default_use, TypeUse, bool);
DECLARE_QUERY(contract_rules, TypeId, bool);

// An item whose header has no syntax error.
typedef struct {
    Db *db;
    ItemId id;
    const Item *item;
    const Node *root;
} Declaration;

static inline const Node *declaration_part(const Declaration *declaration, size_t index) {
    return node_child(declaration->root, ITEM_PARTS + index);
}

static inline Site declaration_site(const Declaration *declaration, const Node *node) {
    return item_site(declaration->db, declaration->id, node);
}

// The type that the item is a member of through an impl, or none.
ItemId declaration_owner(const Declaration *declaration);
// A type item with its own parameters as arguments.
TypeId declared_self(Db *db, ItemId type);
// "a function", "a property"
const char *declaration_describe(Db *db, ItemId item);
bool file_holds_tests(Db *db, FileId file);

// names/
// The names that one scope has declared so far. A zeroed one is empty.
typedef struct {
    Symbol name;
    Site site;
} DeclaredName;

typedef struct {
    Map indexes; // by skeleton, plus 1
    Array(DeclaredName) names;
} Namespace;

// The name in the scope that is this one or looks like it; NULL if there is none.
const DeclaredName *namespace_find_alike(Db *db, const Namespace *scope, Symbol name);
// Reports a name for which there is one.
void namespace_declare(Db *db, Namespace *scope, Symbol name, Site site);
void report_duplicate(Db *db, Symbol name, Site later, Site earlier);
// Equal for two functions that no call could tell apart. `member` gives the arguments of all their parameters.
uint64_t overload_identity(Db *db, Member member);
void rule_names(const Declaration *declaration);
void rule_module_line(const Declaration *declaration);
void rule_test(const Declaration *declaration);
void rule_variants(Db *db, ModuleId module);
// Whether `@target` or `@when`, its own or its file's, decides if a top-level item is compiled.
bool item_is_conditional(Db *db, ItemId item);

// NULL past the last.
const char *attribute_name(size_t index);
void rule_attributes(const Declaration *declaration);
// The value in `@interrupt(vector: V)`; NULL if it is not written so.
const Node *written_vector(const Node *attribute);
void rule_handler(const Declaration *declaration);
void rule_vectors(Db *db, ModuleId module);
void rule_exposure(const Declaration *declaration);
void rule_foreign(const Declaration *declaration);
void rule_impl(const Declaration *declaration);
void rule_function(const Declaration *declaration);
void rule_property(const Declaration *declaration);
void rule_binding(const Declaration *declaration);
void rule_struct(const Declaration *declaration);
void rule_union(const Declaration *declaration);
void rule_enum(const Declaration *declaration);
void rule_conformance(const Declaration *declaration);
void rule_inheritance(const Declaration *declaration);

// Whether it starts with an upper-case letter, after any underscores.
bool name_suits_type(Db *db, Symbol name);
