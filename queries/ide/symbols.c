// Lists of names: a file's outline, a search of the workspace, and every name of a file with its kind.
#include "queries/ide/inquiry.h"

#include <ctype.h>
#include <stdlib.h>

enum { MOST_MATCHES = 500 };

static bool is_listed(Db *db, const FileItem *item) {
    const Item *named = item_of(db, item->id);
    if (named->kind == ITEM_MODULE || named->kind == ITEM_IMPORT) return false;
    return named->name.hash || (named->kind == ITEM_IMPL && named->path.hash);
}

static bool is_named_part(const Node *node) {
    bool is_part = node->kind == NODE_FIELD || node->kind == NODE_VARIANT || node->kind == NODE_ENUM_MEMBER;
    return is_part && node_child(node, 0)->kind == NODE_NAME;
}

static void outline_parts(Inquiry *inquiry, const FileItem *item, const Node *node, size_t depth) {
    if (is_named_part(node)) {
        Mention part = {.kind = MENTION_PART, .target = {item->id, (uint64_t)(node - item->header.tree.items)}};
        IdeSymbol symbol = describe_symbol(inquiry, &part);
        symbol.depth = depth++;
        ANSWER(inquiry, symbols, symbol);
    }
    FOR_CHILDREN (child, node, 0) outline_parts(inquiry, item, child, depth);
}

static size_t depth_of(Db *db, ItemId item) {
    ItemId parent = item_of(db, item)->parent;
    return parent.hash ? depth_of(db, parent) + 1 : 0;
}

void answer_outline(Inquiry *inquiry) {
    Db *db = inquiry->db;
    for (size_t index = 0; index < inquiry->syntax->items.count; index++) {
        const FileItem *item = &inquiry->syntax->items.items[index];
        if (!is_listed(db, item)) {
            index += item->descendants;
            continue;
        }
        Mention mention = mention_of_item(item->id);
        IdeSymbol symbol = describe_symbol(inquiry, &mention);
        symbol.depth = depth_of(db, item->id);
        // That of a binding would have to check it.
        if (item_of(db, item->id)->kind != ITEM_BINDING) symbol.detail = describe_declaration(inquiry, &mention);
        ANSWER(inquiry, symbols, symbol);
        outline_parts(inquiry, item, tree_root(item->header.tree), symbol.depth + 1);
    }
}

// Whether the name has the query's letters in order, in either case.
static bool matches(Text name, Text query) {
    size_t matched = 0;
    for (size_t index = 0; index < name.size && matched < query.size; index++)
        matched += tolower((unsigned char)name.bytes[index]) == tolower((unsigned char)query.bytes[matched]);
    return matched == query.size;
}

static void match_parts(Inquiry *inquiry, const FileItem *item) {
    FOR_EACH (node, item->header.tree) {
        if (!is_named_part(node) || !matches(db_text(inquiry->db, node_child(node, 0)->text), inquiry->question->text))
            continue;
        Mention part = {.kind = MENTION_PART, .target = {item->id, (uint64_t)(node - item->header.tree.items)}};
        ANSWER(inquiry, symbols, describe_symbol(inquiry, &part));
    }
}

// A shorter name is a closer match, so it survives the cut.
static int shortest_first(const void *left_item, const void *right_item) {
    const IdeSymbol *left = left_item;
    const IdeSymbol *right = right_item;
    if (left->name.size != right->name.size) return left->name.size < right->name.size ? -1 : 1;
    int order = text_compare(left->name, right->name);
    return order ? order : text_compare(left->place.path, right->place.path);
}

void answer_symbols(Inquiry *inquiry) {
    Db *db = inquiry->db;
    IdeAnswer *answer = inquiry->answer;
    FileArray files = locate_files(inquiry);
    FOR_EACH (file, files) {
        FOR_EACH (item, file_syntax(db, *file)->items) {
            const Item *named = item_of(db, item->id);
            if (!is_listed(db, item) || named->kind == ITEM_IMPL) continue;
            Mention mention = mention_of_item(item->id);
            if (matches(db_text(db, named->name), inquiry->question->text))
                ANSWER(inquiry, symbols, describe_symbol(inquiry, &mention));
            match_parts(inquiry, item);
        }
    }
    if (answer->symbols.count) qsort(answer->symbols.items, answer->symbols.count, sizeof(IdeSymbol), shortest_first);
    if (answer->symbols.count > MOST_MATCHES) answer->symbols.count = MOST_MATCHES;
}

static int in_source_order(const void *left_item, const void *right_item) {
    const IdeSymbol *left = left_item;
    const IdeSymbol *right = right_item;
    if (left->place.start != right->place.start) return left->place.start < right->place.start ? -1 : 1;
    return (int)right->kind - (int)left->kind;
}

void answer_tokens(Inquiry *inquiry) {
    Db *db = inquiry->db;
    IdeAnswer *answer = inquiry->answer;
    Place place = place_in_file(db, inquiry->file, 0, 0);
    FOR_EACH (item, inquiry->syntax->items) {
        FOR_EACH (mention, *item_mentions(db, item->id)) {
            IdeKind kind = mention_is_name(mention) ? describe_kind(db, mention) : IDE_KEYWORD;
            if (kind == IDE_KEYWORD) continue;
            NodeSpan span = file_item_span(item, mention->node);
            place.start = span.start;
            place.end = span.end;
            bool is_from_library = mention->kind == MENTION_BUILT_IN || item_in_library(db, mention->target.item);
            ANSWER(inquiry, symbols,
                   (IdeSymbol){kind, .place = place, .is_declaration = mention->flags & MENTION_DECLARES,
                               .is_from_library = is_from_library});
        }
    }
    if (answer->symbols.count) qsort(answer->symbols.items, answer->symbols.count, sizeof(IdeSymbol), in_source_order);
    size_t kept = 0;
    FOR_EACH (symbol, answer->symbols) {
        bool overlaps = kept && answer->symbols.items[kept - 1].place.end > symbol->place.start;
        if (!overlaps && symbol->place.start < symbol->place.end) answer->symbols.items[kept++] = *symbol;
    }
    answer->symbols.count = kept;
}
