// Which modules make up a program, and the cycles among their imports (Tarjan's components).
#include "queries/plan/plan.h"
#include "queries/report/findings.h"
#include "queries/testing/testing.h"

typedef struct {
    size_t target;
    ItemId import;
} Edge;

typedef struct {
    ModuleId module;
    Array(Edge) imports;
    size_t lowest;    // the first module that it reaches and whose component is still open
    size_t component; // its first module plus 1; 0 while it is open
    // How the search for a short cycle came here.
    size_t importer;
    ItemId imported_by;
} Vertex;

typedef struct {
    Db *db;
    Array(Vertex) vertices;
    Array(size_t) open;
    Map indexes; // plus 1
} Graph;

static const char *spelling(const Graph *graph, size_t vertex) {
    return module_spelling(graph->db, graph->vertices.items[vertex].module);
}

static void report_chain(const Graph *graph, size_t first, size_t vertex) {
    const Vertex *at = &graph->vertices.items[vertex];
    if (at->importer == first) return;
    report_chain(graph, first, at->importer);
    Site site = item_site(graph->db, at->imported_by, node_child(item_root(graph->db, at->imported_by), ITEM_PARTS));
    report_related(graph->db, site, "`%s` imports `%s`", spelling(graph, at->importer), spelling(graph, vertex));
}

static void report_import_cycle(const Graph *graph, size_t first) {
    Db *db = graph->db;
    size_t second = first;
    while (graph->vertices.items[second].importer != first) second = graph->vertices.items[second].importer;
    ItemId import = graph->vertices.items[second].imported_by;
    report(db, DIAG_IMPORT_CYCLE, item_site(db, import, node_child(item_root(db, import), ITEM_PARTS)),
           "the imports of module `%s` form a cycle", spelling(graph, first));
    report_label(db, "`%s` imports `%s`", spelling(graph, first), spelling(graph, second));
    report_chain(graph, first, first);
    report_help(db, "move what these modules share into one that imports none of them");
}

// Breadth first, so the cycle is a shortest one through `first`.
static void find_cycle(Graph *graph, size_t first) {
    Vertex *vertices = graph->vertices.items;
    Array(size_t) queue = {0};
    PUSH(graph->db, &queue, first);
    for (size_t i = 0; i < queue.count && !vertices[first].imported_by.hash; i++) {
        FOR_EACH (edge, vertices[queue.items[i]].imports) {
            Vertex *target = &vertices[edge->target];
            if (target->component != vertices[first].component || target->imported_by.hash) continue;
            target->importer = queue.items[i];
            target->imported_by = edge->import;
            PUSH(graph->db, &queue, edge->target);
        }
    }
    if (vertices[first].imported_by.hash) report_import_cycle(graph, first);
}

static void close_component(Graph *graph, size_t root) {
    size_t first = root;
    while (!graph->vertices.items[root].component) {
        size_t member = graph->open.items[--graph->open.count];
        graph->vertices.items[member].component = root + 1;
        if (strcmp(spelling(graph, member), spelling(graph, first)) < 0) first = member;
    }
    find_cycle(graph, first);
}

static size_t visit(Graph *graph, ModuleId module) {
    Db *db = graph->db;
    uint64_t *known = map_slot(db_scratch(db), &graph->indexes, module.hash);
    if (*known) return *known - 1;
    size_t index = graph->vertices.count;
    *known = index + 1;
    PUSH(db, &graph->vertices, (Vertex){.module = module, .lowest = index});
    PUSH(db, &graph->open, index);

    const FileList *files = module_files(db, module);
    FOR_EACH (file, *files) {
        const ImportList *imports = file_imports(db, *file);
        FOR_EACH (import, *imports) {
            // A module that imports itself has a diagnostic of its own.
            if (!import->module.hash || SAME(import->module, module)) continue;
            if (file_in_library(db, module_location(import->module))) continue;
            size_t target = visit(graph, import->module);
            Vertex *vertices = graph->vertices.items;
            PUSH(db, &vertices[index].imports, (Edge){target, import->item});
            if (!vertices[target].component && vertices[target].lowest < vertices[index].lowest) {
                vertices[index].lowest = vertices[target].lowest;
            }
        }
    }
    if (graph->vertices.items[index].lowest == index) close_component(graph, index);
    return index;
}

static void visit_tested(void *graph, ModuleId module) {
    visit(graph, module);
}

ModuleList compute_program_modules(Db *db, ModuleId key) {
    Graph graph = {.db = db};
    visit(&graph, key);
    const Plan *plan = plan_current(db);
    if (plan->testing && plan->entry_is_directory) testing_visit_modules(db, plan->entry, visit_tested, &graph);
    Array(ModuleId) modules = {0};
    FOR_EACH (vertex, graph.vertices) PUSH(db, &modules, vertex->module);
    ModuleList list;
    KEEP(db, list, modules);
    return list;
}
