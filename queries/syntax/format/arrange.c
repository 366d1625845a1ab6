#include "queries/syntax/format/arrange.h"

#include "queries/syntax/format/spacing.h"

// An open bracket, or the file.
typedef struct {
    unsigned depth;     // of its closer
    unsigned inner;     // of its lines
    unsigned statement; // of the last line in it that continued nothing
    bool has_lines;
    bool holds_statements;
} Bracket;

typedef struct {
    Arena *arena;
    Text source;
    Lines lines;
    Line line;
    TextBuffer code;
    Array(Bracket) brackets;
    unsigned breaks;     // since the last token or comment
    bool follows_opener; // or the start of the file
} Arranger;

static Bracket *innermost(const Arranger *self) {
    return &self->brackets.items[self->brackets.count - 1];
}

static void end_line(Arranger *self) {
    if (!self->code.size) return;
    self->line.code = text_finish(&self->code);
    ARRAY_PUSH(self->arena, &self->lines, self->line);
    self->code = (TextBuffer){.arena = self->arena};
}

static void start_line(Arranger *self, unsigned depth, bool may_follow_blank) {
    end_line(self);
    self->line = (Line){.depth = depth, .follows_blank = self->breaks > 1 && may_follow_blank && !self->follows_opener};
}

static bool starts_line(const Arranger *self) {
    return self->breaks || !self->code.size;
}

static bool continues(const Arranger *self, Cursor next) {
    const Bracket *bracket = innermost(self);
    if (!bracket->has_lines || token_closes(next.token) || next.token->kind == TOKEN_END) return false;
    bool follows_comma = next.token[-1].kind == TOKEN_COMMA;
    return spacing_continues(next) || (bracket->holds_statements && follows_comma);
}

// The depth of a line that starts with the token, or with a comment above it.
static unsigned depth_of(const Arranger *self, Cursor next) {
    const Bracket *bracket = innermost(self);
    return *next.roles & ROLE_CASE ? bracket->depth : bracket->inner + continues(self, next);
}

static size_t block_comment_end(Text source, size_t offset) {
    unsigned nesting = 0;
    do {
        Text rest = {source.bytes + offset, source.size - offset};
        bool opens = text_starts_with(rest, TEXT("/*"));
        bool closes = !opens && text_starts_with(rest, TEXT("*/"));
        nesting = nesting + opens - closes;
        offset += opens || closes ? 2 : 1;
    } while (nesting);
    return offset;
}

// Gives the offset of the comment's end.
static size_t add_comment(Arranger *self, size_t offset, Cursor next) {
    const char *bytes = self->source.bytes;
    bool ends_line = bytes[offset + 1] == '/';
    size_t end = ends_line ? offset : block_comment_end(self->source, offset);
    while (ends_line && end < self->source.size && !text_is_break(bytes[end])) end++;
    Text comment = {bytes + offset, end - offset};
    while (comment.bytes[comment.size - 1] == ' ' || comment.bytes[comment.size - 1] == '\t') comment.size--;
    if (starts_line(self)) {
        start_line(self, depth_of(self, next), true);
        self->follows_opener = false;
        text_append(&self->code, comment);
    } else if (ends_line) {
        self->line.comment = comment;
    } else {
        text_append(&self->code, TEXT(" "));
        text_append(&self->code, comment);
    }
    self->breaks = 0;
    return end;
}

// Says whether there was a comment.
static bool add_comments(Arranger *self, size_t offset, Cursor next) {
    const char *bytes = self->source.bytes;
    bool found = false;
    while (offset < next.token->start) {
        if (bytes[offset] == '/') {
            offset = add_comment(self, offset, next);
            found = true;
            continue;
        }
        self->breaks += bytes[offset] == '\r' || (bytes[offset] == '\n' && (!offset || bytes[offset - 1] != '\r'));
        offset++;
    }
    return found;
}

static void place_at_line_start(Arranger *self, Cursor next) {
    Bracket *bracket = innermost(self);
    bool closes = token_closes(next.token);
    bool begins_statement = !closes && !continues(self, next);
    start_line(self, closes ? bracket->depth : depth_of(self, next), !closes);
    if (begins_statement) bracket->statement = self->line.depth;
    bracket->has_lines = true;
}

static void follow_bracket(Arranger *self, Cursor cursor) {
    if (token_closes(cursor.token)) self->brackets.count--;
    if (!token_opens(cursor.token)) return;
    // A block belongs to the line on which its header began.
    bool is_block = *cursor.roles & ROLE_BLOCK;
    // Parameters that go on below their first line must not look like the body.
    bool hangs = spacing_opens_parameters(cursor.token) && !token_starts_line(cursor.token + 1);
    unsigned depth = is_block ? innermost(self)->statement : self->line.depth;
    ARRAY_PUSH(self->arena, &self->brackets, (Bracket){depth, depth + 1 + hangs, depth, .holds_statements = is_block});
}

static void add_token(Arranger *self, size_t gap, Cursor cursor) {
    const Token *token = cursor.token;
    if (*cursor.roles & ROLE_VERBATIM) {
        if (token->end > gap) text_append(&self->code, (Text){self->source.bytes + gap, token->end - gap});
        follow_bracket(self, cursor);
        return;
    }
    bool follows_comment = add_comments(self, gap, cursor);
    if (token->kind == TOKEN_END) return;
    if (starts_line(self)) {
        place_at_line_start(self, cursor);
    } else if (follows_comment || spacing_separates(cursor)) {
        text_append(&self->code, TEXT(" "));
    }
    text_append(&self->code, (Text){self->source.bytes + token->start, token->end - token->start});
    follow_bracket(self, cursor);
    self->breaks = 0;
    self->follows_opener = token_opens(token);
}

Lines arrange_lines(Arena *arena, Text source, const LexedFile *lexed, const uint8_t *roles) {
    Arranger self = {.arena = arena, .source = source, .code.arena = arena, .follows_opener = true};
    ARRAY_PUSH(arena, &self.brackets, (Bracket){.holds_statements = true});
    size_t gap = lexed->line_starts.items[0];
    for (Cursor cursor = {lexed->tokens.items, roles};; cursor.token++, cursor.roles++) {
        add_token(&self, gap, cursor);
        if (cursor.token->kind == TOKEN_END) break;
        if (cursor.token->end > gap) gap = cursor.token->end;
    }
    end_line(&self);
    return self.lines;
}
