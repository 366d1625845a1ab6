#include "queries/db.h"

const char *db_format(Db *db, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Text text = text_vformat(db_scratch(db), format, arguments);
    va_end(arguments);
    return text.bytes;
}
