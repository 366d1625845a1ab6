// Items, the grain of all later work: their syntactic identity, and their trees apart from their positions.
#pragma once

#include "queries/source/files.h"
#include "queries/syntax/parse.h"

DECLARE_ID(ItemId);

// Names a node of an item: its index in the header, or NODE_IN_BODY plus its index in the body.
typedef uint32_t NodeRef;
#define NODE_IN_BODY 0x80000000U
// The item's name (or its header, if it has none), for those who have not read the header.
#define NODE_OF_NAME 0x7FFFFFFFU

HASHED_BEGIN
typedef struct {
    FileId file;
    ItemId parent;
    Symbol name; // an impl has none
    // `Outer.Inner.name`. For an impl, the path of its target, so that its members' paths continue it. Built-in targets
    // are `int`, `RawPtr`, `[]` (slices), `[N]` (arrays) and `*` (any type), and a unit is `<name>`.
    Symbol path;
    uint64_t tokens; // a hash of the parameters and selectors, which tell overloads and variants apart
    uint16_t kind;   // NodeKind
    uint16_t has_selector;
    uint32_t ordinal; // among items that are equal in all the above
} Item;

typedef struct {
    ItemId item;
    uint64_t node; // NodeRef
} Site;
HASHED_END

const Item *item_of(Db *db, ItemId item);

static inline const char *item_spelling(Db *db, ItemId item) {
    return db_spelling(db, item_of(db, item)->path);
}

static inline bool item_in_library(Db *db, ItemId item) {
    return file_in_library(db, item_of(db, item)->file);
}

static inline Site site_of_item(ItemId item) {
    return (Site){item, NODE_OF_NAME};
}

// A struct, union, enum, named type, register or interface.
bool item_is_type(Db *db, ItemId item);

typedef struct {
    ItemId id;
    uint32_t descendants; // they follow it
    uint32_t line;        // on which it starts, from 1
    bool has_errors;
    ParsedTree header;
    ParsedTree body;
    uint64_t header_nodes; // the ids under which the two trees are interned, or 0
    uint64_t body_nodes;
} FileItem;

typedef struct {
    ItemId id;
    size_t index;
} FileItemIndex;

// The only result that holds positions. It changes with every edit, so only firewalls and printing read it.
typedef struct {
    Fingerprint text;
    Span(FileItem) items;
    Span(FileItemIndex) by_id;
    Span(SyntaxError) errors;
    Span(uint32_t) line_starts;
    Stretches stretches;
} FileSyntax;

DECLARE_QUERY(file_syntax, FileId, FileSyntax);
void file_syntax_fingerprint(Fingerprint *sum, const FileSyntax *syntax);
// NULL if the item is no longer in the file.
const FileItem *file_syntax_find(const FileSyntax *syntax, ItemId item);
NodeSpan file_item_span(const FileItem *item, NodeRef node);
// Searches for what FileItem.line remembers.
uint32_t file_item_find_line(const FileSyntax *syntax, const FileItem *item);

typedef Span(ItemId) ItemList;

// Every item of a file, nested ones too, in source order.
DECLARE_QUERY(file_items, FileId, ItemList);
DECLARE_QUERY(item_children, ItemId, ItemList);

// It has no nodes if the item has no such tree, or no longer exists.
typedef struct {
    Tree tree;
    bool has_errors;
    uint64_t nodes; // the tree's id
} ItemTree;

DECLARE_QUERY(item_header, ItemId, ItemTree);
DECLARE_QUERY(item_body, ItemId, ItemTree);
void item_tree_fingerprint(Fingerprint *sum, const ItemTree *tree);

// The root of the header. For an item that no longer exists, a node whose children are all absent.
const Node *item_root(Db *db, ItemId item);
Site item_site(Db *db, ItemId item, const Node *header_node);
// The item's attribute of this name, or NULL.
const Node *item_attribute(Db *db, ItemId item, const char *name);

// Where each node's focus is, relative to the item's first line.
typedef struct {
    Span(CodePosition) header;
    Span(CodePosition) body;
} ItemPositions;

DECLARE_QUERY(item_positions, ItemId, ItemPositions);
void item_positions_fingerprint(Fingerprint *sum, const ItemPositions *positions);
CodePosition item_position(const ItemPositions *positions, NodeRef node);
