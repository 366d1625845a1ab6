#include "queries/ir/generated/generated.h"

#include "queries/ir/generated/foreign.h"

static const struct {
    const char *name;
    void (*generate)(Builder *b, TypeList types);
} GENERATORS[] = {
#define GENERATED(kind, name, generator) {name, generator},
#include "queries/ir/generated/generated.def"
#undef GENERATED
};

InstanceId generated_instance(Db *db, GeneratedKind kind, TypeList types) {
    return instance_make(db, (Instance){.kind = kind}, types);
}

const char *generated_name(Db *db, InstanceId instance) {
    const char *foreign = foreign_instance_name(db, instance);
    if (foreign) return foreign;
    TextBuffer name = {.arena = db_scratch(db)};
    text_appendf(&name, "core.%s", GENERATORS[instance_of(db, instance)->kind - INSTANCE_FIRST_GENERATED].name);
    TypeList types = instance_arguments(db, instance);
    FOR_EACH (type, types) text_appendf(&name, "%c%s", type == types.items ? '[' : ',', type_show_qualified(db, *type));
    if (types.count) text_append(&name, TEXT("]"));
    return text_finish(&name).bytes;
}

void generated_build(Builder *b, InstanceId instance) {
    size_t index = instance_of(b->db, instance)->kind - INSTANCE_FIRST_GENERATED;
    b->generated = instance;
    GENERATORS[index].generate(b, instance_arguments(b->db, instance));
}

IrReg generated_call(Builder *b, GeneratedKind kind, TypeId type, TypeId result, IrReg into, Operands arguments) {
    return object_call(b, generated_instance(b->db, kind, TYPES(type)), result, into, arguments);
}

TypeId generated_part(Builder *b, TypeId type, size_t index) {
    TypeId part = type_part(b->db, type, index);
    if (!part.hash) build_invalid(b);
    return part;
}

const Label *generated_switch(Builder *b, TypeId type, IrReg address) {
    size_t count = type_part_count(b->db, type);
    Label *labels = ARENA_NEW(db_scratch(b->db), Label, count);
    Choice *choices = ARENA_NEW(db_scratch(b->db), Choice, count);
    for (size_t i = 0; i < count; i++) {
        labels[i] = build_label(b);
        choices[i] = (Choice){i, labels[i]};
    }
    build_choose(b, object_tag(b, type, address), choices, count);
    return labels;
}
