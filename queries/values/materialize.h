// The step after evaluation: whether a value can become the program's own storage, and its bytes on the target.
#pragma once

#include "core/model/code.h"
#include "queries/values/values.h"

// It reports the path to a part that cannot be stored. No bytes are made for this.
DECLARE_QUERY(static_is_storable, InstanceId, bool);

typedef struct {
    CodeData object;
    CodeData texts; // the bytes of its strings; it has no name if there are none
    InstanceList statics;
    InstanceList changed; // those of the statics that it can write to
    InstanceList functions;
} StaticData;

// The object is read-only unless it changes when shared; the live set says which others are written.
// It fails, and `object` has no name, unless the value is storable.
DECLARE_QUERY(static_data, InstanceId, StaticData);
void static_data_fingerprint(Fingerprint *sum, const StaticData *data);
