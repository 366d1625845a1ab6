// Inference of the type arguments of a call.
#include "queries/types/check/checker.h"

TypeId *start_bindings(Checker *checker, Member callee, TypeList explicit, TypeList *arguments) {
    const Generics *generics = item_generics(checker->db, callee.item);
    size_t count = generics->parameters.count;
    bool has_pack = count && generics->parameters.items[count - 1].is_pack;
    if (callee.arguments.count + explicit.count + has_pack > count) return NULL;
    TypeId *bindings = ARENA_NEW(db_scratch(checker->db), TypeId, count);
    for (size_t i = 0; i < callee.arguments.count; i++) bindings[i] = callee.arguments.items[i];
    for (size_t i = 0; i < explicit.count; i++) bindings[callee.arguments.count + i] = explicit.items[i];
    *arguments = (TypeList){bindings, count};
    return bindings;
}

// Binds only if the whole pattern matches.
static bool try_match(Checker *checker, TypeId pattern, TypeId actual, TypeId *bindings, size_t count) {
    TypeId *trial = arena_copy(db_scratch(checker->db), bindings, count * sizeof *bindings);
    if (!actual.hash || !type_match(checker->db, pattern, actual, trial)) return false;
    memcpy(bindings, trial, count * sizeof *bindings);
    return true;
}

static void infer_from_conformance(Checker *checker, TypeId interface, TypeId actual, TypeId *bindings, size_t count) {
    TypeId only = NO_HINT;
    const TypeList *all = type_interfaces(checker->db, actual);
    FOR_EACH (each, *all) {
        if (!SAME(type_of(checker->db, *each)->item, type_of(checker->db, interface)->item)) continue;
        if (only.hash) return;
        only = *each;
    }
    try_match(checker, interface, only, bindings, count);
}

void infer_from_argument(Checker *checker, TypeId pattern, TypeId actual, TypeId *bindings, size_t count) {
    Db *db = checker->db;
    if (!type_is_generic(db, pattern) || actual.hash == TYPE_NEVER) return;
    TypeKind kind = type_kind(db, pattern);
    TypeId referent = type_kind(db, actual) == TYPE_REFERENCE ? type_argument(db, actual, 0) : actual;
    bool matched = false;
    if (kind == TYPE_SLICE) {
        matched =
            try_match(checker, type_argument(db, pattern, 0), type_sequence_element(db, referent), bindings, count);
    } else if (kind == TYPE_REFERENCE && type_kind(db, type_argument(db, pattern, 0)) == TYPE_INTERFACE) {
        infer_from_conformance(checker, type_argument(db, pattern, 0), referent, bindings, count);
    } else {
        matched = kind == TYPE_REFERENCE ? try_match(checker, type_argument(db, pattern, 0), referent, bindings, count)
                                         : try_match(checker, pattern, actual, bindings, count);
    }
    if (!matched && checker->attempt && is_carrier(checker, actual))
        infer_from_argument(checker, pattern, type_argument(db, actual, 0), bindings, count);
}

TypeId argument_type(Checker *checker, const Argument *argument) {
    if (!argument->operand) return literal_default(checker, argument->node);
    return argument->is_sequence ? type_sequence_element(checker->db, argument->operand->type)
                                 : argument->operand->type;
}

static void infer_from_position(Checker *checker, const Signature *signature, const Call *call, size_t index,
                                TypeId *bindings, size_t count) {
    Db *db = checker->db;
    const Argument *argument = &call->arguments.items[index];
    TypeId pattern = parameter_for(db, signature, index);
    if (!type_is_generic(db, pattern)) return;
    TypeId actual = argument_type(checker, argument);
    if (argument->node->kind == NODE_ARRAY && is_core(checker, pattern, CORE_DYNAMIC_ARRAY))
        actual = type_core(db, CORE_DYNAMIC_ARRAY, TYPES(type_sequence_element(db, actual)));
    if (actual.hash) infer_from_argument(checker, pattern, actual, bindings, count);
}

// Each argument gives one element of the pack. Under `try`, a call that gives a carrier gives what it carries.
static TypeId infer_pack(Checker *checker, const Call *call, const Signature *signature, TypeId *bindings,
                         size_t count) {
    TypeArray elements = {0};
    for (size_t i = signature->parameters.count - 1; i < call->arguments.count; i++) {
        const Argument *argument = &call->arguments.items[i];
        TypeId type = argument_type(checker, argument);
        if (checker->attempt && argument->operand && argument->operand->kind == EXPR_CALL &&
            is_core(checker, type, CORE_RESULT)) {
            type = type_argument(checker->db, type, 0);
        }
        bindings[count - 1] = NO_HINT;
        if (type.hash && type.hash != TYPE_VOID)
            infer_from_argument(checker, parameter_for(checker->db, signature, i), type, bindings, count);
        PUSH(checker->db, &elements, bindings[count - 1]);
    }
    return type_make(checker->db, (Type){.kind = TYPE_PACK}, (TypeList){elements.items, elements.count});
}

// Those that meet no pack.
static size_t ordinary_count(const Call *call, const Signature *signature) {
    size_t count = call->arguments.count;
    bool fills_pack = signature->flags & SIGNATURE_PACK && count >= signature->parameters.count;
    return fills_pack ? signature->parameters.count - 1 : count;
}

// What only a constraint mentions follows from the conformance that meets it: `I: Iterator[T]`.
static void infer_from_constraints(Checker *checker, Member callee, TypeId *bindings) {
    Db *db = checker->db;
    const Generics *generics = item_generics(db, callee.item);
    for (size_t i = callee.arguments.count; i < generics->parameters.count; i++) {
        const Constraints *constraints = parameter_constraints(db, generics->parameters.items[i].type);
        FOR_EACH (interface, constraints->interfaces) {
            if (bindings[i].hash && type_is_generic(db, *interface))
                infer_from_conformance(checker, *interface, bindings[i], bindings, generics->parameters.count);
        }
    }
}

TypeId known_so_far(Checker *checker, const Call *call, Member callee, TypeId type) {
    Db *db = checker->db;
    TypeList arguments;
    TypeId *bindings = start_bindings(checker, callee, call->explicit, &arguments);
    if (type_kind(db, type) == TYPE_PACK || !bindings) return NO_HINT;
    const Signature *signature = item_signature(db, callee.item);
    // An unbound parameter is the error type, and so is whatever mentions it.
    TypeId known = type_substitute(db, type, arguments);
    for (size_t i = 0; !known.hash && i < ordinary_count(call, signature); i++) {
        if (!call->arguments.items[i].operand) continue;
        infer_from_position(checker, signature, call, i, bindings, arguments.count);
        infer_from_constraints(checker, callee, bindings);
        known = type_substitute(db, type, arguments);
    }
    return known;
}

static void infer_from_result(Checker *checker, TypeId result, TypeId hint, TypeId *bindings, size_t count) {
    Db *db = checker->db;
    bool is_unwrapped = checker->attempt && is_carrier(checker, result);
    if (is_unwrapped && try_match(checker, type_argument(db, result, 0), hint, bindings, count)) return;
    if (try_match(checker, result, hint, bindings, count)) return;
    // Its error may still widen.
    if (is_core(checker, result, CORE_RESULT) && is_core(checker, hint, CORE_RESULT))
        try_match(checker, type_argument(db, result, 0), type_argument(db, hint, 0), bindings, count);
}

// What is known of `pattern` chooses one of the functions, and that gives the rest.
static void infer_from_functions(Checker *checker, TypeId pattern, const Meaning *functions, TypeId *bindings,
                                 size_t count) {
    Db *db = checker->db;
    if (type_kind(db, pattern) != TYPE_FUNCTION) return;
    TypeArray parts = {0};
    FOR_EACH (part, type_arguments(db, pattern))
        PUSH(db, &parts, type_substitute(db, *part, (TypeList){bindings, count}));
    try_match(checker, pattern, function_value_type(checker, functions, (TypeList){parts.items, parts.count}), bindings,
              count);
}

// In this order, never revising a binding: typed arguments, the expected result, the default types of literals, and
// last the names of functions, which need the others.
void infer_arguments(Checker *checker, const Call *call, Member callee, TypeId *bindings) {
    Db *db = checker->db;
    const Signature *signature = item_signature(db, callee.item);
    size_t count = item_generics(db, callee.item)->parameters.count;
    size_t ordinary = ordinary_count(call, signature);
    for (size_t i = 0; i < ordinary; i++) {
        if (call->arguments.items[i].operand) infer_from_position(checker, signature, call, i, bindings, count);
    }
    infer_from_result(checker, signature->result, call->hint, bindings, count);
    for (size_t i = 0; i < ordinary; i++) {
        if (!call->arguments.items[i].operand) infer_from_position(checker, signature, call, i, bindings, count);
    }
    if (signature->flags & SIGNATURE_PACK) bindings[count - 1] = infer_pack(checker, call, signature, bindings, count);
    infer_from_constraints(checker, callee, bindings);
    for (size_t i = 0; i < ordinary; i++) {
        const Meaning *name = call->arguments.items[i].name;
        if (!name || name->kind != MEANING_FUNCTIONS) continue;
        infer_from_functions(checker, parameter_for(db, signature, i), name, bindings, count);
        infer_from_constraints(checker, callee, bindings);
    }
}
