// What `secc emit-ir` prints.
#include "queries/analysis/analysis.h"

#include "core/model/ir_print.h"
#include "queries/ir/instance_ir.h"
#include "queries/plan/plan.h"
#include "queries/report/findings.h"
#include "queries/types/signature.h"

static Text spell_type(void *db, TypeId type) {
    return text_of(type_show_qualified(db, type));
}

static Text spell_instance(void *db, InstanceId instance) {
    return db_text(db, instance_symbol(db, instance)->name);
}

static void print_function(Db *db, TextBuffer *out, InstanceId instance) {
    const IrFunction *function = &instance_ir(db, instance)->function;
    if (!function->code.count) {
        report_failure(db);
        report_adopt(db, instance_ir_ref(db, instance));
        return;
    }
    if (out->size) text_append(out, TEXT("\n"));
    ir_print(out, spell_instance(db, instance), function, (IrNames){db, spell_type, spell_instance});
}

static void print_with_lambdas(Db *db, TextBuffer *out, InstanceId instance) {
    Instance head = *instance_of(db, instance);
    if (head.kind == INSTANCE_ITEM && !item_body(db, head.item)->tree.count) return;
    print_function(db, out, instance);
    for (uint32_t count = body_of(db, instance).lambda_count; head.lambda++ < count;) {
        print_function(db, out, instance_make(db, head, instance_arguments(db, instance)));
    }
}

static void print_file(Db *db, TextBuffer *out, FileId file) {
    const ItemList *items = active_items(db, file);
    FOR_EACH (item, *items) {
        if (item_of(db, *item)->kind != ITEM_BINDING && !item_is_function(db, *item)) continue;
        if (!item_generics(db, *item)->parameters.count)
            print_with_lambdas(db, out, instance_of_item(db, *item, NO_TYPES));
    }
}

Symbol compute_program_ir_text(Db *db, ModuleId key) {
    TextBuffer out = {.arena = db_scratch(db)};
    const ModuleList *modules = program_modules(db, key);
    FOR_EACH (module, *modules) {
        const FileList *files = module_files(db, *module);
        FOR_EACH (file, *files) print_file(db, &out, *file);
    }
    const Findings *findings = program_findings(db, key);
    FOR_EACH (required, findings->required) {
        if (required->kind == SUBJECT_INSTANCE) print_with_lambdas(db, &out, (InstanceId){required->id});
    }
    return db_symbol(db, text_finish(&out));
}
