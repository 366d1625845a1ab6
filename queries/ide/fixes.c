// Edits that answer a diagnostic.
#include "core/base/nearest.h"
#include "queries/ide/inquiry.h"
#include "queries/plan/plan.h"

typedef struct {
    Inquiry *inquiry;
    size_t index;
    Place place;
} Fixing;

static void add_fix(const Fixing *fixing, const char *title, Place place, const char *text) {
    Inquiry *inquiry = fixing->inquiry;
    ANSWER(inquiry, fixes, (IdeFix){inquiry_keep(inquiry, title), fixing->index, {place, inquiry_keep(inquiry, text)}});
}

static void insert(const Fixing *fixing, const char *title, uint32_t offset, const char *text) {
    Place place = fixing->place;
    place.start = place.end = offset;
    add_fix(fixing, title, place, text);
}

static void fix_spelling(const Fixing *fixing) {
    Inquiry *inquiry = fixing->inquiry;
    Nearest nearest = {.wanted = place_text(fixing->place)};
    completion_offer(inquiry, fixing->place.start);
    FOR_EACH (symbol, inquiry->answer->symbols) {
        if (symbol->kind != IDE_KEYWORD && !text_equal(symbol->name, nearest.wanted))
            nearest_offer(&nearest, symbol->name);
    }
    inquiry->answer->symbols.count = 0;
    if (!nearest.best.size) return;
    const char *name = db_format(inquiry->db, "%.*s", TEXT_ARG(nearest.best));
    add_fix(fixing, db_format(inquiry->db, "Change to `%s`", name), fixing->place, name);
}

static void fix_import(const Fixing *fixing) {
    Inquiry *inquiry = fixing->inquiry;
    Importables found = importing_find(inquiry, place_text(fixing->place));
    FOR_EACH (module, found) {
        Text title = text_format(inquiry->arena, "Import \"%.*s\"", TEXT_ARG(module->path));
        ANSWER(inquiry, fixes, (IdeFix){title, fixing->index, module->edit});
    }
}

// Only where the variable's own `let` declares nothing else.
static void fix_mutability(const Fixing *fixing, const Diagnostic *diagnostic) {
    Inquiry *inquiry = fixing->inquiry;
    FOR_EACH (remark, diagnostic->remarks) {
        Place declared = remark->place;
        if (declared.source.bytes != inquiry->source.bytes) continue;
        if (text_ends_with((Text){declared.source.bytes, declared.start}, TEXT("let ")))
            insert(fixing, "Declare it with `let mut`", declared.start, "mut ");
    }
}

static void fix(const Fixing *fixing, const Diagnostic *diagnostic) {
    uint32_t start = fixing->place.start;
    switch (diagnostic->code) {
    case DIAG_UNKNOWN_NAME:
        fix_import(fixing);
        fix_spelling(fixing);
        break;
    case DIAG_UNKNOWN_MEMBER: fix_spelling(fixing); break;
    case DIAG_MUST_USE:
        insert(fixing, "Pass its error on with `try`", start, "try ");
        insert(fixing, "Ignore it with `discard`", start, "discard ");
        break;
    case DIAG_TRY_REQUIRED:
    case DIAG_TEXT_NEEDS_TRY: insert(fixing, "Add `try`", start, "try "); break;
    case DIAG_NOT_COPYABLE: insert(fixing, "Move it with `<-`", start, "<-"); break;
    case DIAG_IMMUTABLE_PLACE: fix_mutability(fixing, diagnostic); break;
    default: break;
    }
}

// Only the items in the range are checked, so that no evaluation elsewhere delays the answer.
void answer_fixes(Inquiry *inquiry) {
    Db *db = inquiry->db;
    const IdeQuestion *question = inquiry->question;
    Diagnostics *diagnostics = &inquiry->answer->diagnostics;
    Gathering gathering = {.db = db};
    FOR_EACH (active, *active_items(db, inquiry->file)) {
        const FileItem *item = locate_item(db, *active);
        NodeSpan span = item->header.spans[item->header.tree.count - 1];
        if (span.start <= question->end && span.end >= question->offset && !item->has_errors)
            gather_findings(&gathering, subject_findings(db, (Subject){SUBJECT_ITEM, active->hash}));
    }
    print_findings(&(Printing){.db = db, .arena = inquiry->arena, .diagnostics = diagnostics}, &gathering);
    for (size_t index = 0; index < diagnostics->count; index++) {
        Place place = diagnostics->items[index].place;
        if (place.source.bytes == inquiry->source.bytes && place.start <= question->end &&
            place.end >= question->offset)
            fix(&(Fixing){inquiry, index, place}, &diagnostics->items[index]);
    }
}
