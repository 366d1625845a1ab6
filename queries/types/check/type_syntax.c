// Types as they are written: built-in names, arguments, dimensions, references and function types.
#include "queries/layout/layout.h"
#include "queries/types/check/checker.h"
#include "queries/types/check/foreign.h"

// The built-in generic types, by how many types they take and then how many extents.
static const struct {
    const char *word;
    uint8_t types;
    uint8_t extents;
    CoreType core;
} BUILT_IN[] = {
    {"RawPtr", 1, 0, CORE_NONE},     {"list", 1, 0, CORE_LIST},       {"list", 1, 1, CORE_BOUNDED_LIST},
    {"set", 1, 0, CORE_SET},         {"set", 1, 1, CORE_BOUNDED_SET}, {"map", 2, 0, CORE_MAP},
    {"map", 2, 1, CORE_BOUNDED_MAP}, {"vector", 1, 1, CORE_VECTOR},   {"matrix", 1, 2, CORE_MATRIX},
    {"tensor", 1, 1, CORE_TENSOR},
};

bool builtin_type_meaning(Checker *checker, const Node *name, Meaning *meaning) {
    static const CoreType SPELLED[] = {CORE_STRING,   CORE_DECIMAL, CORE_DECIMAL128, CORE_ERROR,   CORE_ANY,
                                       CORE_DURATION, CORE_DATE,    CORE_TIME,       CORE_DATETIME};
    const char *word = spell(checker, name);
    for (TypeKind kind = TYPE_VOID; kind <= TYPE_FLOAT; kind++) {
        if (kind == TYPE_NEVER || strcmp(word, primitive_spelling(kind)) != 0) continue;
        *meaning = means_type(checker, name, PRIMITIVE(kind));
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(SPELLED); i++) {
        if (strcmp(word, core_spelling(SPELLED[i])) != 0) continue;
        *meaning = means_type(checker, name, type_core(checker->db, SPELLED[i], NO_TYPES));
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(BUILT_IN); i++) {
        if (strcmp(word, BUILT_IN[i].word) != 0) continue;
        *meaning = (Meaning){.kind = MEANING_GENERIC, .word = name->text};
        return true;
    }
    return false;
}

TypeId resolve_type(Checker *checker, const Node *node) {
    if (literal_class(checker, node) != LITERAL_NONE) {
        check_error(checker, node, DIAG_WRONG_KIND_OF_NAME, "expected a type, found a value");
        report_note(checker->db, "generic arguments are types; only built-in types such as `list[T, N]` take numbers");
        return (TypeId){0};
    }
    Meaning meaning = check_meaning(checker, node, NO_HINT, true);
    if (meaning.kind == MEANING_TYPE) return meaning.type;
    if (meaning_failed(meaning)) return (TypeId){0};
    if (meaning.kind == MEANING_GENERIC) {
        return check_error(checker, node, DIAG_TYPE_ARGUMENTS, "%s needs its arguments",
                           describe_meaning(checker, meaning))
            ->type;
    }
    return check_error(checker, node, DIAG_WRONG_KIND_OF_NAME, "expected a type, found %s",
                       describe_meaning(checker, meaning))
        ->type;
}

bool require_storable(Checker *checker, const Node *at, TypeId type) {
    TypeKind kind = type_kind(checker->db, type);
    if (kind == TYPE_VOID) {
        check_error(checker, at, DIAG_INVALID_TYPE, "nothing can hold a value of type `void`");
    } else if (kind == TYPE_INTERFACE) {
        check_error(checker, at, DIAG_INVALID_TYPE, "the interface `%s` is not the type of a value",
                    show(checker, type));
        report_help(checker->db, "borrow it as `ref %s`, or use it as a constraint", show(checker, type));
    } else if (kind == TYPE_STRUCT && item_root(checker->db, type_of(checker->db, type)->item)->kind == ITEM_STRUCT &&
               !node_present(node_child(item_root(checker->db, type_of(checker->db, type)->item), ITEM_PARTS))) {
        check_error(checker, at, DIAG_INVALID_TYPE, "`%s` is incomplete, so it can only be pointed to",
                    show(checker, type));
    } else {
        return kind != TYPE_ERROR;
    }
    return false;
}

TypeId resolve_value_type(Checker *checker, const Node *node) {
    TypeId type = resolve_type(checker, node);
    return require_storable(checker, node, type) ? type : (TypeId){0};
}

TypeId resolve_result_type(Checker *checker, const Node *node) {
    TypeId type = resolve_type(checker, node);
    return SAME(type, VOID) || require_storable(checker, node, type) ? type : (TypeId){0};
}

TypeId resolve_interface(Checker *checker, const Node *node) {
    TypeId type = resolve_type(checker, node);
    if (!type.hash || type_kind(checker->db, type) == TYPE_INTERFACE) return type;
    return check_error(checker, node, DIAG_INVALID_TYPE, "`%s` is not an interface", show(checker, type))->type;
}

static TypeId finish_application(Checker *checker, const Node *node, TypeId type) {
    Db *db = checker->db;
    if (!type.hash || checker->in_library) return type;
    TypeUse use = {type, node_site(checker, node)};
    if (!(use.site.node & NODE_IN_BODY)) {
        report_adopt(db, has_unmet_constraints_ref(db, use));
    } else if (report_unmet_constraints(db, use)) {
        return check_failed(checker, node)->type;
    }
    if (type_kind(db, type) != TYPE_INTERFACE && !type_is_generic(db, type)) layout_adopt_use(db, type, use.site);
    return type;
}

static bool takes_extent(Db *db, const GenericParameter *parameter) {
    return item_in_library(db, type_of(db, parameter->type)->item) &&
           parameter_constraints(db, parameter->type)->bounds & BOUND_EXTENT;
}

static TypeId apply_declared(Checker *checker, const Node *node, Meaning generic) {
    Db *db = checker->db;
    const Generics *generics = item_generics(db, generic.item);
    size_t wanted = generics->parameters.count - generic.arguments.count;
    if (node_count(node) - 1 != wanted) {
        check_error(checker, node, DIAG_TYPE_ARGUMENTS, "`%s` takes %zu type argument%s, not %zu",
                    item_spelling(db, generic.item), wanted, wanted == 1 ? "" : "s", node_count(node) - 1);
        return (TypeId){0};
    }
    TypeArray arguments = {0};
    FOR_EACH (inherited, generic.arguments) PUSH(db, &arguments, *inherited);
    FOR_CHILDREN (written, node, 1) {
        bool is_extent = takes_extent(db, &generics->parameters.items[arguments.count]);
        PUSH(db, &arguments, is_extent ? check_extent(checker, written) : resolve_result_type(checker, written));
    }
    return finish_application(checker, node,
                              type_declared(db, generic.item, (TypeList){arguments.items, arguments.count}));
}

static TypeId array_of(Checker *checker, TypeId element, TypeId extent) {
    return type_make(checker->db, (Type){.kind = TYPE_ARRAY}, TYPES(element, extent));
}

static TypeId apply_built_in(Checker *checker, const Node *node, size_t form) {
    Db *db = checker->db;
    CoreType core = BUILT_IN[form].core;
    if (core == CORE_NONE) return type_pointer(db, resolve_type(checker, node_child(node, 1)));
    TypeArray arguments = {0};
    FOR_CHILDREN (written, node, 1) {
        bool is_type = arguments.count < BUILT_IN[form].types;
        TypeId argument = is_type ? resolve_value_type(checker, written) : check_extent(checker, written);
        bool is_bounded = core == CORE_BOUNDED_LIST || core == CORE_BOUNDED_SET || core == CORE_BOUNDED_MAP;
        if (is_bounded && SAME(argument, type_constant(db, 0))) {
            argument =
                check_error(checker, written, DIAG_INVALID_EXTENT, "a bounded collection must have room for something")
                    ->type;
        }
        PUSH(db, &arguments, argument);
    }
    if (core == CORE_TENSOR) {
        while (arguments.count > 1)
            arguments.items[0] = array_of(checker, arguments.items[0], arguments.items[--arguments.count]);
    }
    return finish_application(checker, node, type_core(db, core, (TypeList){arguments.items, arguments.count}));
}

static TypeId apply_generic(Checker *checker, const Node *node, Meaning generic) {
    if (generic.item.hash) return apply_declared(checker, node, generic);
    size_t given = node_count(node) - 1;
    for (size_t i = 0; i < COUNT_OF(BUILT_IN); i++) {
        size_t wanted = BUILT_IN[i].types + BUILT_IN[i].extents;
        bool fits = given == wanted || (BUILT_IN[i].core == CORE_TENSOR && given > wanted);
        if (fits && symbol_is(generic.word, BUILT_IN[i].word)) return apply_built_in(checker, node, i);
    }
    return check_error(checker, node, DIAG_TYPE_ARGUMENTS, "%s does not take %zu argument%s",
                       describe_meaning(checker, generic), given, given == 1 ? "" : "s")
        ->type;
}

// Dimensions read outermost first, so a new one goes under the `depth` that came before it. No extent means `[]`.
static TypeId add_dimension(Checker *checker, TypeId type, unsigned depth, const TypeId *extent) {
    Db *db = checker->db;
    if (!depth) return extent ? array_of(checker, type, *extent) : type_core(db, CORE_DYNAMIC_ARRAY, TYPES(type));
    TypeId element = add_dimension(checker, type_argument(db, type, 0), depth - 1, extent);
    if (type_kind(db, type) == TYPE_ARRAY) return array_of(checker, element, type_argument(db, type, 1));
    return type_core(db, CORE_DYNAMIC_ARRAY, TYPES(element));
}

Meaning apply_suffix(Checker *checker, const Node *node, Meaning subject) {
    if (subject.kind == MEANING_GENERIC) return means_type(checker, node, apply_generic(checker, node, subject));
    if (node_count(node) > 2)
        return means_value(
            check_error(checker, node, DIAG_TYPE_ARGUMENTS, "`%s` is not generic", show(checker, subject.type)));
    if (!require_storable(checker, node_child(node, 0), subject.type)) return means_value(check_failed(checker, node));
    unsigned depth = node_child(node, 0)->flags & NODE_PARENTHESIZED ? 0 : subject.dimensions;
    if (type_of(checker->db, subject.type)->depth >= TYPE_NESTING_LIMIT) {
        return means_value(
            check_error(checker, node, DIAG_INVALID_TYPE, "this type nests more than %d deep", TYPE_NESTING_LIMIT));
    }
    bool is_fixed = node_count(node) == 2;
    TypeId extent = is_fixed ? check_extent(checker, node_child(node, 1)) : NO_HINT;
    Meaning meaning = means_type(checker, node, add_dimension(checker, subject.type, depth, is_fixed ? &extent : NULL));
    meaning.dimensions = depth + 1;
    if (is_fixed && meaning.type.hash && !checker->in_library && !type_is_generic(checker->db, meaning.type)) {
        layout_adopt_use(checker->db, meaning.type, node_site(checker, node));
    }
    return meaning;
}

TypeId function_type(Db *db, const Signature *signature, unsigned flags) {
    Type head = {.kind = TYPE_FUNCTION, .flags = flags};
    TypeArray parts = {0};
    bool *consumes = ARENA_NEW(db_scratch(db), bool, signature->parameters.count);
    FOR_EACH (parameter, signature->parameters) {
        consumes[parts.count] = parameter->consumes;
        PUSH(db, &parts, parameter->type);
    }
    head.value = type_consumption(db, consumes, parts.count);
    PUSH(db, &parts, signature->result);
    return type_make(db, head, (TypeList){parts.items, parts.count});
}

static TypeId resolve_function_type(Checker *checker, const Node *node) {
    if (node->flags & NODE_FOREIGN) return resolve_c_function_type(checker, node);
    if (node_present(node_child(node, 2))) return check_gap(checker, node_child(node, 2), "`require`")->type;
    ParameterArray parameters = resolve_parameters(checker, node_child(node, 0));
    Signature signature = {.result = resolve_result_type(checker, node_child(node, 1)),
                           .parameters = {parameters.items, parameters.count}};
    unsigned capability =
        (node->flags & NODE_MUTABLE ? TYPE_IS_MUTABLE : 0) | (node->flags & NODE_MOVES ? TYPE_IS_CONSUMING : 0);
    return function_type(checker->db, &signature, capability);
}

static TypeId resolve_reference_type(Checker *checker, const Node *node) {
    Db *db = checker->db;
    const Node *written = node_child(node, 0);
    TypeId referent = resolve_type(checker, written);
    bool is_mutable = node->flags & NODE_MUTABLE;
    if (is_core(checker, referent, CORE_DYNAMIC_ARRAY) && written->kind == NODE_INDEX &&
        !(written->flags & NODE_PARENTHESIZED)) {
        const Node *innermost = written;
        while (node_child(innermost, 0)->kind == NODE_INDEX && node_count(innermost) > 1)
            innermost = node_child(innermost, 0);
        // The library may also spell an owner by its declared name, and borrow that.
        if (node_count(innermost) == 1 || !checker->in_library)
            return type_slice(db, type_argument(db, referent, 0), is_mutable);
    }
    if (SAME(referent, VOID))
        return check_error(checker, written, DIAG_INVALID_TYPE, "there is no reference to `void`")->type;
    return type_reference(db, referent, is_mutable);
}

Meaning type_form_meaning(Checker *checker, const Node *node) {
    switch (node->kind) {
    case NODE_REF: return means_type(checker, node, resolve_reference_type(checker, node));
    case NODE_FUNCTION_TYPE: return means_type(checker, node, resolve_function_type(checker, node));
    case NODE_BITS:
        return means_value(check_error(checker, node, DIAG_INVALID_TYPE,
                                       "`bit` is a layout form for registers and enums, not a type"));
    default: return c_name_meaning(checker, node);
    }
}
