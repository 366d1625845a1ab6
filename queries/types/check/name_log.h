// What each name in an item means, as the checker finds out. Only the editor's queries listen; for any other the
// checker has no log, and these do nothing. Everything lives in scratch memory.
#pragma once

#include "queries/types/check/draft.h"
#include "queries/types/signature.h"

typedef enum {
    MENTION_BUILT_IN, // it has no declaration
    MENTION_ITEM,     // the target is site_of_item
    MENTION_PART,     // the FIELD, VARIANT or ENUM_MEMBER
    MENTION_LOCAL,    // the NAME of a local, a parameter or a local static
    MENTION_GENERIC,  // the GENERIC
    MENTION_MODULE,   // the import's site_of_item
    // Not a name, but what stands before the dot of the MEMBER `node`. Such a module's id is in `type`.
    MENTION_VALUE_SUBJECT,
    MENTION_TYPE_SUBJECT,
    MENTION_MODULE_SUBJECT, // and for a LITERAL `node`, MENTION_TYPE_SUBJECT gives the type whose fields it names
    MENTION_MATCHED,        // for a PATTERN or an IS, the type whose variants it names
} MentionKind;

enum {
    MENTION_DECLARES = 1 << 0,
    MENTION_CALLS = 1 << 1,
    MENTION_IS_MUTABLE = 1 << 2, // on the declaration of a local
    MENTION_NAMES_TYPE = 1 << 3, // `type` is what it names, rather than the type of that
};

HASHED_BEGIN
typedef struct {
    NodeRef node;
    uint16_t kind; // MentionKind
    uint16_t flags;
    Site target;
    TypeId type; // may be none
} Mention;
HASHED_END

typedef struct Binding Binding;

struct NameLog {
    ItemId item;
    Array(Mention) mentions;
    Map by_node; // the index, plus 1
};

// The log that a checker of the item should feed, or NULL.
NameLog *name_log_for(Db *db, ItemId item);
// A later mention of a node replaces an earlier one, as when a call settles which overload is meant.
void name_log_add(Db *db, NameLog *name_log, Mention mention);

void name_log_item(const Checker *checker, const Node *name, ItemId item);
// An index that is out of range, as after a failed search, is passed over.
void name_log_part(const Checker *checker, const Node *name, TypeId owner, size_t index);
// `callee` is a name, a path, or either with type arguments.
void name_log_function(const Checker *checker, const Node *callee, ItemId function, bool is_called);
void name_log_target(const Checker *checker, const Node *name, MentionKind kind, Site target, TypeId type);
void name_log_local(const Checker *checker, const Node *name, const Node *declaration, TypeId type);
void name_log_declaration(const Checker *checker, const Binding *binding);
// Gives the name the type that it has, or names. One that has no target yet is built in.
void name_log_type(const Checker *checker, const Node *name, TypeId type, bool names_type);
