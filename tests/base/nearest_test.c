#include "core/base/nearest.h"

#include <criterion/criterion.h>

static const char *nearest_of(const char *wanted, const char *first, const char *second) {
    Nearest nearest = {.wanted = text_of(wanted)};
    nearest_offer(&nearest, text_of(first));
    nearest_offer(&nearest, text_of(second));
    return nearest.best.size ? nearest.best.bytes : "";
}

Test(nearest, a_swap_or_another_case_is_close) {
    cr_assert_str_eq(nearest_of("lenght", "height2", "length"), "length");
    cr_assert_str_eq(nearest_of("tostring", "tostrings", "ToString"), "ToString");
}

Test(nearest, a_distant_name_or_the_same_one_is_not_suggested) {
    cr_assert_str_eq(nearest_of("width", "depth", "width"), "");
    cr_assert_str_eq(nearest_of("x", "y", "xs"), "");
}

Test(nearest, a_tie_does_not_depend_on_the_order_of_offers) {
    cr_assert_str_eq(nearest_of("cart", "card", "care"), "card");
    cr_assert_str_eq(nearest_of("cart", "care", "card"), "card");
}
