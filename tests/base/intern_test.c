#include "core/base/hash.h"
#include "core/base/intern.h"

#include <criterion/criterion.h>

Test(intern, an_id_depends_on_the_content_alone) {
    Interner first = {0};
    Interner second = {0};
    Symbol other = symbol_intern(&second, TEXT("other"));
    Symbol name = symbol_intern(&first, TEXT("name"));
    cr_assert_eq(symbol_intern(&second, TEXT("name")).hash, name.hash);
    cr_assert_neq(other.hash, name.hash);
    cr_assert(symbol_is(name, "name"));
    cr_assert_not(symbol_is(name, "names"));
    interner_free(&first);
    interner_free(&second);
}

Test(intern, bytes_are_stored_once_and_may_hold_nul) {
    Interner interner = {0};
    uint64_t id = intern_bytes(&interner, "a\0b", 3);
    size_t held = interner.bytes_held;
    cr_assert_eq(intern_bytes(&interner, "a\0b", 3), id);
    cr_assert_eq(interner.bytes_held, held);
    cr_assert(text_equal(interned_bytes(&interner, id), TEXT("a\0b")));
    interner_free(&interner);
}

Test(intern, entries_survive_the_growth_of_the_table) {
    Interner interner = {0};
    uint64_t ids[1000];
    for (size_t i = 0; i < sizeof ids / sizeof *ids; i++) ids[i] = intern_bytes(&interner, &i, sizeof i);
    for (size_t i = 0; i < sizeof ids / sizeof *ids; i++)
        cr_assert(text_equal(interned_bytes(&interner, ids[i]), (Text){(const char *)&i, sizeof i}));
    interner_free(&interner);
}

Test(intern, the_zero_symbol_is_the_empty_text) {
    Interner interner = {0};
    cr_assert_eq(symbol_intern(&interner, TEXT("")).hash, 0);
    cr_assert_str_eq(symbol_text(&interner, (Symbol){0}).bytes, "");
}

static Fingerprint fingerprint_of(Text first, Text second) {
    Fingerprint fingerprint = {0};
    fingerprint_add(&fingerprint, first.bytes, first.size);
    fingerprint_add(&fingerprint, second.bytes, second.size);
    return fingerprint;
}

Test(fingerprint, the_order_and_the_bounds_of_pieces_count) {
    Fingerprint fingerprint = fingerprint_of(TEXT("ab"), TEXT("c"));
    cr_assert(fingerprint_equal(fingerprint, fingerprint_of(TEXT("ab"), TEXT("c"))));
    cr_assert_not(fingerprint_equal(fingerprint, fingerprint_of(TEXT("a"), TEXT("bc"))));
    cr_assert_not(fingerprint_equal(fingerprint, fingerprint_of(TEXT("c"), TEXT("ab"))));
}
