// Renaming. It refuses whenever it cannot be sure that the program keeps its meaning.
#include "queries/declarations/rules.h"
#include "queries/ide/references.h"
#include "queries/syntax/lexer/lexer.h"

static bool refuse(Inquiry *inquiry, const char *reason) {
    inquiry->answer->refusal = inquiry_keep(inquiry, reason);
    inquiry->answer->edits.count = 0;
    return false;
}

static const char *show_place(Db *db, Site site) {
    Place place = place_of_site(db, site);
    return db_format(db, "%.*s:%u", TEXT_ARG(place.path), place_line_at(&place, place.start));
}

static bool can_be_renamed(Inquiry *inquiry, const Mention *mention, Site site) {
    Db *db = inquiry->db;
    if (!mention) return refuse(inquiry, "there is no name here to rename");
    if (mention->kind == MENTION_BUILT_IN) return refuse(inquiry, "this name is built in");
    if (mention->kind == MENTION_MODULE) return refuse(inquiry, "a module is named by its directory");
    NodeKind kind = item_of(db, mention->target.item)->kind;
    bool is_keyword = kind == ITEM_GETTER || kind == ITEM_SETTER || kind == ITEM_INIT || kind == ITEM_FREE;
    if (mention->kind == MENTION_ITEM && (is_keyword || kind == ITEM_TEST || kind == ITEM_UNIT_KEY))
        return refuse(inquiry, "this name is part of the language");
    const Item *item = item_of(db, mention->target.item);
    bool is_function = mention->kind == MENTION_ITEM && kind == ITEM_FUNCTION && !item->parent.hash;
    if (is_function && symbol_is(item->name, "main") &&
        SAME(module_of_item(db, mention->target.item), module_entry(db)))
        return refuse(inquiry, "the program starts at `main`");
    ItemArray family = {0};
    PUSH(db, &family, mention->target.item);
    if (mention->kind == MENTION_ITEM) family = navigation_family(inquiry, mention->target.item);
    FOR_EACH (member, family) {
        if (item_in_library(db, *member) && !(mention->kind == MENTION_LOCAL && item_in_library(db, site.item)))
            return refuse(inquiry, "the standard library declares this name");
    }
    return true;
}

static bool is_declarable(Inquiry *inquiry, Text name) {
    ErrorLog log = {.interner = &inquiry->db->interner, .arena = inquiry->arena};
    const Token *token = lex_file(&log, name).tokens.items;
    bool is_name = token->kind == TOKEN_NAME && token->start == 0 && token->end == name.size && !log.errors.count;
    if (is_name && !(token->flags & TOKEN_IS_RESERVED)) return true;
    return refuse(inquiry, db_format(inquiry->db, "`%.*s` cannot be the name of a declaration", TEXT_ARG(name)));
}

// A local of this name in the item, which the renamed name would meet there.
static bool has_local(Db *db, ItemId item, Symbol name) {
    FOR_EACH (mention, *item_mentions(db, item)) {
        if (mention->kind == MENTION_LOCAL && SAME(locate_node(db, (Site){item, mention->node})->text, name))
            return true;
    }
    return false;
}

// Whether scopes decide what the name means: it follows no dot, and labels no field.
static bool is_looked_up(Db *db, Site site) {
    Place place = place_of_site(db, site);
    Text rest = {place.source.bytes + place.end, place.source.size - place.end};
    Text head = {place.source.bytes, place.start};
    return (!text_ends_with(head, TEXT(".")) || text_ends_with(head, TEXT(".."))) && !text_starts_with(rest, TEXT(":"));
}

// A use of this name in the item, as of a field without `self`, which a local would take over.
static Site find_captured(Db *db, ItemId item, Symbol name) {
    FOR_EACH (other, *item_mentions(db, item)) {
        Site site = {item, other->node};
        if (mention_is_name(other) && SAME(locate_node(db, site)->text, name) && is_looked_up(db, site)) return site;
    }
    return (Site){0};
}

// A local meets the imports of its file. A module's declaration meets those of all its files, and would hide core's.
static Site find_imported(Db *db, const Mention *mention, Symbol name) {
    ItemId item = mention->target.item;
    bool is_global = mention->kind == MENTION_ITEM;
    if (mention->kind == MENTION_PART || (is_global && item_of(db, item)->parent.hash)) return (Site){0};
    FOR_EACH (file, *module_files(db, module_of_item(db, item))) {
        if (!is_global && !SAME(*file, item_of(db, item)->file)) continue;
        const FileName *found = file_lookup(db, (FileNameKey){*file, name});
        if (found->import.item.hash) return site_of_item(found->import.item);
        if (is_global && found->items.count) return site_of_item(found->items.items[0]);
    }
    return is_global ? (Site){0} : find_captured(db, item, name);
}

static bool suits_declaration(Inquiry *inquiry, const Mention *mention, Symbol name) {
    Db *db = inquiry->db;
    ItemId item = mention->target.item;
    bool is_item = mention->kind == MENTION_ITEM;
    if ((mention->kind == MENTION_GENERIC || (is_item && item_is_type(db, item))) && !name_suits_type(db, name))
        return refuse(inquiry, "the name of a type must start with an upper-case letter");
    bool is_member = mention->kind == MENTION_PART || (is_item && item_of(db, item)->parent.hash);
    bool is_built_in = is_member ? symbol_is(name, "SizeOf") || symbol_is(name, "Ptr") : symbol_is(name, "len");
    return !is_built_in || refuse(inquiry, db_format(db, "`%s` is built in", db_spelling(db, name)));
}

// Whether the user could still name the declaration, as leading underscores make it private.
static bool stays_accessible(Db *db, const Mention *mention, Symbol name, ItemId user) {
    ItemId item = mention->target.item;
    if (mention->kind == MENTION_PART) return member_is_accessible(db, item, name, user);
    if (mention->kind != MENTION_ITEM) return true;
    const Item *declared = item_of(db, item);
    if (declared->parent.hash) return member_is_accessible(db, declared->parent, name, user);
    switch (name_visibility(db, name)) {
    case VISIBLE_EVERYWHERE: return true;
    case VISIBLE_IN_MODULE: return SAME(module_of_item(db, item), module_of_item(db, user));
    case VISIBLE_IN_FILE: return SAME(declared->file, item_of(db, user)->file);
    }
    return false;
}

// Where the new name is taken beside the declaration; no item if it is free.
static Site find_sibling(Db *db, const Mention *mention, Symbol name) {
    ItemId item = mention->target.item;
    ItemId holder = mention->kind == MENTION_PART ? item : item_of(db, item)->parent;
    bool is_member = holder.hash && (mention->kind == MENTION_PART || mention->kind == MENTION_ITEM);
    ItemList taken = is_member
                         ? *module_lookup(db, (NameKey){module_of_item(db, item), item_of(db, holder)->path, name})
                         : *module_lookup(db, (NameKey){.module = module_of_item(db, item), .name = name});
    if (taken.count) return site_of_item(taken.items[0]);
    if (is_member && item_of(db, holder)->kind == ITEM_IMPL) item = impl_owner(db, holder);
    if (!item.hash || (mention->kind == MENTION_ITEM && !is_member)) return (Site){0};
    FOR_EACH (other, *item_mentions(db, item)) {
        Site site = {item, other->node};
        if (other->flags & MENTION_DECLARES && other->kind != MENTION_ITEM && SAME(locate_node(db, site)->text, name))
            return site;
    }
    return (Site){0};
}

// `{ Name }` in a pattern is a field and a local at once. Gives the other of the two, or NULL.
static const Mention *shorthand_partner(Db *db, Occurrence use) {
    const FileItem *item = locate_item(db, use.site.item);
    if (use.mention->kind != MENTION_PART && !(use.mention->flags & MENTION_DECLARES)) return NULL;
    uint32_t start = file_item_span(item, (NodeRef)use.site.node).start;
    FOR_EACH (other, *item_mentions(db, use.site.item)) {
        if (mention_is_name(other) && other->kind != use.mention->kind &&
            file_item_span(item, other->node).start == start)
            return other;
    }
    return NULL;
}

static bool add_edit(Inquiry *inquiry, Occurrence use, Symbol name, Map *seen) {
    Db *db = inquiry->db;
    Text spelling = db_text(db, name);
    Place place = place_of_site(db, use.site);
    if (!use.mention) {
        return refuse(inquiry, db_format(db, "the meaning of `%.*s` at %s is not known, so it might be missed",
                                         TEXT_ARG(place_text(place)), show_place(db, use.site)));
    }
    if (!stays_accessible(db, use.mention, name, use.site.item)) {
        return refuse(inquiry, db_format(db, "`%s` would be private, but is used at %s", spelling.bytes,
                                         show_place(db, use.site)));
    }
    bool is_use = !(use.mention->flags & MENTION_DECLARES) && is_looked_up(db, use.site);
    bool is_global = use.mention->kind == MENTION_ITEM && !item_of(db, use.mention->target.item)->parent.hash;
    if ((is_use || is_global) && has_local(db, use.site.item, name))
        return refuse(inquiry, db_format(db, "`%s` is a local at %s", spelling.bytes, show_place(db, use.site)));
    if (!map_add(db_scratch(db), seen, (uintptr_t)place_text(place).bytes)) return true;
    if (shorthand_partner(db, use)) {
        bool is_field = use.mention->kind == MENTION_PART;
        spelling = text_format(inquiry->arena, "%.*s: %.*s", TEXT_ARG(is_field ? spelling : place_text(place)),
                               TEXT_ARG(is_field ? place_text(place) : spelling));
    }
    ANSWER(inquiry, edits, (IdeEdit){place, spelling});
    return true;
}

void answer_rename(Inquiry *inquiry) {
    Db *db = inquiry->db;
    Text wanted = inquiry->question->text;
    Site site = {0};
    const Mention *mention = locate_mention_at(inquiry, inquiry->question->offset, &site);
    if (!can_be_renamed(inquiry, mention, site)) return;
    ANSWER(inquiry, places, place_of_site(db, site));
    if (!wanted.bytes || !is_declarable(inquiry, wanted)) return;
    Symbol name = db_symbol(db, wanted);
    if (SAME(name, locate_node(db, site)->text)) return;
    if (!suits_declaration(inquiry, mention, name)) return;
    Site taken = find_sibling(db, mention, name);
    if (!taken.item.hash) taken = find_imported(db, mention, name);
    if (taken.item.hash) {
        refuse(inquiry, db_format(db, "`%s` is already in use at %s", db_spelling(db, name), show_place(db, taken)));
        return;
    }
    Occurrences uses = references_find(inquiry, mention);
    Map seen = {0};
    FOR_EACH (use, uses) {
        if (!add_edit(inquiry, *use, name, &seen)) return;
    }
}
