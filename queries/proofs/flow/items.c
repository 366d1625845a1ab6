// Whatever the subject's type, each constant item becomes an interval of integer keys, and the items are painted in
// order on the line of those keys.
#include "queries/proofs/flow/items.h"

#include "core/base/order.h"
#include "queries/proofs/flow/coverage.h"
#include "queries/proofs/operations/bounds.h"
#include "queries/proofs/operations/constants.h"
#include "queries/values/inspect.h"

#include <stdlib.h>

typedef struct {
    const Expr *test;
    Interval keys;
} KnownItem;

typedef struct {
    Prover *prover;
    Db *db;
    TypeId type;
    bool has_default;
    bool has_run_time_item;
    Array(Text) texts;   // of a switch on strings: the constants, in order
    Array(Integer) cuts; // where an item starts or has just ended, in order. A piece runs from one cut to the next
    Array(KnownItem) known;
} Items;

// Which pieces are painted. Following `next` leads to the first bare piece from there on.
typedef struct {
    size_t *next;
    const Expr **painter;
} Line;

static bool is_text(const Items *items) {
    return type_is(items->db, type_representation(items->db, items->type), CORE_STRING);
}

static void rank_texts(Items *items, const Expr *statement) {
    FOR_OPERANDS (clause, statement, 1) {
        FOR_OPERANDS (test, clause, 1) {
            FOR_OPERANDS (bound, test, 1) {
                Text text;
                if (expr_present(bound) && constant_is_known(items->prover, bound) &&
                    constant_text(items->prover, bound, &text)) {
                    PUSH(items->db, &items->texts, text);
                }
            }
        }
    }
    ORDER_DISTINCT(&items->texts, order_texts);
}

static bool key_of(const Items *items, const Expr *bound, Integer *key) {
    if (!constant_is_known(items->prover, bound)) return false;
    if (!is_text(items)) {
        return (type_is_discrete(items->db, items->type) || type_number_class(items->db, items->type)) &&
               constant_key(items->prover, bound, key);
    }
    Text text;
    if (!constant_text(items->prover, bound, &text)) return false;
    const Text *found = bsearch(&text, items->texts.items, items->texts.count, sizeof text, order_texts);
    *key = integer_of(2 * (found - items->texts.items)); // other strings lie between any two
    return true;
}

static void read_item(Items *items, const Expr *test) {
    bool is_discrete = type_is_discrete(items->db, items->type);
    Interval keys = is_discrete ? bounds_of_storage(items->db, items->type) : interval_everything();
    for (size_t i = 1; i < test->count; i++) {
        Integer key;
        if (!expr_optional(test, i)) continue;
        if (!key_of(items, expr_child(test, i), &key)) {
            items->has_run_time_item = true;
            return;
        }
        Operator upper = test->flags & EXPR_EXCLUSIVE ? OP_LESS : OP_LESS_EQUAL;
        keys = interval_narrow(keys, test->kind == EXPR_COMPARE ? test->op : i == 1 ? OP_GREATER_EQUAL : upper, key);
    }
    if (interval_is_empty(keys)) return;
    PUSH(items->db, &items->known, (KnownItem){test, keys});
    PUSH(items->db, &items->cuts, keys.low);
    PUSH(items->db, &items->cuts, integer_add(keys.high, integer_of(1)));
}

static size_t piece_at(const Items *items, Integer cut) {
    return (const Integer *)bsearch(&cut, items->cuts.items, items->cuts.count, sizeof cut, integer_compare_items) -
           items->cuts.items;
}

static Line bare_line(const Items *items) {
    Line line = {ARENA_NEW(db_scratch(items->db), size_t, items->cuts.count),
                 (const Expr **)ARENA_NEW(db_scratch(items->db), const Expr *, items->cuts.count)};
    for (size_t piece = 0; piece < items->cuts.count; piece++) line.next[piece] = piece;
    return line;
}

static size_t next_bare(Line *line, size_t piece) {
    while (line->next[piece] != piece) piece = line->next[piece] = line->next[line->next[piece]];
    return piece;
}

// Gives an earlier item that had painted one of the pieces, or NULL.
static const Expr *paint(Line *line, size_t piece, size_t end, const Expr *test) {
    const Expr *met = NULL;
    while (piece < end) {
        if (line->painter[piece]) {
            if (!met) met = line->painter[piece];
        } else {
            line->painter[piece] = test;
            line->next[piece] = piece + 1;
            piece++;
            continue;
        }
        piece = next_bare(line, piece);
    }
    return met;
}

static void report_overlap(const Items *items, const Expr *test, const Expr *earlier, bool is_covered) {
    report(items->db, DIAG_OVERLAPPING_ITEMS, prover_site(items->prover, test),
           is_covered ? "this item can never match, as earlier ones cover it" : "this range overlaps an earlier one");
    report_related(items->db, prover_site(items->prover, earlier), "this one matches first");
}

static Line paint_items(const Items *items) {
    Line all = bare_line(items);
    Line ranges = bare_line(items);
    FOR_EACH (item, items->known) {
        size_t start = piece_at(items, item->keys.low);
        size_t end = piece_at(items, integer_add(item->keys.high, integer_of(1)));
        bool is_covered = next_bare(&all, start) >= end;
        const Expr *earlier = paint(&all, start, end, item->test);
        const Expr *range = item->test->kind == EXPR_IN_RANGE ? paint(&ranges, start, end, item->test) : NULL;
        if (is_covered || range) report_overlap(items, item->test, is_covered ? earlier : range, is_covered);
    }
    return all;
}

// The piece that a key lies in, or the last cut if it lies in none.
static size_t piece_around(const Items *items, Integer key) {
    size_t low = 0;
    for (size_t high = items->cuts.count; low < high;) {
        size_t middle = low + ((high - low) / 2);
        if (integer_compare(items->cuts.items[middle], key) <= 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return (low ? low : items->cuts.count) - 1;
}

static bool spans(const Items *items, Line *line, Interval keys) {
    return items->cuts.count && piece_around(items, keys.low) + 1 < items->cuts.count &&
           integer_compare(items->cuts.items[next_bare(line, piece_around(items, keys.low))], keys.high) > 0;
}

static bool spans_member(const Items *items, Line *line, TypeId type, size_t member) {
    Db *db = items->db;
    InstanceId instance = enum_value(db, type, member);
    Integer key;
    if (!instance.hash || instance_is_generic(db, instance)) return false;
    if (!is_text(items)) return value_integer(db, instance, &key) && spans(items, line, interval_point(key));
    Text text;
    const Value *value = static_value(db, instance);
    return value->type.hash && items->texts.count && part_text(db, value_whole(value), &text) &&
           bsearch(&text, items->texts.items, items->texts.count, sizeof text, order_texts);
}

static Reach check_members(const Items *items, Line *line, const Expr *statement) {
    Db *db = items->db;
    Coverage *coverage = coverage_of(db, items->type);
    if (coverage->is_unknown) return REACH_DOUBTFUL;
    for (size_t member = 0; member < coverage->count; member++) {
        if (spans_member(items, line, coverage->type, member)) coverage_add_variant(coverage, member);
    }
    if (!coverage->uncovered) return coverage->has_unnamed ? REACH_SURELY : REACH_NEVER;
    if (items->has_run_time_item) return REACH_SURELY;
    Missing missing = {0};
    coverage->has_unnamed = false;
    coverage_find_missing(coverage, &missing);
    report(db, DIAG_INCOMPLETE_SWITCH, prover_site(items->prover, statement), "this `switch` has no case for %s",
           missing_show(db, &missing));
    report_help(db, "add a `default` if nothing is to be done for the rest");
    return REACH_SURELY;
}

Reach items_check(Prover *prover, const Expr *statement) {
    Db *db = prover->db;
    Items items = {
        .prover = prover, .db = db, .type = prover->body->locals.items[expr_child(statement, 0)->index].type};
    if (is_text(&items)) rank_texts(&items, statement);
    FOR_OPERANDS (clause, statement, 1) {
        items.has_default |= clause->count == 1;
        FOR_OPERANDS (test, clause, 1) read_item(&items, test);
    }
    ORDER_DISTINCT(&items.cuts, integer_compare_items);
    Line line = paint_items(&items);
    if (items.has_default) return REACH_NEVER;
    if (type_kind(db, type_underlying(db, items.type)) == TYPE_ENUM) return check_members(&items, &line, statement);
    if (!type_is_discrete(db, items.type)) return REACH_SURELY;
    if (spans(&items, &line, bounds_of_storage(db, items.type))) return REACH_NEVER;
    return spans(&items, &line, bounds_of_type(db, items.type)) ? REACH_DOUBTFUL : REACH_SURELY;
}
