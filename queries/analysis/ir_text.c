// What `secc emit-ir` prints.
#include "queries/analysis/analysis.h"

#include "core/model/ir_print.h"
#include "queries/plan/plan.h"
#include "queries/report/report.h"

static Text spell_type(void *db, TypeId type) {
    return text_of(type_show_qualified(db, type));
}

static Text spell_instance(void *db, InstanceId instance) {
    return instance_symbol_text(db, instance);
}

static void print_function(Db *db, TextBuffer *out, InstanceId instance, const IrFunction *function) {
    if (out->size) text_append(out, TEXT("\n"));
    ir_print(out, spell_instance(db, instance), function, (IrNames){db, spell_type, spell_instance});
}

static bool is_valid(Db *db, ModuleId entry) {
    if (plan_current(db)->kind != TARGET_LIBRARY && !entry_point(db, entry)->hash) return false;
    const LiveSet *set = live_set(db, (LiveKey){.entry = entry});
    FOR_EACH (member, set->members) {
        if (live_member_references(db, member)->flags & REFERENCES_FAILED) return false;
    }
    return set->members.count != 0;
}

static void print_remainders(Db *db, TextBuffer *out, LiveKey key, DeclaredInstances declared) {
    LiveIndex index = live_index(db, key);
    text_appendf(out, "\n// After analysis%s: what is live, and what remains of it.\n",
                 key.folds ? " and folding" : "");
    FOR_EACH (found, declared) {
        const LiveMember *member = live_find(&index, found->instance);
        if (!member || member->kind != REFERENCE_FUNCTION) continue;
        Simplified simplified = facts_simplify(db, (Variant){member->instance, member->using});
        print_function(db, out, member->instance, &simplified.ir.function);
    }
}

Symbol compute_program_ir_text(Db *db, LiveKey key) {
    TextBuffer out = {.arena = db_scratch(db)};
    DeclaredInstances declared = declared_instances(db, key.entry);
    FOR_EACH (found, declared) {
        const IrFunction *function = &instance_ir(db, found->instance)->function;
        if (function->code.count) {
            print_function(db, &out, found->instance, function);
        } else {
            report_failure(db);
            report_adopt(db, instance_ir_ref(db, found->instance));
        }
    }
    if (is_valid(db, key.entry)) print_remainders(db, &out, key, declared);
    return db_symbol(db, text_finish(&out));
}
