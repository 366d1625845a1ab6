#include "queries/proofs/operations/enums.h"

#include "core/base/map.h"
#include "queries/types/declared.h"
#include "queries/types/dependent.h"
#include "queries/values/inspect.h"

#include <stdlib.h>

static bool enum_is_open(Db *db, TypeId type) {
    return declared_base(db, type_of(db, type)->item)->bits || shape_of(db, type)->flags & SHAPE_FOREIGN;
}

Interval enum_capacity(Db *db, TypeId type) {
    const Base *base = declared_base(db, type_of(db, type)->item);
    if (base->bits) return (Interval){integer_of(0), integer_mask(type_bit_width(db, type))};
    return base->type.hash ? interval_of_scalar(type_scalar(db, base->type)) : interval_empty();
}

// Equal members get equal keys, and a member whose value failed gets 0.
static uint64_t member_key(Db *db, TypeId type, size_t member, Integer *number) {
    *number = integer_of_unsigned(member);
    if (!shape_of(db, type)->parts.items[member].initializer) return db_intern(db, number, sizeof *number);
    InstanceId instance = enum_value(db, type, member);
    if (!instance.hash || instance_is_generic(db, instance)) return instance.hash;
    if (type_scalar(db, type)) return value_integer(db, instance, number) ? db_intern(db, number, sizeof *number) : 0;
    const Value *value = static_value(db, instance);
    Text text;
    return value->type.hash && part_text(db, value_whole(value), &text) ? db_intern(db, text.bytes, text.size) : 0;
}

EnumDomain compute_enum_domain(Db *db, TypeId key) {
    Array(uint32_t) first_equal = {0};
    Array(Integer) values = {0};
    Map first_with_key = {0};
    for (size_t member = 0; member < shape_of(db, key)->parts.count; member++) {
        Integer number;
        uint64_t identity = member_key(db, key, member, &number);
        if (!identity) return (EnumDomain){0};
        uint64_t *first = map_slot(db_scratch(db), &first_with_key, identity);
        if (!*first) {
            *first = member + 1;
            if (type_scalar(db, key)) PUSH(db, &values, number);
        }
        PUSH(db, &first_equal, (uint32_t)*first - 1);
    }
    if (values.count) qsort(values.items, values.count, sizeof *values.items, integer_compare_items);
    EnumDomain domain = {0};
    if (enum_is_open(db, key)) {
        Interval capacity = enum_capacity(db, key);
        domain.has_unnamed = interval_holds(capacity, integer_add(capacity.low, integer_of_unsigned(values.count)));
    }
    KEEP(db, domain.first_equal, first_equal);
    KEEP(db, domain.values, values);
    return domain;
}

void enum_domain_fingerprint(Fingerprint *sum, const EnumDomain *domain) {
    FINGERPRINT_SPAN(sum, domain->first_equal);
    FINGERPRINT_SPAN(sum, domain->values);
    FINGERPRINT_VALUE(sum, domain->has_unnamed);
}

Interval enum_interval(Db *db, TypeId type) {
    if (enum_is_open(db, type)) return enum_capacity(db, type);
    const EnumDomain *domain = enum_domain(db, type);
    if (!domain->values.count) return interval_empty();
    return (Interval){domain->values.items[0], domain->values.items[domain->values.count - 1]};
}

bool enum_has_all(Db *db, TypeId type, Interval interval) {
    if (interval_is_empty(interval) || enum_is_open(db, type))
        return interval_within(interval, enum_capacity(db, type));
    const EnumDomain *domain = enum_domain(db, type);
    if (!domain->values.count) return true;
    const Integer *low =
        bsearch(&interval.low, domain->values.items, domain->values.count, sizeof *low, integer_compare_items);
    const Integer *high =
        bsearch(&interval.high, domain->values.items, domain->values.count, sizeof *high, integer_compare_items);
    return low && high && integer_compare(integer_add(*low, integer_of(high - low)), *high) == 0;
}
