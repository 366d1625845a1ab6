// Interning and substitution of types.
#include "queries/report/report.h"
#include "queries/types/declared.h"
#include "queries/types/dependent.h"

const Type *type_of(Db *db, TypeId type) {
    if (type.hash >= INTERN_RESERVED_IDS) return db_interned(db, type.hash);
    // A Type ends in a flexible array, so the table holds records of its size that start as it does.
    typedef struct {
        _Alignas(Type) uint8_t bytes[sizeof(Type)];
    } Primitive;
#define FOUR(kind)                                                                                                     \
    {{kind}}, {{(kind) + 1}}, {{(kind) + 2}}, {{(kind) + 3}}
    static const Primitive PRIMITIVES[] = {FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16), FOUR(20)};
#undef FOUR
    _Static_assert(COUNT_OF(PRIMITIVES) == TYPE_FLOAT + 1 && offsetof(Type, kind) == 0, "one for each primitive");
    return (const Type *)&PRIMITIVES[type.hash];
}

TypeId type_make(Db *db, Type head, TypeList arguments) {
    enum { INHERITED = TYPE_HAS_PARAMETER | TYPE_HAS_DEFERRED, FEW = 8 };
    head.flags &= ~INHERITED;
    head.depth = 0;
    head.count = (uint32_t)arguments.count;
    if (head.kind == TYPE_PARAMETER) head.flags |= TYPE_HAS_PARAMETER;
    if (head.kind == TYPE_DEFERRED) {
        if (!head.instance.hash) return PRIMITIVE(TYPE_ERROR);
        head.flags |= TYPE_HAS_DEFERRED | (instance_is_generic(db, head.instance) ? TYPE_HAS_PARAMETER : 0);
    }
    FOR_EACH (argument, arguments) {
        if (!argument->hash) return PRIMITIVE(TYPE_ERROR);
        const Type *part = type_of(db, *argument);
        head.flags |= part->flags & INHERITED;
        if (part->depth >= head.depth) head.depth = part->depth + 1;
    }
    uint64_t small[(sizeof head / sizeof(uint64_t)) + FEW];
    size_t size = sizeof head + (arguments.count * sizeof(TypeId));
    char *record = arguments.count <= FEW ? (char *)small : arena_alloc(db_scratch(db), size);
    memcpy(record, &head, sizeof head);
    if (arguments.count) memcpy(record + sizeof head, arguments.items, size - sizeof head);
    return (TypeId){db_intern(db, record, size)};
}

static TypeKind declared_kind(Db *db, ItemId item) {
    switch (item_of(db, item)->kind) {
    case ITEM_UNION: return node_present(node_child(item_root(db, item), ITEM_PARTS + 1)) ? TYPE_STRUCT : TYPE_UNION;
    case ITEM_ENUM: return TYPE_ENUM;
    case ITEM_NAMED_TYPE: return TYPE_NAMED;
    case ITEM_REGISTER: return TYPE_REGISTER;
    case ITEM_INTERFACE: return TYPE_INTERFACE;
    default: return TYPE_STRUCT;
    }
}

TypeId type_declared(Db *db, ItemId item, TypeList arguments) {
    Type head = {.kind = declared_kind(db, item), .item = item};
    for (CoreType core = CORE_NONE + 1; core < CORE_COUNT; core++) {
        if (SAME(db->core_names[core], item_of(db, item)->path) && item_in_library(db, item)) head.core = core;
    }
    return type_make(db, head, arguments);
}

TypeId type_constant(Db *db, uint64_t value) {
    return type_make(db, (Type){.kind = TYPE_CONSTANT, .value = value}, NO_TYPES);
}

TypeId type_array(Db *db, TypeId element, uint64_t length) {
    return type_make(db, (Type){.kind = TYPE_ARRAY}, TYPES(element, type_constant(db, length)));
}

TypeId type_reference(Db *db, TypeId referent, bool is_mutable) {
    return type_make(db, (Type){.kind = TYPE_REFERENCE, .flags = is_mutable ? TYPE_IS_MUTABLE : 0}, TYPES(referent));
}

TypeId type_slice(Db *db, TypeId element, bool is_mutable) {
    return type_make(db, (Type){.kind = TYPE_SLICE, .flags = is_mutable ? TYPE_IS_MUTABLE : 0}, TYPES(element));
}

TypeId type_pointer(Db *db, TypeId pointee) {
    return type_make(db, (Type){.kind = TYPE_POINTER}, TYPES(pointee));
}

TypeId type_integer(Scalar scalar) {
    return PRIMITIVE(scalar_is_signed(scalar) ? TYPE_INT8 + (scalar - SCALAR_I8) : TYPE_UINT8 + (scalar - SCALAR_U8));
}

uint64_t type_array_length(Db *db, TypeId array) {
    const Type *extent = type_of(db, type_argument(db, array, 1));
    INVARIANT(extent->kind == TYPE_CONSTANT);
    return extent->value;
}

enum { MARKS_IN_A_WORD = 64 };

uint64_t type_consumption(Db *db, const bool *consumes, size_t count) {
    if (count > MARKS_IN_A_WORD) return memchr(consumes, true, count) ? db_intern(db, consumes, count) : 0;
    uint64_t marks = 0;
    for (size_t i = 0; i < count; i++) marks |= (uint64_t)consumes[i] << i;
    return marks;
}

bool type_consumes(Db *db, const Type *function, size_t parameter) {
    if (function->count - 1 <= MARKS_IN_A_WORD) return function->value >> parameter & 1;
    return function->value && ((const bool *)db_interned(db, function->value))[parameter];
}

static TypeId substitute(Db *db, TypeId id, TypeList arguments, bool evaluate);

static TypeId substitute_deferred(Db *db, const Type *extent, TypeList arguments, bool evaluate) {
    const Instance *old = instance_of(db, extent->instance);
    TypeId *replaced = ARENA_NEW(db_scratch(db), TypeId, old->count);
    for (size_t i = 0; i < old->count; i++) replaced[i] = substitute(db, old->arguments[i], arguments, evaluate);
    InstanceId instance = instance_make(db, *old, (TypeList){replaced, old->count});
    if (!instance.hash || !evaluate || instance_is_generic(db, instance)) {
        return type_make(db, (Type){.kind = TYPE_DEFERRED, .index = extent->index, .instance = instance}, NO_TYPES);
    }
    if (extent->index) {
        WidthKey key = {instance, extent->index};
        if (engine_in_query(db->engine)) report_adopt(db, truncation_width_ref(db, key));
        uint64_t bits = *truncation_width(db, key);
        return bits ? type_integer(scalar_integer(bits, false)) : PRIMITIVE(TYPE_ERROR);
    }
    if (engine_in_query(db->engine)) report_adopt(db, extent_length_ref(db, instance));
    return *extent_length(db, instance);
}

static TypeId substitute(Db *db, TypeId id, TypeList arguments, bool evaluate) {
    const Type *type = type_of(db, id);
    unsigned affected = (arguments.count ? TYPE_HAS_PARAMETER : 0) | (evaluate ? TYPE_HAS_DEFERRED : 0);
    if (!(type->flags & affected)) return id;
    if (type->kind == TYPE_DEFERRED) return substitute_deferred(db, type, arguments, evaluate);
    if (type->kind == TYPE_PARAMETER) {
        return type->index < arguments.count ? substitute(db, arguments.items[type->index], NO_TYPES, evaluate) : id;
    }
    TypeArray parts = {0};
    Type head = *type;
    TypeId pack = {0};
    if (type->flags & TYPE_IS_EXPANSION && arguments.count) pack = arguments.items[arguments.count - 1];
    if (type_kind(db, pack) == TYPE_PACK) {
        // `...ref Types` becomes the pack of `ref T` for each T of Types, which is the last parameter.
        TypeId *each = arena_copy(db_scratch(db), arguments.items, arguments.count * sizeof *each);
        FOR_EACH (element, type_arguments(db, pack)) {
            each[arguments.count - 1] = *element;
            PUSH(db, &parts, substitute(db, type->arguments[0], (TypeList){each, arguments.count}, evaluate));
        }
        head.flags &= ~TYPE_IS_EXPANSION;
    } else {
        for (size_t i = 0; i < type->count; i++)
            PUSH(db, &parts, substitute(db, type->arguments[i], arguments, evaluate));
    }
    return type_make(db, head, (TypeList){parts.items, parts.count});
}

TypeId type_substitute(Db *db, TypeId type, TypeList arguments) {
    return substitute(db, type, arguments, true);
}

TypeId type_substitute_lazily(Db *db, TypeId type, TypeList arguments) {
    return substitute(db, type, arguments, false);
}

bool type_match(Db *db, TypeId pattern, TypeId actual, TypeId *bindings) {
    const Type *wanted = type_of(db, pattern);
    if (wanted->kind == TYPE_DEFERRED) return true; // known only once its parameters are
    if (!(wanted->flags & (TYPE_HAS_PARAMETER | TYPE_HAS_DEFERRED))) return SAME(pattern, actual);
    if (wanted->kind == TYPE_PARAMETER) {
        if (!bindings[wanted->index].hash) bindings[wanted->index] = actual;
        return types_may_agree(db, bindings[wanted->index], actual);
    }
    const Type *found = type_of(db, actual);
    if (wanted->kind != found->kind || wanted->index != found->index || wanted->value != found->value ||
        wanted->count != found->count)
        return false;
    if (wanted->kind != TYPE_FUNCTION && (wanted->flags ^ found->flags) & TYPE_IS_MUTABLE) return false;
    for (size_t i = 0; i < wanted->count; i++) {
        if (!type_match(db, wanted->arguments[i], found->arguments[i], bindings)) return false;
    }
    return true;
}
