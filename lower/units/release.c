// Functions are taken in the program's order and cut into partitions, each of which also gets copies of the small
// functions that it calls in others. A cut depends on the name before it, so an edit seldom moves the later ones.
// WebAssembly objects cannot be cut into functions, so its debug builds have partitions too, which are smaller.
#include "lower/mlir/flow.h"
#include "lower/units/build.h"

enum {
    FEWEST_INSTRUCTIONS = 16000,
    MOST_INSTRUCTIONS = 64000,
    MOST_FUNCTIONS = 8000, // each has a few sections, which ELF numbers in 16 bits
    NAMES_PER_CUT = 64,
    DEBUG_DIVISOR = 16,
    IMPORT_INSTRUCTIONS = 100, // what an imported function calls is imported only at half the size, and so on
    // Calling a larger function costs little beside running it. Unless the call is in a loop, such a callee is not
    // imported. And a caller of many inlines none: LLVM takes more than linear time over one vast block.
    SMALL_INSTRUCTIONS = 32,
    MOST_INLINED_OUTSIDE_LOOPS = 16,
};

typedef struct {
    Place place;
    size_t part; // of a split build, from 1; else 0
    size_t partition;
    bool is_exported;
    size_t last_importer;  // a partition, plus one
    bool *gains_little;    // by its symbols: whether inlining that one would
    bool has_many_callees; // of those
} Node;

typedef struct {
    Node *node;
    size_t import_limit; // for what it calls
} PartitionMember;

typedef struct {
    Array(PartitionMember) members; // its own come first
    size_t instruction_count;
} Partition;

typedef struct {
    Build *build;
    Arena *arena;
    Array(Node) nodes;
    Map node_numbers; // from the hash of a name, plus one
    Array(Partition) partitions;
} Partitioning;

static const CodeFunction *function_of(const Node *node) {
    return node->place.placed->function;
}

static uint64_t name_hash(Text name, uint64_t seed) {
    return hash_bytes(name.bytes, name.size, seed) | 1;
}

// Where the name's number is kept: 0 there if it is not a function's.
static uint64_t *node_number(Partitioning *plan, Text name) {
    for (uint64_t seed = 0;; seed++) {
        uint64_t *number = map_slot(plan->arena, &plan->node_numbers, name_hash(name, seed));
        if (!*number || text_equal(function_of(&plan->nodes.items[*number - 1])->name, name)) return number;
    }
}

static Node *node_named(Partitioning *plan, Text name) {
    uint64_t number = *node_number(plan, name);
    return number ? &plan->nodes.items[number - 1] : NULL;
}

static void export(Partitioning *plan, Text name) {
    Node *node = node_named(plan, name);
    if (node) node->is_exported = true;
}

static void collect_nodes(Partitioning *plan) {
    const CodeProgram *program = plan->build->program;
    FOR_EACH (file, program->files) {
        FOR_EACH (placed, file->functions) {
            ARRAY_PUSH(plan->arena, &plan->nodes, (Node){.place = {file, placed}});
            *node_number(plan, placed->function->name) = plan->nodes.count;
        }
    }
    export(plan, program->start);
    export(plan, program->panic);
    FOR_EACH (symbol, program->public_functions) export(plan, symbol->name);
    FOR_EACH (handler, program->handlers) export(plan, handler->function);
    FOR_EACH (symbol, program->exports) export(plan, symbol->name);
    FOR_EACH (file, program->files) {
        FOR_EACH (placed, file->data) {
            FOR_EACH (relocation, placed->data->relocations) export(plan, relocation->symbol);
        }
    }
}

static void weigh_callees(Partitioning *plan, Node *node) {
    const CodeFunction *function = function_of(node);
    const bool *in_loop = flow_symbols_in_loops(&function->ir, function->symbols.count, plan->arena);
    node->gains_little = ARENA_NEW(plan->arena, bool, function->symbols.count);
    size_t count = 0;
    for (size_t i = 0; i < function->symbols.count; i++) {
        const Node *callee = in_loop[i] ? NULL : node_named(plan, function->symbols.items[i].name);
        node->gains_little[i] = callee && function_of(callee)->ir.code.count > SMALL_INSTRUCTIONS;
        count += node->gains_little[i];
    }
    node->has_many_callees = count > MOST_INLINED_OUTSIDE_LOOPS;
}

// The start of a file is the best place for a cut, and the name decides among equals.
static uint64_t cut_cost(const Node *node) {
    bool starts_file = node->place.placed == node->place.file->functions.items;
    return (name_hash(function_of(node)->name, 0) >> 1) | (uint64_t)!starts_file << 63;
}

// Each part starts at the best place near its even share, so a few more functions seldom move it.
static void assign_parts(Partitioning *plan, size_t part_count) {
    Node *nodes = plan->nodes.items;
    size_t count = plan->nodes.count;
    size_t slack = count / part_count / 8;
    size_t next = 0;
    for (size_t part = 1; part <= part_count; part++) {
        size_t even = count * part / part_count;
        size_t end = even;
        for (size_t i = even - slack; part < part_count && i < even + slack; i++) {
            if (cut_cost(&nodes[i]) < cut_cost(&nodes[end])) end = i;
        }
        size_t only_part = plan->build->link.options->part;
        if (only_part && only_part != part) plan->build->functions_elsewhere += end - next;
        while (next < end) nodes[next++].part = part;
    }
}

static bool ends_after(const Partitioning *plan, const Partition *partition, Text name) {
    size_t divisor = plan->build->link.options->optimize ? 1 : DEBUG_DIVISOR;
    size_t weight = partition->instruction_count * divisor;
    if (weight >= MOST_INSTRUCTIONS || partition->members.count >= MOST_FUNCTIONS) return true;
    return weight >= FEWEST_INSTRUCTIONS && (name_hash(name, 0) >> 1) % (NAMES_PER_CUT / divisor) == 0;
}

static void cut_partitions(Partitioning *plan) {
    Partition open = {0};
    FOR_EACH (node, plan->nodes) {
        node->partition = plan->partitions.count;
        ARRAY_PUSH(plan->arena, &open.members,
                   (PartitionMember){node, plan->build->link.options->optimize ? IMPORT_INSTRUCTIONS : 0});
        open.instruction_count += function_of(node)->ir.code.count;
        bool ends_part = node + 1 != node_end && node[1].part != node->part;
        if (!ends_part && !ends_after(plan, &open, function_of(node)->name)) continue;
        ARRAY_PUSH(plan->arena, &plan->partitions, open);
        open = (Partition){0};
    }
    if (open.members.count) ARRAY_PUSH(plan->arena, &plan->partitions, open);
}

static void add_imports(Partitioning *plan, size_t number) {
    Partition *partition = &plan->partitions.items[number];
    for (size_t i = 0; i < partition->members.count; i++) {
        PartitionMember member = partition->members.items[i];
        FOR_EACH (symbol, function_of(member.node)->symbols) {
            Node *used = node_named(plan, symbol->name);
            if (!used || used->partition == number) continue;
            used->is_exported = true;
            // Only the library is copied between parts, so that an edited body changes one of them.
            if (used->part != partition->members.items->node->part && !used->place.file->in_library) continue;
            if (member.node->gains_little[symbol - function_of(member.node)->symbols.items]) continue;
            if (used->last_importer == number + 1 || function_of(used)->ir.code.count > member.import_limit) continue;
            used->last_importer = number + 1;
            ARRAY_PUSH(plan->arena, &partition->members, (PartitionMember){used, member.import_limit / 2});
        }
    }
}

static MemberRole role_in(const Node *node, size_t partition) {
    if (node->partition != partition) return MEMBER_IMPORTED;
    return node->is_exported ? MEMBER_EXPORTED : MEMBER_INTERNAL;
}

static Member member_of(const Node *node, size_t partition) {
    return (Member){function_of(node), role_in(node, partition), node->has_many_callees ? node->gains_little : NULL};
}

static bool is_wasm(const Partitioning *plan) {
    return plan->build->link.target->system == SYSTEM_WASI;
}

static void declare(Partitioning *plan, Batch *batch, Text name) {
    const Node *node = node_named(plan, name);
    if (node) ARRAY_PUSH(plan->arena, &batch->source.declared, function_of(node));
}

static void plan_partition(Partitioning *plan, size_t number) {
    Build *build = plan->build;
    const Partition *partition = &plan->partitions.items[number];
    size_t only_part = build->link.options->part;
    if (only_part && partition->members.items->node->part != only_part) return;
    CacheKey code_key = {.identity = build->code_options};
    CacheKey unit_key = {.identity = build->unit_options};
    FINGERPRINT_VALUE(&unit_key.identity, number);
    Array(Place) places = {0};
    FOR_EACH (member, partition->members) {
        Place place = member->node->place;
        Member compiled = member_of(member->node, number);
        FINGERPRINT_VALUE(&code_key.identity, place.placed->function->fingerprint);
        FINGERPRINT_VALUE(&code_key.identity, compiled.role);
        if (compiled.stays_a_call)
            fingerprint_add(&code_key.identity, compiled.stays_a_call, compiled.function->symbols.count);
        FINGERPRINT_VALUE(&unit_key.version, place.placed->first_line);
        FINGERPRINT_VALUE(&unit_key.version, place.file->in_library);
        fingerprint_add(&unit_key.version, place.file->path.bytes, place.file->path.size);
        ARRAY_PUSH(plan->arena, &places, place);
    }
    FINGERPRINT_VALUE(&unit_key.version, code_key.identity);
    LinkUnit *unit = build_add_unit(build, unit_key);
    if (!only_part && link_recall(&build->link, unit)) return;

    build_reserve_code(build, unit, 1);
    PlacedCode *code = unit->code.items;
    *code = (PlacedCode){build_find_code(build, code_key), places.items};
    if (only_part) ARRAY_PUSH(plan->arena, &build->part_code, (Destination){code_key, &code->packed});
    if (code->packed) return;
    Batch *batch = build_add_batch(build);
    ARRAY_PUSH(plan->arena, &batch->destinations, (Destination){code_key, &code->packed});
    FOR_EACH (member, partition->members) {
        batch_add_member(build, batch, member_of(member->node, number));
        if (!is_wasm(plan)) continue;
        FOR_EACH (symbol, function_of(member->node)->symbols) declare(plan, batch, symbol->name);
    }
}

static void plan_data(Partitioning *plan, const CodeFile *file) {
    if (!is_wasm(plan) && file->data.count) build_add_file(plan->build, file);
    Batch *batch = is_wasm(plan) ? build_add_wasm_data(plan->build, file) : NULL;
    if (!batch) return;
    FOR_EACH (placed, file->data) {
        FOR_EACH (relocation, placed->data->relocations) declare(plan, batch, relocation->symbol);
    }
}

void build_plan_release(Build *build) {
    Partitioning plan = {.build = build, .arena = build->link.arena};
    collect_nodes(&plan);
    FOR_EACH (node, plan.nodes) weigh_callees(&plan, node);
    if (build->link.options->part_count) assign_parts(&plan, build->link.options->part_count);
    cut_partitions(&plan);
    for (size_t i = 0; i < plan.partitions.count; i++) add_imports(&plan, i);
    for (size_t i = 0; i < plan.partitions.count; i++) plan_partition(&plan, i);
    FOR_EACH (file, build->program->files) plan_data(&plan, file);
}
