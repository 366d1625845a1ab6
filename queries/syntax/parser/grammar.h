// The rules that the parser's files share. Each pushes one node, unless it says otherwise.
#pragma once

#include "queries/syntax/parser/lookahead.h"

// names.c
void parse_name(Parser *parser, const char *what);
// A name that is being declared, so not a reserved one.
void parse_declared_name(Parser *parser, const char *what);
void parse_declared_name_or_blank(Parser *parser, const char *what);
// Consumes the current token, even a keyword, as a NODE_NAME.
void parse_word(Parser *parser);
void parse_path(Parser *parser, const char *what);
void parse_string(Parser *parser, const char *what);
// Consumes `["ref" ["mut"]]`, pushing nothing, and returns its flags.
unsigned parse_borrow(Parser *parser);
// Reports what was expected, and pushes NODE_ERROR in its place.
void parse_missing(Parser *parser, const char *what, const char *help);
// Rejects the form at the current token, and pushes NODE_ERROR in its place.
void parse_rejected(Parser *parser, DiagnosticCode code, const char *help, const char *message);

// expressions.c
void parse_expression(Parser *parser);
// An expression that a range operator or an assignment may follow.
void parse_open_expression(Parser *parser);
void parse_expression_or_range(Parser *parser);
// The rest of an open expression whose first operand began at `mark`.
void parse_operators(Parser *parser, Mark mark);
// Rejects a range operator or an assignment after a value.
void parse_value_end(Parser *parser);
// `rule` in no-brace mode.
void parse_head(Parser *parser, void (*rule)(Parser *));
void parse_unary(Parser *parser);
// Returns whether it was an assignment, which only a statement may be.
bool parse_try(Parser *parser, bool is_statement);

// operands.c
void parse_postfix(Parser *parser);
// Pushes each argument.
void parse_arguments(Parser *parser);
// `Name ":" value`
void parse_entry(Parser *parser, void (*value)(Parser *));

// types.c
void parse_type(Parser *parser);
// The `[...]` after the subject that began at `mark`.
void parse_index(Parser *parser, Mark mark);
// The Unit after the subject, which may be absent, that began at `mark`.
void parse_unit_of(Parser *parser, Mark mark);
void parse_c_type(Parser *parser);
void parse_bits(Parser *parser);
// An optional Require.
void parse_requirements(Parser *parser);

// patterns.c
void parse_match(Parser *parser);
// Pushes each arm.
void parse_handlers(Parser *parser);
void parse_bind(Parser *parser);

// statements.c
void parse_block(Parser *parser);
void parse_statement(Parser *parser);
void parse_return(Parser *parser);
// If an assignment operator follows the place that began at `mark`, parses the rest of the assignment.
bool parse_assignment(Parser *parser, Mark mark);

// control_flow.c
void parse_if(Parser *parser);
void parse_while(Parser *parser);
void parse_for(Parser *parser);
void parse_switch(Parser *parser);
void parse_select(Parser *parser);

// assembly.c
void parse_asm(Parser *parser);

// attributes.c
void parse_attributes(Parser *parser);

// bindings.c
// `attributes` began at `mark`, and are on the stack.
void parse_local_bindings(Parser *parser, Mark mark);
// Rejects a contract or a default value after the type of a field or variable.
void parse_no_contract(Parser *parser, const char *owner);

// functions.c
void parse_lambda(Parser *parser);
// An optional Generics, as a list. Only a function's may end in a pack.
void parse_generics(Parser *parser, bool allows_pack);

// contracts.c
bool parser_at_contract(const Parser *parser);
void parse_contracts(Parser *parser);
