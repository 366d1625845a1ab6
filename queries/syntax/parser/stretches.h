// Divides a file into stretches as its top-level members are read.
#pragma once

#include "queries/syntax/parser/parser.h"

// How things stood at the last member.
typedef struct {
    const Token *member;
    const Token *outside; // the first token from there on that no bracket holds
    const Token *stretch; // the first token of the current stretch
    size_t errors;
    size_t paste_budget;
} Divider;

Divider stretches_begin(Parser *parser);
// Before each member, and at the end. `is_settled` says that all that follows is read as declarations.
void stretches_divide(Parser *parser, Divider *divider, bool is_settled);
// In the arena of the result.
Stretches stretches_finish(Parser *parser, uint32_t end);
