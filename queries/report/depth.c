#include "queries/report/depth.h"

// A pack can grow without nesting.
enum { PACK_LENGTH_LIMIT = 1024 };

bool instance_is_too_deep(Db *db, InstanceId instance) {
    TypeList arguments = instance_arguments(db, instance);
    FOR_EACH (argument, arguments) {
        if (type_kind(db, *argument) == TYPE_PACK && type_of(db, *argument)->count > PACK_LENGTH_LIMIT) return true;
    }
    return instance_depth(db, instance) > TYPE_NESTING_LIMIT;
}

void report_too_deep(Db *db, ItemId item, Site site) {
    const char *name = item.hash ? db_format(db, "`%s`", item_spelling(db, item)) : "a generic function";
    report(db, DIAG_INSTANTIATION_TOO_DEEP, site, "the instances of %s grow without end", name);
    report_note(db, "type arguments may nest %d deep, and a pack may hold %d types", TYPE_NESTING_LIMIT,
                PACK_LENGTH_LIMIT);
    report_help(db, "recurse with the same type arguments, or through an interface view");
}
