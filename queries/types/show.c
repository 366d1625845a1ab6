// Types and instances as text.
#include "queries/resolve/names.h"
#include "queries/types/body.h"
#include "queries/types/declared.h"
#include "queries/types/signature.h"
#include "queries/types/units/units.h"

typedef struct {
    Db *db;
    TextBuffer out;
    bool qualified; // also compact: no space follows a comma
} Printer;

const char *primitive_spelling(TypeKind kind) {
    static const char *const NAMES[] = {"<error>", "void",   "never",  "bool",    "int8",    "int16",
                                        "int32",   "int64",  "int128", "int256",  "int",     "uint8",
                                        "uint16",  "uint32", "uint64", "uint128", "uint256", "uint",
                                        "byte",    "char",   "rune",   "float32", "float64", "float"};
    return NAMES[kind];
}

static void put(Printer *printer, const char *text) {
    text_append(&printer->out, text_of(text));
}

static void put_type(Printer *printer, TypeId id);

static void put_separator(Printer *printer, size_t index) {
    if (index) put(printer, printer->qualified ? "," : ", ");
}

static void put_types(Printer *printer, const char *open, TypeList types, const char *close) {
    put(printer, open);
    for (size_t i = 0; i < types.count; i++) {
        put_separator(printer, i);
        put_type(printer, types.items[i]);
    }
    put(printer, close);
}

// Each name on the way to the item, followed by the arguments of the parameters that it declares.
static void put_item(Printer *printer, ItemId id, TypeList arguments) {
    Db *db = printer->db;
    const Item *item = item_of(db, id);
    const Generics *generics = item_generics(db, id);
    size_t declared = generics->parameters.count < arguments.count ? generics->parameters.count : arguments.count;
    if (item->kind == ITEM_IMPL && impl_is_for_unit(db, id)) {
        if (printer->qualified) text_appendf(&printer->out, "%s.", module_spelling(db, module_of_item(db, id)));
        put(printer, item_spelling(db, id));
        return;
    }
    if (item->kind == ITEM_IMPL) {
        TypeId target = type_substitute_lazily(db, *impl_target(db, id), (TypeList){arguments.items, declared});
        if (printer->qualified && item_in_library(db, id) && !impl_owner(db, id).hash) put(printer, "core.");
        put_type(printer, target);
        return;
    }
    if (item->parent.hash) {
        put_item(printer, item->parent, arguments);
        put(printer, ".");
    } else if (printer->qualified) {
        text_appendf(&printer->out, "%s.", module_spelling(db, module_of_item(db, id)));
    }
    // A test may have the name of a function.
    if (item->kind == ITEM_TEST) put(printer, "test ");
    put(printer, item->kind == ITEM_EXPRESSION ? "<expression>" : db_spelling(db, item->name));
    size_t first = item->parent.hash && item_of(db, item->parent)->kind == ITEM_INTERFACE && !item_is_type(db, id)
                       ? generics->inherited - 1
                       : generics->inherited;
    if (declared > first) put_types(printer, "[", (TypeList){arguments.items + first, declared - first}, "]");
}

static bool is_dimension(const Type *type) {
    return type->kind == TYPE_ARRAY || type->core == CORE_DYNAMIC_ARRAY;
}

// Dimensions read outermost first, so they all follow the innermost element.
static void put_dimensions(Printer *printer, TypeId id) {
    TypeId element = type_argument(printer->db, id, 0);
    while (is_dimension(type_of(printer->db, element))) element = type_argument(printer->db, element, 0);
    TypeKind kind = type_kind(printer->db, element);
    bool binds_loosely = kind == TYPE_REFERENCE || kind == TYPE_SLICE || kind == TYPE_FUNCTION;
    put_types(printer, binds_loosely ? "(" : "", TYPES(element), binds_loosely ? ")" : "");
    for (; !SAME(id, element); id = type_argument(printer->db, id, 0)) {
        const Type *dimension = type_of(printer->db, id);
        put_types(printer, "[", (TypeList){dimension->arguments + 1, dimension->count - 1}, "]");
    }
}

static void put_function(Printer *printer, const Type *type) {
    if (type->flags & TYPE_IS_UNSAFE) put(printer, "unsafe ");
    if (type->flags & TYPE_IS_CONSUMING) put(printer, "-> ");
    put(printer, type->flags & TYPE_IS_MUTABLE ? "mut fn(" : "fn(");
    for (size_t i = 0; i + 1 < type->count; i++) {
        put_separator(printer, i);
        if (type_consumes(printer->db, type, i)) put(printer, "-> ");
        put_type(printer, type->arguments[i]);
    }
    if (type->index == type->count) {
        put_separator(printer, type->count - 1);
        put(printer, "...");
    }
    put_types(printer, ") ", TYPES(type->arguments[type->count - 1]), "");
}

// Its one argument is an array with a level for each axis.
static void put_tensor(Printer *printer, TypeId items) {
    TypeArray written = {0};
    PUSH(printer->db, &written, items);
    for (; type_kind(printer->db, items) == TYPE_ARRAY; items = type_argument(printer->db, items, 0))
        PUSH(printer->db, &written, type_argument(printer->db, items, 1));
    written.items[0] = items;
    put_types(printer, "tensor[", (TypeList){written.items, written.count}, "]");
}

static void put_declared(Printer *printer, TypeId id) {
    const Type *type = type_of(printer->db, id);
    TypeList arguments = type_arguments(printer->db, id);
    if (type->core == CORE_DYNAMIC_ARRAY) {
        put_dimensions(printer, id);
    } else if (type->core == CORE_QUANTITY && type_kind(printer->db, type->arguments[1]) == TYPE_CONSTANT) {
        put_type(printer, type->arguments[0]);
        text_appendf(&printer->out, "<%s>", unit_show(printer->db, type_unit(printer->db, id)));
    } else if (type->core == CORE_TENSOR) {
        put_tensor(printer, type->arguments[0]);
    } else if (type->core == CORE_C_FUNCTION) {
        put_types(printer, "c::", arguments, "");
    } else if (type->core) {
        put(printer, core_spelling(type->core));
        if (type->count) put_types(printer, "[", arguments, "]");
    } else {
        put_item(printer, type->item, arguments);
    }
}

static const char *parameter_name(Db *db, const Type *type) {
    const Generics *generics = item_generics(db, type->item);
    if (type->index >= generics->parameters.count) return "Self";
    return db_spelling(db, generics->parameters.items[type->index].name);
}

static void put_type(Printer *printer, TypeId id) {
    // Sharing lets a type be exponentially larger as text than in memory; the id keeps cut-off names distinct.
    enum { LONGEST = 2000 };
    if (printer->out.size > LONGEST) {
        text_appendf(&printer->out, "#%llx", (unsigned long long)id.hash);
        return;
    }
    Db *db = printer->db;
    const Type *type = type_of(db, id);
    TypeList arguments = type_arguments(db, id);
    const char *reference = type->flags & TYPE_IS_MUTABLE ? "ref mut " : "ref ";
    switch ((TypeKind)type->kind) {
    case TYPE_STRUCT:
    case TYPE_UNION:
    case TYPE_ENUM:
    case TYPE_NAMED:
    case TYPE_REGISTER:
    case TYPE_INTERFACE: put_declared(printer, id); break;
    case TYPE_PAYLOAD: {
        const Shape *variants = type_shape(db, (PartKey){.item = type->item});
        put_item(printer, type->item, arguments);
        if (type->index >= variants->parts.count) break;
        text_appendf(&printer->out, ".%s", db_spelling(db, variants->parts.items[type->index].name));
        break;
    }
    case TYPE_PARAMETER: put(printer, parameter_name(db, type)); break;
    case TYPE_ARRAY: put_dimensions(printer, id); break;
    case TYPE_REFERENCE: {
        bool is_owner = type_is(db, type->arguments[0], CORE_DYNAMIC_ARRAY);
        put(printer, reference);
        put_types(printer, is_owner ? "(" : "", arguments, is_owner ? ")" : "");
        break;
    }
    case TYPE_SLICE:
        put(printer, reference);
        put_dimensions(printer, id);
        break;
    case TYPE_VARIADIC: put_types(printer, "...", arguments, ""); break;
    case TYPE_POINTER: put_types(printer, "RawPtr[", arguments, "]"); break;
    case TYPE_FUNCTION: put_function(printer, type); break;
    case TYPE_PACK:
        put_types(printer, type->flags & TYPE_IS_EXPANSION ? "..." : "(", arguments,
                  type->flags & TYPE_IS_EXPANSION ? "" : ")");
        break;
    case TYPE_CONSTANT: text_appendf(&printer->out, "%llu", (unsigned long long)type->value); break;
    case TYPE_DEFERRED: put(printer, type->index ? "bit[...]" : "..."); break;
    default: put(printer, primitive_spelling(type->kind));
    }
}

static const char *show_type(Db *db, TypeId type, bool qualified) {
    Printer printer = {db, {.arena = db_scratch(db)}, qualified};
    put_type(&printer, type);
    return text_finish(&printer.out).bytes;
}

const char *type_show(Db *db, TypeId type) {
    return show_type(db, type, false);
}

const char *type_show_qualified(Db *db, TypeId type) {
    return show_type(db, type, true);
}

static bool is_overloaded(Db *db, ItemId id) {
    const Item *item = item_of(db, id);
    if (item->kind != ITEM_FUNCTION && item->kind != ITEM_INIT) return false;
    NameKey key = {.module = module_of_item(db, id), .name = item->name};
    if (item->parent.hash) key.owner = item_of(db, item->parent)->path;
    return module_lookup(db, key)->count > 1;
}

static void put_parameters(Printer *printer, ItemId item) {
    const Signature *signature = item_signature(printer->db, item);
    put(printer, "(");
    for (size_t i = 0; i < signature->parameters.count; i++) {
        put_separator(printer, i);
        put_type(printer, signature->parameters.items[i].type);
    }
    put(printer, ")");
}

static const char *show_instance(Db *db, InstanceId id, bool qualified) {
    Printer printer = {db, {.arena = db_scratch(db)}, qualified};
    const Instance *instance = instance_of(db, id);
    put_item(&printer, instance->item, instance_arguments(db, id));
    if (qualified && is_overloaded(db, instance->item)) put_parameters(&printer, instance->item);
    ItemList devices = instance_devices(db, id);
    FOR_EACH (device, devices) {
        put(&printer, device == devices.items ? "@" : ",");
        if (device->hash) put_item(&printer, *device, NO_TYPES);
    }
    if (instance->kind == INSTANCE_CONTRACTS) put(&printer, ".contracts");
    if (instance->kind == INSTANCE_REQUIRED) {
        Body body = body_of(db, id);
        if (body.name.hash) text_appendf(&printer.out, ".%s", db_spelling(db, body.name));
        // Sibling scopes may each have a static of one name, and an item has any number of nameless expressions.
        bool is_unique = body.requirement == REQUIRED_ENUM_VALUE;
        if (qualified && !is_unique) text_appendf(&printer.out, "#%08x", (uint32_t)instance->expression);
    }
    if (instance->lambda) text_appendf(&printer.out, ".lambda%u", instance->lambda);
    return text_finish(&printer.out).bytes;
}

const char *instance_show(Db *db, InstanceId instance) {
    return show_instance(db, instance, true);
}

const char *instance_show_briefly(Db *db, InstanceId instance) {
    return show_instance(db, instance, false);
}
