// One question being answered. It runs in the request, outside any query, as printing does.
#pragma once

#include "core/diagnostics/place.h"
#include "queries/ide/ide.h"
#include "queries/ide/mentions.h"
#include "queries/report/printing.h"

typedef struct {
    Db *db;
    Arena *arena;
    const IdeQuestion *question;
    IdeAnswer *answer;
    FileId file;
    const FileSyntax *syntax;
    Text source;
} Inquiry;

#define ANSWER(inquiry, list, ...) ARRAY_PUSH((inquiry)->arena, &(inquiry)->answer->list, __VA_ARGS__)

static inline Text inquiry_keep(const Inquiry *inquiry, const char *text) {
    return text_copy(inquiry->arena, text_of(text));
}

// locate.c
typedef Array(FileId) FileArray;
typedef Array(Site) Sites;
// The files that can refer to the user's declarations, and the one asked about.
FileArray locate_files(const Inquiry *inquiry);
const FileItem *locate_item(Db *db, ItemId item);
const Node *locate_node(Db *db, Site site);
// The NAME that a declaration introduces.
Site locate_name(Db *db, const Mention *mention);
// The innermost item around the offset, or NULL. A position at an end counts as inside.
const FileItem *locate_item_at(const Inquiry *inquiry, uint32_t offset);
// The nodes around the offset, outermost first.
Sites locate_nodes_at(const Inquiry *inquiry, uint32_t offset);
// The name there, with its site. NULL if there is none, or it has no meaning.
const Mention *locate_mention_at(const Inquiry *inquiry, uint32_t offset, Site *site);
Text place_text(Place place);

// describe.c
Mention mention_of_item(ItemId item);
IdeKind describe_kind(Db *db, const Mention *mention);
// As its source spells it, on one line and without its body.
Text describe_declaration(const Inquiry *inquiry, const Mention *mention);
// The comment above the declaration, without its markers.
Text describe_documentation(const Inquiry *inquiry, const Mention *mention);
IdeSymbol describe_symbol(const Inquiry *inquiry, const Mention *mention);

// values.c
// Adds facts about the value that is named or written at the question's offset.
void values_add_facts(Inquiry *inquiry, const Mention *mention);

// navigation.c
typedef Array(ItemId) ItemArray;
// What must bear the item's name, starting with it: the interface members that a method meets, with everything else
// that meets them, or a unit with its conversions.
ItemArray navigation_family(const Inquiry *inquiry, ItemId item);

// importing.c
typedef struct {
    ModuleId module;
    Text path;
    IdeEdit edit;
} Importable;
typedef Array(Importable) Importables;
// The modules called `name` that the file may import.
Importables importing_find(const Inquiry *inquiry, Text name);

// completion.c: the candidates for the word that starts at the offset.
void completion_offer(Inquiry *inquiry, uint32_t start);

void answer_membership(Inquiry *inquiry);
void answer_programs(Inquiry *inquiry);
void answer_diagnostics(Inquiry *inquiry);
void answer_excluded(Inquiry *inquiry);
void answer_hover(Inquiry *inquiry);
void answer_definition(Inquiry *inquiry);
void answer_type_definition(Inquiry *inquiry);
void answer_implementations(Inquiry *inquiry);
void answer_references(Inquiry *inquiry);
void answer_rename(Inquiry *inquiry);
void answer_completion(Inquiry *inquiry);
void answer_signatures(Inquiry *inquiry);
void answer_outline(Inquiry *inquiry);
void answer_symbols(Inquiry *inquiry);
void answer_callable(Inquiry *inquiry);
void answer_callers(Inquiry *inquiry);
void answer_callees(Inquiry *inquiry);
void answer_tokens(Inquiry *inquiry);
void answer_hints(Inquiry *inquiry);
void answer_fixes(Inquiry *inquiry);
