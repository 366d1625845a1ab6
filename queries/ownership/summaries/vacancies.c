#include "queries/ownership/summaries/vacancies.h"

#include "queries/ownership/flow/availability.h"
#include "queries/ownership/places/holding.h"
#include "queries/ownership/summaries/receivers.h"
#include "queries/report/report.h"
#include "queries/types/declared.h"
#include "queries/types/signature.h"

#include <string.h>

// The methods whose answers are being solved together, and what has been found for each so far.
struct VacancySearch {
    Array(InstanceId) methods;
    Array(VacancyArray) found;
    Map positions; // from 1
};

static bool covers(const Vacancy *outer, const Vacancy *inner) {
    return outer->depth <= inner->depth && !memcmp(outer->fields, inner->fields, outer->depth * sizeof *outer->fields);
}

static bool add_vacancy(Db *db, VacancyArray *all, Vacancy vacancy) {
    size_t kept = 0;
    FOR_EACH (known, *all) {
        if (covers(known, &vacancy)) return false;
    }
    FOR_EACH (known, *all) {
        if (!covers(&vacancy, known)) all->items[kept++] = *known;
    }
    all->count = kept;
    PUSH(db, all, vacancy);
    return true;
}

static Vacancy vacancy_at(const Graph *graph, PlaceId place) {
    Db *db = graph->view->db;
    Indexes steps = {0};
    for (; place_at(&graph->places, place)->depth > 1; place = place_at(&graph->places, place)->parent)
        PUSH(db, &steps, place);
    Vacancy vacancy = {0};
    TypeId type = type_referent(db, graph->view->body->locals.items[graph_variable(graph, place)->local].type);
    while (steps.count && vacancy.depth < VACANCY_DEPTH) {
        type = type_underlying(db, type);
        Step step = place_at(&graph->places, steps.items[--steps.count])->step;
        if (step.kind != STEP_PART || type_kind(db, type) != TYPE_STRUCT) break;
        vacancy.fields[vacancy.depth++] = step.low;
        type = type_part_lazily(db, type, step.low);
    }
    return vacancy;
}

static bool search_method(Db *db, VacancySearch *search, size_t position) {
    Body body = body_of(db, search->methods.items[position]);
    if (!body_has_tree(&body)) return false;
    BodyView view = body_view(db, &body);
    view.search = search;
    Graph *graph = graph_build(&view, NULL);
    bool has_grown = false;
    Indexes missing = availability_missing_at_exit(graph, liveness_create(graph));
    FOR_EACH (place, missing) {
        Vacancy vacancy = vacancy_at(graph, *place);
        if (vacancy.depth) has_grown |= add_vacancy(db, &search->found.items[position], vacancy);
    }
    return has_grown;
}

static void join_search(Db *db, VacancySearch *search, InstanceId method) {
    if (map_get(&search->positions, method.hash) || !*receiver_moves(db, method)) return;
    PUSH(db, &search->methods, method);
    PUSH(db, &search->found, (VacancyArray){0});
    *map_slot(db_scratch(db), &search->positions, method.hash) = search->methods.count;
}

Vacancies compute_method_vacancies(Db *db, InstanceId definition) {
    VacancySearch search = {0};
    join_search(db, &search, definition);
    for (size_t next = 0; next < search.methods.count; next++) {
        FOR_EACH (callee, receiver_use(db, search.methods.items[next])->methods) join_search(db, &search, *callee);
    }
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t position = search.methods.count; position--;) has_grown |= search_method(db, &search, position);
    }
    Vacancies vacancies = {0};
    if (search.found.count) KEEP(db, vacancies, search.found.items[0]);
    return vacancies;
}

// The library is trusted to leave its values whole.
static bool is_users_method(Db *db, InstanceId function) {
    if (!function.hash) return false;
    const Instance *instance = instance_of(db, function);
    return instance->kind == INSTANCE_ITEM && !instance->lambda && item_of(db, instance->item)->parent.hash &&
           !item_in_library(db, instance->item) && item_signature(db, instance->item)->receiver.hash;
}

Vacancies function_vacancies(Db *db, InstanceId function) {
    return is_users_method(db, function) ? *method_vacancies(db, instance_definition(db, function)) : (Vacancies){0};
}

Vacancies call_vacancies(const BodyView *view, const Expr *call) {
    if (call->kind != EXPR_CALL || !call->count || !call->instance.hash) return (Vacancies){0};
    InstanceId function = called_function(view->db, call);
    if (!view->search) return function_vacancies(view->db, function);
    // A method outside the search is called on something else than `self`, or moves nothing.
    size_t position = map_get(&view->search->positions, instance_definition(view->db, function).hash);
    if (!position) return (Vacancies){0};
    const VacancyArray *found = &view->search->found.items[position - 1];
    return (Vacancies){found->items, found->count};
}

static void note_vacancy(Db *db, InstanceId method, const Vacancy *vacancy) {
    TypeId type = type_referent(db, item_signature(db, instance_of(db, method)->item)->receiver);
    const char *path = "self";
    for (size_t level = 0; level < vacancy->depth; level++) {
        type = type_underlying(db, type);
        path =
            db_format(db, "%s.%s", path, db_spelling(db, shape_of(db, type)->parts.items[vacancy->fields[level]].name));
        type = type_part_lazily(db, type, vacancy->fields[level]);
    }
    report_note(db, "it can return with `%s` moved out", path);
}

static bool is_owned(const BodyView *view, const Expr *place) {
    Standing standing = place_standing(view, place);
    bool is_captured =
        standing.root->kind == EXPR_LOCAL && view->body->locals.items[standing.root->index].flags & LOCAL_CAPTURE;
    return !is_captured && (standing.fixed == FIXED_NOT || standing.fixed == FIXED_SELF);
}

bool vacancies_check_call(const BodyView *view, const Expr *call) {
    Db *db = view->db;
    Vacancies vacancies = call_vacancies(view, call);
    const Expr *receiver = call_receiver_place(call);
    if (!vacancies.count || (receiver && is_owned(view, receiver))) return vacancies.count;
    InstanceId method = called_function(db, call);
    report(db, DIAG_ILLEGAL_MOVE, body_site(view->body, call), "`%s` needs a receiver that its caller owns",
           instance_show_briefly(db, method));
    if (receiver) report_label(db, "nothing can be moved out of `%s`", place_show(view, receiver));
    note_vacancy(db, method, vacancies.items);
    report_help(db, "assign the field again before the method returns");
    return true;
}

void vacancies_check_indirect(const BodyView *view, const Expr *use, InstanceId function, const char *how) {
    Db *db = view->db;
    Vacancies vacancies = function_vacancies(db, function);
    if (!vacancies.count) return;
    report(db, DIAG_ILLEGAL_MOVE, body_site(view->body, use), "`%s` cannot be called through %s",
           instance_show_briefly(db, function), how);
    note_vacancy(db, function, vacancies.items);
}

void vacancies_check_definition(const BodyView *view, InstanceId definition) {
    if (symbol_is(item_of(view->db, view->body->item)->name, "ToString"))
        vacancies_check_indirect(view, view->body->nodes.items, definition, "formatting");
}
