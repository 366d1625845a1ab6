// The rules for C: its types and their fields, and the symbols that a program shares with it.
#pragma once

#include "queries/resolve/names.h"
#include "queries/types/body.h"

// types.c. A C signature is a TYPE_FUNCTION. If it has `...`, its `index` is 1 more than its count of fixed parameters,
// and that of one call also lists the types of the arguments after those.
TypeId c_signature(Db *db, TypeList parameters, TypeId result, uint32_t variadic_index);
TypeId c_signature_of_item(Db *db, ItemId function);
// The signature of a `c::fn`, or of a type that is named over one; none for any other type.
TypeId c_signature_of_pointer(Db *db, TypeId type);

typedef enum { C_PARAMETER, C_RESULT, C_FIELD, C_VARIADIC_ARGUMENT } CPosition;

// Reports a type that cannot cross to C in this position.
bool c_require_type(Db *db, TypeId type, CPosition position, Site site);
// Whether it is an array in C, which a call passes as an address: on some platforms, a `va_list` is.
bool c_type_decays(Db *db, TypeId type);
// Whether C can hold one by value.
bool c_type_is_complete(Db *db, TypeId type);

// header.c. For a program whose live code is valid.
DECLARE_QUERY(library_header, ModuleId, Symbol);

// aliases.c
// The type that a `c::` name, given whole, means in a file. False if it means none; `type` is none if its alias failed.
bool c_name_find(Db *db, FileId file, const char *name, TypeId *type);
typedef Array(Text) CNames;
CNames c_names_visible(Db *db, FileId file);
DECLARE_QUERY(module_c_aliases, ModuleId, ItemList);
DECLARE_QUERY(c_alias_target, ItemId, TypeId);

// ../types/check/c_fields.c
HASHED_BEGIN
typedef struct {
    ItemId item;
    uint64_t index;
} FieldKey;

typedef struct {
    uint32_t is_valid;
    uint32_t bits;
} BitfieldWidth;
HASHED_END

// These two read only syntax, and take any type that has parts.
bool c_field_is_bitfield(Db *db, TypeId record, size_t index);
bool c_field_is_unnamed(Db *db, TypeId record, size_t index);
DECLARE_QUERY(bitfield_width, FieldKey, BitfieldWidth);
// Whether a bitfield of this type is extended by its sign.
bool c_bitfield_is_signed(Db *db, TypeId type);

// symbols.c
// Whether it is an `extern` function with a body.
bool c_item_is_export(Db *db, ItemId item);
// False for `extern "Sec"`.
bool c_item_uses_c_abi(Db *db, ItemId function);
Text c_link_name(Db *db, ItemId function);
// The `extern` functions of a file.
DECLARE_QUERY(file_foreign_functions, FileId, ItemList);
// The exports of the program's modules. It reports symbols that are malformed or in conflict.
DECLARE_QUERY(program_exports, ModuleId, ItemList);

// bodies.c. Reports addresses of bitfields, and calls of a `c::fn` that may be null.
void c_check_body(Db *db, const Body *body);
// null_tests.c
void c_check_null_tests(Db *db, const Body *body);
