// Where locals live, and how their lives begin.
#include "queries/ir/cleanup/roaming.h"

static bool is_alias(const Translator *t, uint32_t local) {
    return t->body->locals.items[local].flags & LOCAL_ALIAS;
}

// A kept local needs an entry if it has something to end, or earlier passes to come back to.
static bool is_kept_roamer(Translator *t, uint32_t local) {
    const Variable *variable = variable_at(t, local);
    return variable->is_kept && (variable->in_loop || object_releases(t->b, type_of_local(t, local)));
}

static Location scalar_in_register(Translator *t, const Variable *variable, Scalar scalar, IrReg value, IrReg since) {
    Builder *b = t->b;
    bool is_unset = !value;
    bool is_free = value >= since && build_is(b, value, REGISTER_TEMPORARY);
    if (is_unset) {
        value = build_variable_from(b, build_constant(b, scalar, 0));
    } else if (variable->is_assigned && is_free) {
        b->registers.items[value].kind = REGISTER_VARIABLE;
    } else if (variable->is_assigned) {
        value = build_variable_from(b, value);
    }
    return (Location){.reg = value, .in_register = true};
}

// `value` is absent for a local that starts without one.
void variable_store(Translator *t, uint32_t local, IrReg value, IrReg since) {
    Builder *b = t->b;
    if (!b->reachable) return;
    Variable *variable = variable_at(t, local);
    TypeId type = type_of_local(t, local);
    Scalar scalar = object_scalar(b, type);
    if (variable->is_kept) {
        variable->place = (Location){.reg = build_lasting_slot(b, type)};
        if (is_kept_roamer(t, local)) roaming_vacate_kept(t, local);
    } else if (scalar && !variable->is_addressed && !object_releases(b, type)) {
        variable->place = scalar_in_register(t, variable, scalar, value, since);
        return;
    } else if (object_is_aggregate(b, type) && value) {
        variable->place = (Location){.reg = value};
    } else if (type.hash > TYPE_NEVER || variable->is_addressed) {
        variable->place = (Location){.reg = build_slot(b, type)};
    }
    if (value) object_write(b, type, variable->place.reg, value);
}

// Initializing it again moves it in the order, which shows only if its end can run a user's code.
static bool may_be_renewed(Translator *t, uint32_t local) {
    const Variable *variable = variable_at(t, local);
    if (!variable->is_assigned || !path_flag(t, variable->path) || t->in_library) return false;
    TypeId type = type_of_local(t, local);
    return object_releases(t->b, type) && type_has(t->db, type, TRAIT_END_IS_OBSERVABLE);
}

void variable_register(Translator *t, uint32_t local) {
    if (!t->b->reachable) return;
    const Variable *variable = variable_at(t, local);
    if (variable->starts_empty) {
        path_set_unset(t, variable->path);
    } else {
        path_set_owned(t, variable->path);
    }
    if (variable->is_kept) {
        if (variable->roamer) roaming_register_kept(t, local);
    } else if (may_be_renewed(t, local)) {
        roaming_register(t, local);
    } else {
        cleanup_own(t, ENTRY_VALUE, type_of_local(t, local), variable->place.reg, variable->path);
    }
}

void variable_bind(Translator *t, uint32_t local, IrReg value, IrReg since) {
    variable_store(t, local, value, since);
    variable_register(t, local);
}

void variable_bind_alias(Translator *t, uint32_t local, Location place) {
    Builder *b = t->b;
    if (!b->reachable) return;
    Variable *variable = variable_at(t, local);
    variable->place = place;
    if (place.in_register) return;
    if (variable->is_kept && variable->in_loop) {
        variable->place.reg = build_lasting_variable(b, SCALAR_POINTER);
        roaming_vacate_kept(t, local);
        build_move(b, variable->place.reg, place.reg);
        roaming_register_kept(t, local);
    } else {
        variable->place.reg = build_snapshot(b, place.reg);
    }
}

void variable_destroy(Translator *t, uint32_t local) {
    const Variable *variable = variable_at(t, local);
    if (!is_alias(t, local)) path_destroy(t, variable->path, type_of_local(t, local), variable->place.reg);
}
