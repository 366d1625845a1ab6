// The rules that make items. Each starts with the item's attributes on the stack, and leaves the stack empty.
#pragma once

#include "queries/syntax/parser/grammar.h"

enum { NO_ITEM = -1 };

// An item being read.
typedef struct {
    Mark mark; // before its attributes
    int32_t parent;
    size_t mistakes; // the parser's count when it began
    int32_t index;   // once its header is finished; NO_ITEM if it is too broken to have a name
} Item;

// Where a declaration stands.
typedef enum { PLACE_MODULE, PLACE_IMPL, PLACE_INTERFACE } ItemPlace;

// items.c
Item item_begin(const Parser *parser, int32_t parent);
void item_finish_header(Parser *parser, Item *item, NodeKind kind, unsigned flags);
// Finishes the header, and then reads the body by `rule` if there is one.
void item_finish_with_body(Parser *parser, Item *item, NodeKind kind, unsigned flags, void (*rule)(Parser *));
// Gives the item the body on the stack.
void item_finish_body(Parser *parser, const Item *item);
// Extends the item's span over its members.
void item_finish_members(Parser *parser, const Item *item);
// Reports what was expected in place of a declaration, and forgets the item.
void item_abandon(Parser *parser, const Item *item, const char *what, const char *help);

// file.c
void parse_items(Parser *parser);

// bindings.c
void parse_binding_items(Parser *parser, Item *item);

// functions.c
void parse_function(Parser *parser, Item *item, ItemPlace place);
void parse_extern_function(Parser *parser, Item *item);
void parse_init(Parser *parser, Item *item);
// Reads `"extern" String`, and returns the string's node.
Pending parse_abi(Parser *parser);

// type_declarations.c
void parse_type_declaration(Parser *parser, Item *item);
void parse_enum_declaration(Parser *parser, Item *item);
void parse_extern_type(Parser *parser, Item *item);
void parse_unit_declaration(Parser *parser, Item *item);

// hardware.c
// After the register's name and generics.
void parse_register(Parser *parser, Item *item);
void parse_hardware(Parser *parser, Item *item);

// members.c
void parse_interface(Parser *parser, Item *item);
void parse_impl(Parser *parser, Item *item);
// Rejects an Implements in a type's declaration.
void parse_no_implements(Parser *parser);
