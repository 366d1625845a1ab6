// The beginning, the copying and the end of values.
#include "queries/declarations/declarations.h"
#include "queries/ir/emit/dynamic.h"
#include "queries/ir/generated/generated.h"

typedef void PartAction(Builder *b, TypeId type, IrReg address);

static void visit_fields(Builder *b, TypeId type, IrReg address, PartAction *act) {
    if (shape_of(b->db, type)->flags & SHAPE_OVERLAPPING) return;
    for (size_t i = type_part_count(b->db, type); i--;) {
        if (!object_releases(b, type_part_lazily(b->db, type, i))) continue;
        act(b, generated_part(b, type, i), build_field(b, type, address, i));
    }
}

static void visit_payload(Builder *b, TypeId type, IrReg address, PartAction *act) {
    IrReg tag = object_tag(b, type, address);
    for (size_t i = 0; i < type_part_count(b->db, type); i++) {
        if (!object_releases(b, type_part_lazily(b->db, type, i))) continue;
        Label other = build_if(b, build_test(b, IR_EQUAL, tag, build_constant(b, build_scalar_of(b, tag), i)));
        act(b, generated_part(b, type, i), object_payload(b, type, address, i));
        build_return(b, 0);
        build_place(b, other);
    }
}

// Acts on each part whose end runs code, last first, and returns.
static void visit_parts(Builder *b, TypeId type, IrReg address, PartAction *act) {
    TypeKind kind = type_kind(b->db, type);
    if (kind == TYPE_STRUCT || kind == TYPE_PAYLOAD || kind == TYPE_PACK) {
        visit_fields(b, type, address, act);
    } else if (kind == TYPE_UNION) {
        visit_payload(b, type, address, act);
    } else if (kind == TYPE_ARRAY || kind == TYPE_VARIADIC) {
        Sequence sequence = object_sequence(b, type, address);
        Counter counter = build_count_down(b, sequence.length);
        act(b, sequence.element, build_element(b, sequence.element, sequence.data, counter.index));
        build_count_end(b, counter);
    } else {
        act(b, type_base(b->db, type), address);
    }
    build_return(b, 0);
}

void generate_share(Builder *b, TypeList types) {
    visit_parts(b, types.items[0], build_parameter(b, SCALAR_POINTER, false), object_share);
}

void generate_destroy(Builder *b, TypeList types) {
    Db *db = b->db;
    TypeId type = types.items[0];
    IrReg address = build_parameter(b, SCALAR_POINTER, false);
    TypeKind kind = type_kind(db, type);
    if (kind == TYPE_FUNCTION || type_is(db, type, CORE_STRING) || type_is(db, type, CORE_ANY)) {
        object_destroy(b, type, address);
        build_return(b, 0);
        return;
    }
    ItemId destructor = kind == TYPE_PAYLOAD ? (ItemId){0} : shape_of(db, type)->destructor;
    if (destructor.hash) {
        InstanceId instance = instance_of_item(db, destructor, type_arguments(db, type));
        object_call(b, instance, PRIMITIVE(TYPE_VOID), 0, OPERANDS(address));
    }
    visit_parts(b, type, address, object_destroy);
}

InstanceId generated_shutdown(Db *db, const InstanceId *statics, size_t count) {
    uint64_t list = count ? db_intern(db, statics, count * sizeof *statics) : 0;
    return instance_make(db, (Instance){.kind = GENERATED_SHUTDOWN, .expression = list}, NO_TYPES);
}

InstanceList generated_shutdown_statics(Db *db, InstanceId shutdown) {
    uint64_t list = instance_of(db, shutdown)->expression;
    Text bytes = list ? interned_bytes(&db->interner, list) : (Text){0};
    return (InstanceList){(const void *)bytes.bytes, bytes.size / sizeof(InstanceId)};
}

void generate_shutdown(Builder *b, TypeList types) {
    (void)types;
    InstanceList statics = generated_shutdown_statics(b->db, b->generated);
    FOR_EACH (instance, statics) {
        TypeId type = value_type(b->db, *instance);
        if (type.hash) object_destroy(b, type, build_static(b, *instance));
    }
    build_return(b, 0);
}

static size_t default_part(Db *db, TypeId type) {
    int32_t marked = shape_of(db, type)->default_part;
    return marked < 0 ? 0 : (size_t)marked;
}

IrReg generated_default(Builder *b, TypeId type, IrReg into) {
    Db *db = b->db;
    if (!b->reachable || type.hash <= TYPE_NEVER) return 0;
    if (type_kind(db, type) == TYPE_ENUM) return object_variant(b, type, default_part(db, type), into);
    bool is_zeroes = type.hash < INTERN_RESERVED_IDS || type_kind(db, type) == TYPE_POINTER ||
                     type_is(db, type, CORE_STORAGE) || type_has(db, type, TRAIT_DEFAULT_IS_ZEROES);
    if (!is_zeroes) return generated_call(b, GENERATED_DEFAULT, type, type, into, NO_OPERANDS);
    if (object_scalar(b, type)) return build_constant(b, object_scalar(b, type), 0);
    into = object_destination(b, type, into);
    build_zero(b, type, into, 0);
    return into;
}

static void default_at(Builder *b, TypeId type, IrReg address) {
    object_write(b, type, address, generated_default(b, type, address));
}

static void default_fields(Builder *b, TypeId type, IrReg into) {
    Db *db = b->db;
    const Shape *shape = shape_of(db, type);
    for (size_t i = 0; i < shape->parts.count; i++) {
        TypeId field = generated_part(b, type, i);
        IrReg address = build_field(b, type, into, i);
        ItemId binding = shape->parts.items[i].binding;
        if (binding.hash && item_body(db, binding)->tree.count) {
            InstanceId initializer = instance_of_item(db, binding, type_arguments(db, type));
            object_write(b, field, address, object_call(b, initializer, field, address, NO_OPERANDS));
        } else {
            default_at(b, field, address);
        }
    }
}

static IrReg build_named_default(Builder *b, TypeId type, IrReg into) {
    Db *db = b->db;
    // Without clauses the base's default is built afresh, so that its instance initializers run.
    bool has_clauses =
        declared_contracts(db, type_of(db, type)->item)->default_value.hash || type_has_contracts(db, type);
    if (!has_clauses) return generated_default(b, type_base(db, type), into);
    InstanceId value = named_default(db, type);
    if (value.hash) return object_copy(b, type_underlying(db, type), build_static(b, value), into);
    build_invalid(b);
    return into;
}

void generate_default(Builder *b, TypeList types) {
    Db *db = b->db;
    TypeId type = types.items[0];
    IrReg value = object_result(b, type);
    TypeKind kind = type_kind(db, type);
    if (kind == TYPE_NAMED) {
        value = build_named_default(b, type, value);
    } else if (kind == TYPE_REGISTER) {
        value = build_constant(b, b->result, 0);
    } else if (kind == TYPE_STRUCT || kind == TYPE_PAYLOAD) {
        default_fields(b, type, value);
    } else if (kind == TYPE_UNION && shape_of(db, type)->default_part >= 0) {
        size_t variant = default_part(db, type);
        object_set_tag(b, type, value, variant);
        default_at(b, generated_part(b, type, variant), object_payload(b, type, value, variant));
    } else if (kind == TYPE_ARRAY) {
        Sequence sequence = object_sequence(b, type, value);
        Counter counter = build_count_up(b, sequence.length);
        default_at(b, sequence.element, build_element(b, sequence.element, value, counter.index));
        build_count_end(b, counter);
    } else {
        build_invalid(b);
    }
    build_return(b, value);
}

static IrReg copy_to_heap(Builder *b, TypeId type, IrReg environment) {
    IrReg copy = build_allocate(b, type, build_word(b, 1));
    build_copy(b, type, copy, environment, 0);
    build_store_field(b, type, copy, ENVIRONMENT_ON_HEAP, build_bool(b, true));
    return copy;
}

void generate_closure_manager(Builder *b, TypeList types) {
    TypeId type = types.items[0];
    b->result = SCALAR_POINTER;
    IrReg environment = build_parameter(b, SCALAR_POINTER, false);
    IrReg request = build_parameter(b, SCALAR_U8, false);
    IrReg on_heap = build_load_field(b, SCALAR_BOOL, type, environment, ENVIRONMENT_ON_HEAP);
    Choice choices[] = {
        {CLOSURE_END, build_label(b)}, {CLOSURE_DUPLICATE, build_label(b)}, {CLOSURE_ESCAPE, build_label(b)}};
    build_choose(b, request, choices, COUNT_OF(choices));

    build_place(b, choices[CLOSURE_END].label);
    Label is_spent = build_unless(b, build_load_field(b, SCALAR_BOOL, type, environment, ENVIRONMENT_IS_SPENT));
    visit_fields(b, type, environment, object_destroy);
    build_place(b, is_spent);
    Label is_local = build_if(b, on_heap);
    build_free(b, type, environment, build_word(b, 1));
    build_place(b, is_local);
    build_return(b, build_null(b));

    build_place(b, choices[CLOSURE_DUPLICATE].label);
    IrReg copy = copy_to_heap(b, type, environment);
    if (type_has(b->db, type, TRAIT_COPYABLE))
        visit_fields(b, type, copy, object_share);
    else
        build_store_field(b, type, environment, ENVIRONMENT_IS_SPENT, build_bool(b, true));
    build_return(b, copy);

    build_place(b, choices[CLOSURE_ESCAPE].label);
    Label has_escaped = build_unless(b, on_heap);
    build_return(b, copy_to_heap(b, type, environment));
    build_place(b, has_escaped);
    build_return(b, environment);
}
