#include "queries/ide/references.h"

typedef struct {
    Db *db;
    Symbol name;
    Array(Mention) wanted;
    Occurrences found;
} Search;

static void search_tree(Search *search, Site base, Tree tree) {
    FOR_EACH (node, tree) {
        if (node->kind != NODE_NAME || !SAME(node->text, search->name)) continue;
        Site site = {base.item, base.node + (uint64_t)(node - tree.items)};
        const Mention *mention = mention_of(search->db, site);
        bool is_wanted = !mention;
        FOR_EACH (wanted, search->wanted) is_wanted = is_wanted || mentions_agree(mention, wanted);
        if (is_wanted) PUSH(search->db, &search->found, (Occurrence){site, mention});
    }
}

static void search_item(Search *search, const FileItem *item) {
    if (item_of(search->db, item->id)->kind == ITEM_MODULE) return;
    search_tree(search, (Site){item->id, 0}, item->header.tree);
    search_tree(search, (Site){item->id, NODE_IN_BODY}, item->body.tree);
}

static void search_file(Search *search, FileId file) {
    Text text = file_text(search->db, file)->text;
    Text name = db_text(search->db, search->name);
    if (!text.size || !memmem(text.bytes, text.size, name.bytes, name.size)) return;
    FOR_EACH (item, file_syntax(search->db, file)->items) search_item(search, item);
}

static Symbol name_of(Db *db, const Mention *mention) {
    if (mention->kind == MENTION_MODULE) {
        FOR_EACH (import, *file_imports(db, item_of(db, mention->target.item)->file)) {
            if (SAME(import->item, mention->target.item)) return import->qualifier;
        }
    }
    const Node *node = locate_node(db, locate_name(db, mention));
    return mention->target.node == NODE_OF_NAME ? node_child(node, ITEM_NAME)->text : node->text;
}

Occurrences references_find(const Inquiry *inquiry, const Mention *mention) {
    Db *db = inquiry->db;
    if (mention->kind == MENTION_BUILT_IN) return (Occurrences){0};
    Search search = {.db = db, .name = name_of(db, mention)};
    PUSH(db, &search.wanted, *mention);
    if (mention->kind == MENTION_LOCAL) {
        search_item(&search, locate_item(db, mention->target.item));
    } else if (mention->kind == MENTION_MODULE || inquiry->question->ask == ASK_HIGHLIGHTS) {
        search_file(&search, inquiry->file);
    } else {
        ItemArray family =
            mention->kind == MENTION_ITEM ? navigation_family(inquiry, mention->target.item) : (ItemArray){0};
        FOR_EACH (member, family) PUSH(db, &search.wanted, mention_of_item(*member));
        FileArray files = locate_files(inquiry);
        FileId home = item_of(db, mention->target.item)->file;
        bool has_home = false;
        FOR_EACH (file, files) has_home |= SAME(*file, home);
        if (!has_home) PUSH(db, &files, home);
        FOR_EACH (file, files) search_file(&search, *file);
    }
    return search.found;
}

void answer_references(Inquiry *inquiry) {
    Db *db = inquiry->db;
    Site site;
    const Mention *mention = locate_mention_at(inquiry, inquiry->question->offset, &site);
    Occurrences found = mention ? references_find(inquiry, mention) : (Occurrences){0};
    bool with_declarations = inquiry->question->with_declarations || inquiry->question->ask == ASK_HIGHLIGHTS;
    Map seen = {0}; // the type of `int: a, b` is in the tree once for each variable
    FOR_EACH (use, found) {
        if (!use->mention || (use->mention->flags & MENTION_DECLARES && !with_declarations)) continue;
        Place place = place_of_site(db, use->site);
        if (map_add(db_scratch(db), &seen, (uintptr_t)place_text(place).bytes)) ANSWER(inquiry, places, place);
    }
}
