// Source text to tokens, with their brackets paired. Everything returned lives in the log's arena.
#pragma once

#include "queries/syntax/error_log.h"
#include "queries/syntax/lexer/token.h"

typedef struct {
    Array(Token) tokens; // ends in TOKEN_LOOKAHEAD of TOKEN_END
    Array(uint32_t) line_starts;
} LexedFile;

LexedFile lex_file(ErrorLog *log, Text source);
