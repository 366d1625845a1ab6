#include "queries/report/findings.h"

#include "queries/declarations/declarations.h"
#include "queries/foreign/foreign.h"
#include "queries/plan/plan.h"
#include "queries/plan/policies.h"
#include "queries/types/body.h"

void findings_fingerprint(Fingerprint *sum, const Findings *findings) {
    FINGERPRINT_SPAN(sum, findings->found);
    FINGERPRINT_SPAN(sum, findings->required);
}

RecordList finding_records(Db *db, const Finding *finding) {
    Text bytes = interned_bytes(&db->interner, finding->id);
    return (RecordList){(const void *)bytes.bytes, bytes.size / sizeof(Record)};
}

// Ids are hashes of their contents, so those of different kinds can share one set.
static bool is_new(Gathering *gathering, uint64_t id) {
    return map_add(db_scratch(gathering->db), &gathering->seen, id);
}

static void add_finding(Gathering *gathering, Finding finding) {
    if (is_new(gathering, finding.id)) PUSH(gathering->db, &gathering->found, finding);
}

static void add_required(Gathering *gathering, Subject subject) {
    if (is_new(gathering, subject.id)) PUSH(gathering->db, &gathering->required, subject);
}

static void gather_notes(Gathering *gathering, const Notes *notes) {
    Db *db = gathering->db;
    const Record *records = notes->bytes;
    size_t count = notes->size / sizeof *records;
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (end = first + 1; end < count && records[end].kind == RECORD_REMARK;) end++;
        FindingKind kind = records[first].kind == RECORD_FAILURE ? FINDING_FAILURE : FINDING_REPORT;
        uint64_t id = db_intern(db, &records[first], (end - first) * sizeof *records);
        add_finding(gathering, (Finding){.kind = kind, .id = id});
    }
    if (notes->cycle) {
        uint64_t id = db_intern(db, notes->cycle->members.items, sizeof(QueryRef));
        add_finding(gathering, (Finding){.kind = FINDING_CYCLE, .id = id});
    }
}

// A required expression has a typed tree of its own, which needs checks of its own once it names a declaration.
static void require_expression(Gathering *gathering, InstanceId instance) {
    Db *db = gathering->db;
    if (instance_of(db, instance)->kind != INSTANCE_REQUIRED) return;
    Body body = body_of(db, instance);
    if (body.requirement == REQUIRED_QUIETLY || item_in_library(db, body.item)) return;
    FOR_EACH (expr, body.nodes) {
        if (expr->kind != EXPR_CALL && expr->kind != EXPR_FUNCTION && expr->kind != EXPR_STATIC &&
            expr->kind != EXPR_SIZE_OF)
            continue;
        add_required(gathering, (Subject){SUBJECT_INSTANCE, instance.hash});
        return;
    }
}

void gather_query(Gathering *gathering, QueryRef query) {
    if (!is_new(gathering, hash_bytes(&query, sizeof query, 1) | 1)) return;
    Notes notes = engine_fetch_notes(gathering->db->engine, query);
    gather_notes(gathering, &notes);
    if (query.query == QUERY_static_value) require_expression(gathering, *(const InstanceId *)db_query_key(&query));
    FOR_EACH (adopted, notes.adopted) gather_query(gathering, *adopted);
}

void gather_findings(Gathering *gathering, const Findings *findings) {
    FOR_EACH (finding, findings->found) add_finding(gathering, *finding);
    FOR_EACH (subject, findings->required) add_required(gathering, *subject);
}

static Findings keep_findings(const Gathering *gathering) {
    Findings findings;
    KEEP(gathering->db, findings.found, gathering->found);
    KEEP(gathering->db, findings.required, gathering->required);
    return findings;
}

Findings compute_subject_findings(Db *db, Subject key) {
    Gathering gathering = {.db = db};
    gather_query(&gathering, subject_checks_ref(db, key));
    const UseList *uses = subject_checks(db, key);
    FOR_EACH (use, *uses) add_required(&gathering, use->subject);
    return keep_findings(&gathering);
}

Findings compute_file_findings(Db *db, FileId key) {
    Gathering gathering = {.db = db};
    gather_query(&gathering, file_imports_ref(db, key));
    const ItemList *written = file_items(db, key);
    FOR_EACH (item, *written) {
        if (item_of(db, *item)->has_selector) gather_query(&gathering, selectors_hold_ref(db, *item));
    }
    const ItemList *active = active_items(db, key);
    FOR_EACH (item, *active) gather_findings(&gathering, subject_findings(db, (Subject){SUBJECT_ITEM, item->hash}));
    return keep_findings(&gathering);
}

Findings compute_module_findings(Db *db, ModuleId key) {
    Gathering gathering = {.db = db};
    gather_query(&gathering, module_files_ref(db, key));
    gather_query(&gathering, module_declarations_ref(db, key));
    if (plan_current(db)->in_project && !file_in_library(db, module_location(key)))
        gather_query(&gathering, module_is_well_placed_ref(db, key));
    const FileList *files = module_files(db, key);
    FOR_EACH (file, *files) gather_findings(&gathering, file_findings(db, *file));
    return keep_findings(&gathering);
}

static bool is_too_deep(Db *db, const Findings *findings) {
    FOR_EACH (finding, findings->found) {
        if (finding->kind != FINDING_REPORT) continue;
        if (finding_records(db, finding).items->code == DIAG_INSTANTIATION_TOO_DEEP) return true;
    }
    return false;
}

// Depth first, and no further than the first instance that is too deep: a family of instances that has no end may
// also double at every level.
bool gather_instance(Gathering *gathering, Subject instance) {
    Db *db = gathering->db;
    if (!is_new(gathering, instance.id)) return true;
    PUSH(db, &gathering->required, instance);
    const Findings *findings = subject_findings(db, instance);
    FOR_EACH (finding, findings->found) add_finding(gathering, (Finding){finding->kind, finding->id, instance});
    if (is_too_deep(db, findings)) return false;
    FOR_EACH (required, findings->required) {
        if (!gather_instance(gathering, *required)) return false;
    }
    return true;
}

Findings compute_program_findings(Db *db, ModuleId key) {
    Gathering gathering = {.db = db};
    gather_query(&gathering, program_modules_ref(db, key));
    gather_query(&gathering, program_exports_ref(db, key));
    const ModuleList *modules = program_modules(db, key);
    FOR_EACH (module, *modules) {
        const Findings *findings = module_findings(db, *module);
        FOR_EACH (finding, findings->found) add_finding(&gathering, *finding);
    }
    FOR_EACH (module, *modules) {
        const Findings *findings = module_findings(db, *module);
        FOR_EACH (required, findings->required) {
            if (!gather_instance(&gathering, *required)) return keep_findings(&gathering);
        }
    }
    return keep_findings(&gathering);
}
