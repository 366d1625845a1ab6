// The signatures of the call that is being written.
#include "queries/ide/inquiry.h"
#include "queries/syntax/lexer/lexer.h"

typedef struct {
    uint32_t callee_end;
    size_t argument;
} OpenCall;

// The innermost `(` before the offset that is still open, found from tokens, as the call may not parse yet.
static bool find_open_call(const Inquiry *inquiry, OpenCall *call) {
    uint32_t offset = inquiry->question->offset;
    uint32_t start = 0;
    FOR_EACH (item, inquiry->syntax->items) {
        uint32_t item_start = item->header.spans[item->header.tree.count - 1].start;
        if (item_start < offset) start = item_start;
    }
    ErrorLog log = {.interner = &inquiry->db->interner, .arena = inquiry->arena};
    LexedFile lexed = lex_file(&log, text_copy(inquiry->arena, (Text){inquiry->source.bytes + start, offset - start}));
    size_t closed = 0;
    for (const Token *token = lexed.tokens.items + lexed.tokens.count - 1; token > lexed.tokens.items; token--) {
        if (token_closes(token) && !token_is_empty(token)) closed++;
        if (token->kind == TOKEN_COMMA && !closed) call->argument++;
        if (!token_opens(token)) continue;
        if (closed) {
            closed--;
            continue;
        }
        const Token *callee = token - 1;
        // Past explicit type arguments.
        for (const Token *open = callee; callee->kind == TOKEN_CLOSE_BRACKET && open > lexed.tokens.items; open--) {
            if (open->kind == TOKEN_OPEN_BRACKET && open + open->reach == callee) callee = open - 1;
        }
        call->callee_end = start + callee->end;
        if (token->kind == TOKEN_OPEN_PAREN && callee->kind == TOKEN_NAME) return true;
        call->argument = 0;
    }
    return false;
}

static void add_signature(Inquiry *inquiry, ItemId function, size_t argument) {
    Db *db = inquiry->db;
    Mention mention = mention_of_item(function);
    const Node *root = item_root(db, function);
    const Node *parameters = node_child(root, ITEM_PARTS);
    TextBuffer label = {.arena = inquiry->arena};
    Array(size_t) bounds = {0};
    text_appendf(&label, "%s(", item_spelling(db, function));
    FOR_CHILDREN (parameter, parameters, 0) {
        if (bounds.count) text_append(&label, TEXT(", "));
        PUSH(db, &bounds, label.size);
        text_append(&label, place_text(place_of_site(db, item_site(db, function, parameter))));
        PUSH(db, &bounds, label.size);
    }
    text_append(&label, TEXT(")"));
    TypeId result = item_signature(db, function)->result;
    if (result.hash) text_appendf(&label, " %s", type_show(db, result));
    IdeSignature signature = {text_finish(&label), describe_documentation(inquiry, &mention),
                              .active_parameter = argument};
    for (size_t index = 0; index < bounds.count; index += 2) {
        Text text = {signature.label.bytes + bounds.items[index], bounds.items[index + 1] - bounds.items[index]};
        ARRAY_PUSH(inquiry->arena, &signature.parameters, text);
    }
    size_t count = node_count(parameters);
    if (count && argument >= count && node_child(parameters, count - 1)->flags & NODE_VARIADIC)
        signature.active_parameter = count - 1;
    ANSWER(inquiry, signatures, signature);
}

// A type is called through `new`.
static NameKey overloads_key(Db *db, ItemId item) {
    const Item *named = item_of(db, item);
    ModuleId module = module_of_item(db, item);
    if (item_is_type(db, item)) return (NameKey){module, named->path, db_symbol(db, TEXT("init"))};
    return (NameKey){module, named->parent.hash ? item_of(db, named->parent)->path : (Symbol){0}, named->name};
}

void answer_signatures(Inquiry *inquiry) {
    Db *db = inquiry->db;
    IdeAnswer *answer = inquiry->answer;
    OpenCall call = {0};
    Site site;
    const Mention *callee =
        find_open_call(inquiry, &call) ? locate_mention_at(inquiry, call.callee_end - 1, &site) : NULL;
    if (!callee || callee->kind != MENTION_ITEM || callee->flags & MENTION_DECLARES) return;
    bool has_chosen = false;
    FOR_EACH (overload, *module_lookup(db, overloads_key(db, callee->target.item))) {
        NodeKind kind = item_of(db, *overload)->kind;
        if (kind != ITEM_FUNCTION && kind != ITEM_INIT) continue;
        add_signature(inquiry, *overload, call.argument);
        const IdeSignature *added = &answer->signatures.items[answer->signatures.count - 1];
        bool has_room = added->active_parameter < added->parameters.count || !call.argument;
        bool is_resolved = callee->flags & MENTION_CALLS && SAME(*overload, callee->target.item);
        if (has_room && (is_resolved || !has_chosen)) answer->count = answer->signatures.count - 1;
        has_chosen |= has_room;
    }
}
