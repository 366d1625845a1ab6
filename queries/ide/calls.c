// The call hierarchy.
#include "queries/ide/references.h"

static const Mention *function_at(const Inquiry *inquiry) {
    Site site;
    const Mention *mention = locate_mention_at(inquiry, inquiry->question->offset, &site);
    if (!mention || mention->kind != MENTION_ITEM) return NULL;
    ItemId item = mention->target.item;
    return item_is_function(inquiry->db, item) || item_of(inquiry->db, item)->kind == ITEM_BINDING ? mention : NULL;
}

static IdeSymbol *symbol_for(Inquiry *inquiry, Map *positions, ItemId item) {
    uint64_t *position = map_slot(db_scratch(inquiry->db), positions, item.hash);
    if (*position) return &inquiry->answer->symbols.items[*position - 1];
    *position = inquiry->answer->symbols.count + 1;
    Mention mention = mention_of_item(item);
    IdeSymbol symbol = describe_symbol(inquiry, &mention);
    symbol.detail = describe_declaration(inquiry, &mention);
    ANSWER(inquiry, symbols, symbol);
    return &inquiry->answer->symbols.items[inquiry->answer->symbols.count - 1];
}

static void add_call(Inquiry *inquiry, Map *positions, ItemId item, Site call) {
    IdeSymbol *symbol = symbol_for(inquiry, positions, item);
    ARRAY_PUSH(inquiry->arena, &symbol->calls, place_of_site(inquiry->db, call));
}

void answer_callable(Inquiry *inquiry) {
    const Mention *function = function_at(inquiry);
    if (function) symbol_for(inquiry, &(Map){0}, function->target.item);
}

void answer_callers(Inquiry *inquiry) {
    const Mention *function = function_at(inquiry);
    Occurrences uses = function ? references_find(inquiry, function) : (Occurrences){0};
    Map positions = {0};
    FOR_EACH (use, uses) {
        if (use->mention && use->mention->flags & MENTION_CALLS)
            add_call(inquiry, &positions, use->site.item, use->site);
    }
}

void answer_callees(Inquiry *inquiry) {
    const Mention *function = function_at(inquiry);
    if (!function) return;
    ItemId caller = function->target.item;
    Map positions = {0};
    FOR_EACH (mention, *item_mentions(inquiry->db, caller)) {
        if (mention->flags & MENTION_CALLS)
            add_call(inquiry, &positions, mention->target.item, (Site){caller, mention->node});
    }
}
