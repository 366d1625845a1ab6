// The checker's steps for C and for inline assembly.
#pragma once

#include "queries/foreign/foreign.h"
#include "queries/types/check/checker.h"

// c_types.c
// Whether the node is the one-word C name `c::<word>`.
bool is_c_word(const Node *node, const char *word);
Meaning c_name_meaning(Checker *checker, const Node *node);
TypeId resolve_c_function_type(Checker *checker, const Node *node);

// c_fields.c
// The type of a field of an `extern "C"` struct or union.
TypeId resolve_c_field(Checker *checker, const Node *field, bool is_last);
// What a literal puts in a field of C data that it leaves out; NULL if it must give one.
Draft *c_field_filler(Checker *checker, const Node *at, TypeId record, size_t index);
// The value, checked against the width of the field if that is a bitfield.
Draft *fit_c_field(Checker *checker, TypeId record, size_t index, Draft *value);

// c_calls.c
Draft *check_callback(Checker *checker, const Node *node);
Draft *call_c_pointer(Checker *checker, const Node *node, Draft *callee);
// Appends the arguments from index `first` on, with C's default promotions.
void pass_c_varargs(Checker *checker, const Call *call, size_t first, Drafts *values);

// assembly.c
Draft *check_assembly(Checker *checker, const Node *node);
// Declares the outputs of the `asm` statements directly inside an `unsafe` statement, in the block around it.
void declare_assembly_outputs(Checker *checker, const Node *statement, Drafts *statements);
