// C signatures, and which types may cross to C.
#include "queries/foreign/foreign.h"

#include "queries/layout/layout.h"
#include "queries/report/report.h"
#include "queries/types/declared.h"
#include "queries/types/signature.h"

TypeId c_signature(Db *db, TypeList parameters, TypeId result, uint32_t variadic_index) {
    TypeArray parts = {0};
    FOR_EACH (parameter, parameters) PUSH(db, &parts, *parameter);
    PUSH(db, &parts, result);
    return type_make(db, (Type){.kind = TYPE_FUNCTION, .index = variadic_index}, (TypeList){parts.items, parts.count});
}

TypeId c_signature_of_item(Db *db, ItemId function) {
    const Signature *signature = item_signature(db, function);
    TypeArray parameters = {0};
    FOR_EACH (parameter, signature->parameters) PUSH(db, &parameters, parameter->type);
    return c_signature(db, (TypeList){parameters.items, parameters.count}, signature->result,
                       signature->flags & SIGNATURE_C_VARARGS ? (uint32_t)parameters.count + 1 : 0);
}

TypeId c_signature_of_pointer(Db *db, TypeId type) {
    for (; type_kind(db, type) == TYPE_NAMED; type = type_base(db, type)) {
        if (type_is(db, type, CORE_C_FUNCTION)) return type_argument(db, type, 0);
    }
    return (TypeId){0};
}

static bool is_c_scalar(Db *db, TypeId type) {
    CoreType core = type_of(db, type)->core;
    return core >= CORE_C_CHAR && core <= CORE_C_FUNCTION;
}

bool c_type_decays(Db *db, TypeId type) {
    bool is_array = db->platform->abi == ABI_SYSV64 || db->platform->abi == ABI_S390X;
    return is_array && type_is(db, type_representation(db, type), CORE_C_ARGUMENT_LIST);
}

static bool suits_c(Db *db, TypeId type, CPosition position) {
    switch (type_kind(db, type)) {
    case TYPE_ERROR:
    case TYPE_VOID:
    case TYPE_POINTER: return true;
    case TYPE_INT8 ... TYPE_INT64:
    case TYPE_UINT8 ... TYPE_UINT64:
    case TYPE_INT:
    case TYPE_UINT:
    case TYPE_BYTE:
    case TYPE_FLOAT32 ... TYPE_FLOAT: return position != C_VARIADIC_ARGUMENT;
    case TYPE_INT128:
    case TYPE_UINT128: return position != C_VARIADIC_ARGUMENT && db->platform->pointer_bits == 64;
    case TYPE_STRUCT:
    case TYPE_ENUM:
        if (is_c_scalar(db, type)) return position != C_RESULT || !c_type_decays(db, type);
        return shape_of(db, type)->flags & SHAPE_FOREIGN || (position == C_FIELD && type_is(db, type, CORE_C_FLEXIBLE));
    case TYPE_NAMED: return is_c_scalar(db, type) || suits_c(db, type_base(db, type), position);
    case TYPE_ARRAY: return position == C_FIELD && suits_c(db, type_argument(db, type, 0), position);
    case TYPE_REFERENCE: return position == C_PARAMETER && type_kind(db, type_argument(db, type, 0)) != TYPE_INTERFACE;
    default: return false;
    }
}

bool c_type_is_complete(Db *db, TypeId type) {
    return suits_c(db, type, C_FIELD) && target_layout(db, type)->kind != LAYOUT_FAILED;
}

bool c_require_type(Db *db, TypeId type, CPosition position, Site site) {
    static const char *const POSITIONS[] = {"a parameter of a C function", "the result of a C function",
                                            "a field of C data", "an argument for `...`"};
    if (suits_c(db, type, position)) return true;
    report(db, DIAG_NOT_A_C_TYPE, site, "`%s` cannot be %s", type_show(db, type), POSITIONS[position]);
    if (position == C_VARIADIC_ARGUMENT && type_number_class(db, type)) {
        report_help(db, "convert it to the type that the function reads, as in `c::int(x)` or `c::double(x)`");
    } else if (c_type_decays(db, type)) {
        report_note(db, "on %s it is an array in C", db->platform->name);
    } else if (type_is(db, type, CORE_STRING)) {
        report_help(db, "nothing is marshalled: pass `text.Ptr` with `text.SizeOf`, or add a terminating zero");
    } else {
        report_help(db,
                    "nothing is marshalled: use a `c::` type, a sized number, a `RawPtr` or an `extern \"C\"` type");
    }
    return false;
}
