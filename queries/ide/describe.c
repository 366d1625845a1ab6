// Declarations as an editor shows them: their kind, their first line and their comment.
#include "queries/ide/inquiry.h"
#include "queries/types/declared.h"

#include <ctype.h>

enum { LONGEST_DECLARATION = 400 };

Mention mention_of_item(ItemId item) {
    return (Mention){.kind = MENTION_ITEM, .target = site_of_item(item)};
}

static IdeKind kind_of_item(Db *db, ItemId item) {
    bool is_member = item_of(db, item)->parent.hash;
    switch (item_of(db, item)->kind) {
    case ITEM_MODULE:
    case ITEM_IMPORT: return IDE_MODULE;
    case ITEM_STRUCT:
    case ITEM_REGISTER: return IDE_STRUCT;
    case ITEM_ENUM:
    case ITEM_UNION: return IDE_ENUM;
    case ITEM_INTERFACE: return IDE_INTERFACE;
    case ITEM_FUNCTION:
    case ITEM_TEST:
    case ITEM_GETTER:
    case ITEM_SETTER:
    case ITEM_INIT:
    case ITEM_FREE: return is_member ? IDE_METHOD : IDE_FUNCTION;
    case ITEM_PROPERTY:
    case ITEM_EVENT:
    case ITEM_UNIT_KEY: return IDE_PROPERTY;
    case ITEM_BINDING:
        if (!binding_is_static(db, item)) return IDE_FIELD;
        return item_root(db, item)->flags & NODE_MUTABLE ? IDE_STATIC : IDE_CONSTANT;
    default: return IDE_TYPE;
    }
}

IdeKind describe_kind(Db *db, const Mention *mention) {
    switch (mention->kind) {
    case MENTION_ITEM: return kind_of_item(db, mention->target.item);
    case MENTION_PART: return locate_node(db, mention->target)->kind == NODE_FIELD ? IDE_FIELD : IDE_MEMBER;
    case MENTION_LOCAL: return mention->target.node & NODE_IN_BODY ? IDE_LOCAL : IDE_PARAMETER;
    case MENTION_GENERIC: return IDE_GENERIC;
    case MENTION_MODULE: return IDE_MODULE;
    default: return mention->flags & MENTION_NAMES_TYPE ? IDE_TYPE : IDE_KEYWORD;
    }
}

static Place whole_place(Db *db, const Mention *mention) {
    Site site = mention->target;
    if (site.node == NODE_OF_NAME) site.node = locate_item(db, site.item)->header.tree.count - 1;
    return place_of_site(db, site);
}

// Each run of white space becomes one space.
static Text on_one_line(Arena *arena, Text text) {
    TextBuffer line = {.arena = arena};
    bool has_gap = false;
    size_t index = 0;
    for (; index < text.size && (line.size < LONGEST_DECLARATION || text_is_continuation(text.bytes[index])); index++) {
        if (isspace((unsigned char)text.bytes[index])) {
            has_gap = line.size > 0;
            continue;
        }
        if (has_gap) text_append(&line, TEXT(" "));
        text_append(&line, (Text){text.bytes + index, 1});
        has_gap = false;
    }
    if (index < text.size) text_append(&line, TEXT(" ..."));
    return text_finish(&line);
}

static Text describe_item(const Inquiry *inquiry, const Mention *mention) {
    Db *db = inquiry->db;
    ItemId item = mention->target.item;
    const Node *root = item_root(db, item);
    if (root->kind == ITEM_BINDING) {
        TypeId type = *binding_type(db, item);
        return text_format(inquiry->arena, "let %s%s%s%s", root->flags & NODE_MUTABLE ? "mut " : "",
                           item_spelling(db, item), type.hash ? ": " : "", type.hash ? type_show(db, type) : "");
    }
    Place place = whole_place(db, mention);
    uint32_t name = place_of_site(db, mention->target).start;
    const char *brace = memchr(place.source.bytes + name, '{', place.end - name);
    if (brace && root->kind != ITEM_TEST) place.end = (uint32_t)(brace - place.source.bytes);
    return on_one_line(inquiry->arena, place_text(place));
}

static Text describe_local(const Inquiry *inquiry, const Mention *mention) {
    Db *db = inquiry->db;
    const Mention *declared = mention_of(db, mention->target);
    const char *keyword = declared->flags & MENTION_IS_MUTABLE ? "let mut " : "let ";
    return text_format(inquiry->arena, "%s%s%s%s", mention->target.node & NODE_IN_BODY ? keyword : "",
                       db_spelling(db, locate_node(db, mention->target)->text), declared->type.hash ? ": " : "",
                       declared->type.hash ? type_show(db, declared->type) : "");
}

Text describe_declaration(const Inquiry *inquiry, const Mention *mention) {
    switch (mention->kind) {
    case MENTION_ITEM:
    case MENTION_MODULE: return describe_item(inquiry, mention);
    case MENTION_LOCAL: return describe_local(inquiry, mention);
    case MENTION_PART:
    case MENTION_GENERIC: return on_one_line(inquiry->arena, place_text(whole_place(inquiry->db, mention)));
    default: return inquiry_keep(inquiry, mention->type.hash ? type_show(inquiry->db, mention->type) : "");
    }
}

static Text trimmed(Text text) {
    while (text.size && isspace((unsigned char)text.bytes[0])) text = (Text){text.bytes + 1, text.size - 1};
    while (text.size && isspace((unsigned char)text.bytes[text.size - 1])) text.size--;
    return text;
}

static Text line_at(Place place, size_t line) {
    uint32_t start = place.line_starts.items[line];
    return trimmed((Text){place.source.bytes + start, place.line_starts.items[line + 1] - start});
}

static Text without_markers(Text line) {
    if (text_ends_with(line, TEXT("*/"))) line.size -= 2;
    size_t skipped = 0;
    while (skipped < line.size && (line.bytes[skipped] == '/' || line.bytes[skipped] == '*')) skipped++;
    return trimmed((Text){line.bytes + skipped, line.size - skipped});
}

// The first line of the `/** */` comment or the `//` comments that end just above `line`; `line` if there is none.
static size_t comment_start(Place place, size_t line) {
    size_t first = line;
    if (line && text_ends_with(line_at(place, line - 1), TEXT("*/"))) {
        first--;
        while (first && !text_starts_with(line_at(place, first), TEXT("/*"))) first--;
        return text_starts_with(line_at(place, first), TEXT("/**")) ? first : line;
    }
    while (first && text_starts_with(line_at(place, first - 1), TEXT("//"))) first--;
    return first;
}

// The first comment that stands above one of its `module` lines.
static Text describe_module(const Inquiry *inquiry, ItemId import) {
    Db *db = inquiry->db;
    FOR_EACH (found, *file_imports(db, item_of(db, import)->file)) {
        if (!SAME(found->item, import) || !found->module.hash) continue;
        FOR_EACH (file, *module_files(db, found->module)) {
            const ItemList *items = file_items(db, *file);
            if (!items->count || item_of(db, items->items[0])->kind != ITEM_MODULE) continue;
            Mention line = mention_of_item(items->items[0]);
            Text text = describe_documentation(inquiry, &line);
            if (text.size) return text;
        }
    }
    return TEXT("");
}

Text describe_documentation(const Inquiry *inquiry, const Mention *mention) {
    if (mention->kind == MENTION_MODULE) return describe_module(inquiry, mention->target.item);
    if (mention->kind != MENTION_ITEM && mention->kind != MENTION_PART) return TEXT("");
    Place place = whole_place(inquiry->db, mention);
    size_t line = place_line_at(&place, place.start) - 1;
    uint32_t line_start = place.line_starts.items[line];
    if (trimmed((Text){place.source.bytes + line_start, place.start - line_start}).size) return TEXT("");
    while (line && text_starts_with(line_at(place, line - 1), TEXT("@"))) line--;
    TextBuffer text = {.arena = inquiry->arena};
    for (size_t at = comment_start(place, line); at < line; at++) {
        text_append(&text, without_markers(line_at(place, at)));
        text_append(&text, TEXT("\n"));
    }
    return trimmed(text_finish(&text));
}

IdeSymbol describe_symbol(const Inquiry *inquiry, const Mention *mention) {
    Db *db = inquiry->db;
    const Item *item = item_of(db, mention->target.item);
    Place place = place_of_site(db, locate_name(db, mention));
    ItemId owner = mention->kind == MENTION_ITEM ? item->parent : mention->target.item;
    const char *container = owner.hash ? item_spelling(db, owner) : module_spelling(db, module_of_file(db, item->file));
    Text name = mention->kind == MENTION_ITEM && item->kind == ITEM_TEST ? db_text(db, item->name) : place_text(place);
    return (IdeSymbol){
        .kind = describe_kind(db, mention),
        .name = on_one_line(inquiry->arena, name),
        .container = inquiry_keep(inquiry, container),
        .place = place,
        .whole = whole_place(db, mention),
        .is_from_library = place.in_library,
    };
}
