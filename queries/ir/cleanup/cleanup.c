#include "queries/ir/cleanup/cleanup.h"

#include "queries/ir/cleanup/roaming.h"
#include "queries/ir/emit/dynamic.h"

void cleanup_push(Translator *t, Entry entry) {
    Builder *b = t->b;
    uint32_t height = cleanup_height(t);
    entry.node = b->node;
    entry.id = ++t->id_count;
    entry.marker = height ? t->entries.items[height - 1].marker : 0;
    if (entry.kind == ENTRY_MARKER) entry.marker = height + 1;
    if (entry.marker) entry.time = roaming_now(t);
    if (t->is_conditional && !entry.guard && (entry.kind == ENTRY_VALUE || entry.kind == ENTRY_STORAGE)) {
        entry.guard = build_lasting_variable(b, SCALAR_BOOL);
        build_move(b, entry.guard, build_bool(b, true));
    }
    PUSH(t->db, &t->entries, entry);
}

void cleanup_own(Translator *t, EntryKind kind, TypeId type, IrReg address, PathId path) {
    if (!t->b->reachable || !object_releases(t->b, type)) return;
    cleanup_push(t, (Entry){.kind = kind, .type = type, .address = address, .path = path});
}

void cleanup_release(Translator *t, uint32_t from, uint32_t to) {
    size_t kept = from;
    for (size_t i = from; i < t->entries.count; i++) {
        Entry entry = t->entries.items[i];
        if (i < to && entry.kind == ENTRY_HELD) continue;
        if (kept != i) entry.id = ++t->id_count;
        t->entries.items[kept++] = entry;
    }
    t->entries.count = kept;
}

// `floor` is the height at which this run of entries stops.
static void run_entry(Translator *t, Entry entry, uint32_t floor) {
    Builder *b = t->b;
    if (!b->reachable) return;
    NodeRef node = b->node;
    b->node = entry.node;
    Label dead = build_if(b, entry.guard ? entry.guard : build_bool(b, true));
    if (entry.guard) build_move(b, entry.guard, build_bool(b, false));
    if (entry.marker > floor) roaming_drain(t, entry.time, floor);
    switch (entry.kind) {
    case ENTRY_VALUE:
    case ENTRY_HELD: path_destroy(t, entry.path, entry.type, entry.address); break;
    case ENTRY_STORAGE: build_free(b, entry.type, entry.address, entry.count); break;
    case ENTRY_DEFER: roaming_run_block(t, entry.block); break;
    case ENTRY_KEPT: roaming_run(t, entry.roamer); break;
    case ENTRY_MARKER: break;
    }
    build_place(b, dead);
    b->node = node;
}

void cleanup_unwind(Translator *t, uint32_t height) {
    while (t->entries.count > height) run_entry(t, t->entries.items[--t->entries.count], height);
}

Exit cleanup_exit(Translator *t) {
    return (Exit){.id = ++t->id_count, .height = cleanup_height(t), .label = build_label(t->b)};
}

void cleanup_leave(Translator *t, Exit exit) {
    Builder *b = t->b;
    if (!exit.id) build_invalid(b);
    for (size_t i = t->entries.count; i > exit.height && b->reachable; i--) {
        Entry entry = t->entries.items[i - 1];
        uint64_t *shared = map_slot(db_scratch(t->db), &t->shared_cleanup, (uint64_t)exit.id << 32 | entry.id);
        if (*shared) {
            build_jump(b, (Label)*shared);
            return;
        }
        *shared = build_label(b);
        build_anchor(b, (Label)*shared);
        run_entry(t, entry, exit.height);
    }
    build_jump(b, exit.label);
}

Transaction transaction_begin(Translator *t) {
    return (Transaction){.height = cleanup_height(t)};
}

const Expr *transaction_source(const Translator *t, const Expr *part) {
    while (part->kind == EXPR_RETYPE) {
        bool is_open = part->flags & EXPR_OPEN;
        part = expr_child(part, 0);
        if (!is_open && !type_has(t->db, part->type, TRAIT_RELEASES)) return NULL;
    }
    return noted(t, part, NOTE_MOVES) ? expr_child(part, 0) : NULL;
}

// The bytes of a place that is about to be moved from.
static IrReg reserve(Translator *t, const Expr *source, IrReg into) {
    Builder *b = t->b;
    TypeId type = type_of_expr(t, source);
    IrReg value = place_view(t, type, translate_place(t, source));
    if (!object_is_aggregate(b, type)) return value;
    ExprKind root = survey_resolve(t, source)->kind;
    bool is_function = type_kind(t->db, type_underlying(t->db, type)) == TYPE_FUNCTION;
    if (is_function && (root == EXPR_LOCAL || root == EXPR_TEMPORARY)) closure_manage(b, type, value, CLOSURE_ESCAPE);
    return object_read(b, type, value, into);
}

void transaction_hold(Translator *t, TypeId type, IrReg value) {
    if (object_releases(t->b, type)) cleanup_own(t, ENTRY_HELD, type, object_address(t->b, type, value), 0);
}

static bool converts_move(const Translator *t, const Expr *part) {
    const Expr *transfer = expr_converted_transfer(part);
    return transfer && transaction_source(t, transfer);
}

bool transaction_reserves(const Translator *t, const Expr *part) {
    return converts_move(t, part) || transaction_source(t, part);
}

IrReg transaction_add(Translator *t, Transaction *transaction, const Expr *part, IrReg into) {
    TypeId type = type_of_expr(t, part);
    if (converts_move(t, part)) {
        Conversion conversion = {part, into ? into : build_slot(t->b, type)};
        PUSH(t->db, &transaction->conversions, conversion);
        return conversion.into;
    }
    const Expr *source = transaction_source(t, part);
    IrReg value = source ? reserve(t, source, into) : translate_value(t, part, into);
    if (into) object_write(t->b, type, into, value);
    if (source) {
        PUSH(t->db, &transaction->moves, path_find(t, source));
    } else {
        transaction_hold(t, type, value);
    }
    return value;
}

void transaction_commit(Translator *t, const Transaction *transaction) {
    FOR_EACH (conversion, transaction->conversions) {
        IrReg value = translate_value(t, conversion->part, conversion->into);
        object_write(t->b, type_of_expr(t, conversion->part), conversion->into, value);
    }
    FOR_EACH (path, transaction->moves) path_set_moved(t, *path);
    cleanup_release(t, transaction->height, cleanup_height(t));
}
