// The ToString that every value has.
#include "queries/ir/emit/dynamic.h"
#include "queries/ir/generated/generated.h"

TypeId generated_text_result(Db *db) {
    TypeList sides = TYPES(type_core(db, CORE_STRING, NO_TYPES), type_core(db, CORE_STRING_ERROR, NO_TYPES));
    return type_core(db, CORE_RESULT, sides);
}

// The type's own method without parameters; none if it has none.
static InstanceId own_method(Db *db, TypeId type) {
    TypeKind kind = type_kind(db, type);
    if (kind == TYPE_REFERENCE || kind == TYPE_INTERFACE) return (InstanceId){0};
    Members members = members_find(db, type, db_symbol(db, TEXT("ToString")), false);
    FOR_EACH (member, members) {
        if (item_of(db, member->item)->kind != ITEM_FUNCTION) continue;
        const Signature *signature = item_signature(db, member->item);
        if (!signature->receiver.hash || signature->parameters.count || signature->flags & SIGNATURE_INTRINSIC)
            continue;
        bool is_for_type = SAME(type_substitute(db, signature->receiver, member->arguments), type) ||
                           !(signature->flags & SIGNATURE_SELF_BY_VALUE);
        if (is_for_type) return instance_of_item(db, member->item, member->arguments);
    }
    return (InstanceId){0};
}

IrReg generated_to_string(Builder *b, TypeId type, IrReg address, IrReg into) {
    Db *db = b->db;
    if (!b->reachable) return 0;
    TypeId result = generated_text_result(db);
    InstanceId own = own_method(db, type);
    if (!own.hash) return generated_call(b, GENERATED_TO_STRING, type, result, into, OPERANDS(address));
    bool by_value = item_signature(db, instance_of(db, own)->item)->flags & SIGNATURE_SELF_BY_VALUE;
    return object_call(b, own, result, into, OPERANDS(by_value ? object_copy(b, type, address, 0) : address));
}

static void return_text(Builder *b, Text text, IrReg into) {
    TypeId result = generated_text_result(b->db);
    object_set_tag(b, result, into, VARIANT_OK);
    object_string(b, text, object_payload(b, result, into, VARIANT_OK));
    build_return(b, 0);
}

static void return_part_name(Builder *b, TypeId type, IrReg address, IrReg into) {
    const Shape *shape = shape_of(b->db, type);
    for (size_t i = 0; i < shape->parts.count; i++) {
        Label other = build_if(b, object_holds(b, type, address, i));
        return_text(b, db_text(b->db, shape->parts.items[i].name), into);
        build_place(b, other);
    }
}

// The library function that gives the text of a sequence of characters; NULL for any other type.
static const char *characters_function(Db *db, TypeId type) {
    if (type_is(db, type, CORE_LIST) || type_is(db, type, CORE_BOUNDED_LIST)) return NULL;
    TypeId element = type_sequence_element(db, type);
    if (element.hash == TYPE_RUNE) return "_RunesToString";
    return element.hash == TYPE_CHAR ? "_CharsToString" : NULL;
}

// Whether its text would be no more than its name, so that a named type over it gives its own name instead.
static bool has_only_a_name(Db *db, TypeId type) {
    if (own_method(db, type).hash) return false;
    TypeKind kind = type_kind(db, type);
    if (kind == TYPE_NAMED) return has_only_a_name(db, type_base(db, type));
    return kind != TYPE_ENUM && kind != TYPE_UNION && !characters_function(db, type);
}

void generate_to_string(Builder *b, TypeList types) {
    Db *db = b->db;
    TypeId type = types.items[0];
    TypeId result = generated_text_result(db);
    IrReg into = object_result(b, result);
    IrReg address = build_parameter(b, SCALAR_POINTER, false);
    TypeKind kind = type_kind(db, type);
    if (kind == TYPE_ENUM || kind == TYPE_UNION) return_part_name(b, type, address, into);
    if (kind == TYPE_ENUM || (kind == TYPE_NAMED && type_underlying(db, type).hash && !has_only_a_name(db, type))) {
        generated_to_string(b, type_base(db, type), address, into);
    } else if (kind == TYPE_REFERENCE) {
        generated_to_string(b, type_argument(db, type, 0), object_view(b, type, address), into);
    } else if (type_is(db, type, CORE_ERROR)) {
        error_dispatch(b, address, ERROR_KEY_TO_STRING, result, into);
    } else if (characters_function(db, type)) {
        Sequence sequence = object_sequence(b, type, address);
        IrReg slice = object_pair(b, type_slice(db, sequence.element, false), sequence.data, sequence.length, 0);
        object_call_core(b, characters_function(db, type), NO_TYPES, into, OPERANDS(slice));
    } else {
        return_text(b, text_of(type_show(db, type)), into);
    }
    build_return(b, 0);
}
