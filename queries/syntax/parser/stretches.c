#include "queries/syntax/parser/stretches.h"

static void add_stretch(Parser *parser, uint32_t start) {
    ARRAY_PUSH(parser->scratch, &parser->stretches, (Stretch){start, .first_item = (uint32_t)parser->items.count});
}

Divider stretches_begin(Parser *parser) {
    add_stretch(parser, parser->start);
    return (Divider){parser->token, parser->token, parser->token, parser->lexer_errors, parser->paste_budget};
}

// Every search ahead stops at these, so none that begins before a stretch gets past its first few tokens.
static bool stops_lookahead(const Parser *parser, const Token *token) {
    return token_starts_item(token) || token->kind == TOKEN_LET || token->kind == TOKEN_AT ||
           (parser_is_word(parser, token, "test") && token[1].kind == TOKEN_STRING);
}

void stretches_divide(Parser *parser, Divider *divider, bool is_settled) {
    const Token *token = parser->halted_at ? parser->halted_at : parser->token;
    // A member that pastes more than its share leaves less for every other.
    size_t pasted = divider->paste_budget - parser->paste_budget;
    parser->is_tangled |= pasted > (size_t)(token - divider->member) * PASTED_NODES_PER_TOKEN;
    divider->paste_budget = parser->paste_budget;
    divider->member = token;

    bool is_blamed = false; // for a mistake of the member before
    for (; divider->errors < parser->log->errors.count; divider->errors++)
        is_blamed |= parser->log->errors.items[divider->errors].start >= token->start;
    while (divider->outside < token) divider->outside = token_skip(divider->outside);
    if (!is_settled || is_blamed || divider->outside != token || token - divider->stretch < TOKEN_LOOKAHEAD) return;
    if (!text_is_break(parser->source.bytes[token->start - 1]) || !stops_lookahead(parser, token)) return;
    divider->stretch = token;
    add_stretch(parser, token->start);
}

Stretches stretches_finish(Parser *parser, uint32_t end) {
    if (!parser->stretches.count || parser->is_tangled || parser->limit_reported) return (Stretches){0};
    add_stretch(parser, end);
    size_t count = parser->stretches.count;
    Stretch *all = arena_copy(parser->arena, parser->stretches.items, count * sizeof *all);
    for (size_t i = 0; i + 1 < count; i++)
        fingerprint_add(&all[i].text, parser->source.bytes + all[i].start, all[i + 1].start - all[i].start);
    return (Stretches){all, count};
}
