// Finds the node of a query and key. The search is inline because every fetch makes one. The engine owns the nodes.
#pragma once

#include "core/engine/state.h"

#include <string.h>

typedef struct {
    uint64_t words[KEY_WORD_LIMIT];
    uint64_t hash;
} HashedKey;

void engine_open_table(Engine *engine, Table *table, const QueryDefinition *definition);
// Fills the empty slot that table_find gave for `key`.
Node *engine_add_node(Engine *engine, Table *table, Slot *slot, const HashedKey *key);
QueryRef engine_ref_of(const Engine *engine, const Node *node);

static inline void table_hash_key(const Table *table, const void *bytes, HashedKey *key) {
    size_t size = table->definition.key_size;
    uint64_t hash = 0;
    for (size_t i = 0; i < table->key_words; i++) {
        size_t offset = i * sizeof(uint64_t);
        const unsigned char *start = (const unsigned char *)bytes + offset;
        uint64_t word = 0;
        if (size - offset >= sizeof word) {
            memcpy(&word, start, sizeof word);
        } else {
            memcpy(&word, start, size - offset);
        }
        key->words[i] = word;
        // Folding both halves of the product spreads small integers as well as it does hashes.
        __uint128_t product = (__uint128_t)(hash ^ word) * 0x9E3779B97F4A7C15U;
        hash = (uint64_t)product ^ (uint64_t)(product >> 64);
    }
    key->hash = hash;
}

// The slot that holds `key`, or the empty one where it belongs.
static inline Slot *table_find(const Table *table, const HashedKey *key) {
    for (size_t index = key->hash;; index++) {
        Slot *slot = &table->slots[index & table->mask];
        if (!slot->node) return slot;
        if (slot->hash != key->hash) continue;
        size_t same = 0;
        while (same < table->key_words && slot->node->key[same] == key->words[same]) same++;
        if (same == table->key_words) return slot;
    }
}
