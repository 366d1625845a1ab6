// Interrupt handlers, and the vectors that they are bound to.
#include "queries/declarations/rules.h"
#include "queries/plan/plan.h"

enum { ARMV6_M = 1 << 0, ARMV7_M = 1 << 1, RISCV = 1 << 2, CORTEX_M = ARMV6_M | ARMV7_M };

// The names that the architectures give their own vectors. The rest are a device's.
static const struct {
    const char *name;
    int number;
    unsigned families;
} VECTORS[] = {
    {"NMI", 2, CORTEX_M},          {"HardFault", 3, CORTEX_M}, {"MemManage", 4, ARMV7_M},
    {"BusFault", 5, ARMV7_M},      {"UsageFault", 6, ARMV7_M}, {"SVCall", 11, CORTEX_M},
    {"DebugMonitor", 12, ARMV7_M}, {"PendSV", 14, CORTEX_M},   {"SysTick", 15, CORTEX_M},
    {"MachineSoftware", 3, RISCV}, {"MachineTimer", 7, RISCV}, {"MachineExternal", 11, RISCV},
};

static unsigned family_of(const Platform *platform) {
    if (platform->abi != ABI_AAPCS32) return RISCV;
    return strcmp(platform->arch, "cortex-m0") == 0 ? ARMV6_M : ARMV7_M;
}

const Node *written_vector(const Node *attribute) {
    const Node *entry = node_child(attribute, 1);
    if (node_count(attribute) != 2 || entry->kind != NODE_ENTRY || !symbol_is(node_child(entry, 0)->text, "vector"))
        return NULL;
    const Node *value = node_child(entry, 1);
    bool is_named = value->kind == NODE_MEMBER && node_child(value, 0)->kind == NODE_NAME &&
                    symbol_is(node_child(value, 0)->text, "Interrupt");
    return value->kind == NODE_INTEGER || is_named ? value : NULL;
}

// -1 if none of the families has the name.
static int named_vector(const Node *vector, unsigned families) {
    for (size_t i = 0; i < COUNT_OF(VECTORS); i++) {
        if (VECTORS[i].families & families && symbol_is(node_child(vector, 1)->text, VECTORS[i].name))
            return VECTORS[i].number;
    }
    return -1;
}

int handler_vector(Db *db, ItemId handler) {
    const Node *attribute = item_attribute(db, handler, "interrupt");
    const Node *vector = attribute ? written_vector(attribute) : NULL;
    if (!vector) return -1;
    if (vector->kind == NODE_MEMBER) return named_vector(vector, family_of(db->platform));
    Integer number = integer_parse(db_text(db, vector->text));
    return integer_fits(number, SCALAR_I32) ? (int)number.magnitude[0] : -1;
}

static void check_vector(const Declaration *declaration, const Node *vector) {
    Db *db = declaration->db;
    Site site = declaration_site(declaration, vector);
    unsigned family = family_of(db->platform);
    int lowest = family == RISCV ? 0 : 2;
    int highest = family == RISCV ? 31 : family == ARMV6_M ? 47 : 255;
    int number = handler_vector(db, declaration->id);
    if (number >= lowest && number <= highest) return;
    bool is_named = vector->kind == NODE_MEMBER;
    if (is_named && named_vector(vector, CORTEX_M | RISCV) < 0) {
        report_gap(db, site, "naming a device's interrupt");
        report_help(db, "give its number, from %d through %d", lowest, highest);
        return;
    }
    report(db, DIAG_INVALID_HANDLER, site, "`%s` has no vector %s", db->platform->name,
           db_spelling(db, (is_named ? node_child(vector, 1) : vector)->text));
    report_label(db, "a handler can be bound to %d through %d", lowest, highest);
}

static bool has_interrupts(Db *db) {
    return platform_is_bare(db->platform);
}

void rule_handler(const Declaration *declaration) {
    Db *db = declaration->db;
    const Node *bound = item_attribute(db, declaration->id, "interrupt");
    const Node *attribute = bound ? bound : item_attribute(db, declaration->id, "isr");
    if (!attribute) return;
    const Signature *signature = item_signature(db, declaration->id);
    if (!has_interrupts(db)) {
        report(db, DIAG_INVALID_HANDLER, declaration_site(declaration, attribute), "`%s` has no interrupt handlers",
               db->platform->name);
        report_help(db, "select it with `@target(os: \"baremetal\")`");
    } else if (signature->flags & SIGNATURE_VALID &&
               (signature->receiver.hash || signature->parameters.count || signature->result.hash != TYPE_VOID ||
                item_generics(db, declaration->id)->parameters.count)) {
        report(db, DIAG_INVALID_HANDLER, site_of_item(declaration->id), "an interrupt handler is `fn %s() void`",
               db_spelling(db, declaration->item->name));
        report_note(db, "it has no parameters, type parameters or `self`");
    } else if (bound) {
        check_vector(declaration, written_vector(bound));
    }
}

void rule_vectors(Db *db, ModuleId module) {
    if (!has_interrupts(db)) return;
    Map handlers = {0};
    const FileList *files = module_files(db, module);
    FOR_EACH (file, *files) {
        const ItemList *items = active_items(db, *file);
        FOR_EACH (item, *items) {
            int number = handler_vector(db, *item);
            if (number < 0) continue;
            uint64_t *first = map_slot(db_scratch(db), &handlers, (uint64_t)number + 1);
            if (!*first) *first = item->hash;
            if (*first == item->hash) continue;
            const Node *vector = written_vector(item_attribute(db, *item, "interrupt"));
            report(db, DIAG_INVALID_HANDLER, item_site(db, *item, vector), "vector %d already has a handler", number);
            report_related(db, site_of_item((ItemId){*first}), "its first handler");
        }
    }
}
