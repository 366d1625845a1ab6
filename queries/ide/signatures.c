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

typedef Array(Text) Parameters;

static IdeSignature make_signature(const Inquiry *inquiry, Text name, Parameters parameters, TypeId result,
                                   size_t argument) {
    TextBuffer label = {.arena = inquiry->arena};
    text_appendf(&label, "%.*s(", TEXT_ARG(name));
    FOR_EACH (parameter, parameters)
        text_appendf(&label, "%s%.*s", parameter == parameters.items ? "" : ", ", TEXT_ARG(*parameter));
    text_append(&label, TEXT(")"));
    if (result.hash) text_appendf(&label, " %s", type_show(inquiry->db, result));
    IdeSignature signature = {text_finish(&label), .active_parameter = argument};
    const char *next = signature.label.bytes + name.size + strlen("(");
    FOR_EACH (parameter, parameters) {
        if (parameter > parameters.items) next += parameter[-1].size + strlen(", ");
        ARRAY_PUSH(inquiry->arena, &signature.parameters, (Text){next, parameter->size});
    }
    return signature;
}

static void add_signature(Inquiry *inquiry, ItemId function, size_t argument) {
    Db *db = inquiry->db;
    const Node *written = node_child(item_root(db, function), ITEM_PARTS);
    Parameters parameters = {0};
    FOR_CHILDREN (parameter, written, 0)
        PUSH(db, &parameters, place_text(place_of_site(db, item_site(db, function, parameter))));
    size_t count = parameters.count;
    if (count && argument >= count && node_child(written, count - 1)->flags & NODE_VARIADIC) argument = count - 1;
    IdeSignature signature = make_signature(inquiry, text_of(item_spelling(db, function)), parameters,
                                            item_signature(db, function)->result, argument);
    Mention mention = mention_of_item(function);
    signature.documentation = describe_documentation(inquiry, &mention);
    ANSWER(inquiry, signatures, signature);
}

// A variant with a payload and a value of a function type are called too. False for anything else.
static bool add_other_signature(Inquiry *inquiry, const Mention *callee, Text name, size_t argument) {
    Db *db = inquiry->db;
    const Node *part = callee->kind == MENTION_PART ? locate_node(db, callee->target) : NULL;
    bool is_function = callee->kind == MENTION_ITEM && item_is_function(db, callee->target.item);
    Parameters parameters = {0};
    TypeId result = {0};
    if (part && part->kind == NODE_VARIANT) {
        const Node *payload = node_child(part, 1);
        if (!node_present(payload) || payload->kind == NODE_LIST) return false;
        PUSH(db, &parameters, place_text(place_of_site(db, item_site(db, callee->target.item, payload))));
    } else if (!is_function && type_kind(db, callee->type) == TYPE_FUNCTION) {
        FOR_EACH (type, type_arguments(db, callee->type)) {
            if (result.hash) PUSH(db, &parameters, text_of(type_show(db, result)));
            result = *type;
        }
    } else {
        return false;
    }
    IdeSignature signature = make_signature(inquiry, name, parameters, result, argument);
    signature.documentation = describe_documentation(inquiry, callee);
    ANSWER(inquiry, signatures, signature);
    return true;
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
    if (!callee || callee->flags & MENTION_DECLARES) return;
    if (add_other_signature(inquiry, callee, db_text(db, locate_node(db, site)->text), call.argument) ||
        callee->kind != MENTION_ITEM)
        return;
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
