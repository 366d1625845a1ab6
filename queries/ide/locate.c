// From positions to nodes and names, and which files there are to search.
#include "queries/ide/inquiry.h"
#include "queries/plan/plan.h"
#include "queries/testing/testing.h"

// Links can make a tree of directories endless.
enum { DEEPEST_DIRECTORY = 24 };

typedef struct {
    Db *db;
    FileArray files;
    Map seen;
} FileSet;

static void add_file(FileSet *set, FileId file) {
    if (map_add(db_scratch(set->db), &set->seen, file.hash)) PUSH(set->db, &set->files, file);
}

static void add_tree(FileSet *set, FileId directory, unsigned depth) {
    Db *db = set->db;
    FOR_EACH (entry, directory_listing(db, directory)->entries) {
        FileId path = file_in_directory(db, directory, db_text(db, entry->name));
        if (!entry->is_directory) add_file(set, path);
        if (entry->is_directory && depth < DEEPEST_DIRECTORY) add_tree(set, path, depth + 1);
    }
}

static void add_module(FileSet *set, ModuleId module) {
    Db *db = set->db;
    FOR_EACH (file, *module_files(db, module)) add_file(set, *file);
    FileId directory = module_location(module);
    FOR_EACH (entry, directory_listing(db, directory)->entries) {
        FileId file = file_in_directory(db, directory, db_text(db, entry->name));
        if (!entry->is_directory && testing_is_test_file(db, file)) add_file(set, file);
    }
}

FileArray locate_files(const Inquiry *inquiry) {
    Db *db = inquiry->db;
    FileSet set = {.db = db};
    if (plan_current(db)->in_project) {
        add_tree(&set, file_id(db, ORIGIN_WORKSPACE, TEXT("")), 0);
    } else {
        FOR_EACH (module, *program_modules(db, module_entry(db))) add_module(&set, *module);
        add_module(&set, module_of_file(db, inquiry->file));
    }
    add_file(&set, inquiry->file);
    return set.files;
}

const FileItem *locate_item(Db *db, ItemId item) {
    const FileItem *found = file_syntax_find(file_syntax(db, item_of(db, item)->file), item);
    INVARIANT(found);
    return found;
}

const Node *locate_node(Db *db, Site site) {
    const FileItem *item = locate_item(db, site.item);
    if (site.node == NODE_OF_NAME) return tree_root(item->header.tree);
    return site.node & NODE_IN_BODY ? &item->body.tree.items[site.node - NODE_IN_BODY]
                                    : &item->header.tree.items[site.node];
}

Site locate_name(Db *db, const Mention *mention) {
    Site site = mention->target;
    if (mention->kind == MENTION_PART || mention->kind == MENTION_GENERIC) site.node += locate_node(db, site)->children;
    return site;
}

static bool covers(NodeSpan span, uint32_t offset) {
    return span.start <= offset && offset <= span.end;
}

// One declaration of several variables makes items that overlap, so the last that has a node there wins.
const FileItem *locate_item_at(const Inquiry *inquiry, uint32_t offset) {
    const FileItem *found = NULL;
    FOR_EACH (item, inquiry->syntax->items) {
        if (covers(item->header.spans[item->header.tree.count - 1], offset)) found = item;
    }
    return found;
}

// Of two children that meet at the offset, a name wins, and else the later one.
static void descend(Db *db, Sites *sites, Site base, ParsedTree tree, uint32_t offset) {
    const Node *node = tree.tree.count ? tree_root(tree.tree) : NULL;
    if (!node || !covers(tree.spans[node - tree.tree.items], offset)) return;
    while (node) {
        PUSH(db, sites, (Site){base.item, base.node + (uint64_t)(node - tree.tree.items)});
        const Node *inner = NULL;
        FOR_CHILDREN (child, node, 0) {
            NodeSpan span = tree.spans[child - tree.tree.items];
            if (!node_present(child) || span.start == span.end || !covers(span, offset)) continue;
            if (!inner || inner->kind != NODE_NAME || child->kind == NODE_NAME) inner = child;
        }
        node = inner;
    }
}

Sites locate_nodes_at(const Inquiry *inquiry, uint32_t offset) {
    Sites sites = {0};
    const FileItem *item = locate_item_at(inquiry, offset);
    if (!item) return sites;
    descend(inquiry->db, &sites, (Site){item->id, NODE_IN_BODY}, item->body, offset);
    if (!sites.count) descend(inquiry->db, &sites, (Site){item->id, 0}, item->header, offset);
    return sites;
}

const Mention *locate_mention_at(const Inquiry *inquiry, uint32_t offset, Site *site) {
    Sites sites = locate_nodes_at(inquiry, offset);
    if (!sites.count) return NULL;
    *site = sites.items[sites.count - 1];
    return locate_node(inquiry->db, *site)->kind == NODE_NAME ? mention_of(inquiry->db, *site) : NULL;
}

Text place_text(Place place) {
    return (Text){place.source.bytes + place.start, place.end - place.start};
}
