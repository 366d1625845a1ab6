#include "core/model/scalar.h"

const char *scalar_name(Scalar scalar) {
    static const char *const NAMES[] = {"none", "bool", "i8",  "i16",  "i32",  "i64", "i128", "i256", "u8",
                                        "u16",  "u32",  "u64", "u128", "u256", "f32", "f64",  "ptr"};
    return NAMES[scalar];
}
