#include "queries/ir/intrinsics.h"
#include "queries/testing/testing.h"

#include "queries/analysis/analysis.h"
#include "queries/declarations/declarations.h"
#include "queries/ir/emit/dynamic.h"
#include "queries/ir/generated/generated.h"
#include "queries/plan/plan.h"

static TypeId type_at(const Expansion *x, size_t index) {
    return instance_arguments(x->b->db, x->instance).items[index];
}

static IrReg argument(const Expansion *x, size_t index) {
    return x->arguments.items[index];
}

static Scalar result_scalar(const Expansion *x) {
    return object_scalar(x->b, x->result);
}

static Text literal_text(const Expansion *x, size_t index) {
    INVARIANT(x->call && expr_child(x->call, index)->kind == EXPR_STRING);
    return db_text(x->b->db, expr_child(x->call, index)->text);
}

static IrReg allocate(const Expansion *x) {
    IrInstruction instruction = {.op = IR_ALLOCATE, .a = argument(x, 0), .type = type_at(x, 0)};
    return build_value(x->b, SCALAR_POINTER, instruction);
}

static IrReg free_storage(const Expansion *x) {
    build_free(x->b, type_at(x, 0), argument(x, 0), argument(x, 1));
    return 0;
}

static IrReg take(const Expansion *x) {
    return object_read(x->b, x->result, argument(x, 0), x->into);
}

static IrReg put(const Expansion *x) {
    object_write(x->b, type_at(x, 0), argument(x, 0), argument(x, 1));
    return 0;
}

static IrReg destroy(const Expansion *x) {
    object_destroy(x->b, type_at(x, 0), argument(x, 0));
    return 0;
}

static IrReg relocate(const Expansion *x) {
    build_copy(x->b, type_at(x, 0), argument(x, 0), argument(x, 1), argument(x, 2));
    return 0;
}

static IrReg zero(const Expansion *x) {
    build_zero(x->b, type_at(x, 0), argument(x, 0), argument(x, 1));
    return 0;
}

static IrReg vacant(const Expansion *x) {
    if (x->into) build_zero(x->b, x->result, x->into, 0);
    return x->into ? x->into : build_constant(x->b, result_scalar(x), 0);
}

static IrReg needs_destroying(const Expansion *x) {
    return build_bool(x->b, object_releases(x->b, type_at(x, 0)));
}

static IrReg end_is_observable(const Expansion *x) {
    return build_bool(x->b, type_has(x->b->db, type_at(x, 0), TRAIT_END_IS_OBSERVABLE));
}

static IrReg offset(const Expansion *x) {
    return build_element(x->b, type_at(x, 0), argument(x, 0), argument(x, 1));
}

static IrReg difference(const Expansion *x) {
    IrInstruction instruction = {.op = IR_DIFFERENCE, .a = argument(x, 0), .b = argument(x, 1), .type = type_at(x, 0)};
    return build_value(x->b, result_scalar(x), instruction);
}

static IrReg same_address(const Expansion *x) {
    return argument(x, 0);
}

static IrReg slice(const Expansion *x) {
    return object_pair(x->b, x->result, argument(x, 0), argument(x, 1), x->into);
}

// An aggregate has no access of its own width, so it is only copied.
static IrReg volatile_read(const Expansion *x) {
    if (result_scalar(x)) {
        return build_value(x->b, result_scalar(x),
                           (IrInstruction){.op = IR_LOAD, .flags = IR_VOLATILE, .a = argument(x, 0)});
    }
    build_forbid(x->b, "a volatile access");
    return take(x);
}

static IrReg volatile_write(const Expansion *x) {
    if (object_scalar(x->b, type_at(x, 0))) {
        build_emit(x->b,
                   (IrInstruction){.op = IR_STORE, .flags = IR_VOLATILE, .a = argument(x, 0), .b = argument(x, 1)});
        return 0;
    }
    build_forbid(x->b, "a volatile access");
    return put(x);
}

static IrReg cast(const Expansion *x) {
    if (result_scalar(x) == SCALAR_BOOL) return build_is_nonzero(x->b, argument(x, 0));
    return build_convert(x->b, result_scalar(x), argument(x, 0));
}

// A template may name pairs of unequal width on a path that its instance never takes.
static IrReg reinterpret(const Expansion *x) {
    if (scalar_bits(result_scalar(x)) != scalar_bits(build_scalar_of(x->b, argument(x, 0)))) {
        build_panic(x->b, PANIC_UNREACHABLE_REACHED, TEXT(""));
    }
    return build_value(x->b, result_scalar(x), (IrInstruction){.op = IR_REINTERPRET, .a = argument(x, 0)});
}

static IrReg wrapping_add(const Expansion *x) {
    return build_operation(x->b, IR_ADD, IR_WRAPPING, argument(x, 0), argument(x, 1));
}

static IrReg wrapping_subtract(const Expansion *x) {
    return build_operation(x->b, IR_SUBTRACT, IR_WRAPPING, argument(x, 0), argument(x, 1));
}

static IrReg wrapping_multiply(const Expansion *x) {
    return build_operation(x->b, IR_MULTIPLY, IR_WRAPPING, argument(x, 0), argument(x, 1));
}

static IrReg lowest(const Expansion *x) {
    return build_number(x->b, result_scalar(x), integer_min(result_scalar(x)));
}

static IrReg highest(const Expansion *x) {
    return build_number(x->b, result_scalar(x), integer_max(result_scalar(x)));
}

static IrReg bits(const Expansion *x) {
    return build_word(x->b, scalar_bits(object_scalar(x->b, type_at(x, 0))));
}

// A byte before a value is padded to the value's alignment.
static IrReg alignment(const Expansion *x) {
    IrReg padded = build_size_of(x->b, object_record(x->b, TYPES(PRIMITIVE(TYPE_BYTE), type_at(x, 0))));
    return build_operation(x->b, IR_SUBTRACT, IR_WRAPPING, padded, build_size_of(x->b, type_at(x, 0)));
}

static IrReg count(const Expansion *x) {
    return build_word(x->b, type_of(x->b->db, type_at(x, 0))->value);
}

static IrReg type_name(const Expansion *x) {
    return object_string(x->b, text_of(type_show(x->b->db, type_at(x, 0))), x->into);
}

static IrReg hash(const Expansion *x) {
    return generated_hash(x->b, type_at(x, 0), argument(x, 0), argument(x, 1));
}

static IrReg call_on_bytes(const Expansion *x, ByteRoutine routine, const char *name) {
    IrInstruction call = {.op = IR_CALL, .flags = IR_ON_BYTES, .detail = routine};
    call.instance = instance_of_core(x->b->db, name, NO_TYPES);
    if (!call.instance.hash) build_invalid(x->b);
    return build_call(x->b, result_scalar(x), call, 0, x->arguments);
}

static IrReg compare_bytes(const Expansion *x) {
    return call_on_bytes(x, BYTES_COMPARE, "_CompareEachByte");
}

static IrReg find_byte(const Expansion *x) {
    return call_on_bytes(x, BYTES_FIND, "_TryEachByte");
}

static IrReg hash_bytes_of(const Expansion *x) {
    return call_on_bytes(x, BYTES_HASH, "_HashEachByte");
}

static IrReg to_string(const Expansion *x) {
    return generated_to_string(x->b, type_at(x, 0), argument(x, 0), x->into);
}

static IrReg forbid(const Expansion *x) {
    build_forbid(x->b, literal_text(x, 0).bytes);
    return 0;
}

static IrReg unsupported(const Expansion *x) {
    build_with_text(x->b, SCALAR_NONE, (IrInstruction){.op = IR_FORBID, .detail = 1}, literal_text(x, 0));
    return 0;
}

static IrReg fail(const Expansion *x) {
    Text message = literal_text(x, 1);
    INVARIANT(expr_child(x->call, 0)->kind == EXPR_INTEGER);
    build_panic(x->b, (PanicReason)expr_integer(x->b->db, expr_child(x->call, 0)).magnitude[0], message);
    return 0;
}

static IrReg plan_fact(const Expansion *x) {
    Db *db = x->b->db;
    const struct {
        const char *name;
        uint64_t value;
    } facts[] = {
        {"PointerBits", db->platform->pointer_bits},
        {"BigEndian", db->platform->big_endian},
        {"MaxAlignment", db->platform->max_alignment},
        {"BitPreciseIntegers", plan_current(db)->bit_precise_integers},
        {"CAbi", db->platform->abi},
        {"Unchecked", plan_current(db)->unchecked},
    };
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        if (text_equal(literal_text(x, 0), text_of(facts[i].name))) return build_word(x->b, facts[i].value);
    }
    INVARIANT_FAIL("the library asks for an unknown fact of the plan");
}

static Text build_fact(const Expansion *x) {
#define FACT(name) #name,
    static const char *const NAMES[BUILD_FACT_COUNT] = {BUILD_FACTS(FACT)};
#undef FACT
    for (uint64_t fact = 0; fact < BUILD_FACT_COUNT; fact++) {
        if (text_equal(literal_text(x, 0), text_of(NAMES[fact])))
            return db_text(x->b->db, *plan_build_fact(x->b->db, fact));
    }
    INVARIANT_FAIL("the library asks for an unknown fact of the build");
}

static IrReg fact_as_text(const Expansion *x) {
    return object_string(x->b, build_fact(x), x->into);
}

static IrReg fact_as_number(const Expansion *x) {
    return build_number(x->b, result_scalar(x), integer_parse(build_fact(x)));
}

static IrReg system_call(const Expansion *x) {
    Builder *b = x->b;
    TypeId pack = type_at(x, 0);
    OperandArray words = {0};
    PUSH(b->db, &words, argument(x, 0));
    for (size_t i = 0; i < type_arguments(b->db, pack).count; i++) {
        TypeId type = type_argument(b->db, pack, i);
        IrReg word = build_load_field(b, object_scalar(b, type), pack, argument(x, 1), i);
        PUSH(b->db, &words, object_scalar(b, type) == SCALAR_POINTER ? word : build_convert(b, b->word, word));
    }
    return build_call(b, result_scalar(x), (IrInstruction){.op = IR_SYSTEM_CALL}, 0,
                      (Operands){words.items, words.count});
}

static IrReg run_program(const Expansion *x) {
    Builder *b = x->b;
    Db *db = b->db;
    if (plan_current(db)->testing) return object_call_declared(b, testing_function(db, "_Main"), 0, NO_OPERANDS).value;
    ItemId main_item = *entry_point(db, module_entry(db));
    InstanceId entry = main_item.hash ? instance_of_item(db, main_item, NO_TYPES) : (InstanceId){0};
    Returned status = object_call_declared(b, entry, 0, NO_OPERANDS);
    object_call(b, generated_shutdown(db, NULL, 0), PRIMITIVE(TYPE_VOID), 0, NO_OPERANDS);
    return SAME(status.type, x->result) ? status.value : build_constant(b, result_scalar(x), 0);
}

static IrReg coefficient(const Expansion *x) {
    return build_convert(x->b, result_scalar(x), object_coefficient(x->b, type_at(x, 0), argument(x, 0)));
}

static IrReg scale(const Expansion *x) {
    return build_load_field(x->b, result_scalar(x), type_at(x, 0), argument(x, 0), DECIMAL_SCALE);
}

static IrReg fixed_scale(const Expansion *x) {
    Scale fixed = *named_scale(x->b->db, type_at(x, 0));
    if (fixed.kind == SCALE_FAILED) build_invalid(x->b);
    return build_number(x->b, result_scalar(x), integer_of(fixed.digits));
}

static IrReg make_decimal(const Expansion *x) {
    return object_decimal(x->b, x->result, argument(x, 0), argument(x, 1), x->into);
}

static IrReg end_error(const Expansion *x) {
    return error_dispatch(x->b, argument(x, 0), ERROR_KEY_END, x->result, 0);
}

typedef struct {
    const char *name;
    IrReg (*expand)(const Expansion *expansion);
} Intrinsic;

static const Intrinsic INTRINSICS[] = {
    {"_Offset", offset},
    {"_Cast", cast},
    {"_Take", take},
    {"_Put", put},
    {"_Destroy", destroy},
    {"_Allocate", allocate},
    {"_Free", free_storage},
    {"_Relocate", relocate},
    {"_Zero", zero},
    {"_Vacant", vacant},
    {"_NeedsDestroying", needs_destroying},
    {"_EndIsObservable", end_is_observable},
    {"_Difference", difference},
    {"_CastPointer", same_address},
    {"_Ref", same_address},
    {"_RefMut", same_address},
    {"_Slice", slice},
    {"_SliceMut", slice},
    {"_VolatileRead", volatile_read},
    {"_VolatileWrite", volatile_write},
    {"_Reinterpret", reinterpret},
    {"WrappingAdd", wrapping_add},
    {"WrappingSub", wrapping_subtract},
    {"WrappingMul", wrapping_multiply},
    {"_Lowest", lowest},
    {"_Highest", highest},
    {"_Bits", bits},
    {"_Alignment", alignment},
    {"_Count", count},
    {"_TypeName", type_name},
    {"_Hash", hash},
    {"_HashBytes", hash_bytes_of},
    {"_CompareBytes", compare_bytes},
    {"_FindByte", find_byte},
    {"ToString", to_string},
    {"_Forbid", forbid},
    {"_Unsupported", unsupported},
    {"_Fail", fail},
    {"_PlanFact", plan_fact},
    {"_BuildText", fact_as_text},
    {"_BuildNumber", fact_as_number},
    {"_SystemCall", system_call},
    {"_RunProgram", run_program},
    {"_Coefficient", coefficient},
    {"_Scale", scale},
    {"_FixedScale", fixed_scale},
    {"_MakeDecimal", make_decimal},
    {"_EndError", end_error},
};

static const Intrinsic *find(Db *db, InstanceId instance) {
    const char *name = db_spelling(db, item_of(db, instance_of(db, instance)->item)->name);
    for (size_t i = 0; i < COUNT_OF(INTRINSICS); i++) {
        if (strcmp(name, INTRINSICS[i].name) == 0) return &INTRINSICS[i];
    }
    INVARIANT_FAIL(db_format(db, "the library declares the unknown intrinsic %s", name));
}

bool intrinsic_takes_literals(Db *db, InstanceId instance) {
    const Intrinsic *intrinsic = find(db, instance);
    return intrinsic->expand == forbid || intrinsic->expand == fail || intrinsic->expand == plan_fact ||
           intrinsic->expand == fact_as_text || intrinsic->expand == fact_as_number;
}

IrReg intrinsic_expand(const Expansion *expansion) {
    return find(expansion->b->db, expansion->instance)->expand(expansion);
}

void intrinsic_build_function(Builder *b, InstanceId instance) {
    Db *db = b->db;
    const Signature *signature = item_signature(db, instance_of(db, instance)->item);
    TypeList types = instance_arguments(db, instance);
    Expansion expansion = {.b = b, .instance = instance, .result = type_substitute(db, signature->result, types)};
    expansion.into = object_result(b, expansion.result);
    OperandArray parameters = {0};
    if (signature->flags & SIGNATURE_SELF_BY_VALUE) {
        PUSH(db, &parameters, object_parameter(b, type_substitute(db, signature->receiver, types)));
    } else if (signature->receiver.hash) {
        PUSH(db, &parameters, build_parameter(b, SCALAR_POINTER, false));
    }
    FOR_EACH (parameter, signature->parameters) {
        PUSH(db, &parameters, object_parameter(b, type_substitute(db, parameter->type, types)));
    }
    expansion.arguments = (Operands){parameters.items, parameters.count};
    build_return(b, intrinsic_expand(&expansion));
}
