// Which kind of name may be written at a position: a member, a field, a variant, a module, or any that is in scope.
#include "queries/ide/offering.h"
#include "queries/syntax/lexer/lexer.h"
#include "queries/types/declared.h"

#include <ctype.h>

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

static NodeSpan span_of_child(const FileItem *item, NodeRef parent, const Node *node, const Node *child) {
    return file_item_span(item, parent + (NodeRef)(child - node));
}

// The MEMBER whose dot this is: the one with the last subject that ends before it.
static const Mention *subject_before(Db *db, const FileItem *item, uint32_t dot) {
    const Mention *subject = NULL;
    uint32_t nearest = 0;
    FOR_EACH (mention, *item_mentions(db, item->id)) {
        if (mention_is_name(mention)) continue;
        const Node *member = locate_node(db, (Site){item->id, mention->node});
        if (member->kind != NODE_MEMBER) continue;
        NodeSpan whole = file_item_span(item, mention->node);
        const Node *written = node_child(member, 0); // a pattern may leave it out
        uint32_t end = node_present(written) ? span_of_child(item, mention->node, member, written).end : whole.start;
        if (end > dot || end < nearest || whole.end <= dot) continue;
        subject = mention;
        nearest = end;
    }
    return subject;
}

// What the module of that name holds, if the file could import it.
static void offer_unimported(Offering *offering, Site subject) {
    Inquiry *inquiry = offering->inquiry;
    const Node *name = locate_node(offering->db, subject);
    if (name->kind != NODE_NAME || mention_of(offering->db, subject)) return;
    Importables found = importing_find(inquiry, db_text(offering->db, name->text));
    if (found.count != 1) return;
    offer_module(offering, found.items->module);
    ANSWER(inquiry, edits, found.items->edit);
}

static void offer_after_dot(Offering *offering, const FileItem *item, uint32_t dot) {
    const Mention *subject = subject_before(offering->db, item, dot);
    if (!subject) return;
    if (!subject->type.hash) {
        Site member = {item->id, subject->node};
        offer_unimported(offering, (Site){item->id, member.node + locate_node(offering->db, member)->children});
    } else if (subject->kind == MENTION_MODULE_SUBJECT) {
        offering->takes_units = true;
        offer_module(offering, (ModuleId){subject->type.hash});
    } else {
        (subject->kind == MENTION_TYPE_SUBJECT ? offer_type_members : offer_value_members)(offering, subject->type);
    }
}

// The type whose fields a literal or a pattern names between its braces; none for any other node.
static TypeId type_with_fields(Db *db, const Node *node, TypeId type) {
    if (node->kind == NODE_LITERAL) return type;
    if (node->kind != NODE_PATTERN || !(node->flags & NODE_HAS_FIELDS) || type_kind(db, type) != TYPE_UNION)
        return (TypeId){0};
    const Node *path = node_child(node, 0);
    int variant = shape_find(shape_of(db, type), (path->kind == NODE_MEMBER ? node_child(path, 1) : path)->text);
    TypeId payload = variant < 0 ? (TypeId){0} : type_part(db, type, (size_t)variant);
    return type_kind(db, payload) == TYPE_PAYLOAD ? payload : (TypeId){0};
}

// Where the next entry begins, the fields that are not yet named. False if the offset is no such place.
static bool offer_entries(Offering *offering, const FileItem *item, uint32_t opener, uint32_t start) {
    Db *db = offering->db;
    FOR_EACH (mention, *item_mentions(db, item->id)) {
        NodeSpan whole = file_item_span(item, mention->node);
        if (whole.start > opener || whole.end <= opener) continue;
        const Node *node = locate_node(db, (Site){item->id, mention->node});
        TypeId type = type_with_fields(db, node, mention->type);
        FOR_CHILDREN (child, node, 0) {
            NodeSpan span = span_of_child(item, mention->node, node, child);
            if (span.start <= opener && opener < span.end) type = (TypeId){0};
        }
        if (!type.hash) continue;
        FOR_CHILDREN (entry, node, 1) {
            bool names_field = entry->kind == NODE_ENTRY || entry->kind == NODE_FIELD_BIND;
            if (names_field && span_of_child(item, mention->node, node, entry).start != start)
                offering_claim(offering, node_child(entry, 0)->text);
        }
        offer_parts(offering, type);
        return true;
    }
    return false;
}

// Where a pattern begins, or after `is`, the variants of what is matched. They need no qualifier there.
static void offer_variants(Offering *offering, const FileItem *item, uint32_t start) {
    Db *db = offering->db;
    FOR_EACH (mention, *item_mentions(db, item->id)) {
        if (mention->kind != MENTION_MATCHED) continue;
        const Node *node = locate_node(db, (Site){item->id, mention->node});
        TypeKind kind = type_kind(db, mention->type);
        if ((kind == TYPE_ENUM || kind == TYPE_UNION) &&
            span_of_child(item, mention->node, node, node_child(node, node->kind == NODE_IS)).start == start)
            offer_parts(offering, mention->type);
    }
}

static bool is_in_word(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte & 0x80;
}

// The `c::` name that is written up to the offset, or nothing.
static Text c_path_before(Text head) {
    size_t start = head.size;
    while (start && (is_in_word(head.bytes[start - 1]) || head.bytes[start - 1] == ':')) start--;
    Text path = {head.bytes + start, head.size - start};
    return text_starts_with(path, TEXT("c::")) && text_ends_with(path, TEXT("::")) ? path : (Text){0};
}

// After a mark that only one kind of name can follow. False if there is none.
static bool offer_after_mark(Offering *offering, const FileItem *item, Text head, uint32_t start) {
    uint32_t mark = (uint32_t)head.size - 1;
    if (text_ends_with(head, TEXT("{")) || text_ends_with(head, TEXT(",")))
        return item && offer_entries(offering, item, mark, start);
    if (text_ends_with(head, TEXT(".")) && !text_ends_with(head, TEXT(".."))) {
        if (item) offer_after_dot(offering, item, mark);
    } else if (text_ends_with(head, TEXT("@"))) {
        offer_attributes(offering);
    } else if (c_path_before(head).size) {
        offer_c_names(offering, c_path_before(head));
    } else {
        return false;
    }
    return true;
}

void completion_offer(Inquiry *inquiry, uint32_t start) {
    const FileItem *item = item_before(inquiry, start);
    Offering offering = {.inquiry = inquiry, .db = inquiry->db, .user = item ? item->id : (ItemId){0}};
    Text head = {inquiry->source.bytes, start};
    offering.takes_units = text_ends_with(head, TEXT("<"));
    while (head.size && isspace((unsigned char)head.bytes[head.size - 1])) head.size--;
    uint32_t quote = 0;
    if (!is_in_comment_or_text(inquiry, (uint32_t)head.size, &quote) && offer_after_mark(&offering, item, head, start))
        return;
    if (item && (item->has_errors || item == locate_item_at(inquiry, start))) {
        offer_variants(&offering, item, start);
        offer_item_scope(&offering, item, start);
    }
    if (item) offer_file_scope(&offering);
    offer_built_ins(&offering);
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
        offer_imports(&(Offering){.inquiry = inquiry, .db = inquiry->db},
                      (Text){inquiry->source.bytes + quote, start - quote});
}
