// Locals and the scopes that they are visible in.
#include "queries/declarations/names/confusables.h"
#include "queries/types/check/checker.h"

size_t bindings_mark(const Checker *checker) {
    return checker->bindings.count;
}

void bindings_rewind(Checker *checker, size_t mark) {
    while (checker->bindings.count > mark) {
        const Binding *binding = &checker->bindings.items[--checker->bindings.count];
        *map_slot(db_scratch(checker->db), &checker->bindings_by_name, binding->name.hash) = binding->hidden;
        if (binding->skeleton) *map_slot(db_scratch(checker->db), &checker->bindings_by_name, binding->skeleton) = 0;
    }
}

const Binding *bindings_find(const Checker *checker, Symbol name) {
    size_t found = map_get(&checker->bindings_by_name, name.hash);
    return found ? &checker->bindings.items[found - 1] : NULL;
}

uint32_t add_local(Checker *checker, Symbol name, const Node *at, TypeId type, uint32_t flags) {
    PUSH(checker->db, &checker->locals, (Local){name, type, node_ref(checker, at), flags});
    checker->failed |= !type.hash;
    return (uint32_t)checker->locals.count - 1;
}

uint32_t hidden_local(Checker *checker, const Node *at, TypeId type, uint32_t flags) {
    return add_local(checker, (Symbol){0}, at, type, flags | LOCAL_HIDDEN);
}

// Where the name is already declared; no item if it is free.
static Site find_shadowed(Checker *checker, Symbol name) {
    Db *db = checker->db;
    const Binding *local = bindings_find(checker, name);
    // A lambda sees no local that it has not captured.
    if (local && (local->activation == checker->activation || !local->local))
        return node_site(checker, local->declaration);
    FOR_EACH (generic, checker->generics->parameters) {
        if (SAME(generic->name, name)) return (Site){type_of(db, generic->type)->item, generic->node};
    }
    if (checker->in_library) return (Site){0};
    const FileName *outer = file_lookup(db, (FileNameKey){item_of(db, checker->item)->file, name});
    if (outer->import.item.hash) return site_of_item(outer->import.item);
    bool is_visible =
        outer->items.count && !outer->from_core && name_is_accessible(db, outer->items.items[0], checker->item);
    return is_visible ? site_of_item(outer->items.items[0]) : (Site){0};
}

static void refuse_look_alike(Checker *checker, Binding *binding) {
    uint64_t skeleton = name_skeleton(checker->db, binding->name);
    uint64_t *slot = map_slot(db_scratch(checker->db), &checker->bindings_by_name, skeleton);
    if (!*slot) {
        *slot = checker->bindings.count + 1;
        binding->skeleton = skeleton;
        return;
    }
    const Binding *earlier = &checker->bindings.items[*slot - 1];
    if (SAME(earlier->name, binding->name) || earlier->activation != checker->activation) return;
    report_confusable(checker->db, binding->name, node_site(checker, binding->declaration), earlier->name,
                      node_site(checker, earlier->declaration));
}

void declare_binding(Checker *checker, Binding binding) {
    Db *db = checker->db;
    if (!binding.name.hash || binding.declaration->flags & NODE_IS_BLANK) return;
    name_log_declaration(checker, &binding);
    Site shadowed = find_shadowed(checker, binding.name);
    if (shadowed.item.hash) {
        check_error(checker, binding.declaration, DIAG_SHADOWING, "`%s` is already declared",
                    db_spelling(db, binding.name));
        report_label(db, "Sec does not allow shadowing");
        report_related(db, shadowed, "the first `%s`", db_spelling(db, binding.name));
    } else if (symbol_is(binding.name, "len")) {
        check_error(checker, binding.declaration, DIAG_SHADOWING, "`len` is built in and cannot be declared");
    }
    binding.skeleton = 0;
    if (!checker->in_library) refuse_look_alike(checker, &binding);
    uint64_t *slot = map_slot(db_scratch(db), &checker->bindings_by_name, binding.name.hash);
    binding.hidden = *slot;
    binding.activation = checker->activation;
    *slot = checker->bindings.count + 1;
    PUSH(db, &checker->bindings, binding);
}

uint32_t declare_local(Checker *checker, const Node *name, TypeId type, uint32_t flags) {
    Symbol symbol = name->kind == NODE_NAME ? name->text : (Symbol){0};
    uint32_t local = add_local(checker, symbol, name, type, flags);
    declare_binding(checker, (Binding){.name = symbol, .declaration = name, .local = local, .type = type});
    return local;
}
