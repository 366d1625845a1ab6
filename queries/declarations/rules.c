// Which rules apply to which kind of item.
#include "queries/declarations/rules.h"

void declarations_adopt_item(Db *db, ItemId item) {
    if (!item_in_library(db, item)) report_adopt(db, item_declaration_ref(db, item));
}

bool compute_item_declaration(Db *db, ItemId key) {
    const ItemTree *header = item_header(db, key);
    if (!header->tree.count || header->has_errors) return false;
    const Declaration declaration = {db, key, item_of(db, key), tree_root(header->tree)};
    rule_attributes(&declaration);
    rule_names(&declaration);
    rule_exposure(&declaration);
    rule_foreign(&declaration);
    switch (declaration.item->kind) {
    case ITEM_MODULE: rule_module_line(&declaration); break;
    case ITEM_TEST: rule_test(&declaration); break;
    case ITEM_FUNCTION: rule_function(&declaration); break;
    case ITEM_PROPERTY: rule_property(&declaration); break;
    case ITEM_BINDING: rule_binding(&declaration); break;
    case ITEM_NAMED_TYPE: declarations_adopt_contracts(db, declared_self(db, key)); break;
    case ITEM_STRUCT: rule_struct(&declaration); break;
    case ITEM_UNION: rule_union(&declaration); break;
    case ITEM_ENUM: rule_enum(&declaration); break;
    case ITEM_INTERFACE: rule_inheritance(&declaration); break;
    case ITEM_IMPL:
        rule_impl(&declaration);
        rule_conformance(&declaration);
        break;
    default: break;
    }
    return true;
}

ItemId declaration_owner(const Declaration *declaration) {
    ItemId parent = declaration->item->parent;
    bool in_impl = parent.hash && item_of(declaration->db, parent)->kind == ITEM_IMPL;
    return in_impl ? impl_owner(declaration->db, parent) : (ItemId){0};
}

TypeId declared_self(Db *db, ItemId type) {
    return type_declared(db, type, generics_identity(db, type));
}

const char *declaration_describe(Db *db, ItemId item) {
    bool is_member = item_of(db, item)->parent.hash;
    switch (item_of(db, item)->kind) {
    case ITEM_MODULE: return "a file";
    case ITEM_IMPORT: return "an import";
    case ITEM_FUNCTION: return is_member ? "a method" : "a function";
    case ITEM_BINDING: return "a variable";
    case ITEM_NAMED_TYPE: return "a named type";
    case ITEM_STRUCT: return "a struct";
    case ITEM_UNION: return "a union";
    case ITEM_ENUM: return "an enum";
    case ITEM_REGISTER: return "a register";
    case ITEM_UNIT: return "a unit";
    case ITEM_INTERFACE: return "an interface";
    case ITEM_IMPL: return "an impl";
    case ITEM_PROPERTY: return "a property";
    case ITEM_GETTER: return "a getter";
    case ITEM_SETTER: return "a setter";
    case ITEM_INIT: return "an `init`";
    case ITEM_FREE: return "`free`";
    case ITEM_EVENT: return "an event";
    case ITEM_TEST: return "a test";
    default: return "this declaration";
    }
}

bool file_holds_tests(Db *db, FileId file) {
    return text_ends_with(file_name(db, file), TEXT("_test.sec"));
}
