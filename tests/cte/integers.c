// Integer operations of every width against GMP's unbounded integers, with operands in registers and as constants.
#include "suite.h"

#include <gmp.h>

typedef enum { IN_REGISTERS, RIGHT_CONSTANT, LEFT_CONSTANT, BOTH_CONSTANT, FORM_COUNT } Form;

enum { EDGE_COUNT = 9, RANDOM_COUNT = 5, SAMPLE_COUNT = EDGE_COUNT + RANDOM_COUNT };

static void wrap(mpz_t value, Scalar scalar) {
    unsigned bits = scalar_bits(scalar);
    if (scalar_is_signed(scalar) && mpz_tstbit(value, bits - 1))
        mpz_cdiv_r_2exp(value, value, bits);
    else
        mpz_fdiv_r_2exp(value, value, bits);
}

// Wraps, and says whether that changed the value.
static bool overflows(mpz_t value, Scalar scalar) {
    mpz_t exact;
    mpz_init_set(exact, value);
    wrap(value, scalar);
    bool changed = mpz_cmp(exact, value) != 0;
    mpz_clear(exact);
    return changed;
}

static void cells_from(const mpz_t value, uint64_t cells[4]) {
    mpz_t pattern;
    mpz_init(pattern);
    mpz_fdiv_r_2exp(pattern, value, 256);
    for (int i = 0; i < 4; i++) cells[i] = mpz_getlimbn(pattern, i);
    mpz_clear(pattern);
}

static void sample(mpz_t value, Scalar scalar, unsigned number, uint64_t *seed) {
    long bits = scalar_bits(scalar);
    const long SMALL[] = {0, 1, -1, 2, bits - 1, bits};
    mpz_set_ui(value, 0);
    if (number < COUNT_OF(SMALL)) {
        mpz_set_si(value, SMALL[number]);
    } else if (number < EDGE_COUNT) {
        mpz_setbit(value, bits - 1);
        mpz_add_ui(value, value, number - COUNT_OF(SMALL));
        mpz_sub_ui(value, value, 1);
    } else {
        for (uint64_t bit = 1 + next_random(seed) % bits; bit--;) {
            if (next_random(seed) & 1) mpz_setbit(value, bit);
        }
        if (next_random(seed) & 1) mpz_neg(value, value);
    }
    wrap(value, scalar);
}

static IrReg operand(Function *root, const mpz_t value, Scalar scalar, bool is_constant) {
    uint64_t cells[4];
    cells_from(value, cells);
    IrReg reg = wide_constant(root, scalar, cells);
    return is_constant ? reg : variable(root, reg);
}

static PanicReason expect_shift(IrOp op, Scalar scalar, const mpz_t x, const mpz_t y, mpz_t result) {
    if (mpz_sgn(y) < 0 || mpz_cmp_ui(y, scalar_bits(scalar)) >= 0) return PANIC_INVALID_SHIFT;
    (op == IR_SHIFT_LEFT ? mpz_mul_2exp : mpz_fdiv_q_2exp)(result, x, mpz_get_ui(y));
    return overflows(result, scalar) && scalar_is_signed(scalar) ? PANIC_ARITHMETIC_OVERFLOW : PANIC_NONE;
}

static PanicReason expect(IrInstruction instruction, Scalar scalar, const mpz_t x, const mpz_t y, mpz_t result) {
    switch (instruction.op) {
    case IR_ADD: mpz_add(result, x, y); break;
    case IR_SUBTRACT: mpz_sub(result, x, y); break;
    case IR_MULTIPLY: mpz_mul(result, x, y); break;
    case IR_DIVIDE:
    case IR_REMAINDER:
        if (!mpz_sgn(y)) return PANIC_DIVISION_BY_ZERO;
        mpz_tdiv_q(result, x, y);
        if (overflows(result, scalar)) return PANIC_ARITHMETIC_OVERFLOW;
        if (instruction.op == IR_REMAINDER) mpz_tdiv_r(result, x, y);
        break;
    case IR_NEGATE: mpz_neg(result, x); break;
    case IR_AND: mpz_and(result, x, y); break;
    case IR_OR: mpz_ior(result, x, y); break;
    case IR_XOR: mpz_xor(result, x, y); break;
    case IR_NOT:
        mpz_com(result, x);
        wrap(result, scalar);
        break;
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT: return expect_shift(instruction.op, scalar, x, y, result);
    case IR_EQUAL: mpz_set_ui(result, mpz_cmp(x, y) == 0); break;
    case IR_NOT_EQUAL: mpz_set_ui(result, mpz_cmp(x, y) != 0); break;
    case IR_LESS: mpz_set_ui(result, mpz_cmp(x, y) < 0); break;
    case IR_LESS_EQUAL: mpz_set_ui(result, mpz_cmp(x, y) <= 0); break;
    default: mpz_set_ui(result, expect((IrInstruction){.op = instruction.detail}, scalar, x, y, result) != PANIC_NONE);
    }
    return overflows(result, scalar) && !instruction.flags ? PANIC_ARITHMETIC_OVERFLOW : PANIC_NONE;
}

// Widening the result shows whether its register was extended by its sign.
static void check_outcome(Function *root, IrReg outcome, PanicReason reason, const mpz_t expected, const char *what) {
    give(root, convert(root, SCALAR_I256, outcome));
    CteResult result = evaluate(root);
    uint64_t cells[4];
    cells_from(expected, cells);
    bool agrees = reason ? result.status == CTE_PANIC && result.reason == reason
                         : result.status == CTE_OK && !memcmp(result.value.bytes.items, cells, sizeof cells);
    if (!agrees)
        cr_assert_fail("%s: status %d, reason %d, expected reason %d", what, result.status, result.reason, reason);
}

// The test's outcome by way of a branch, with either of its targets next in the code.
static IrReg through_branch(Function *root, IrInstruction test, bool false_is_next) {
    IrReg outcome = variable(root, constant(root, SCALAR_BOOL, false_is_next));
    uint32_t next = new_label(root);
    uint32_t end = new_label(root);
    IrReg condition = emit(root, SCALAR_BOOL, test);
    EMIT(root, SCALAR_NONE, IR_BRANCH, .a = condition, .b = false_is_next ? end : next,
         .c = false_is_next ? next : end);
    place(root, next);
    assign(root, outcome, constant(root, SCALAR_BOOL, !false_is_next));
    join(root, end);
    return outcome;
}

static void check_operation(World *world, IrInstruction instruction, Scalar left, Scalar right, const mpz_t x,
                            const mpz_t y) {
    mpz_t expected;
    mpz_init(expected);
    PanicReason reason = expect(instruction, left, x, y, expected);
    char what[256];
    gmp_snprintf(what, sizeof what, "%s %s %Zd, %Zd", ir_op_name(instruction.op), scalar_name(left), x, y);
    bool is_test = instruction.op >= IR_EQUAL;
    for (unsigned variant = 0; variant < (is_test ? 3 : 1) * FORM_COUNT; variant++) {
        Form form = variant % FORM_COUNT;
        Function *root = new_root(world, scalar_type(SCALAR_I256));
        instruction.a = operand(root, x, left, form == LEFT_CONSTANT || form == BOTH_CONSTANT);
        if (instruction.op != IR_NEGATE && instruction.op != IR_NOT) {
            instruction.b = operand(root, y, right, form == RIGHT_CONSTANT || form == BOTH_CONSTANT);
        }
        IrReg outcome = variant < FORM_COUNT ? emit(root, is_test ? SCALAR_BOOL : left, instruction)
                                             : through_branch(root, instruction, variant / FORM_COUNT == 1);
        check_outcome(root, outcome, reason, expected, what);
    }
    mpz_clear(expected);
}

static void check_every_type(IrInstruction instruction) {
    uint64_t seed = instruction.op;
    mpz_t x;
    mpz_t y;
    mpz_inits(x, y, NULL);
    for (Scalar scalar = SCALAR_I8; scalar <= SCALAR_U256; scalar++) {
        WITH_WORLD;
        for (unsigned pair = 0; pair < SAMPLE_COUNT * SAMPLE_COUNT; pair++) {
            bool is_shift = instruction.op == IR_SHIFT_LEFT || instruction.op == IR_SHIFT_RIGHT;
            Scalar right = is_shift && next_random(&seed) % 3 == 0 ? SCALAR_I8 + next_random(&seed) % 12 : scalar;
            sample(x, scalar, pair / SAMPLE_COUNT, &seed);
            sample(y, right, pair % SAMPLE_COUNT, &seed);
            check_operation(world, instruction, scalar, right, x, y);
        }
    }
    mpz_clears(x, y, NULL);
}

Test(integers, checked_and_bitwise_operations) {
    for (IrOp op = IR_ADD; op <= IR_SHIFT_RIGHT; op++) check_every_type((IrInstruction){.op = op});
}

Test(integers, wrapping_operations) {
    for (IrOp op = IR_ADD; op <= IR_MULTIPLY; op++) check_every_type((IrInstruction){.op = op, .flags = IR_WRAPPING});
}

Test(integers, comparisons_as_values_and_as_branches) {
    for (IrOp op = IR_EQUAL; op <= IR_LESS_EQUAL; op++) check_every_type((IrInstruction){.op = op});
}

Test(integers, asking_whether_an_operation_overflows) {
    for (IrOp op = IR_ADD; op <= IR_MULTIPLY; op++) check_every_type((IrInstruction){.op = IR_OVERFLOWS, .detail = op});
}

Test(integers, conversions_extend_by_the_source_and_truncate) {
    WITH_WORLD;
    uint64_t seed = 1;
    mpz_t value;
    mpz_init(value);
    for (Scalar from = SCALAR_I8; from <= SCALAR_U256; from++) {
        for (Scalar to = SCALAR_I8; to <= SCALAR_U256; to++) {
            for (unsigned i = 0; i < 2 * SAMPLE_COUNT; i++) {
                Function *root = new_root(world, scalar_type(SCALAR_I256));
                sample(value, from, i / 2, &seed);
                IrReg converted = convert(root, to, operand(root, value, from, i % 2));
                wrap(value, to);
                check_outcome(root, converted, PANIC_NONE, value, scalar_name(to));
            }
        }
    }
    mpz_clear(value);
}

// The loop makes each instruction run both before and after it is linked.
Test(integers, every_width_survives_memory_and_calls) {
    WITH_WORLD;
    uint64_t seed = 2;
    mpz_t value;
    mpz_init(value);
    for (Scalar scalar = SCALAR_I8; scalar <= SCALAR_U256; scalar++) {
        Function *second = new_function(world, scalar);
        parameter(second, scalar);
        leave(second, parameter(second, scalar));
        TypeId type = scalar_type(scalar);
        for (unsigned i = 0; i < 2 * SAMPLE_COUNT; i++) {
            Function *root = new_root(world, scalar_type(SCALAR_I256));
            sample(value, scalar, i / 2, &seed);
            IrReg source = operand(root, value, scalar, i % 2);
            IrReg zero = wide_constant(root, scalar, (uint64_t[4]){0});
            IrReg outcome = variable(root, zero);
            IrReg array = slot(root, array_type(world, type, 2));
            Loop loop = begin_repeat(root, 2);
            store(root, element(root, type, array, loop.counter, 2), source);
            assign(root, outcome,
                   CALL(root, second, zero, load(root, scalar, element(root, type, array, loop.counter, 2))));
            end_repeat(root, loop);
            check_outcome(root, outcome, PANIC_NONE, value, scalar_name(scalar));
        }
    }
    mpz_clear(value);
}

// Counts the turns of a loop, up to `MOST_TURNS`.
enum { MOST_TURNS = 5 };

static void check_loop(World *world, Scalar scalar, IrOp test, unsigned form, mpz_t numbers[3]) {
    Function *root = new_root(world, scalar_type(SCALAR_I256));
    IrReg turns = variable(root, u64(root, 0));
    IrReg step = operand(root, numbers[2], scalar, form & 1);
    IrReg limit = operand(root, numbers[1], scalar, form & 2);
    Loop loop = begin_loop(root, operand(root, numbers[0], scalar, true), test, limit);
    assign(root, turns, with_constant(root, IR_ADD, turns, 1));
    uint32_t go_on = only_if(root, with_constant(root, IR_EQUAL, turns, MOST_TURNS));
    jump(root, loop.exit);
    place(root, go_on);
    end_loop(root, loop, step);

    unsigned expected = 0;
    PanicReason reason = PANIC_NONE;
    while (!reason && mpz_cmp(numbers[0], numbers[1]) < (test == IR_LESS_EQUAL) && ++expected < MOST_TURNS) {
        mpz_add(numbers[0], numbers[0], numbers[2]);
        if (overflows(numbers[0], scalar)) reason = PANIC_ARITHMETIC_OVERFLOW;
    }
    mpz_set_ui(numbers[0], expected);
    check_outcome(root, turns, reason, numbers[0], scalar_name(scalar));
}

Test(integers, counted_loops_stop_and_overflow_where_they_should) {
    uint64_t seed = 3;
    mpz_t numbers[3];
    mpz_inits(numbers[0], numbers[1], numbers[2], NULL);
    for (Scalar scalar = SCALAR_I8; scalar <= SCALAR_U256; scalar++) {
        WITH_WORLD;
        for (unsigned i = 0; i < 2000; i++) {
            for (int n = 0; n < 3; n++) sample(numbers[n], scalar, next_random(&seed) % SAMPLE_COUNT, &seed);
            check_loop(world, scalar, i & 4 ? IR_LESS : IR_LESS_EQUAL, i, numbers);
        }
    }
    mpz_clears(numbers[0], numbers[1], numbers[2], NULL);
}

Test(integers, bools_have_logic_and_equality) {
    WITH_WORLD;
    const struct {
        IrOp op;
        unsigned table;
    } CASES[] = {{IR_AND, 8}, {IR_OR, 14}, {IR_XOR, 6}, {IR_NOT, 5}, {IR_EQUAL, 9}, {IR_NOT_EQUAL, 6}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        for (unsigned variant = 0; variant < 12; variant++) {
            Function *root = new_root(world, U64_TYPE);
            IrInstruction test = {.op = CASES[i].op, .a = variable(root, constant(root, SCALAR_BOOL, variant & 1))};
            if (test.op != IR_NOT) test.b = constant(root, SCALAR_BOOL, variant >> 1 & 1);
            give(root, convert(root, SCALAR_U64,
                               variant < 4 ? emit(root, SCALAR_BOOL, test) : through_branch(root, test, variant < 8)));
            cr_assert_eq(evaluate_number(root), CASES[i].table >> variant % 4 & 1);
        }
    }
}
