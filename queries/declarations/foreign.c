// `extern` declarations: their ABI, and the types that may cross into C.
#include "queries/foreign/foreign.h"
#include "queries/declarations/rules.h"

static void check_function(const Declaration *declaration, const Node *abi) {
    Db *db = declaration->db;
    if (symbol_is(abi->text, "Sec")) return;
    if (!symbol_is(abi->text, "C") && !symbol_is(abi->text, "system")) {
        report(db, DIAG_UNKNOWN_ABI, declaration_site(declaration, abi), "there is no ABI \"%s\"",
               db_spelling(db, abi->text));
        report_help(db, "the ABIs are \"C\", \"system\" and \"Sec\"");
        return;
    }
    const Signature *signature = item_signature(db, declaration->id);
    FOR_EACH (parameter, signature->parameters)
        c_require_type(db, parameter->type, C_PARAMETER, (Site){declaration->id, parameter->node});
    c_require_type(db, signature->result, C_RESULT, declaration_site(declaration, declaration_part(declaration, 1)));
}

static void check_type(const Declaration *declaration, const Node *abi) {
    Db *db = declaration->db;
    if (!symbol_is(abi->text, "C")) {
        report(db, DIAG_UNKNOWN_ABI, declaration_site(declaration, abi), "the ABI of an `extern` type must be \"C\"");
        return;
    }
    if (declaration->item->kind == ITEM_ENUM) return;
    const Shape *shape = type_shape(db, (PartKey){.item = declaration->id});
    for (uint32_t i = 0; i < shape->parts.count; i++) {
        const Part *part = &shape->parts.items[i];
        c_require_type(db, *declared_part_type(db, (PartKey){declaration->id, 0, i}), C_FIELD,
                       part->binding.hash ? site_of_item(part->binding) : (Site){declaration->id, part->node});
        report_adopt(db, bitfield_width_ref(db, (FieldKey){declaration->id, i}));
    }
}

void rule_foreign(const Declaration *declaration) {
    NodeKind kind = declaration->item->kind;
    if (kind != ITEM_FUNCTION && kind != ITEM_STRUCT && kind != ITEM_UNION && kind != ITEM_ENUM) return;
    const Node *abi = node_child(declaration->root, node_count(declaration->root) - 1);
    if (abi->kind == NODE_STRING) (kind == ITEM_FUNCTION ? check_function : check_type)(declaration, abi);
}
