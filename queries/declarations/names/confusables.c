#include "queries/declarations/names/confusables.h"

#include "queries/report/report.h"

#include <stdlib.h>
#include <utf8proc.h>

static const char *const PROTOTYPES[] = {
#include "queries/declarations/names/prototypes.def"
};

// UTF-8 sorts as its code points do, and no character's bytes start another's.
static int compare_character(const void *character, const void *entry) {
    const Text *wanted = character;
    return strncmp(wanted->bytes, *(const char *const *)entry, wanted->size);
}

static Text prototype_of(Text character) {
    const char *const *entry = PROTOTYPES;
    uint8_t first = (uint8_t)character.bytes[0];
    if (first < 0x80) {
        // The few entries of ASCII come first.
        while ((uint8_t)**entry < first) entry++;
        if ((uint8_t)**entry != first) return character;
    } else {
        entry = (const char *const *)bsearch(&character, (const void *)PROTOTYPES, COUNT_OF(PROTOTYPES),
                                             sizeof *PROTOTYPES, compare_character);
    }
    return entry ? text_of(*entry + character.size) : character;
}

// NFD, in scratch memory.
static Text decompose(Db *db, Text text) {
    bool is_ascii = true;
    for (size_t i = 0; i < text.size; i++) is_ascii &= (uint8_t)text.bytes[i] < 0x80;
    if (is_ascii) return text;
    utf8proc_uint8_t *bytes = NULL;
    utf8proc_ssize_t size =
        utf8proc_map((const utf8proc_uint8_t *)text.bytes, (utf8proc_ssize_t)text.size, &bytes, UTF8PROC_DECOMPOSE);
    if (size < 0) return TEXT(""); // the lexer has refused such a name
    Text decomposed = text_copy(db_scratch(db), (Text){(const char *)bytes, (size_t)size});
    free(bytes);
    return decomposed;
}

uint64_t name_skeleton(Db *db, Symbol name) {
    enum { SEED = 39 };
    Text text = decompose(db, db_text(db, name));
    TextBuffer mapped = {.arena = db_scratch(db)};
    size_t copied = 0; // most names map to themselves, and are never copied
    for (size_t start = 0, end = 0; start < text.size; start = end) {
        for (end = start + 1; end < text.size && text_is_continuation(text.bytes[end]);) end++;
        Text prototype = prototype_of((Text){text.bytes + start, end - start});
        if (prototype.bytes == text.bytes + start) continue;
        text_append(&mapped, (Text){text.bytes + copied, start - copied});
        text_append(&mapped, prototype);
        copied = end;
    }
    if (copied) {
        text_append(&mapped, (Text){text.bytes + copied, text.size - copied});
        text = decompose(db, text_finish(&mapped));
    }
    // Skeletons share maps with symbols. A seed alone would only turn one short name's hash into another's.
    uint64_t plain = hash_bytes(text.bytes, text.size, 0);
    return hash_bytes(&plain, sizeof plain, SEED) | 1;
}

void report_confusable(Db *db, Symbol name, Site site, Symbol earlier_name, Site earlier) {
    report(db, DIAG_CONFUSABLE, site, "`%s` can be mistaken for `%s`", db_spelling(db, name),
           db_spelling(db, earlier_name));
    report_related(db, earlier, "`%s` is declared here", db_spelling(db, earlier_name));
    report_help(db, "rename one of them; names that share a scope must differ in more than look-alike characters");
}
