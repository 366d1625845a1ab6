#include "queries/ir/cleanup/roaming.h"

typedef struct {
    const Expr *block; // of a `defer`; otherwise it is a local
    uint32_t local;
    uint32_t level; // the index of its marker
    IrReg stamp;    // 0 while it is not registered
    IrReg earlier;  // in a loop: the list of its earlier passes
    IrReg born;     // for a kept local: the stamp that a `defer` gives it
    IrReg guard;    // for a kept local: that of its ENTRY_KEPT
} Roamer;

struct Roaming {
    IrReg clock;
    Array(Roamer) roamers;
    Label subroutine;
    IrReg time, floor, caller; // its parameters
    Array(Choice) callers;
};

static Roaming *state(Translator *t) {
    if (t->roaming) return t->roaming;
    Builder *b = t->b;
    t->roaming = ARENA_NEW(db_scratch(t->db), Roaming, 1);
    t->roaming->clock = build_lasting_variable(b, SCALAR_U64);
    t->roaming->subroutine = build_label(b);
    t->roaming->time = build_variable(b, SCALAR_U64);
    t->roaming->floor = build_variable(b, SCALAR_U32);
    t->roaming->caller = build_variable(b, SCALAR_U32);
    return t->roaming;
}

void roaming_open(Translator *t) {
    cleanup_push(t, (Entry){.kind = ENTRY_MARKER});
}

IrReg roaming_now(Translator *t) {
    return build_variable_from(t->b, state(t)->clock);
}

static void tick(Builder *b, IrReg clock, IrReg stamp) {
    build_assign(b, clock, build_operation(b, IR_ADD, IR_WRAPPING, clock, build_constant(b, SCALAR_U64, 1)), clock);
    build_move(b, stamp, clock);
}

static uint32_t add_roamer(Translator *t, Roamer roamer, bool in_loop) {
    roamer.stamp = build_lasting_variable(t->b, SCALAR_U64);
    if (in_loop) roamer.earlier = build_lasting_variable(t->b, SCALAR_POINTER);
    PUSH(t->db, &state(t)->roamers, roamer);
    return (uint32_t)t->roaming->roamers.count;
}

static Roamer roamer_at(Translator *t, uint32_t roamer) {
    return t->roaming->roamers.items[roamer - 1];
}

// What is saved of one pass: a record of some variables and then, for a local in memory, its value.
typedef struct {
    TypeId type;
    OperandArray variables;
    TypeId value_type;
    IrReg value_address;
} Pass;

static Pass describe_pass(Translator *t, Roamer roamer) {
    Db *db = t->db;
    Pass pass = {0};
    PUSH(db, &pass.variables, roamer.earlier);
    PUSH(db, &pass.variables, roamer.stamp);
    if (roamer.local) {
        const Variable *variable = variable_at(t, roamer.local);
        path_list_flags(t, variable->path, &pass.variables);
        if (build_is(t->b, variable->place.reg, REGISTER_VARIABLE)) {
            PUSH(db, &pass.variables, variable->place.reg);
        } else {
            pass.value_type = type_of_local(t, roamer.local);
            pass.value_address = variable->place.reg;
        }
    }
    TypeArray fields = {0};
    FOR_EACH (variable, pass.variables) {
        Scalar scalar = build_scalar_of(t->b, *variable);
        TypeId plain = PRIMITIVE(scalar == SCALAR_BOOL ? TYPE_BOOL : TYPE_UINT64);
        PUSH(db, &fields, scalar == SCALAR_POINTER ? object_byte_pointer(t->b) : plain);
    }
    if (pass.value_address) PUSH(db, &fields, pass.value_type);
    pass.type = object_record(t->b, (TypeList){fields.items, fields.count});
    return pass;
}

static void save_pass(Translator *t, Roamer roamer) {
    Builder *b = t->b;
    if (!roamer.earlier) return;
    Pass pass = describe_pass(t, roamer);
    Label vacant = build_if(b, build_is_nonzero(b, roamer.stamp));
    IrReg record = build_allocate(b, pass.type, build_word(b, 1));
    for (size_t i = 0; i < pass.variables.count; i++)
        build_store_field(b, pass.type, record, i, pass.variables.items[i]);
    if (pass.value_address) {
        build_copy(b, pass.value_type, build_field(b, pass.type, record, pass.variables.count), pass.value_address, 0);
    }
    build_move(b, roamer.earlier, record);
    build_move(b, roamer.stamp, build_constant(b, SCALAR_U64, 0));
    build_place(b, vacant);
}

static void restore_pass(Translator *t, Roamer roamer) {
    Builder *b = t->b;
    build_move(b, roamer.stamp, build_constant(b, SCALAR_U64, 0));
    if (!roamer.earlier) return;
    Pass pass = describe_pass(t, roamer);
    Label was_first = build_if(b, build_is_nonzero(b, roamer.earlier));
    IrReg record = build_snapshot(b, roamer.earlier);
    for (size_t i = 0; i < pass.variables.count; i++) {
        IrReg variable = pass.variables.items[i];
        build_assign(b, variable, build_load_field(b, build_scalar_of(b, variable), pass.type, record, i), variable);
    }
    if (pass.value_address) {
        build_copy(b, pass.value_type, pass.value_address, build_field(b, pass.type, record, pass.variables.count), 0);
    }
    build_free(b, pass.type, record, build_word(b, 1));
    build_place(b, was_first);
}

void roaming_run(Translator *t, uint32_t roamer) {
    Roamer running = roamer_at(t, roamer);
    if (running.block) {
        roaming_run_block(t, running.block);
    } else {
        variable_destroy(t, running.local);
    }
    restore_pass(t, running);
}

static void keep_alive(Translator *t, uint32_t local, void *context) {
    (void)context;
    const Variable *variable = variable_at(t, local);
    if (!variable->is_kept || !variable->roamer) return;
    Roamer roamer = roamer_at(t, variable->roamer);
    build_move(t->b, roamer.stamp, roamer.born);
    build_move(t->b, roamer.guard, build_bool(t->b, false));
}

void roaming_defer(Translator *t, const Expr *defer, bool in_loop) {
    const Expr *block = expr_child(defer, 0);
    survey_locals(t, block, keep_alive, NULL);
    Roamer roamer = roamer_at(t, add_roamer(t, (Roamer){.block = block}, in_loop));
    save_pass(t, roamer);
    tick(t->b, t->roaming->clock, roamer.stamp);
}

void roaming_register(Translator *t, uint32_t local) {
    variable_at(t, local)->roamer = add_roamer(t, (Roamer){.local = local, .level = cleanup_height(t)}, false);
    variable_at(t, local)->roaming = t->roaming;
    cleanup_push(t, (Entry){.kind = ENTRY_MARKER});
    roaming_renew(t, local);
}

void roaming_renew(Translator *t, uint32_t local) {
    const Variable *variable = variable_at(t, local);
    tick(t->b, variable->roaming->clock, variable->roaming->roamers.items[variable->roamer - 1].stamp);
}

void roaming_vacate_kept(Translator *t, uint32_t local) {
    Variable *variable = variable_at(t, local);
    Roamer roamer = {.local = local, .born = build_variable(t->b, SCALAR_U64)};
    roamer.guard = build_lasting_variable(t->b, SCALAR_BOOL);
    variable->roamer = add_roamer(t, roamer, variable->in_loop);
    save_pass(t, roamer_at(t, variable->roamer));
}

void roaming_register_kept(Translator *t, uint32_t local) {
    uint32_t index = variable_at(t, local)->roamer;
    Roamer roamer = roamer_at(t, index);
    tick(t->b, t->roaming->clock, roamer.born);
    build_move(t->b, roamer.guard, build_bool(t->b, true));
    cleanup_push(t, (Entry){.kind = ENTRY_KEPT, .roamer = index, .guard = roamer.guard});
}

void roaming_drain(Translator *t, IrReg time, uint32_t floor) {
    Builder *b = t->b;
    Roaming *roaming = t->roaming;
    build_move(b, roaming->time, time);
    build_move(b, roaming->floor, build_constant(b, SCALAR_U32, floor));
    build_move(b, roaming->caller, build_constant(b, SCALAR_U32, roaming->callers.count));
    build_jump(b, roaming->subroutine);
    PUSH(t->db, &roaming->callers, (Choice){roaming->callers.count, build_landing(b)});
}

static IrReg find_youngest(Translator *t) {
    Builder *b = t->b;
    IrReg youngest = build_variable_from(b, t->roaming->time);
    FOR_EACH (roamer, t->roaming->roamers) {
        Label older = build_if(b, build_test(b, IR_LESS, youngest, roamer->stamp));
        IrReg level = build_constant(b, SCALAR_U32, roamer->level);
        Label stays = build_if(b, build_test(b, IR_LESS_EQUAL, t->roaming->floor, level));
        build_move(b, youngest, roamer->stamp);
        build_place(b, stays);
        build_place(b, older);
    }
    return youngest;
}

void roaming_close(Translator *t) {
    Builder *b = t->b;
    Roaming *roaming = t->roaming;
    if (!roaming || !roaming->callers.count) return;
    t->has_subroutine = true;
    build_anchor(b, roaming->subroutine);
    IrReg youngest = find_youngest(t);
    Label none = build_unless(b, build_test(b, IR_EQUAL, youngest, roaming->time));
    for (uint32_t roamer = 1; roamer <= roaming->roamers.count; roamer++) {
        Label other = build_if(b, build_test(b, IR_EQUAL, youngest, roamer_at(t, roamer).stamp));
        roaming_run(t, roamer);
        build_jump(b, roaming->subroutine);
        build_place(b, other);
    }
    build_place(b, none);
    build_choose(b, roaming->caller, roaming->callers.items, roaming->callers.count);
}

// The block's code runs at other times than where it stands, so it shares no slot with the code around it.
void roaming_run_block(Translator *t, const Expr *block) {
    Builder *b = t->b;
    Roaming *outer = t->roaming;
    EntryArray entries = t->entries;
    SlotPool slots = b->slots;
    t->roaming = NULL;
    t->entries = (EntryArray){0};
    b->slots = (SlotPool){0};
    Exit outer_ends = t->ends;
    if (t->is_ending) t->ends = cleanup_exit(t);
    translate_statement(t, block);
    if (t->is_ending) build_place(b, t->ends.label);
    t->ends = outer_ends;
    Label after = build_label(b);
    build_jump(b, after);
    roaming_close(t);
    build_place(b, after);
    t->roaming = outer;
    t->entries = entries;
    b->slots = slots;
}
