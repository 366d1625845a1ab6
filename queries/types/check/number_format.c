// The format of a number's ToString, where it is a literal. The library rejects the same formats at run time.
#include "queries/types/check/checker.h"

enum { MOST_FORMAT_DIGITS = 4 };

static const char *format_fault(Text format, Text letters) {
    if (!format.size) return "it is empty";
    if (!memchr(letters.bytes, format.bytes[0], letters.size))
        return "it does not start with one of the type's letters";
    if (format.size > 1 && (format.bytes[0] == 'R' || format.bytes[0] == 'G')) return "this letter takes no number";
    for (size_t i = 1; i < format.size; i++) {
        if (format.bytes[i] < '0' || format.bytes[i] > '9') return "only digits may follow the letter";
    }
    return format.size > 1 + MOST_FORMAT_DIGITS ? "its number has more than four digits" : NULL;
}

void check_number_format(Checker *checker, const Node *call, ItemId callee, TypeId receiver) {
    Db *db = checker->db;
    if (node_count(call) < 2 || node_child(call, 1)->kind != NODE_STRING) return;
    if (!symbol_is(item_of(db, callee)->name, "ToString") || !item_in_library(db, callee)) return;
    NumberClass class = type_is_long_double(db, receiver) ? NUMBER_FLOAT : type_number_class(db, receiver);
    if (class == NUMBER_NONE) return;
    bool has_fraction = class == NUMBER_FLOAT || class == NUMBER_DECIMAL;
    const Node *format = node_child(call, 1);
    const char *fault = format_fault(db_text(db, format->text), text_of(has_fraction ? "RGFNE" : "DXxBN"));
    if (!fault) return;
    check_error(checker, format, DIAG_INVALID_FORMAT, "this is no format for `%s`: %s", show(checker, receiver), fault);
    report_help(db, "write %s",
                has_fraction ? "`R`, `G`, or `F`, `N` or `E` and a count of fraction digits, as in `F2`"
                             : "`D`, `X`, `x`, `B` or `N`, and optionally a number, as in `X8`");
}
