// The one layout service, for the target and for the evaluator. Types must not be generic.
#pragma once

#include "core/model/layout.h"
#include "queries/types/body.h"

// A failed layout whose `element` is set is too large because of that type, which has no place to report it at.
DECLARE_QUERY(target_layout, TypeId, Layout);
DECLARE_QUERY(evaluator_layout, TypeId, Layout);
void layout_fingerprint(Fingerprint *sum, const Layout *layout);

HASHED_BEGIN
typedef struct {
    TypeId type;
    Site site;
} LayoutUse;
HASHED_END

// Whether the type is within the target's limit. It reports at the site one that is not.
DECLARE_QUERY(layout_use, LayoutUse, bool);
// Adopts what is wrong with the layout of an array or a generic instance written at `site`, such as its size.
void layout_adopt_use(Db *db, TypeId type, Site site);
// For a query that needed the layout, and fails with it.
void layout_adopt_failure(Db *db, TypeId type, Site site);

// Whether the field may lie at an address that does not suit its type.
bool layout_misaligns(Db *db, const Layout *record, size_t field);
// Reports references to misaligned fields. Without `arguments`, generic places are passed over.
void layout_check_borrows(Db *db, const Body *body, TypeList arguments);
