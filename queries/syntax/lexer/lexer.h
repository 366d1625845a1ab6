// Source text to tokens, with their brackets paired. Everything returned lives in the log's arena.
#pragma once

#include "queries/syntax/error_log.h"
#include "queries/syntax/lexer/token.h"

typedef struct {
    Array(Token) tokens; // ends in TOKEN_LOOKAHEAD of TOKEN_END
    Array(uint32_t) line_starts;
    bool is_tangled; // a flaw, such as an odd brace, may bear on text that is far from it
} LexedFile;

LexedFile lex_file(ErrorLog *log, Text source);
// From `start`, which is 0 or a token that begins its line unindented, as if the source ended at `end`.
LexedFile lex_part(ErrorLog *log, Text source, uint32_t start, size_t end);
