// Every scalar operation on every type, at its boundaries, against the reference. The operands come from a table in
// memory, so that the optimiser cannot fold them and the runtime's functions are really called.
#include "fixture.h"
#include "reference.h"

enum { CELL = sizeof(Bits), ROW = 2 * CELL };

typedef struct {
    Signature signature;
    BitsList expected;
} Table;

typedef struct {
    Fixture *fixture;
    Body *main;
    Array(Table) tables;
} Suite;

// Turns the scalar's bytes from the target's order to least significant first, or back.
static Bits reorder(const Fixture *fixture, Bits bits, Scalar scalar) {
    Bits result = bits;
    unsigned size = scalar_bits(scalar) / 8;
    for (unsigned i = 0; i < size && fixture->options.platform->big_endian; i++)
        result.bytes[i] = bits.bytes[size - 1 - i];
    return result;
}

// It computes each row's result over its first operand, and prints that cell.
static void add_runner(Suite *suite, Signature signature, const char *name, const char *rows, size_t count) {
    Program *program = &suite->fixture->program;
    Body *body = program_function(program, name, SCALAR_NONE);
    IrReg index = body_variable(body, program->word);
    uint32_t loop = body_new_label(body);
    uint32_t done = body_new_label(body);
    ADD(body, IR_MOVE, .r = index, .a = body_word(body, 0));
    ADD(body, IR_JUMP, .a = loop);
    ADD(body, IR_LABEL, .a = loop);
    IrReg row =
        VALUE(body, SCALAR_POINTER, IR_ELEMENT, .a = body_address(body, IR_STATIC, rows), .b = index, .immediate = ROW);
    IrReg a = VALUE(body, signature.a, IR_LOAD, .a = row);
    IrReg b = signature.b ? VALUE(body, signature.b, IR_LOAD, .a = body_field(body, row, CELL)) : 0;
    IrReg r =
        VALUE(body, signature.r, signature.op, .flags = signature.flags, .detail = signature.detail, .a = a, .b = b);
    ADD(body, IR_STORE, .a = row, .b = r);
    body_print_bytes(body, row, body_word(body, CELL));
    ADD(body, IR_ADD, .r = index, .a = index, .b = body_word(body, 1));
    IrReg more = VALUE(body, SCALAR_BOOL, IR_LESS, .a = index, .b = body_word(body, (int64_t)count));
    ADD(body, IR_BRANCH, .a = more, .b = loop, .c = done);
    ADD(body, IR_LABEL, .a = done);
    ADD(body, IR_RETURN);
    body_call(suite->main, name, SCALAR_NONE, NO_REGISTERS);
}

static void add_table(Suite *suite, Signature signature) {
    Program *program = &suite->fixture->program;
    Arena *arena = &program->arena;
    BitsList lefts = reference_boundaries(signature.a, arena);
    BitsList rights = reference_boundaries(signature.b ? signature.b : SCALAR_BOOL, arena);
    if (!signature.b) rights.count = 1;
    Table table = {.signature = signature};
    BitsList cells = {0};
    FOR_EACH (left, lefts) {
        FOR_EACH (right, rights) {
            Bits expected;
            if (!reference_compute(signature, *left, *right, &expected)) continue;
            ARRAY_PUSH(arena, &table.expected, expected);
            ARRAY_PUSH(arena, &cells, reorder(suite->fixture, *left, signature.a));
            ARRAY_PUSH(arena, &cells, reorder(suite->fixture, *right, signature.b));
        }
    }
    cr_assert_gt(cells.count, 0);
    CodeData rows = {.name = text_format(arena, "main.Rows%zu", suite->tables.count),
                     .size = cells.count * CELL,
                     .alignment = 16,
                     .is_mutable = true,
                     .bytes = {(const uint8_t *)cells.items, cells.count * CELL}};
    ARRAY_PUSH(arena, &program->data, rows);
    const char *name = text_format(arena, "main.Run%zu", suite->tables.count).bytes;
    add_runner(suite, signature, name, rows.name.bytes, table.expected.count);
    ARRAY_PUSH(arena, &suite->tables, table);
}

static void check_suite(Suite *suite) {
    Fixture *fixture = suite->fixture;
    ADD(suite->main, IR_RETURN);
    fixture_build(fixture);
    Outcome outcome = fixture_run(fixture, 0);
    const char *platform = fixture->options.platform->name;
    cr_assert_eq(outcome.status, 0, "%s", platform);
    size_t offset = 0;
    FOR_EACH (table, suite->tables) {
        Signature signature = table->signature;
        cr_assert_leq(offset + table->expected.count * CELL, outcome.output.size);
        size_t wrong = 0;
        FOR_EACH (expected, table->expected) {
            Bits actual;
            memcpy(&actual, outcome.output.bytes + offset, CELL);
            offset += CELL;
            wrong += !reference_matches(signature.r, *expected, reorder(fixture, actual, signature.r));
        }
        cr_expect_eq(wrong, 0, "%s%s: %zu wrong results of %s from %s to %s", platform,
                     fixture->options.optimize ? " optimised" : "", wrong, ir_op_name(signature.op),
                     scalar_name(signature.a), scalar_name(signature.r));
    }
    cr_expect_eq(offset, outcome.output.size);
}

static void add_comparisons(Suite *suite, Scalar scalar, IrOp last) {
    for (IrOp op = IR_EQUAL; op <= last; op++) add_table(suite, (Signature){op, .a = scalar, scalar, SCALAR_BOOL});
}

static void add_bitwise(Suite *suite, Scalar scalar) {
    for (IrOp op = IR_AND; op <= IR_XOR; op++) add_table(suite, (Signature){op, .a = scalar, scalar, scalar});
    add_table(suite, (Signature){IR_NOT, .a = scalar, .r = scalar});
}

static void add_arithmetic(Suite *suite, Scalar scalar) {
    for (IrOp op = IR_ADD; op <= IR_REMAINDER; op++) {
        add_table(suite, (Signature){op, IR_CHECKED, .a = scalar, scalar, scalar});
    }
    if (scalar_is_signed(scalar) || scalar_is_float(scalar)) {
        add_table(suite, (Signature){IR_NEGATE, IR_CHECKED, .a = scalar, .r = scalar});
    }
    add_comparisons(suite, scalar, IR_LESS_EQUAL);
}

static void integers(Fixture *fixture) {
    Suite suite = {.fixture = fixture, .main = program_main(&fixture->program)};
    for (Scalar scalar = SCALAR_I8; scalar <= SCALAR_U256; scalar++) {
        add_arithmetic(&suite, scalar);
        add_bitwise(&suite, scalar);
        for (IrOp op = IR_ADD; op <= IR_MULTIPLY; op++) {
            add_table(&suite, (Signature){op, IR_WRAPPING, .a = scalar, scalar, scalar});
            add_table(&suite, (Signature){IR_OVERFLOWS, .detail = op, .a = scalar, scalar, SCALAR_BOOL});
        }
        for (IrOp op = IR_SHIFT_LEFT; op <= IR_SHIFT_RIGHT; op++) {
            add_table(&suite, (Signature){op, IR_CHECKED, .a = scalar, SCALAR_U8, scalar});
            add_table(&suite, (Signature){op, .a = scalar, SCALAR_I128, scalar});
        }
    }
    check_suite(&suite);
}

static void floats_and_bools(Fixture *fixture) {
    Suite suite = {.fixture = fixture, .main = program_main(&fixture->program)};
    add_arithmetic(&suite, SCALAR_F32);
    add_arithmetic(&suite, SCALAR_F64);
    add_bitwise(&suite, SCALAR_BOOL);
    add_comparisons(&suite, SCALAR_BOOL, IR_NOT_EQUAL);
    check_suite(&suite);
}

static void conversions(Fixture *fixture) {
    Suite suite = {.fixture = fixture, .main = program_main(&fixture->program)};
    for (Scalar from = SCALAR_BOOL; from <= SCALAR_F64; from++) {
        for (Scalar to = SCALAR_I8; to <= SCALAR_F64; to++)
            add_table(&suite, (Signature){IR_CONVERT, .a = from, .r = to});
        if (!scalar_is_float(from)) continue;
        Scalar pattern = scalar_integer(scalar_bits(from), false);
        add_table(&suite, (Signature){IR_REINTERPRET, .a = from, .r = pattern});
        add_table(&suite, (Signature){IR_REINTERPRET, .a = pattern, .r = from});
    }
    check_suite(&suite);
}

// Each is passed through a call and a variable, in its own function: floats come from a pool that a batch shares.
static void constants(Fixture *fixture) {
    Program *program = &fixture->program;
    Suite suite = {.fixture = fixture, .main = program_main(program)};
    for (Scalar scalar = SCALAR_BOOL; scalar <= SCALAR_F64; scalar++) {
        const char *name = text_format(&program->arena, "main.Print(%s)", scalar_name(scalar)).bytes;
        Body *print = program_function(program, name, scalar);
        IrReg variable = body_parameter(print, scalar);
        print->registers.items[variable].kind = REGISTER_VARIABLE;
        IrReg cell = body_slot(print, CELL, 16);
        ADD(print, IR_STORE, .a = cell, .b = variable);
        body_print_bytes(print, cell, body_word(print, CELL));
        ADD(print, IR_RETURN, .a = variable);

        Body *body = program_function(program, text_format(&program->arena, "%s.all", name).bytes, SCALAR_NONE);
        Table table = {.signature = {IR_MOVE, .a = scalar, .r = scalar}};
        BitsList values = reference_boundaries(scalar, &program->arena);
        FOR_EACH (value, values) {
            unsigned spare = scalar_bits(scalar) < 64 ? 64 - scalar_bits(scalar) : 0;
            uint64_t low = 0;
            memcpy(&low, value->bytes, sizeof low);
            int64_t bits =
                scalar_is_signed(scalar) ? (int64_t)(low << spare) >> spare : (int64_t)(low << spare >> spare);
            IrReg constant = scalar_bits(scalar) > 64 ? body_wide_constant(body, scalar, value->bytes)
                                                      : body_constant(body, scalar, bits);
            body_call(body, name, scalar, REGISTERS(body_call(body, name, scalar, REGISTERS(constant))));
            for (int twice = 0; twice < 2; twice++) ARRAY_PUSH(&program->arena, &table.expected, *value);
        }
        ADD(body, IR_RETURN);
        body_call(suite.main, body->name.bytes, SCALAR_NONE, NO_REGISTERS);
        ARRAY_PUSH(&program->arena, &suite.tables, table);
    }
    check_suite(&suite);
}

Test(operations, integers_of_every_width_match_the_reference) {
    for_each_configuration(integers);
}

Test(operations, floats_and_bools_match_the_reference) {
    for_each_configuration(floats_and_bools);
}

Test(operations, conversions_match_the_reference) {
    for_each_configuration(conversions);
}

Test(operations, constants_of_every_type_survive_calls) {
    for_each_configuration(constants);
}
