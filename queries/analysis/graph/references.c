// The edges that leave one function or static, and the demands that code generation makes of it.
#include "core/base/order.h"
#include "queries/analysis/graph/graph.h"

#include "queries/analysis/analysis.h"
#include "queries/ir/generated/generated.h"
#include "queries/layout/layout.h"
#include "queries/report/depth.h"
#include "queries/values/materialize.h"

#include <stdlib.h>

typedef struct {
    Db *db;
    const IrFunction *function;
    Site site;
    References references;
    Array(Edge) edges;
    Array(uint64_t) indirect_calls;
    TypeId sized; // the last type whose layout was demanded
} Collection;

static void add_edge(Collection *collection, Edge edge) {
    Db *db = collection->db;
    if (!instance_is_too_deep(db, edge.instance)) {
        if (instance_of(db, edge.instance)->kind == GENERATED_C_IMPORT) edge.kind = REFERENCE_IMPORT;
        PUSH(db, &collection->edges, edge);
        return;
    }
    report_too_deep(db, instance_of(db, edge.instance)->item, collection->site);
    collection->references.flags |= REFERENCES_FAILED | REFERENCES_TOO_DEEP;
}

static void add_call(Collection *collection, InstanceId callee) {
    add_edge(collection, (Edge){callee, REFERENCE_FUNCTION, EDGE_CALLS, 0});
}

static void demand_layout(Collection *collection, TypeId type) {
    if (SAME(type, collection->sized)) return;
    collection->sized = type;
    if (target_layout(collection->db, type)->kind != LAYOUT_FAILED) return;
    if (!(collection->references.flags & REFERENCES_FAILED))
        layout_adopt_failure(collection->db, type, collection->site);
    collection->references.flags |= REFERENCES_FAILED;
}

static uint64_t shape_with(uint64_t shape, Scalar scalar) {
    return shape * 31 + scalar + 1;
}

static uint64_t shape_of_function(const IrFunction *function) {
    uint64_t shape = shape_with(0, (Scalar)function->result);
    for (IrReg reg = 1; reg <= function->parameter_count; reg++)
        shape = shape_with(shape, function->registers.items[reg].scalar);
    return shape;
}

static void add_indirect_call(Collection *collection, const IrInstruction *call) {
    const IrFunction *function = collection->function;
    uint64_t shape = shape_with(0, call->r ? function->registers.items[call->r].scalar : SCALAR_NONE);
    for (size_t i = 0; i < call->b; i++)
        shape = shape_with(shape, function->registers.items[function->arguments.items[call->a + i]].scalar);
    PUSH(collection->db, &collection->indirect_calls, call_class(shape, call->detail));
}

static void collect(Collection *collection, const IrInstruction *instruction) {
    Db *db = collection->db;
    const IrFunction *function = collection->function;
    if (instruction->flags & IR_CALLS_AT_RUN_TIME) add_call(collection, instruction->instance);
    switch (instruction->op) {
    case IR_RESERVE: demand_layout(collection, function->registers.items[instruction->a].type); break;
    case IR_FIELD ... IR_ZERO:
    case IR_SIZE_OF:
    case IR_DIFFERENCE: demand_layout(collection, instruction->type); break;
    case IR_ALLOCATE:
    case IR_FREE:
        demand_layout(collection, instruction->type);
        add_call(collection, residual_heap_function(db, instruction->op));
        break;
    case IR_STATIC: {
        uint16_t manner = instruction->detail == STATIC_IS_CHANGED ? EDGE_CHANGES : 0;
        add_edge(collection, (Edge){instruction->instance, REFERENCE_STATIC, manner, 0});
        break;
    }
    case IR_FUNCTION:
        add_edge(collection, (Edge){instruction->instance, REFERENCE_FUNCTION, EDGE_TAKES, instruction->detail});
        break;
    case IR_CALL: add_call(collection, instruction->instance); break;
    case IR_CALL_POINTER: add_indirect_call(collection, instruction); break;
    case IR_CALL_FOREIGN: collection->references.flags |= REFERENCES_CALL_C; break;
    case IR_FOREIGN_ENTRY: collection->references.flags |= REFERENCES_ENTERED_BY_C; break;
    case IR_FORBID:
        report_gap(db, collection->site,
                   db_format(db, "%.*s", (int)instruction->c, function->pool.items + instruction->immediate));
        collection->references.flags |= REFERENCES_FAILED;
        break;
    default: break;
    }
}

static int compare_edges(const void *left, const void *right) {
    int order = instance_compare(left, right);
    return order ? order : ((const Edge *)left)->table_tag - ((const Edge *)right)->table_tag;
}

static int compare_classes(const void *left, const void *right) {
    return ORDER_OF(*(const uint64_t *)left, *(const uint64_t *)right);
}

static References keep_references(Collection *collection, ItemId item) {
    Db *db = collection->db;
    Edge *edges = collection->edges.items;
    size_t count = 0;
    if (collection->edges.count) qsort(edges, collection->edges.count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < collection->edges.count; i++) {
        if (!count || compare_edges(&edges[count - 1], &edges[i])) edges[count++] = edges[i];
        edges[count - 1].manner |= edges[i].manner;
    }
    collection->edges.count = count;

    ORDER_DISTINCT(&collection->indirect_calls, compare_classes);

    References references = collection->references;
    references.file = item.hash ? item_of(db, item)->file : file_id(db, ORIGIN_LIBRARY, TEXT("<generated>"));
    KEEP(db, references.edges, collection->edges);
    KEEP(db, references.indirect_calls, collection->indirect_calls);
    return references;
}

static References references_of_function(Db *db, Variant variant) {
    Simplified simplified = facts_simplify(db, variant);
    Collection collection = {.db = db, .function = &simplified.ir.function, .site.item = simplified.ir.item};
    if (!simplified.ir.function.code.count) {
        report_adopt(db, instance_ir_ref(db, variant.instance));
        collection.references.flags |= REFERENCES_FAILED;
    }
    if (simplified.odd_widths.count) collection.references.flags |= REFERENCES_ODD_WIDTHS;
    collection.references.shape = shape_of_function(collection.function);
    FOR_EACH (instruction, simplified.ir.function.code) {
        collection.site.node = instruction->node;
        collect(&collection, instruction);
    }
    KEEP(db, collection.references.wanted, simplified.wanted);
    return keep_references(&collection, simplified.ir.item);
}

static References references_of_static(Db *db, InstanceId instance) {
    const StaticData *data = static_data(db, instance);
    Collection collection = {.db = db, .site = site_of_item(instance_of(db, instance)->item)};
    if (!data->object.name.size) {
        report_adopt(db, static_data_ref(db, instance));
        collection.references.flags |= REFERENCES_FAILED;
    } else if (shutdown_is_observable(db, static_value(db, instance)->type)) {
        collection.references.flags |= REFERENCES_NEED_DESTRUCTION;
    }
    FOR_EACH (target, data->statics) add_edge(&collection, (Edge){*target, REFERENCE_STATIC, 0, 0});
    FOR_EACH (target, data->changed) add_edge(&collection, (Edge){*target, REFERENCE_STATIC, EDGE_CHANGES, 0});
    FOR_EACH (target, data->functions) add_edge(&collection, (Edge){*target, REFERENCE_FUNCTION, EDGE_TAKES, 0});
    return keep_references(&collection, instance_of(db, instance)->item);
}

References compute_live_references(Db *db, Reference key) {
    if (key.kind == REFERENCE_STATIC) return references_of_static(db, key.instance);
    return references_of_function(db, (Variant){key.instance, USING_CONSTANTS});
}

References compute_folded_references(Db *db, Variant key) {
    return references_of_function(db, key);
}

void references_fingerprint(Fingerprint *sum, const References *references) {
    fingerprint_add(sum, references, offsetof(References, edges));
    FINGERPRINT_SPAN(sum, references->edges);
    FINGERPRINT_SPAN(sum, references->indirect_calls);
    FINGERPRINT_SPAN(sum, references->wanted);
}

static bool refers_to(Db *db, const IrInstruction *instruction, InstanceId target) {
    IrOp op = instruction->op;
    if (op == IR_ALLOCATE || op == IR_FREE) return residual_heap_function(db, op).hash == target.hash;
    bool has_instance =
        op == IR_CALL || op == IR_FUNCTION || op == IR_STATIC || instruction->flags & IR_CALLS_AT_RUN_TIME;
    return has_instance && SAME(instruction->instance, target);
}

Site references_site(Db *db, Reference user, InstanceId target) {
    if (user.kind != REFERENCE_FUNCTION) return site_of_item(instance_of(db, user.instance)->item);
    Simplified simplified = facts_simplify(db, (Variant){user.instance, USING_CONSTANTS});
    FOR_EACH (instruction, simplified.ir.function.code) {
        if (instruction->node && refers_to(db, instruction, target))
            return (Site){simplified.ir.item, instruction->node};
    }
    return site_of_item(simplified.ir.item);
}

bool references_include(const References *references, InstanceId target) {
    return references->edges.count &&
           bsearch(&target, references->edges.items, references->edges.count, sizeof(Edge), instance_compare);
}

ItemId reference_users_item(Db *db, Reference reference) {
    ItemId item = reference.kind == REFERENCE_FUNCTION ? instance_ir(db, reference.instance)->item
                                                       : instance_of(db, reference.instance)->item;
    return item.hash && !item_in_library(db, item) ? item : (ItemId){0};
}
