// What a link makes, which follows from the target's kind and platform.
#pragma once

#include "lower/link/link.h"

Product product_of(const Target *target, const LowerOptions *options);

static inline bool product_is_relocatable(Product product) {
    return product == PRODUCT_OBJECT || product == PRODUCT_ARCHIVE;
}

typedef Array(Text) Spellings;

// The symbols that others may use, as the linker spells them. In the link's arena.
Spellings product_public_symbols(const Link *link);
// Turns the linker's relocatable output into the product. Every other symbol becomes local, so that it can
// be linked with C's own `memcpy`, and with another product of Sec.
LowerResult product_finish(const Link *link, Text *object);
