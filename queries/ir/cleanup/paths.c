#include "queries/ir/cleanup/paths.h"

#include "queries/ir/emit/dynamic.h"

static Path *path_at(const Translator *t, PathId path) {
    return &t->paths.items[path];
}

static PathId add_path(Translator *t, Path path) {
    if (!t->paths.count) PUSH(t->db, &t->paths, (Path){0});
    PathId id = (PathId)t->paths.count;
    if (path.parent) {
        path.next_sibling = path_at(t, path.parent)->first_child;
        path_at(t, path.parent)->first_child = id;
    }
    PUSH(t->db, &t->paths, path);
    return id;
}

// A root has no parent, and its index tells it from the others.
static PathId step(Translator *t, PathId parent, uint64_t index, TypeId type, bool makes) {
    uint64_t name[] = {parent, index};
    uint64_t key = hash_bytes(name, sizeof name, 0) | 1;
    PathId path = (PathId)map_get(&t->path_index, key);
    if (path || !makes) return path;
    path = add_path(t, (Path){.type = type, .parent = parent, .index = (uint32_t)index});
    *map_slot(db_scratch(t->db), &t->path_index, key) = path;
    return path;
}

static PathId path_of_local(Translator *t, uint32_t local, bool makes) {
    Variable *variable = variable_at(t, local);
    if (!variable->path && makes) variable->path = add_path(t, (Path){.type = type_of_local(t, local)});
    return variable->path;
}

static bool is_self(const Translator *t, const Expr *place) {
    place = survey_resolve(t, place);
    return place->kind == EXPR_LOCAL && t->body->locals.items[place->index].flags & LOCAL_SELF;
}

static bool is_projection(const Expr *place) {
    return place->kind == EXPR_FIELD || place->kind == EXPR_PAYLOAD || place->kind == EXPR_NARROWED;
}

static const uint64_t ROOT_OF_SELF = UINT64_MAX;

static PathId locate(Translator *t, const Expr *place, bool makes) {
    place = survey_resolve(t, place);
    if (place->kind == EXPR_LOCAL) return path_of_local(t, place->index, makes);
    TypeId type = type_of_expr(t, place);
    if (place->kind == EXPR_TEMPORARY) return step(t, 0, (uint64_t)(place - t->body->nodes.items), type, makes);
    if (place->kind == EXPR_DEREFERENCE && is_self(t, expr_child(place, 0))) {
        return step(t, 0, ROOT_OF_SELF, type, makes);
    }
    PathId parent = is_projection(place) ? locate(t, expr_child(place, 0), makes) : 0;
    return parent ? step(t, parent, place->kind == EXPR_NARROWED ? type.hash : place->index, type, makes) : 0;
}

PathId path_make(Translator *t, const Expr *place) {
    return locate(t, place, true);
}

PathId path_find(Translator *t, const Expr *place) {
    return t->paths.count ? locate(t, place, false) : 0;
}

static bool matters(Translator *t, TypeId type) {
    return t->tests_availability || object_releases(t->b, type);
}

static void add_flag(Translator *t, PathId path) {
    if (path && !path_at(t, path)->flag) path_at(t, path)->flag = build_variable(t->b, SCALAR_BOOL);
}

void path_track(Translator *t, const Expr *place) {
    if (matters(t, type_of_expr(t, place))) add_flag(t, path_make(t, place));
}

void path_track_unset(Translator *t, uint32_t local) {
    PathId path = path_of_local(t, local, true);
    TypeId type = type_of_local(t, local);
    add_flag(t, path);
    if (!(t->body->locals.items[local].flags & LOCAL_CONSTRUCTED) || type_kind(t->db, type) != TYPE_STRUCT) return;
    path_at(t, path)->is_constructed = true;
    for (size_t i = 0; i < type_part_count(t->db, type); i++) {
        if (!matters(t, type_part_lazily(t->db, type, i))) continue;
        add_flag(t, step(t, path, i, type_part(t->db, type, i), true));
    }
}

static bool has_free(Db *db, TypeId type) {
    TypeKind kind = type_kind(db, type);
    if (kind == TYPE_PAYLOAD || type_is(db, type, CORE_ERROR)) return false;
    return shape_of(db, type)->destructor.hash || (kind == TYPE_NAMED && has_free(db, type_base(db, type)));
}

bool path_is_owned(Translator *t, const Expr *place) {
    place = survey_resolve(t, place);
    if (place->kind == EXPR_LOCAL) return !variable_at(t, place->index)->is_lent;
    if (!is_projection(place)) return place->kind == EXPR_TEMPORARY;
    const Expr *whole = survey_resolve(t, expr_child(place, 0));
    return !has_free(t->db, type_of_expr(t, whole)) && path_is_owned(t, whole);
}

IrReg path_flag(const Translator *t, PathId path) {
    return path ? path_at(t, path)->flag : 0;
}

void path_list_flags(Translator *t, PathId path, OperandArray *flags) {
    if (!path) return;
    if (path_flag(t, path)) PUSH(t->db, flags, path_flag(t, path));
    for (PathId child = path_at(t, path)->first_child; child; child = path_at(t, child)->next_sibling) {
        path_list_flags(t, child, flags);
    }
}

static void set_all(Translator *t, PathId path, bool is_owned) {
    OperandArray flags = {0};
    path_list_flags(t, path, &flags);
    FOR_EACH (flag, flags) build_move(t->b, *flag, build_bool(t->b, is_owned));
}

void path_set_owned(Translator *t, PathId path) {
    set_all(t, path, true);
}

void path_set_moved(Translator *t, PathId path) {
    if (path_flag(t, path)) build_move(t->b, path_flag(t, path), build_bool(t->b, false));
}

void path_set_unset(Translator *t, PathId path) {
    set_all(t, path, false);
    if (path_at(t, path)->is_constructed) build_move(t->b, path_flag(t, path), build_bool(t->b, true));
}

void path_own_self(Translator *t) {
    if (t->paths.count) path_set_owned(t, step(t, 0, ROOT_OF_SELF, (TypeId){0}, false));
}

static PathId descend(Translator *t, PathId path, const Vacancy *vacancy, TypeId *type, IrReg *address) {
    for (size_t level = 0; level < vacancy->depth; level++) {
        TypeId whole = type_underlying(t->db, *type);
        *type = type_part(t->db, whole, vacancy->fields[level]);
        if (address) *address = build_field(t->b, whole, *address, vacancy->fields[level]);
        path = step(t, path, vacancy->fields[level], *type, true);
    }
    return path;
}

// The callee's body is consulted only where its answer can change the code.
void path_track_vacancies(Translator *t, const Expr *call) {
    const Expr *receiver = t->in_library ? NULL : call_receiver_place(call);
    if (!receiver || !matters(t, type_of_expr(t, receiver))) return;
    Vacancies vacancies = function_vacancies(t->db, called_function(t->db, call));
    PathId root = vacancies.count ? path_make(t, receiver) : 0;
    for (size_t i = 0; root && i < vacancies.count; i++) {
        TypeId type = type_of_expr(t, receiver);
        PathId path = descend(t, root, &vacancies.items[i], &type, NULL);
        add_flag(t, path);
        PUSH(t->db, &t->vacated, (Vacated){call, path});
    }
}

void path_set_vacated(Translator *t, const Expr *call) {
    FOR_EACH (vacated, t->vacated) {
        if (vacated->call == call) path_set_moved(t, vacated->path);
    }
}

PathId path_of_own_vacancy(Translator *t, const Vacancy *vacancy, TypeId *type, IrReg *address) {
    return descend(t, step(t, 0, ROOT_OF_SELF, *type, true), vacancy, type, address);
}

static IrReg all_set(Translator *t, PathId path, OperandArray flags) {
    for (PathId above = path ? path_at(t, path)->parent : 0; above; above = path_at(t, above)->parent) {
        if (path_flag(t, above)) PUSH(t->db, &flags, path_flag(t, above));
    }
    IrReg all = flags.count ? build_snapshot(t->b, flags.items[0]) : build_bool(t->b, true);
    for (size_t i = 1; i < flags.count; i++) all = build_operation(t->b, IR_AND, 0, all, flags.items[i]);
    return all;
}

IrReg path_is_enclosed(Translator *t, PathId path) {
    return all_set(t, path, (OperandArray){0});
}

IrReg path_is_available(Translator *t, PathId path) {
    OperandArray flags = {0};
    path_list_flags(t, path, &flags);
    return all_set(t, path, flags);
}

static void destroy_fields(Translator *t, PathId path, TypeId type, IrReg address) {
    for (size_t i = type_part_count(t->db, type); i--;) {
        if (!object_releases(t->b, type_part_lazily(t->db, type, i))) continue;
        PathId field = step(t, path, i, (TypeId){0}, false);
        path_destroy(t, field, type_part(t->db, type, i), build_field(t->b, type, address, i));
    }
}

// Of a union or an `error`: the tracked alternatives one by one, and any other as usual.
static void destroy_alternatives(Translator *t, PathId path, TypeId type, IrReg address) {
    Builder *b = t->b;
    bool is_error = type_is(t->db, type, CORE_ERROR);
    Label done = build_label(b);
    for (PathId child = path_at(t, path)->first_child; child; child = path_at(t, child)->next_sibling) {
        Path part = *path_at(t, child);
        Label other =
            build_if(b, is_error ? error_holds(b, address, part.type) : object_holds(b, type, address, part.index));
        IrReg inside = is_error ? error_narrow(b, address, part.type) : object_payload(b, type, address, part.index);
        path_destroy(t, child, part.type, inside);
        if (is_error) error_end_storage(b, address, part.type);
        build_jump(b, done);
        build_place(b, other);
    }
    object_destroy(b, type, address);
    build_place(b, done);
}

void path_destroy(Translator *t, PathId path, TypeId type, IrReg address) {
    Builder *b = t->b;
    if (!b->reachable || !object_releases(b, type)) return;
    Label moved = build_if(b, path_flag(t, path) ? path_flag(t, path) : build_bool(b, true));
    bool is_constructed = path && path_at(t, path)->is_constructed;
    bool in_parts = path && path_at(t, path)->first_child && !has_free(t->db, type);
    TypeId underlying = type_underlying(t->db, type);
    if (!is_constructed && !in_parts) {
        object_destroy(b, type, address);
    } else if (type_kind(t->db, underlying) == TYPE_UNION || type_is(t->db, underlying, CORE_ERROR)) {
        destroy_alternatives(t, path, underlying, address);
    } else {
        destroy_fields(t, path, underlying, address);
    }
    build_place(b, moved);
}
