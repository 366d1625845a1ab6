// What may be written at a position: members after a dot, modules in an import, and otherwise the names in scope.
#include "queries/ide/inquiry.h"
#include "queries/plan/plan.h"
#include "queries/syntax/lexer/lexer.h"
#include "queries/types/declared.h"

#include <ctype.h>

typedef struct {
    Inquiry *inquiry;
    Db *db;
    ItemId user; // whose access counts
    Map seen;    // names
} Offering;

static bool is_new(Offering *offering, Symbol name) {
    Text spelling = db_text(offering->db, name);
    return spelling.size && spelling.bytes[0] != '<' && map_add(db_scratch(offering->db), &offering->seen, name.hash);
}

static void offer_word(Offering *offering, Text word, IdeKind kind, Text detail) {
    if (is_new(offering, db_symbol(offering->db, word)))
        ANSWER(offering->inquiry, symbols,
               (IdeSymbol){kind, text_copy(offering->inquiry->arena, word), .detail = detail});
}

// The type of a binding is left out, as finding it may mean checking and evaluating.
static void offer(Offering *offering, Symbol name, const Mention *mention) {
    Db *db = offering->db;
    if (!is_new(offering, name)) return;
    IdeSymbol symbol = {describe_kind(db, mention), db_text(db, name),
                        .is_from_library = item_in_library(db, mention->target.item)};
    if (mention->kind != MENTION_ITEM || item_of(db, mention->target.item)->kind != ITEM_BINDING)
        symbol.detail = describe_declaration(offering->inquiry, mention);
    ANSWER(offering->inquiry, symbols, symbol);
}

static void offer_item(Offering *offering, ItemId item) {
    Mention mention = mention_of_item(item);
    offer(offering, item_of(offering->db, item)->name, &mention);
}

static void offer_module(Offering *offering, ModuleId module) {
    Db *db = offering->db;
    FOR_EACH (entry, *module_index(db, module)) {
        NodeKind kind = item_of(db, entry->item)->kind;
        if (entry->owner.hash || kind == ITEM_TEST || kind == ITEM_MODULE || kind == ITEM_UNIT) continue;
        if (entry->name.hash && name_is_accessible(db, entry->item, offering->user)) offer_item(offering, entry->item);
    }
}

// The index suggests the names, and the checker's own lookup says which apply to the type.
static void offer_members_under(Offering *offering, NameKey key, TypeId type, bool wants_static) {
    Db *db = offering->db;
    FOR_EACH (entry, *module_index(db, key.module)) {
        if (!SAME(entry->owner, key.owner) || !entry->name.hash) continue;
        Members members = members_find(db, type, entry->name, true);
        FOR_EACH (member, members) {
            const Item *item = item_of(db, member->item);
            bool is_static = item_is_type(db, member->item) || item_root(db, member->item)->flags & NODE_STATIC;
            if (is_static != wants_static || item->kind == ITEM_INIT || item->kind == ITEM_FREE) continue;
            if (member_is_accessible(db, item->parent, entry->name, offering->user)) offer_item(offering, member->item);
        }
    }
}

static void offer_members(Offering *offering, TypeId type, bool wants_static) {
    Db *db = offering->db;
    const Type *head = type_of(db, type);
    bool has_variants = head->kind == TYPE_ENUM || head->kind == TYPE_UNION;
    FOR_EACH (part, shape_of(db, type)->parts) {
        if (has_variants != wants_static || part->binding.hash || symbol_is(part->name, "_")) continue;
        Mention mention = {.kind = MENTION_PART, .target = {head->item, part->node}};
        if (member_is_accessible(db, head->item, part->name, offering->user)) offer(offering, part->name, &mention);
    }
    offer_members_under(offering, members_key(db, type, (Symbol){0}), type, wants_static);
    TypeList interfaces = head->kind == TYPE_PARAMETER   ? parameter_constraints(db, type)->interfaces
                          : head->kind == TYPE_INTERFACE ? *type_interfaces(db, type)
                                                         : NO_TYPES;
    FOR_EACH (interface, interfaces) {
        FOR_EACH (inherited, *type_interfaces(db, *interface))
            offer_members_under(offering, members_key(db, *inherited, (Symbol){0}), type, wants_static);
    }
    offer_members_under(offering, (NameKey){.module = module_core(db), .owner = db_symbol(db, TEXT("*"))}, type,
                        wants_static);
}

static void offer_value_members(Offering *offering, TypeId type) {
    Db *db = offering->db;
    while (type_kind(db, type) == TYPE_REFERENCE) type = type_argument(db, type, 0);
    offer_members(offering, type, false);
    TypeId underlying = type_underlying(db, type);
    if (!SAME(underlying, type)) offer_members(offering, underlying, false);
    TypeId element = type_sequence_element(db, underlying);
    if (!element.hash) return;
    offer_word(offering, TEXT("Len"), IDE_PROPERTY, TEXT("uint"));
    offer_word(offering, TEXT("IsEmpty"), IDE_PROPERTY, TEXT("bool"));
    offer_members(offering, type_slice(db, element, true), false);
}

static void offer_type_members(Offering *offering, TypeId type) {
    offer_members(offering, type, true);
    offer_word(offering, TEXT("SizeOf"), IDE_PROPERTY, TEXT("uint"));
    if (!number_is_integer(type_number_class(offering->db, type))) return;
    static const char *const LIMITS[] = {"Min", "Max", "Bits"};
    for (size_t index = 0; index < COUNT_OF(LIMITS); index++)
        offer_word(offering, text_of(LIMITS[index]), IDE_CONSTANT, TEXT(""));
}

// The subject is that of the MEMBER whose dot this is: the one with the last subject that ends before it.
static void offer_after_dot(Offering *offering, const FileItem *item, uint32_t dot) {
    Db *db = offering->db;
    const Mention *subject = NULL;
    uint32_t nearest = 0;
    FOR_EACH (mention, *item_mentions(db, item->id)) {
        if (mention_is_name(mention)) continue;
        const Node *member = locate_node(db, (Site){item->id, mention->node});
        if (member->kind == NODE_LITERAL) continue;
        uint32_t end = file_item_span(item, mention->node + (NodeRef)member->children).end;
        if (end > dot || end < nearest || file_item_span(item, mention->node).end <= dot) continue;
        subject = mention;
        nearest = end;
    }
    if (!subject || !subject->type.hash) return;
    if (subject->kind == MENTION_MODULE_SUBJECT) offer_module(offering, (ModuleId){subject->type.hash});
    if (subject->kind == MENTION_TYPE_SUBJECT) offer_type_members(offering, subject->type);
    if (subject->kind == MENTION_VALUE_SUBJECT) offer_value_members(offering, subject->type);
}

static bool opens_scope(NodeKind kind) {
    return kind == NODE_BLOCK || kind == NODE_ARM || kind == NODE_FOR || kind == NODE_IF || kind == NODE_LAMBDA;
}

// The locals that a node declares before the offset, but for those in scopes that have ended by then.
static void offer_locals(Offering *offering, const FileItem *item, const Node *node, uint32_t offset) {
    NodeRef ref = NODE_IN_BODY + (NodeRef)(node - item->body.tree.items);
    NodeSpan span = file_item_span(item, ref);
    bool is_root = node == tree_root(item->body.tree);
    if (span.start >= offset || (opens_scope(node->kind) && span.end < offset && !is_root)) return;
    if (node->kind == NODE_BINDER && span.end >= offset) {
        FOR_CHILDREN (child, node, 1) offer_locals(offering, item, child, offset);
        return;
    }
    const Mention *mention = node->kind == NODE_NAME ? mention_of(offering->db, (Site){item->id, ref}) : NULL;
    if (mention && mention->flags & MENTION_DECLARES) offer(offering, node->text, mention);
    FOR_CHILDREN (child, node, 0) offer_locals(offering, item, child, offset);
}

static void offer_item_scope(Offering *offering, const FileItem *item, uint32_t offset) {
    Db *db = offering->db;
    if (item->body.tree.count) offer_locals(offering, item, tree_root(item->body.tree), offset);
    FOR_EACH (mention, *item_mentions(db, item->id)) {
        if (mention->kind == MENTION_LOCAL && !(mention->node & NODE_IN_BODY))
            offer(offering, locate_node(db, mention->target)->text, mention);
    }
    FOR_EACH (generic, item_generics(db, item->id)->parameters)
        offer_word(offering, db_text(db, generic->name), IDE_GENERIC, TEXT(""));
    ItemId holder = item_of(db, item->id)->parent;
    if (holder.hash && item_of(db, holder)->kind == ITEM_PROPERTY) holder = item_of(db, holder)->parent;
    TypeId self = holder.hash && item_of(db, holder)->kind == ITEM_IMPL ? *impl_target(db, holder) : (TypeId){0};
    if (!self.hash) return;
    offer_members(offering, self, false);
    offer_members_under(offering, members_key(db, self, (Symbol){0}), self, true);
}

static void offer_built_ins(Offering *offering) {
    static const char *const KEYWORDS[] = {
#define TOKEN(kind, description)
#define PUNCTUATION(kind, spelling)
#define KEYWORD(kind, spelling) spelling,
#include "queries/syntax/lexer/tokens.def"
#undef TOKEN
#undef PUNCTUATION
#undef KEYWORD
    };
    static const char *const TYPES[] = {"void", "string", "decimal", "list", "map", "set", "error", "Self"};
    static const char *const VARIANTS[] = {"Some", "None", "Ok", "Err"};
    for (size_t index = 1; index < COUNT_OF(KEYWORDS); index++)
        offer_word(offering, text_of(KEYWORDS[index]), IDE_KEYWORD, TEXT(""));
    for (size_t index = 0; index < COUNT_OF(TYPES); index++)
        offer_word(offering, text_of(TYPES[index]), IDE_TYPE, TEXT(""));
    for (size_t index = 0; index < COUNT_OF(VARIANTS); index++)
        offer_word(offering, text_of(VARIANTS[index]), IDE_MEMBER, TEXT(""));
    for (TypeKind kind = TYPE_BOOL; kind <= TYPE_FLOAT; kind++)
        offer_word(offering, text_of(primitive_spelling(kind)), IDE_TYPE, TEXT(""));
}

// While a block is unclosed or a statement unfinished, the position may lie just past its item.
static const FileItem *item_before(const Inquiry *inquiry, uint32_t offset) {
    const FileItem *found = locate_item_at(inquiry, offset);
    const FileItem *last = NULL;
    FOR_EACH (item, inquiry->syntax->items) {
        if (item->header.spans[item->header.tree.count - 1].start < offset) last = item;
    }
    return last && (last->has_errors || !found) ? last : found;
}

// The token that the offset is in or just after. Only its line is read.
static bool is_in_comment_or_text(const Inquiry *inquiry, uint32_t offset, uint32_t *quote) {
    Place place = place_in_file(inquiry->db, inquiry->file, 0, 0);
    uint32_t line =
        place.line_starts
            .items[place_line_at(&place, offset < place.line_starts.items[0] ? place.line_starts.items[0] : offset) -
                   1];
    if (offset <= line) return false;
    ErrorLog log = {.interner = &inquiry->db->interner, .arena = inquiry->arena};
    LexedFile lexed = lex_file(&log, text_copy(inquiry->arena, (Text){inquiry->source.bytes + line, offset - line}));
    const Token *past = lexed.tokens.items + lexed.tokens.count;
    while (past > lexed.tokens.items && token_is_empty(past - 1)) past--;
    if (past->kind == TOKEN_INTERPOLATION_END) return true;
    const Token *last = past > lexed.tokens.items ? past - 1 : NULL;
    uint32_t end = line + (last ? last->end : 0);
    if (last && last->kind == TOKEN_STRING && last->flags & TOKEN_IS_FLAWED) *quote = line + last->start + 1;
    return *quote || memchr(inquiry->source.bytes + end, '/', offset - end);
}

// Where a literal's next entry begins, the fields that it has not given. False if the offset is no such place.
static bool offer_fields(Offering *offering, const FileItem *item, uint32_t opener, uint32_t start) {
    Db *db = offering->db;
    FOR_EACH (mention, *item_mentions(db, item->id)) {
        const Node *literal = locate_node(db, (Site){item->id, mention->node});
        NodeSpan whole = file_item_span(item, mention->node);
        if (literal->kind != NODE_LITERAL || whole.start > opener || whole.end <= opener) continue;
        bool is_nested = false;
        FOR_CHILDREN (child, literal, 0) {
            NodeSpan span = file_item_span(item, mention->node + (NodeRef)(child - literal));
            is_nested |= span.start <= opener && opener < span.end;
        }
        if (is_nested) continue;
        FOR_CHILDREN (entry, literal, 1) {
            NodeSpan span = file_item_span(item, mention->node + (NodeRef)(entry - literal));
            if (entry->kind == NODE_ENTRY && span.start != start) is_new(offering, node_child(entry, 0)->text);
        }
        ItemId owner = type_of(db, mention->type)->item;
        FOR_EACH (part, shape_of(db, mention->type)->parts) {
            if (!part->binding.hash && member_is_accessible(db, owner, part->name, offering->user))
                offer(offering, part->name, &(Mention){.kind = MENTION_PART, .target = {owner, part->node}});
        }
        return true;
    }
    return false;
}

void completion_offer(Inquiry *inquiry, uint32_t start) {
    Db *db = inquiry->db;
    const FileItem *item = item_before(inquiry, start);
    Offering offering = {.inquiry = inquiry, .db = db, .user = item ? item->id : (ItemId){0}};
    uint32_t before = start;
    while (before && isspace((unsigned char)inquiry->source.bytes[before - 1])) before--;
    Text head = {inquiry->source.bytes, before};
    uint32_t quote = 0;
    bool is_code = !is_in_comment_or_text(inquiry, before, &quote);
    bool may_name_field = is_code && (text_ends_with(head, TEXT("{")) || text_ends_with(head, TEXT(",")));
    if (item && may_name_field && offer_fields(&offering, item, before - 1, start)) return;
    if (is_code && text_ends_with(head, TEXT(".")) && !text_ends_with(head, TEXT(".."))) {
        if (item) offer_after_dot(&offering, item, before - 1);
        return;
    }
    if (item) {
        if (item->has_errors || item == locate_item_at(inquiry, start)) offer_item_scope(&offering, item, start);
        offer_module(&offering, module_of_file(db, inquiry->file));
        FOR_EACH (import, *file_imports(db, inquiry->file))
            offer_word(&offering, db_text(db, import->qualifier), IDE_MODULE, TEXT(""));
        offer_module(&offering, module_core(db));
    }
    offer_built_ins(&offering);
}

// The directories under the part of the path that is written already.
static void offer_imports(Inquiry *inquiry, Text written) {
    Db *db = inquiry->db;
    Offering offering = {.inquiry = inquiry, .db = db};
    Text directory = {written.bytes, written.size ? written.size - 1 : 0};
    if (memmem(directory.bytes, directory.size, "..", 2) || text_starts_with(written, TEXT("/"))) return;
    for (Origin origin = ORIGIN_WORKSPACE; origin <= ORIGIN_LIBRARY; origin++) {
        FOR_EACH (entry, directory_listing(db, file_id(db, origin, directory))->entries) {
            bool is_hidden =
                origin == ORIGIN_LIBRARY && (symbol_is(entry->name, "core") || symbol_is(entry->name, "internal"));
            if (entry->is_directory && !is_hidden)
                offer_word(&offering, db_text(db, entry->name), IDE_MODULE, TEXT(""));
        }
    }
}

static bool is_in_word(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte & 0x80;
}

// A comment or raw string that began on an earlier line. Most items open none, and are not read again.
static bool is_in_open_comment(const Inquiry *inquiry, uint32_t offset) {
    const FileItem *item = locate_item_at(inquiry, offset);
    uint32_t from = item ? item->header.spans[item->header.tree.count - 1].start : 0;
    Text head = {inquiry->source.bytes + from, offset - from};
    if (!memmem(head.bytes, head.size, "/*", 2) && !memchr(head.bytes, '`', head.size)) return false;
    ErrorLog log = {.interner = &inquiry->db->interner, .arena = inquiry->arena};
    LexedFile lexed = lex_file(&log, text_copy(inquiry->arena, head));
    return lexed.tokens.items[lexed.tokens.count - TOKEN_LOOKAHEAD].flags & TOKEN_IS_FLAWED;
}

void answer_completion(Inquiry *inquiry) {
    uint32_t offset = inquiry->question->offset;
    uint32_t start = offset;
    while (start > inquiry->syntax->line_starts.items[0] && is_in_word(inquiry->source.bytes[start - 1])) start--;
    ANSWER(inquiry, places, place_in_file(inquiry->db, inquiry->file, start, offset));
    if (is_in_open_comment(inquiry, offset)) return;
    uint32_t quote = 0;
    if (!is_in_comment_or_text(inquiry, offset, &quote)) {
        if (start == offset || !isdigit((unsigned char)inquiry->source.bytes[start])) completion_offer(inquiry, start);
        return;
    }
    const FileItem *item = quote ? item_before(inquiry, offset) : NULL;
    NodeKind kind = item ? item_of(inquiry->db, item->id)->kind : NODE_ABSENT;
    if (kind == ITEM_IMPORT && quote <= start)
        offer_imports(inquiry, (Text){inquiry->source.bytes + quote, start - quote});
}
