// Pairs brackets before parsing, so that the parser can look past one, or recover behind one, in a single step.
//
// When the braces of a file do not balance, counting them blames the outermost and swallows every later item. Such a
// file is paired a second time, and indentation says which braces are the odd ones. It never matters to a valid file.
#include "queries/syntax/lexer/scanner.h"

typedef struct {
    Token *token;
    uint8_t indent;  // of the line where its construct began
    size_t previous; // for each, 1 + the index of the nearest brace below it, or 0
} Opener;

typedef struct {
    Arena *arena;
    Array(Opener) open;
    uint8_t indent;
    // How many braces may still be taken as unclosed, and as stray, on the evidence of indentation.
    size_t missing;
    size_t surplus;
    // What was unpaired by counting alone.
    size_t unclosed;
    size_t strays;
    const Token *first_unclosed;
    const Token *suspects_from;
} Pairing;

static const Opener *top(const Pairing *pairing) {
    return pairing->open.count ? &pairing->open.items[pairing->open.count - 1] : NULL;
}

// 1 + the index of the innermost open brace, or 0.
static size_t innermost_brace(const Pairing *pairing) {
    const Opener *opener = top(pairing);
    if (!opener) return 0;
    return opener->token->kind == TOKEN_OPEN_BRACE ? pairing->open.count : opener->previous;
}

// Leaves `count` brackets open; the others are never closed, and end before `token`.
static void abandon(Pairing *pairing, size_t count, const Token *token) {
    while (pairing->open.count > count) {
        Token *opener = pairing->open.items[--pairing->open.count].token;
        opener->flags |= TOKEN_IS_UNPAIRED;
        opener->reach = 0;
        if (opener->kind != TOKEN_OPEN_BRACE) continue;
        opener->reach = (uint32_t)(token - opener);
        pairing->unclosed++;
        pairing->first_unclosed = opener;
    }
}

static bool ends_its_line(const Opener *brace) {
    return token_starts_line(brace->token + 1);
}

// Whether `token`, the first of its line, stands too far left to be inside `brace`.
static bool is_outside(const Pairing *pairing, const Opener *brace, const Token *token) {
    if (brace->token < pairing->suspects_from || token->indent > brace->indent) return false;
    if (token->kind == TOKEN_CLOSE_BRACE) {
        return token->indent < brace->indent && brace->previous &&
               token->indent <= pairing->open.items[brace->previous - 1].indent;
    }
    if (token->kind == TOKEN_CASE || token->kind == TOKEN_DEFAULT) {
        return brace->token[1].kind != TOKEN_CASE && brace->token[1].kind != TOKEN_DEFAULT;
    }
    return !ends_its_line(brace) || token->indent < brace->token[1].indent || token_starts_item(token);
}

static void abandon_outdented(Pairing *pairing, const Token *token) {
    for (size_t brace; pairing->missing && (brace = innermost_brace(pairing)); pairing->missing--) {
        if (!is_outside(pairing, &pairing->open.items[brace - 1], token)) return;
        abandon(pairing, brace - 1, token);
    }
}

static bool is_laid_out_as_pair(const Opener *brace, const Token *closer) {
    return token_starts_line(closer) ? closer->indent <= brace->indent : !ends_its_line(brace);
}

// 1 + the index of the bracket that `closer` closes, or 0.
static size_t find_opener(Pairing *pairing, const Token *closer) {
    size_t brace = innermost_brace(pairing);
    if (closer->kind == TOKEN_CLOSE_BRACE) {
        if (!pairing->surplus || (brace && is_laid_out_as_pair(&pairing->open.items[brace - 1], closer))) return brace;
        pairing->surplus--;
        return 0;
    }
    TokenKind wanted = closer->kind == TOKEN_CLOSE_PAREN ? TOKEN_OPEN_PAREN : TOKEN_OPEN_BRACKET;
    // One bracket of the other kind may have been left open in between.
    for (size_t count = pairing->open.count; count > brace && count + 2 > pairing->open.count; count--) {
        if (pairing->open.items[count - 1].token->kind == wanted) return count;
    }
    return 0;
}

static void close_bracket(Pairing *pairing, Token *closer) {
    size_t count = find_opener(pairing, closer);
    if (!count) {
        closer->flags |= TOKEN_IS_UNPAIRED;
        if (closer->kind == TOKEN_CLOSE_BRACE) pairing->strays++;
        return;
    }
    abandon(pairing, count, closer);
    Opener opener = pairing->open.items[--pairing->open.count];
    opener.token->reach = (uint32_t)(closer - opener.token);
    opener.token->flags &= (uint8_t)~TOKEN_IS_UNPAIRED;
    closer->flags &= (uint8_t)~TOKEN_IS_UNPAIRED;
    pairing->indent = opener.indent;
}

// Says whether no bracket was open at the end.
static bool pair_all(Pairing *pairing, Token *token) {
    for (; token->kind != TOKEN_END; token++) {
        if (token_starts_line(token)) {
            pairing->indent = token->indent;
            abandon_outdented(pairing, token);
        }
        if (token_opens(token)) {
            ARRAY_PUSH(pairing->arena, &pairing->open, (Opener){token, pairing->indent, innermost_brace(pairing)});
        } else if (token_closes(token)) {
            close_bracket(pairing, token);
        }
    }
    bool is_closed = !pairing->open.count;
    abandon(pairing, 0, token);
    return is_closed;
}

bool brackets_pair(Arena *arena, Token *tokens) {
    Pairing counted = {.arena = arena};
    bool is_closed = pair_all(&counted, tokens);
    if (!counted.unclosed && !counted.strays) return is_closed;
    Pairing repaired = {.arena = arena,
                        .missing = counted.unclosed,
                        .surplus = counted.strays,
                        .suspects_from = counted.first_unclosed};
    pair_all(&repaired, tokens);
    return false;
}
