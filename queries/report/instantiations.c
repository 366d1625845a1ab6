// The "instantiated by" chain of a diagnostic: a breadth-first search from the program's items.
#include "queries/plan/plan.h"
#include "queries/report/printing.h"

// Spelling an instance can take time exponential in its depth.
enum { DEEPEST_SPELLED = 8, STEPS_AT_EACH_END = 4 };

static void add_uses(Printing *printing, Subject subject, size_t user) {
    Db *db = printing->db;
    Instantiations *all = &printing->instantiations;
    const UseList *uses = subject_checks(db, subject);
    FOR_EACH (use, *uses) {
        if (map_get(&all->by_subject, use->subject.id)) continue;
        PUSH(db, &all->uses, *use);
        PUSH(db, &all->users, user);
        *map_slot(db_scratch(db), &all->by_subject, use->subject.id) = all->uses.count;
    }
}

static void search(Printing *printing) {
    Db *db = printing->db;
    Instantiations *all = &printing->instantiations;
    const ModuleList *modules = program_modules(db, module_entry(db));
    FOR_EACH (module, *modules) {
        const FileList *files = module_files(db, *module);
        FOR_EACH (file, *files) {
            const ItemList *items = active_items(db, *file);
            FOR_EACH (item, *items) add_uses(printing, (Subject){SUBJECT_ITEM, item->hash}, 0);
        }
    }
    // Where instances have no end, the search must stop where the checks did.
    Map visited = {0};
    const Findings *program = program_findings(db, module_entry(db));
    FOR_EACH (required, program->required) {
        *map_slot(db_scratch(db), &visited, required->id) = true;
        bool is_written = required->kind == SUBJECT_INSTANCE && !instance_of(db, (InstanceId){required->id})->count;
        if (is_written) add_uses(printing, *required, 0);
    }
    for (size_t i = 0; i < all->uses.count; i++) {
        Subject subject = all->uses.items[i].subject;
        if (map_get(&visited, subject.id)) add_uses(printing, subject, i + 1);
    }
    all->is_complete = true;
}

static const char *spell(Db *db, Subject subject) {
    if (subject.kind == SUBJECT_TYPE) {
        const Type *type = type_of(db, (TypeId){subject.id});
        if (type->depth <= DEEPEST_SPELLED) return type_show(db, (TypeId){subject.id});
        return db_format(db, "%s[...]", item_spelling(db, type->item));
    }
    InstanceId instance = {subject.id};
    if (instance_depth(db, instance) <= DEEPEST_SPELLED) return instance_show_briefly(db, instance);
    return db_format(db, "%s[...]", item_spelling(db, instance_of(db, instance)->item));
}

void print_instantiation(Printing *printing, Subject instance, Remarks *remarks) {
    if (!instance.id) return;
    const Instantiations *all = &printing->instantiations;
    if (!all->is_complete) search(printing);
    size_t first = map_get(&all->by_subject, instance.id);
    size_t count = 0;
    for (size_t at = first; at; at = all->users.items[at - 1]) count++;

    size_t step = 0;
    for (size_t at = first; at; at = all->users.items[at - 1], step++) {
        const Use *use = &all->uses.items[at - 1];
        if (step < STEPS_AT_EACH_END || step + STEPS_AT_EACH_END >= count) {
            printing_remark(printing, remarks, REMARK_RELATED, use->site, "`%s` is instantiated by `%s`",
                            spell(printing->db, use->subject), item_spelling(printing->db, use->site.item));
        } else if (step == STEPS_AT_EACH_END) {
            printing_remark(printing, remarks, REMARK_NOTE, (Site){0}, "%zu more instances lie between",
                            count - 2 * (size_t)STEPS_AT_EACH_END);
        }
    }
}
