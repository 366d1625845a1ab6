// The one layout service, for the target and for the evaluator. Types must not be generic.
#pragma once

#include "core/model/layout.h"
#include "queries/types/type.h"

DECLARE_QUERY(target_layout, TypeId, Layout);
DECLARE_QUERY(evaluator_layout, TypeId, Layout);
void layout_fingerprint(Fingerprint *sum, const Layout *layout);

// Adopts what is wrong with the layout of an array or a generic instance written at `site`, such as its size.
void layout_adopt_use(Db *db, TypeId type, Site site);
