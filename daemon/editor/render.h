// The front end's places, symbols and diagnostics as the protocol's values. Each result is a new reference.
#pragma once

#include "daemon/editor/context.h"

// The protocol's numbers for a kind of name.
typedef struct {
    int symbol;
    int completion;
    const char *token;
} KindNames;

const KindNames *render_kind(IdeKind kind);

json_t *render_range(const Context *context, const Place *place);
json_t *render_location(const Context *context, const Place *place);
json_t *render_locations(const Context *context, const PlaceList *places);
json_t *render_edit(const Context *context, const IdeEdit *edit);
// A WorkspaceEdit.
json_t *render_edits(const Context *context, const IdeEdit *edits, size_t count);
// What a DocumentSymbol and a CallHierarchyItem share.
json_t *render_symbol(const Context *context, const IdeSymbol *symbol);
json_t *render_diagnostic(const Context *context, const Diagnostic *diagnostic);
// The array under `key`, which is made if need be. The object keeps it.
json_t *render_array_in(json_t *object, const char *key);
