// Whether any value meets a type's ranges, steps and lengths together, and which number is nearest zero.
#include "queries/declarations/named/named.h"
#include "queries/values/values.h"

#include <math.h>

// Integers, or the coefficients of decimals at one scale: the multiples of `step` from `lowest` through `highest`.
typedef struct {
    Integer lowest;
    Integer highest;
    Integer step;
    bool is_odd;
    bool is_even;
} Grid;

static Grid grid_of(Scalar scalar) {
    return (Grid){.lowest = integer_min(scalar), .highest = integer_max(scalar), .step = integer_of(1)};
}

static void raise_lowest(Grid *grid, Integer bound) {
    if (integer_compare(bound, grid->lowest) > 0) grid->lowest = bound;
}

static void lower_highest(Grid *grid, Integer bound) {
    if (integer_compare(bound, grid->highest) < 0) grid->highest = bound;
}

static Integer divide_up(Integer dividend, Integer divisor) {
    return integer_negate(integer_divide_down(integer_negate(dividend), divisor));
}

static void require_multiple(Grid *grid, Integer divisor) {
    enum { WIDEST = 256 };
    grid->is_even |= !(divisor.magnitude[0] & 1);
    // A step past every type leaves only zero, however much it grows.
    Integer step = integer_common_multiple(grid->step, divisor);
    grid->step = integer_magnitude_bits(step) > WIDEST ? integer_mask(WIDEST + 1) : step;
}

// The first point of the grid from zero or `start` upwards, ignoring its ends.
static Integer first_point(const Grid *grid, Integer start) {
    Integer steps = start.negative ? integer_of(0) : divide_up(start, grid->step);
    if (grid->is_odd) steps.magnitude[0] |= 1;
    return integer_multiply(steps, grid->step);
}

static DomainKind nearest_point(const Grid *grid, Integer *point) {
    if (grid->is_odd && grid->is_even) return DOMAIN_EMPTY;
    Integer above = first_point(grid, grid->lowest);
    Integer below = integer_negate(first_point(grid, integer_negate(grid->highest)));
    bool has_above = integer_compare(above, grid->highest) <= 0;
    bool has_below = integer_compare(below, grid->lowest) >= 0;
    *point = has_above ? above : below;
    if (has_above && has_below && below.negative) return DOMAIN_TIED;
    return has_above || has_below ? DOMAIN_INHABITED : DOMAIN_EMPTY;
}

// A bound in units of 10^-scale, rounded up or down.
static bool read_bound(const Named *named, InstanceId instance, int64_t scale, bool rounds_up, Integer *bound) {
    // More than the digits of any coefficient, so that a longer shift would round or overflow alike.
    enum { LONGEST_SHIFT = 45 };
    if (type_number_class(named->db, named->underlying) != NUMBER_DECIMAL)
        return value_integer(named->db, instance, bound);
    Decimal number;
    if (!read_decimal(named->db, instance, &number)) return false;
    int64_t shift = scale > number.scale ? scale - number.scale : number.scale - scale;
    Integer power = integer_of(1);
    for (int64_t i = 0; i < shift && i < LONGEST_SHIFT; i++) power = integer_multiply(power, integer_of(10));
    if (scale >= number.scale) {
        *bound = integer_multiply(number.coefficient, power);
    } else {
        *bound = (rounds_up ? divide_up : integer_divide_down)(number.coefficient, power);
    }
    return true;
}

static bool apply_range(const Named *named, const Contract *range, int64_t scale, Grid *grid) {
    Integer bound;
    if (range->argument.hash) {
        if (!read_bound(named, range->argument, scale, true, &bound)) return false;
        raise_lowest(grid, bound);
    }
    if (range->upper.hash) {
        if (!read_bound(named, range->upper, scale, range->exclusive, &bound)) return false;
        lower_highest(grid, range->exclusive ? integer_add(bound, integer_of(-1)) : bound);
    }
    return true;
}

static DomainKind solve_grid(const Named *named, Scalar scalar, int64_t scale, Integer *point) {
    Grid grid = grid_of(scalar);
    FOR_EACH (clause, named->clauses) {
        const Contract *contract = &clause->contract;
        Integer divisor = integer_of(2);
        if (contract->kind == CONTRACT_RANGE && !apply_range(named, contract, scale, &grid)) return DOMAIN_UNKNOWN;
        if (contract->kind == CONTRACT_MULTIPLE_OF &&
            (!value_integer(named->db, contract->argument, &divisor) || !integer_magnitude_bits(divisor))) {
            return DOMAIN_UNKNOWN;
        }
        if (contract->kind == CONTRACT_MULTIPLE_OF || contract->kind == CONTRACT_EVEN) require_multiple(&grid, divisor);
        grid.is_odd |= contract->kind == CONTRACT_ODD;
    }
    return nearest_point(&grid, point);
}

static Domain integer_domain(const Named *named) {
    Integer point;
    DomainKind kind = solve_grid(named, type_scalar(named->db, named->underlying), 0, &point);
    return (Domain){kind, kind == DOMAIN_INHABITED ? propose_integer(named, point) : (InstanceId){0}};
}

static Domain decimal_domain(const Named *named) {
    Db *db = named->db;
    Scale scale = *named_scale(db, named->type);
    if (scale.kind == SCALE_FAILED) return (Domain){0};
    Decimal point = {.scale = scale.digits};
    DomainKind kind =
        solve_grid(named, type_scalar(db, type_part(db, named->underlying, 0)), scale.digits, &point.coefficient);
    return (Domain){kind, kind == DOMAIN_INHABITED ? propose_decimal(named, point) : (InstanceId){0}};
}

static double next_float(const Named *named, double from, double toward) {
    bool is_narrow = type_scalar(named->db, named->underlying) == SCALAR_F32;
    return is_narrow ? nextafterf((float)from, (float)toward) : nextafter(from, toward);
}

static Domain float_domain(const Named *named) {
    double highest = named_clause(named, CONTRACT_FINITE) ? next_float(named, INFINITY, 0) : INFINITY;
    double lowest = -highest;
    FOR_EACH (clause, named->clauses) {
        const Contract *range = &clause->contract;
        if (range->kind != CONTRACT_RANGE) continue;
        double lower = -INFINITY;
        double upper = INFINITY;
        if (range->argument.hash && !read_float(named->db, range->argument, &lower)) return (Domain){0};
        if (range->upper.hash && !read_float(named->db, range->upper, &upper)) return (Domain){0};
        bool excludes = range->upper.hash && range->exclusive;
        if (isnan(lower) || isnan(upper) || (excludes && upper == -INFINITY)) return (Domain){.kind = DOMAIN_EMPTY};
        lowest = fmax(lowest, lower);
        highest = fmin(highest, excludes ? next_float(named, upper, -INFINITY) : upper);
    }
    if (lowest > highest) return (Domain){.kind = DOMAIN_EMPTY};
    return (Domain){DOMAIN_INHABITED, propose_float(named, lowest > 0 ? lowest : highest < 0 ? highest : 0)};
}

// `first` is the contract that gives the least length; those for the greatest and the exact one follow it.
static bool apply_lengths(const Named *named, ContractKind first, Grid *lengths) {
    FOR_EACH (clause, named->clauses) {
        ContractKind kind = clause->contract.kind;
        Integer length;
        if (kind == CONTRACT_NOT_EMPTY) raise_lowest(lengths, integer_of(1));
        if (kind < first || kind > first + 2) continue;
        if (!value_integer(named->db, clause->contract.argument, &length) || !integer_fits(length, SCALAR_U64))
            return false;
        if (kind != first + 1) raise_lowest(lengths, length);
        if (kind != first) lower_highest(lengths, length);
    }
    return true;
}

static Domain length_domain(const Named *named) {
    enum { LONGEST_RUNE = 4 };
    Db *db = named->db;
    Grid lengths = grid_of(SCALAR_U64);
    if (!apply_lengths(named, CONTRACT_MIN_LEN, &lengths)) return (Domain){0};
    if (type_kind(db, named->underlying) == TYPE_ARRAY) {
        Integer length = integer_of_unsigned(type_array_length(db, named->underlying));
        raise_lowest(&lengths, length);
        lower_highest(&lengths, length);
    } else if (type_is(db, named->underlying, CORE_STRING)) {
        Grid bytes = grid_of(SCALAR_U64);
        if (!apply_lengths(named, CONTRACT_MIN_BYTE_LEN, &bytes)) return (Domain){0};
        if (integer_compare(bytes.lowest, bytes.highest) > 0) return (Domain){.kind = DOMAIN_EMPTY};
        raise_lowest(&lengths, divide_up(bytes.lowest, integer_of(LONGEST_RUNE)));
        lower_highest(&lengths, bytes.highest);
    }
    return (Domain){.kind = integer_compare(lengths.lowest, lengths.highest) > 0 ? DOMAIN_EMPTY : DOMAIN_INHABITED};
}

Domain named_domain(const Named *named) {
    NumberClass class = type_number_class(named->db, named->underlying);
    if (number_is_integer(class)) return integer_domain(named);
    if (class == NUMBER_FLOAT) return float_domain(named);
    return class == NUMBER_DECIMAL ? decimal_domain(named) : length_domain(named);
}
