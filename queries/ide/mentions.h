// What every name in an item refers to. The checker finds it out; this has no rules of its own.
#pragma once

#include "queries/types/check/name_log.h"

// By node.
typedef Span(Mention) Mentions;

DECLARE_QUERY(item_mentions, ItemId, Mentions);

// NULL if the checker found no meaning for the node.
const Mention *mention_of(Db *db, Site site);

static inline bool mention_is_name(const Mention *mention) {
    return mention->kind < MENTION_VALUE_SUBJECT;
}

static inline bool mentions_agree(const Mention *left, const Mention *right) {
    return left->kind == right->kind && left->kind != MENTION_BUILT_IN && SAME(left->target.item, right->target.item) &&
           left->target.node == right->target.node;
}
