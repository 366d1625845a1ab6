// `extern` declarations: their ABI, and the types that may cross into C.
#include "queries/declarations/rules.h"

typedef enum { AS_PARAMETER, AS_RESULT, AS_FIELD } Position;

static bool suits_c(Db *db, TypeId type, Position position) {
    switch (type_kind(db, type)) {
    case TYPE_BOOL:
    case TYPE_CHAR:
    case TYPE_RUNE:
    case TYPE_INT256:
    case TYPE_UINT256:
    case TYPE_SLICE:
    case TYPE_VARIADIC:
    case TYPE_FUNCTION: return false;
    case TYPE_INT128:
    case TYPE_UINT128: return db->platform->pointer_bits == 64;
    case TYPE_STRUCT:
    case TYPE_UNION:
    case TYPE_ENUM: return shape_of(db, type)->flags & SHAPE_FOREIGN;
    case TYPE_NAMED: return item_in_library(db, type_of(db, type)->item) || suits_c(db, type_base(db, type), position);
    case TYPE_ARRAY: return position == AS_FIELD && suits_c(db, type_argument(db, type, 0), position);
    case TYPE_REFERENCE: return position == AS_PARAMETER && type_kind(db, type_argument(db, type, 0)) != TYPE_INTERFACE;
    default: return true;
    }
}

static void require_c_type(Db *db, TypeId type, Position position, Site site) {
    static const char *const POSITIONS[] = {"a parameter of a C function", "the result of a C function",
                                            "a field of C data"};
    if (suits_c(db, type, position)) return;
    report(db, DIAG_NOT_A_C_TYPE, site, "`%s` cannot be %s", type_show(db, type), POSITIONS[position]);
    report_help(db, "nothing is marshalled: use a `c::` type, a sized number, a `RawPtr` or an `extern \"C\"` type");
}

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
        require_c_type(db, parameter->type, AS_PARAMETER, (Site){declaration->id, parameter->node});
    require_c_type(db, signature->result, AS_RESULT, declaration_site(declaration, declaration_part(declaration, 1)));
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
        if (shape->parts.items[i].binding.hash) continue;
        require_c_type(db, *declared_part_type(db, (PartKey){declaration->id, 0, i}), AS_FIELD,
                       (Site){declaration->id, shape->parts.items[i].node});
    }
}

void rule_foreign(const Declaration *declaration) {
    NodeKind kind = declaration->item->kind;
    if (kind != ITEM_FUNCTION && kind != ITEM_STRUCT && kind != ITEM_UNION && kind != ITEM_ENUM) return;
    const Node *abi = node_child(declaration->root, node_count(declaration->root) - 1);
    if (abi->kind == NODE_STRING) (kind == ITEM_FUNCTION ? check_function : check_type)(declaration, abi);
}
