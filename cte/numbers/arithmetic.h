// Floats as cells hold them.
#pragma once

#include "cte/numbers/exact.h"

static inline double f64_of(Cell cell) {
    double real;
    memcpy(&real, &cell, sizeof real);
    return real;
}

static inline float f32_of(Cell cell) {
    uint32_t pattern = (uint32_t)cell;
    float real;
    memcpy(&real, &pattern, sizeof real);
    return real;
}

static inline Cell cell_of_f64(double real) {
    Cell cell;
    memcpy(&cell, &real, sizeof cell);
    return cell;
}

static inline Cell cell_of_f32(float real) {
    uint32_t pattern;
    memcpy(&pattern, &real, sizeof pattern);
    return pattern;
}
