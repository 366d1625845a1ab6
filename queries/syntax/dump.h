// Syntax trees as S-expressions, for tests and debugging: `a + 1` is `(binary + a 1)`. A list is in square brackets,
// an absent child is `-`, and flags follow their node as `:mutable`.
#pragma once

#include "queries/syntax/parse.h"

void syntax_dump_node(TextBuffer *out, const Interner *interner, const Node *node);
// One item a line, indented under its parent, as `header` or `header = body`.
void syntax_dump_file(TextBuffer *out, const Interner *interner, const ParsedFile *file);
