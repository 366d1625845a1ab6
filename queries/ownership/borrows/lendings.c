#include "queries/ownership/borrows/lendings.h"

#include "queries/ownership/borrows/borrows.h"
#include "queries/ownership/places/holders.h"
#include "queries/report/findings.h"

Summary compute_initializer_summary(Db *db, InstanceId definition) {
    Body body = body_of(db, definition);
    if (!body_is_valid(&body)) return (Summary){0};
    BodyView view = body_view(db, &body);
    Effects effects = borrows_summarize(graph_of_value(&view), definition, NULL);
    effects_normalize(&effects);
    Summary summary = {0};
    KEEP(db, summary, effects);
    return summary;
}

Lendings static_lendings(Db *db, InstanceId holder) {
    Array(Lending) lendings = {0};
    Array(InstanceId) holders = {0};
    Map seen = {0};
    PUSH(db, &holders, holder);
    while (holders.count) {
        InstanceId next = holders.items[--holders.count];
        if (!map_add(db_scratch(db), &seen, instance_definition(db, next).hash)) continue;
        if (item_in_library(db, instance_of(db, next)->item)) continue;
        FOR_EACH (effect, *initializer_summary(db, instance_definition(db, next))) {
            Path from = effect->from;
            from.in_static = instance_substitute(db, from.in_static, instance_arguments(db, next));
            if (effect->kind > EFFECT_CARRIES || !from.in_static.hash) continue;
            if (!effect_borrows_static(effect))
                PUSH(db, &holders, from.in_static);
            else if (static_is_mutable(db, from.in_static))
                PUSH(db, &lendings, (Lending){from, effect->is_mutable});
        }
    }
    return (Lendings){lendings.items, lendings.count};
}

typedef struct {
    PlaceId place;
    bool is_exclusive;
    InstanceId holder;
} StaticLoan;

typedef struct {
    Db *db;
    Places places;
    Map roots; // by instance
    Array(StaticLoan) loans;
} StaticLoans;

// False if it conflicts with an earlier one.
static bool add_loan(StaticLoans *all, InstanceId holder, const Lending *lending) {
    Db *db = all->db;
    uint64_t *root = map_slot(db_scratch(db), &all->roots, lending->lent.in_static.hash);
    if (!*root) *root = place_root(&all->places, all->roots.count);
    StaticLoan loan = {path_follow(&all->places, *root, &lending->lent), lending->is_exclusive, holder};
    FOR_EACH (earlier, all->loans) {
        if (SAME(earlier->holder, holder) || !(earlier->is_exclusive || loan.is_exclusive)) continue;
        if (!places_overlap(&all->places, earlier->place, loan.place)) continue;
        report(db, DIAG_BORROW_CONFLICT, value_site(db, holder), "cannot borrow `%s`, which another static borrows",
               instance_show_briefly(db, lending->lent.in_static));
        report_related(db, value_site(db, earlier->holder), "that borrow lasts as long as the program");
        report_note(db, "a `ref mut` excludes every other borrow");
        return false;
    }
    PUSH(db, &all->loans, loan);
    return true;
}

// Whether the holder has any loan.
static bool add_loans(StaticLoans *all, InstanceId holder) {
    Lendings lendings = static_lendings(all->db, holder);
    FOR_EACH (lending, lendings) {
        if (!add_loan(all, holder, lending)) break;
    }
    return lendings.count;
}

InstanceList compute_program_lenders(Db *db, ModuleId entry) {
    StaticLoans all = {.db = db, .places.arena = db_scratch(db)};
    Array(InstanceId) found = {0};
    FOR_EACH (module, *program_modules(db, entry)) {
        FOR_EACH (file, *module_files(db, *module)) {
            FOR_EACH (holder, *file_holders(db, *file)) {
                if (holder->instance.hash && add_loans(&all, holder->instance)) PUSH(db, &found, holder->instance);
            }
        }
    }
    InstanceList lenders = {0};
    KEEP(db, lenders, found);
    return lenders;
}
