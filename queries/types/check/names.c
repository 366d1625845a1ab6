// What a bare name means: locals, generic parameters, the owning type's members, the module, imports, then core.
#include "queries/plan/policies.h"
#include "queries/types/check/checker.h"

Meaning means_type(Checker *checker, const Node *at, TypeId type) {
    return type.hash ? (Meaning){.kind = MEANING_TYPE, .type = type} : means_value(check_failed(checker, at));
}

const char *describe_meaning(Checker *checker, Meaning meaning) {
    Db *db = checker->db;
    switch (meaning.kind) {
    case MEANING_VALUE: return db_format(db, "a value of type `%s`", show(checker, meaning.value->type));
    case MEANING_TYPE: return db_format(db, "the type `%s`", show(checker, meaning.type));
    case MEANING_GENERIC:
        return db_format(db, "the generic type `%s`",
                         meaning.item.hash ? item_spelling(db, meaning.item) : db_spelling(db, meaning.word));
    case MEANING_MODULE: return db_format(db, "the module `%s`", module_spelling(db, meaning.module));
    case MEANING_FUNCTIONS:
        return db_format(db, "the function `%s`", item_spelling(db, meaning.functions.items[0].item));
    case MEANING_VARIANT: return "a variant";
    case MEANING_BUILTIN: break;
    }
    return db_format(db, "the built-in `%s`", db_spelling(db, meaning.word));
}

static Draft *use_binding(Checker *checker, const Node *at, const Checker *owner, const Binding *binding) {
    name_log_local(checker, at, binding->declaration, binding->type);
    if (!binding->local) {
        Draft *place = draft_leaf(checker, EXPR_STATIC, at, binding->instance.hash ? binding->type : NO_HINT);
        place->instance = binding->instance;
        return place;
    }
    if (owner != checker) {
        Draft *place = draft_leaf(checker, EXPR_RUN_TIME, at, binding->type);
        place->text = binding->name;
        return place;
    }
    if (binding->activation == checker->activation) return draft_local(checker, at, binding->local);
    const char *name = db_spelling(checker->db, binding->name);
    Draft *failed =
        check_error(checker, at, DIAG_INVALID_CAPTURE, "`%s` is outside this lambda, and is not captured", name);
    report_related(checker->db, node_site(checker, binding->declaration), "declared here");
    report_help(checker->db, "nothing is captured implicitly: write `capture(%s)` or `capture(ref %s)` before `fn`",
                name, name);
    return failed;
}

static Draft *find_local(Checker *checker, const Node *at, Symbol name) {
    for (const Checker *owner = checker; owner; owner = owner->outer) {
        const Binding *binding = bindings_find(owner, name);
        if (binding) return use_binding(checker, at, owner, binding);
    }
    return NULL;
}

Draft *check_self(Checker *checker, const Node *at) {
    if (checker->devices.count && checker->devices.items[0].hash)
        return check_device(checker, at, checker->devices.items[0]);
    Draft *self = find_local(checker, at, db_symbol(checker->db, TEXT("self")));
    if (!self) {
        const char *why =
            checker_holder(checker).hash ? "only an instance member has one" : "it belongs inside an `impl`";
        return check_error(checker, at, DIAG_UNKNOWN_NAME, "there is no `self` here: %s", why);
    }
    bool is_captured = self->kind == EXPR_LOCAL && checker->locals.items[self->index].flags & LOCAL_CAPTURE;
    return !is_captured && type_kind(checker->db, self->type) == TYPE_REFERENCE ? draft_dereference(checker, at, self)
                                                                                : self;
}

Draft *check_iota(Checker *checker, const Node *at) {
    Integer value = integer_of(checker->iota.value);
    if (type_kind(checker->db, checker->iota.type) == TYPE_DEFERRED)
        return with_flags(draft_integer(checker, at, checker->iota.type, value), EXPR_OPEN);
    if (integer_fits(value, type_scalar(checker->db, checker->iota.type)))
        return draft_integer(checker, at, checker->iota.type, value);
    return check_error(checker, checker->iota.member, DIAG_LITERAL_RANGE,
                       "this member's position, %u, does not fit `%s`", checker->iota.value,
                       show(checker, checker->iota.type));
}

Meaning item_meaning(Checker *checker, const Node *at, Member member) {
    Db *db = checker->db;
    if (item_is_type(db, member.item)) {
        if (item_generics(db, member.item)->parameters.count > member.arguments.count) {
            return (Meaning){.kind = MEANING_GENERIC, .item = member.item, .arguments = member.arguments};
        }
        return means_type(checker, at, type_declared(db, member.item, member.arguments));
    }
    NodeKind kind = item_of(db, member.item)->kind;
    if (kind != ITEM_BINDING)
        return means_value(
            check_gap(checker, at, kind == ITEM_EVENT ? "using an event" : "using a `hardware` declaration"));
    if (item_attribute(db, member.item, "address")) return means_value(check_device(checker, at, member.item));
    TypeId type = type_substitute(db, *binding_type(db, member.item), member.arguments);
    Draft *place = draft_leaf(checker, EXPR_STATIC, at, type);
    place->instance = instance_of_item(db, member.item, member.arguments);
    return means_value(place);
}

static Meaning items_meaning(Checker *checker, const Node *name, ItemList items) {
    Db *db = checker->db;
    ItemId first = items.items[0];
    Meaning meaning = {.kind = MEANING_FUNCTIONS};
    FOR_EACH (item, items) {
        if (!name_is_accessible(db, *item, checker->item)) continue;
        if (!meaning.functions.count) name_log_item(checker, name, *item);
        if (item_of(db, *item)->kind == ITEM_FUNCTION) {
            PUSH(db, &meaning.functions, (Member){.item = *item});
        } else if (!meaning.functions.count) {
            return item_meaning(checker, name, (Member){.item = *item});
        }
    }
    if (meaning.functions.count) return meaning;
    bool is_file_private = name_visibility(db, name->text) == VISIBLE_IN_FILE;
    Draft *failed = check_error(checker, name, DIAG_INACCESSIBLE, "`%s` is private to its %s", spell(checker, name),
                                is_file_private ? "file" : "module");
    report_related(db, site_of_item(first), "declared here");
    return means_value(failed);
}

Meaning module_member_meaning(Checker *checker, ModuleId module, const Node *name) {
    Db *db = checker->db;
    const ItemList *items = module_lookup(db, (NameKey){.module = module, .name = name->text});
    if (items->count) return items_meaning(checker, name, *items);
    if (plan_report_inactive(db, node_site(checker, name), module, name->text))
        return means_value(check_failed(checker, name));
    Nearest nearest = {.wanted = db_text(db, name->text)};
    names_offer(db, module, (Symbol){0}, checker->item, &nearest);
    Draft *failed = check_error(checker, name, DIAG_UNKNOWN_NAME, "the module `%s` has no `%s`",
                                module_spelling(db, module), spell(checker, name));
    if (nearest.best.size) report_help(db, "did you mean `%.*s`?", TEXT_ARG(nearest.best));
    return means_value(failed);
}

static bool generic_meaning(Checker *checker, const Node *name, Meaning *meaning) {
    Db *db = checker->db;
    for (size_t i = checker->generics->parameters.count; i-- > 0;) {
        const GenericParameter *generic = &checker->generics->parameters.items[i];
        if (!SAME(generic->name, name->text)) continue;
        checker->names_pack |= generic->is_pack;
        // An interface's `Self` is declared nowhere.
        if (generic->node != NODE_OF_NAME)
            name_log_target(checker, name, MENTION_GENERIC, (Site){type_of(db, generic->type)->item, generic->node},
                            NO_HINT);
        if (generic->is_pack && !checker->may_name_pack) {
            *meaning = means_value(check_error(checker, name, DIAG_INVALID_TYPE,
                                               "the pack `%s` can only be the type of the last parameter",
                                               spell(checker, name)));
        } else {
            *meaning = means_type(checker, name, type_substitute(db, generic->type, checker->arguments));
        }
        return true;
    }
    return false;
}

// A type nested in any impl or interface around here. Its parameters start with theirs, which are ours too.
static bool nested_type_meaning(Checker *checker, const Node *name, Meaning *meaning) {
    Db *db = checker->db;
    for (ItemId around = checker->item; around.hash; around = item_of(db, around)->parent) {
        const Item *holder = item_of(db, around);
        if (holder->kind != ITEM_IMPL && holder->kind != ITEM_INTERFACE) continue;
        const ItemList *items = module_lookup(db, (NameKey){module_of_item(db, around), holder->path, name->text});
        if (!items->count || !item_is_type(db, items->items[0])) continue;
        size_t inherited = item_generics(db, items->items[0])->inherited;
        TypeList arguments = checker->arguments.count ? checker->arguments : generics_identity(db, checker->item);
        if (inherited > arguments.count) continue;
        name_log_item(checker, name, items->items[0]);
        *meaning = item_meaning(checker, name, (Member){items->items[0], {arguments.items, inherited}});
        return true;
    }
    return false;
}

static const FileName *look_up(Checker *checker, const Node *name) {
    return file_lookup(checker->db, (FileNameKey){item_of(checker->db, checker->item)->file, name->text});
}

bool name_is_type(Checker *checker, const Node *name) {
    const FileName *found = look_up(checker, name);
    return found->items.count && item_is_type(checker->db, found->items.items[0]);
}

bool names_open_variant(Checker *checker, const Node *node) {
    if (node->kind != NODE_MEMBER || node_child(node, 0)->kind != NODE_NAME) return false;
    const Node *owner = node_child(node, 0);
    if (bindings_find(checker, owner->text) || !name_is_type(checker, owner)) return false;
    ItemId item = look_up(checker, owner)->items.items[0];
    return item_of(checker->db, item)->kind == ITEM_UNION && item_generics(checker->db, item)->parameters.count;
}

static bool is_builtin_word(Symbol word) {
    return symbol_is(word, "Some") || symbol_is(word, "None") || symbol_is(word, "Ok") || symbol_is(word, "Err") ||
           symbol_is(word, "len") || symbol_is(word, "fill");
}

bool name_is_declared(Checker *checker, const Node *name) {
    if (bindings_find(checker, name->text)) return true;
    for (const Checker *owner = checker->outer; owner; owner = owner->outer) {
        if (bindings_find(owner, name->text)) return true;
    }
    // Inside the library's own `Result`, `Ok` is still the constructor and not the method.
    if (!checker->in_library && is_bare_member(checker, name)) return true;
    const FileName *found = look_up(checker, name);
    return found->items.count || found->import.item.hash;
}

Symbol builtin_named(Checker *checker, const Node *node) {
    bool is_built_in = node->kind == NODE_NAME && is_builtin_word(node->text) && !name_is_declared(checker, node);
    return is_built_in ? node->text : (Symbol){0};
}

static Meaning report_unknown(Checker *checker, const Node *name, bool wants_type) {
    static const char *const MISSING[] = {"Event",          "EventStorage",
                                          "Subscription",   "EventSubscribeResult",
                                          "ChannelOptions", "ChannelCapability",
                                          "MessageTicket",  "Process",
                                          "Shape",          "Strides",
                                          "TensorLayout",   "Axes",
                                          "AxisList",       "ShapedStorageRequest",
                                          "tensor_view"};
    Db *db = checker->db;
    for (size_t i = 0; i < COUNT_OF(MISSING); i++) {
        if (symbol_is(name->text, MISSING[i]))
            return means_value(check_gap(checker, name, db_format(db, "the core type `%s`", MISSING[i])));
    }
    if (plan_report_inactive(db, node_site(checker, name), module_of_item(db, checker->item), name->text))
        return means_value(check_failed(checker, name));
    Nearest nearest = {.wanted = db_text(db, name->text)};
    for (const Checker *owner = checker; owner && !wants_type; owner = owner->outer) {
        FOR_EACH (binding, owner->bindings) nearest_offer(&nearest, db_text(db, binding->name));
    }
    FOR_EACH (generic, checker->generics->parameters) nearest_offer(&nearest, db_text(db, generic->name));
    for (TypeKind kind = TYPE_BOOL; wants_type && kind <= TYPE_FLOAT; kind++)
        nearest_offer(&nearest, text_of(primitive_spelling(kind)));
    if (wants_type) nearest_offer(&nearest, TEXT("string"));
    names_offer_file(db, checker->item, &nearest);
    Draft *failed = check_error(checker, name, DIAG_UNKNOWN_NAME, "unknown %s `%s`", wants_type ? "type" : "name",
                                spell(checker, name));
    report_label(db, "not declared in this scope");
    if (nearest.best.size) {
        report_help(db, "did you mean `%.*s`?", TEXT_ARG(nearest.best));
    } else if (module_files(db, (ModuleId){file_id(db, ORIGIN_LIBRARY, nearest.wanted).hash})->count) {
        report_help(db, "it is a standard module: add `import \"%s\"`", spell(checker, name));
    }
    return means_value(failed);
}

Meaning name_meaning(Checker *checker, const Node *name, bool wants_type) {
    if (name->flags & NODE_IS_SELF) return means_value(check_self(checker, name));
    if (name->flags & NODE_IS_BLANK)
        return means_value(check_error(checker, name, DIAG_WRONG_KIND_OF_NAME, "`_` is not a value"));
    Draft *local = wants_type ? NULL : find_local(checker, name, name->text);
    if (local) return means_value(local);
    Meaning meaning;
    if (generic_meaning(checker, name, &meaning)) return meaning;
    if (checker->iota.type.hash && symbol_is(name->text, "iota")) return means_value(check_iota(checker, name));
    if (builtin_named(checker, name).hash) return (Meaning){.kind = MEANING_BUILTIN, .word = name->text};
    if (checker_holder(checker).hash) {
        if (symbol_is(name->text, "Self")) return means_type(checker, name, checker_self_type(checker));
        if (nested_type_meaning(checker, name, &meaning)) return meaning;
        if (!wants_type && is_bare_member(checker, name)) return bare_member(checker, name, NULL);
    }
    const FileName *found = look_up(checker, name);
    if (found->items.count) return items_meaning(checker, name, found->items);
    if (found->import.item.hash)
        name_log_target(checker, name, MENTION_MODULE, site_of_item(found->import.item), NO_HINT);
    if (found->import.module.hash) return (Meaning){.kind = MEANING_MODULE, .module = found->import.module};
    if (found->import.item.hash) return means_value(check_failed(checker, name));
    if (builtin_type_meaning(checker, name, &meaning)) return meaning;
    local = wants_type ? find_local(checker, name, name->text) : NULL;
    return local ? means_value(local) : report_unknown(checker, name, wants_type);
}
