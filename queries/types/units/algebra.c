// Products of powers of units, or of axes, in one canonical order.
#include "queries/types/declared.h"
#include "queries/types/units/units.h"

// A power of this base marks the difference of two points.
enum { DIFFERENCE = 1 };

Powers unit_powers(Db *db, UnitId unit) {
    Text bytes = unit.hash ? interned_bytes(&db->interner, unit.hash) : (Text){0};
    return (Powers){(const Power *)bytes.bytes, bytes.size / sizeof(Power)};
}

UnitId unit_of_base(Db *db, uint64_t base) {
    return (UnitId){db_intern(db, &(Power){base, 1}, sizeof(Power))};
}

UnitId unit_product(Db *db, UnitId left, UnitId right, int64_t exponent) {
    Powers one = unit_powers(db, left);
    Powers other = unit_powers(db, right);
    Array(Power) merged = {0};
    for (size_t i = 0, j = 0; i < one.count || j < other.count;) {
        bool takes_one = i < one.count && (j == other.count || one.items[i].base <= other.items[j].base);
        Power power = {takes_one ? one.items[i].base : other.items[j].base, 0};
        if (takes_one) power.exponent = one.items[i++].exponent;
        if (j < other.count && other.items[j].base == power.base) {
            power.exponent =
                (int64_t)((uint64_t)power.exponent + ((uint64_t)other.items[j++].exponent * (uint64_t)exponent));
        }
        if (power.exponent) PUSH(db, &merged, power);
    }
    if (!merged.count || (merged.count == 1 && merged.items[0].base == DIFFERENCE)) return (UnitId){0};
    return (UnitId){db_intern(db, merged.items, merged.count * sizeof(Power))};
}

UnitId unit_difference(Db *db, UnitId point) {
    return unit_product(db, point, unit_of_base(db, DIFFERENCE), 1);
}

ItemId unit_declaration(Db *db, UnitId unit) {
    Powers powers = unit_powers(db, unit);
    return powers.count == 1 && powers.items[0].exponent == 1 ? (ItemId){powers.items[0].base} : (ItemId){0};
}

const UnitFacts *unit_facts(Db *db, UnitId unit) {
    if (unit_declaration(db, unit).hash) return declared_unit(db, unit_declaration(db, unit));
    UnitFacts *facts = ARENA_NEW(db_scratch(db), UnitFacts, 1);
    *facts = (UnitFacts){.scale = ratio_of(integer_of(1)), .offset = ratio_of(integer_of(0)), .is_valid = true};
    FOR_EACH (power, unit_powers(db, unit)) {
        if (power->base == DIFFERENCE) continue;
        const UnitFacts *factor = declared_unit(db, (ItemId){power->base});
        facts->is_valid &= factor->is_valid;
        facts->has_currency |= factor->has_currency;
        facts->dimension = unit_product(db, facts->dimension, factor->dimension, power->exponent);
        facts->scale = ratio_multiply(facts->scale, ratio_power(factor->scale, power->exponent));
    }
    return facts;
}

// The powers of one sign, by name.
static void put_powers(Db *db, TextBuffer *out, Powers powers, int sign) {
    Text last = {0};
    for (;;) {
        const Power *next = NULL;
        Text next_name = {0};
        FOR_EACH (power, powers) {
            if (power->base == DIFFERENCE || (power->exponent < 0) != (sign < 0)) continue;
            Text name = db_text(db, item_of(db, (ItemId){power->base})->name);
            if (text_compare(name, last) <= 0 || (next && text_compare(name, next_name) >= 0)) continue;
            next = power;
            next_name = name;
        }
        if (!next) return;
        text_appendf(out, "%s%.*s", sign < 0 ? "/" : last.size ? "*" : "", TEXT_ARG(next_name));
        if (next->exponent != sign)
            text_appendf(out, "^%llu", (unsigned long long)next->exponent * (unsigned long long)sign);
        last = next_name;
    }
}

const char *unit_show(Db *db, UnitId unit) {
    Powers powers = unit_powers(db, unit);
    TextBuffer out = {.arena = db_scratch(db)};
    put_powers(db, &out, powers, 1);
    if (!out.size) text_append(&out, TEXT("1"));
    put_powers(db, &out, powers, -1);
    if (powers.count && powers.items[0].base == DIFFERENCE) text_append(&out, TEXT(" difference"));
    return text_finish(&out).bytes;
}

TypeId type_quantity(Db *db, TypeId carrier, UnitId unit) {
    return unit.hash ? type_core(db, CORE_QUANTITY, TYPES(carrier, type_constant(db, unit.hash))) : carrier;
}

UnitId type_unit(Db *db, TypeId type) {
    for (; type_kind(db, type) == TYPE_NAMED; type = type_base(db, type)) {
        if (type_is(db, type, CORE_QUANTITY)) return (UnitId){type_of(db, type_argument(db, type, 1))->value};
    }
    return (UnitId){0};
}
