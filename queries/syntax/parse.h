// Source text to items. Parsing never fails: what cannot be read becomes an error and a NODE_ERROR, and the rest of
// the file is parsed as usual. Everything returned lives in the given arena.
#pragma once

#include "core/diagnostics/diagnostic.h"
#include "queries/syntax/tree.h"

enum { PARSE_NESTING_LIMIT = 2000, PARSE_SIZE_LIMIT = 256 << 20 };

typedef struct {
    Tree tree;
    const NodeSpan *spans; // one for each node
} ParsedTree;

// The two trees are apart so that editing a body leaves its header equal. An empty body has no nodes.
typedef struct {
    int32_t parent; // the index of the item that holds it, which comes earlier, or -1
    bool has_errors;
    ParsedTree header;
    ParsedTree body;
} ParsedItem;

HASHED_BEGIN
typedef struct {
    uint64_t code; // DiagnosticCode
    uint32_t start;
    uint32_t end;
    Symbol message;
    Symbol help;
    Symbol related; // if not empty, describes the place below, such as a bracket that was never closed
    uint32_t related_start;
    uint32_t related_end;
} SyntaxError;
HASHED_END

// A run of whole top-level declarations. How it parses depends only on its text and the first tokens of the next.
typedef struct {
    uint32_t start;
    uint32_t first_item;
    Fingerprint text;
} Stretch;

// The last is empty, and marks the end. There are none if a flaw in the file may bear on text that is far from it.
typedef Span(Stretch) Stretches;

typedef struct {
    Span(ParsedItem) items; // in source order
    Span(SyntaxError) errors;
    Span(uint32_t) line_starts; // at least one; the first is past a BOM
    Stretches stretches;
} ParsedFile;

// `file` gives the path, the source and its lines.
Diagnostic syntax_error_diagnostic(const Interner *interner, Arena *arena, const SyntaxError *error, Place file);

ParsedFile parse_file(Interner *interner, Arena *arena, Text source);
// Only from `start`, which begins a stretch, and as if the source ended at `end`.
ParsedFile parse_file_part(Interner *interner, Arena *arena, Text source, uint32_t start, size_t end);
// Reads a lone expression, as one ITEM_EXPRESSION.
ParsedFile parse_expression_text(Interner *interner, Arena *arena, Text source);
// Reads a lone type, as the body of one ITEM_EXPRESSION.
ParsedFile parse_type_text(Interner *interner, Arena *arena, Text source);
