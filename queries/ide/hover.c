#include "queries/ide/inquiry.h"
#include "queries/layout/describe.h"
#include "queries/types/declared.h"

#include <inttypes.h>

enum { MOST_FIELDS = 16 };

// Some types have none, or no single one.
static bool has_layout(Db *db, TypeId type) {
    TypeKind kind = type_kind(db, type);
    if (kind <= TYPE_NEVER || kind == TYPE_INTERFACE || kind >= TYPE_PACK) return false;
    return !(type_of(db, type)->flags & (TYPE_HAS_PARAMETER | TYPE_HAS_DEFERRED)) &&
           !(shape_of(db, type)->flags & SHAPE_OPAQUE);
}

static void add_layout(Inquiry *inquiry, TypeId type) {
    Db *db = inquiry->db;
    LayoutDescription layout =
        has_layout(db, type) ? layout_describe(db, type, inquiry->arena) : (LayoutDescription){0};
    if (!layout.platform) return;
    Text size = text_format(inquiry->arena, "size %" PRIu64 ", alignment %" PRIu32, layout.size, layout.alignment);
    ANSWER(inquiry, facts, (IdeFact){"Layout", size, .depends_on_plan = true});
    ItemId declaration = type_of(db, type)->item;
    if (!layout.parts.count || !declaration.hash || item_in_library(db, declaration)) return;
    TextBuffer offsets = {.arena = inquiry->arena};
    for (size_t index = 0; index < layout.parts.count && index < MOST_FIELDS; index++) {
        const LayoutPart *part = &layout.parts.items[index];
        text_appendf(&offsets, "%s%.*s at %s%" PRIu64, index ? ", " : "", TEXT_ARG(part->name),
                     part->bits ? "bit " : "", part->bits ? (8 * part->offset) + part->first_bit : part->offset);
    }
    if (layout.parts.count > MOST_FIELDS) text_append(&offsets, TEXT(", ..."));
    ANSWER(inquiry, facts, (IdeFact){"Offsets", text_finish(&offsets), .depends_on_plan = true});
}

static void describe_name(Inquiry *inquiry, const Mention *mention, Site site) {
    Db *db = inquiry->db;
    IdeAnswer *answer = inquiry->answer;
    ANSWER(inquiry, places, place_of_site(db, site));
    answer->declaration = describe_declaration(inquiry, mention);
    answer->documentation = describe_documentation(inquiry, mention);
    if (mention->flags & MENTION_NAMES_TYPE) {
        add_layout(inquiry, mention->type);
    } else if (mention->kind == MENTION_ITEM && item_is_type(db, mention->target.item)) {
        add_layout(inquiry, type_declared(db, mention->target.item, generics_identity(db, mention->target.item)));
    } else if (mention->kind == MENTION_BUILT_IN) {
        answer->declaration = text_format(inquiry->arena, "%s: %.*s", db_spelling(db, locate_node(db, site)->text),
                                          TEXT_ARG(answer->declaration));
    } else if (mention->kind != MENTION_LOCAL && mention->type.hash) {
        const char *type = type_show(db, mention->type);
        if (!strstr(answer->declaration.bytes, type))
            ANSWER(inquiry, facts, (IdeFact){"Type", inquiry_keep(inquiry, type), .is_code = true});
    }
}

void answer_hover(Inquiry *inquiry) {
    Site site;
    const Mention *mention = locate_mention_at(inquiry, inquiry->question->offset, &site);
    if (mention) describe_name(inquiry, mention, site);
    values_add_facts(inquiry, mention);
}
