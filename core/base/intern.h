// Interning by content. An entry's id is the hash of its bytes, so it is the same in every database and process,
// and a record that holds ids can be fingerprinted as it stands. The interner owns the bytes for its whole life.
#pragma once

#include "core/base/map.h"
#include "core/base/text.h"

// A zeroed Interner is empty.
typedef struct {
    Arena arena;
    Map entries;
    size_t bytes_held;
} Interner;

// Ids below this are never given to an entry. 0 means "none", and the rest name built-in things.
enum { INTERN_RESERVED_IDS = 256 };

// Two contents with one hash are detected here, as an invariant failure, so equal ids always mean equal bytes.
uint64_t intern_bytes(Interner *interner, const void *bytes, size_t size);
// The bytes of an entry: aligned to 8 and followed by a NUL.
Text interned_bytes(const Interner *interner, uint64_t id);
void interner_free(Interner *interner);

// Declares a distinct id type. A zeroed id is "none".
#define DECLARE_ID(Name)                                                                                               \
    typedef struct {                                                                                                   \
        uint64_t hash;                                                                                                 \
    } Name /* NOLINT(bugprone-macro-parentheses) */

// An interned name or other text. The zero Symbol is the empty text.
DECLARE_ID(Symbol);

Symbol symbol_intern(Interner *interner, Text text);
Text symbol_text(const Interner *interner, Symbol symbol);
bool symbol_is(Symbol symbol, const char *spelling);
