// `subject.Name`, for modules, types and values; bare member names; and properties.
#include "queries/plan/plan.h"
#include "queries/types/check/checker.h"

Draft *through_references(Checker *checker, Draft *operand) {
    Draft *device = through_loan(checker, operand->at, operand);
    if (device) return as_place(checker, device);
    while (type_kind(checker->db, operand->type) == TYPE_REFERENCE) {
        operand =
            operand->kind == EXPR_BORROW ? operand->children[0] : draft_dereference(checker, operand->at, operand);
    }
    return as_place(checker, operand);
}

static bool is_static_member(Db *db, ItemId item) {
    return item_is_type(db, item) || item_root(db, item)->flags & NODE_STATIC ||
           impl_is_for_unit(db, item_of(db, item)->parent);
}

// Those that can be named: `init` and `free` cannot, and an instance binding is a field.
static Members named_members(Db *db, Members all, bool wants_static) {
    Members chosen = {0};
    FOR_EACH (member, all) {
        NodeKind kind = item_of(db, member->item)->kind;
        if (kind == ITEM_INIT || kind == ITEM_FREE || is_static_member(db, member->item) != wants_static) continue;
        if (kind != ITEM_BINDING || wants_static) PUSH(db, &chosen, *member);
    }
    return chosen;
}

static bool require_access(Checker *checker, ItemId owner, const Node *name) {
    if (member_is_accessible(checker->db, owner, name->text, checker->item)) return true;
    bool is_own = name_visibility(checker->db, name->text) == VISIBLE_IN_FILE;
    check_error(checker, name, DIAG_INACCESSIBLE, "`%s` is private to %s", spell(checker, name),
                is_own ? "its type's impl blocks" : "its module");
    return false;
}

Draft *call_accessor(Checker *checker, const Node *at, PropertyUse use, Draft *assigned) {
    Db *db = checker->db;
    ItemId accessor = property_accessor(db, use.property.item, assigned ? ITEM_SETTER : ITEM_GETTER);
    if (!accessor.hash) {
        Draft *failed = check_error(
            checker, at, assigned ? DIAG_INVALID_ASSIGNMENT : DIAG_UNKNOWN_MEMBER, "the property `%s` has no %s",
            db_spelling(db, item_of(db, use.property.item)->name), assigned ? "setter" : "getter");
        report_related(db, site_of_item(use.property.item), "declared here");
        return failed;
    }
    const Signature *signature = item_signature(db, accessor);
    if (!(signature->flags & SIGNATURE_VALID)) return check_failed(checker, at);
    if (type_kind(db, signature->receiver) == TYPE_POINTER) {
        require_unsafe(checker, at, "this property of a raw pointer");
    }
    InstanceId callee =
        bind_to_devices(checker, instance_of_item(db, accessor, use.property.arguments), &use.receiver, NULL, 0);
    Drafts values = {0};
    if (use.receiver) PUSH(db, &values, pass_receiver(checker, use.receiver, signature, use.property.arguments));
    if (assigned) PUSH(db, &values, assigned);
    return call_instance(checker, at, callee, values.count, values.items);
}

static Meaning members_meaning(Checker *checker, const Node *at, const Node *name, Members members, Draft *receiver,
                               PropertyUse *assigned) {
    Db *db = checker->db;
    Member first = members.items[0];
    name_log_item(checker, name, first.item);
    if (!require_access(checker, item_of(db, first.item)->parent, name)) return means_value(check_failed(checker, at));
    switch (item_of(db, first.item)->kind) {
    case ITEM_FUNCTION: {
        Meaning meaning = {.kind = MEANING_FUNCTIONS, .value = receiver};
        FOR_EACH (member, members) {
            if (item_of(db, member->item)->kind == ITEM_FUNCTION) PUSH(db, &meaning.functions, *member);
        }
        return meaning;
    }
    case ITEM_PROPERTY:
        if (!assigned) return means_value(call_accessor(checker, at, (PropertyUse){first, receiver}, NULL));
        *assigned = (PropertyUse){first, receiver};
        return means_value(
            draft_leaf(checker, EXPR_NOTHING, at, type_substitute(db, *binding_type(db, first.item), first.arguments)));
    default: return item_meaning(checker, at, first);
    }
}

static Meaning report_no_member(Checker *checker, TypeId type, const Node *name, bool on_type) {
    Db *db = checker->db;
    const char *word = spell(checker, name);
    const Shape *shape = shape_of(db, type);
    bool exists = members_find(db, type, name->text, true).count || (on_type && shape_find(shape, name->text) >= 0);
    if (!exists && type_is_long_double(db, type) &&
        members_find(db, type_core(db, CORE_C_DOUBLE, NO_TYPES), name->text, true).count)
        return means_value(check_gap(checker, name, db_format(db, "`%s` of `c::long_double`", word)));
    Draft *failed = check_error(checker, name, DIAG_UNKNOWN_MEMBER, "`%s` has no %smember `%s`", show(checker, type),
                                !exists   ? ""
                                : on_type ? "static "
                                          : "instance ",
                                word);
    NameKey key = members_key(db, type, name->text);
    Nearest nearest = {.wanted = text_of(word)};
    FOR_EACH (part, shape->parts) nearest_offer(&nearest, db_text(db, part->name));
    names_offer(db, key.module, key.owner, checker->item, &nearest);
    if (type_sequence_element(db, type).hash) nearest_offer(&nearest, TEXT("Len"));
    if (type_number_class(db, type))
        names_offer(db, module_core(db), db_symbol(db, TEXT("*")), checker->item, &nearest);
    if (exists) {
        report_help(db,
                    on_type ? "`%s` belongs to each value, not to the type"
                            : "`%s` is reached through the type, not a value",
                    word);
    } else if (module_lookup(db, key)->count) {
        report_note(db, "`%s` exists only for other type arguments", word);
    } else if (nearest.best.size) {
        report_help(db, "did you mean `%.*s`?", TEXT_ARG(nearest.best));
    } else if (type_kind(db, type) == TYPE_PARAMETER) {
        report_note(db, "a generic parameter offers only the members of its constraints");
    }
    return means_value(failed);
}

// A sequence has the methods of a slice of itself.
static Members sequence_members(Db *db, TypeId type, Symbol name) {
    TypeId element = type_sequence_element(db, type);
    if (!element.hash || type_kind(db, type) == TYPE_VARIADIC) return (Members){0};
    return named_members(db, members_find(db, type_slice(db, element, true), name, false), false);
}

// `len` and `scale` are deprecated spellings of the library's properties.
static Members aliased_members(Db *db, TypeId type, Symbol name) {
    const char *modern = symbol_is(name, "len") ? "Len" : symbol_is(name, "scale") ? "Scale" : NULL;
    Members members = modern ? members_find(db, type, db_symbol(db, text_of(modern)), false) : (Members){0};
    return members.count && item_in_library(db, members.items[0].item) ? members : (Members){0};
}

static bool find_value_member(Checker *checker, const Node *at, Draft *place, const Node *name, PropertyUse *assigned,
                              Meaning *meaning) {
    Db *db = checker->db;
    TypeKind kind = type_kind(db, place->type);
    int field = kind == TYPE_STRUCT || kind == TYPE_PAYLOAD ? shape_find(shape_of(db, place->type), name->text) : -1;
    if (field >= 0) {
        name_log_part(checker, name, place->type, (size_t)field);
        bool is_accessible = require_access(checker, type_of(db, place->type)->item, name);
        *meaning =
            means_value(is_accessible ? draft_field(checker, at, place, (size_t)field) : check_failed(checker, at));
        return true;
    }
    if (kind == TYPE_REGISTER && is_register_word(name->text)) {
        *meaning = (Meaning){.kind = MEANING_BUILTIN, .word = name->text, .value = place};
        return true;
    }
    if (kind == TYPE_REGISTER && checker->name_log)
        name_log_part(checker, name, place->type, (size_t)shape_find(shape_of(db, place->type), name->text));
    Draft *built_in = kind == TYPE_REGISTER ? register_member(checker, at, place, name->text) : NULL;
    if (!built_in) built_in = builtin_value_member(checker, at, place, name->text);
    if (built_in) {
        *meaning = means_value(built_in);
        return true;
    }
    Members members = named_members(db, members_find(db, place->type, name->text, false), false);
    if (!members.count) members = sequence_members(db, place->type, name->text);
    if (!members.count) members = aliased_members(db, place->type, name->text);
    if (members.count) *meaning = members_meaning(checker, at, name, members, place, assigned);
    return members.count != 0;
}

// What a type passes on from another: a named type from its base, though not its impl's members; a guard from its
// value.
static Draft *inherited_from(Checker *checker, Draft *place, const Node *name) {
    Db *db = checker->db;
    const Type *type = type_of(db, place->type);
    if (type->kind == TYPE_NAMED) {
        Draft *base = as_underlying(checker, place);
        Members members = members_find(db, base->type, name->text, false);
        return members.count && !item_in_library(db, members.items[0].item) ? NULL : base;
    }
    bool forwards = type->kind == TYPE_STRUCT && item_in_library(db, type->item) &&
                    members_find(db, place->type, db_symbol(db, TEXT("_Forwarded")), false).count;
    return forwards ? through_references(checker, call_method(checker, place->at, place, "_Forwarded")) : NULL;
}

Meaning value_member(Checker *checker, const Node *at, Draft *subject, const Node *name, PropertyUse *assigned) {
    Db *db = checker->db;
    if (draft_failed(subject)) return means_value(subject);
    if (symbol_is(name->text, "SizeOf")) return means_value(check_size_of(checker, at, subject));
    Draft *place = through_references(checker, subject);
    Meaning meaning;
    Draft *holder = place;
    do {
        if (draft_failed(holder)) return means_value(holder);
        if (!find_value_member(checker, at, holder, name, assigned, &meaning)) continue;
        if (holder != place && type_kind(db, place->type) == TYPE_NAMED) meaning.heir = place->type;
        return meaning;
    } while ((holder = inherited_from(checker, holder, name)));
    if (checker->attempt && is_carrier(checker, subject->type) && subject->kind != EXPR_UNWRAP) {
        return value_member(checker, at, unwrap(checker, subject), name, assigned);
    }
    Members universal = named_members(db, members_find(db, place->type, name->text, true), false);
    if (universal.count && place->type.hash != TYPE_VOID)
        return members_meaning(checker, at, name, universal, place, assigned);

    return report_no_member(checker, place->type, name, false);
}

// A static function that the library gives its base, such as `WithCapacity`.
static Meaning inherited_static(Checker *checker, const Node *at, TypeId type, const Node *name) {
    Db *db = checker->db;
    Members members = {0};
    if (type_kind(db, type) == TYPE_NAMED && !type_has_contracts(db, type))
        members = named_members(db, members_find(db, type_underlying(db, type), name->text, false), true);
    ItemId first = members.count ? members.items[0].item : (ItemId){0};
    if (!first.hash || !item_in_library(db, first) || item_of(db, first)->kind != ITEM_FUNCTION)
        return report_no_member(checker, type, name, true);
    Meaning meaning = members_meaning(checker, at, name, members, NULL, NULL);
    meaning.heir = type;
    return meaning;
}

static bool needs_target(Db *db, ItemId member) {
    return !plan_current(db)->target.hash && item_in_library(db, member) &&
           symbol_is(item_of(db, member)->path, "BuildInfo.Current");
}

Meaning type_member(Checker *checker, const Node *at, TypeId type, const Node *name, PropertyUse *assigned) {
    Db *db = checker->db;
    TypeKind kind = type_kind(db, type);
    int part = kind == TYPE_ENUM || kind == TYPE_UNION ? shape_find(shape_of(db, type), name->text) : -1;
    if (part >= 0) name_log_part(checker, name, type, (size_t)part);
    if (part >= 0 && !require_access(checker, type_of(db, type)->item, name))
        return means_value(check_failed(checker, at));
    if (part >= 0 && kind == TYPE_UNION)
        return (Meaning){.kind = MEANING_VARIANT, .type = type, .index = (uint32_t)part};
    if (part >= 0) return means_value(with_index(draft_leaf(checker, EXPR_ENUM_MEMBER, at, type), (size_t)part));
    Members members = named_members(db, members_find(db, type, name->text, false), true);
    bool is_users = members.count && !item_in_library(db, members.items[0].item) && !symbol_is(name->text, "SizeOf");
    Draft *built_in = is_users ? NULL : builtin_type_member(checker, at, type, name->text);
    if (built_in) return means_value(built_in);
    if (!members.count) return inherited_static(checker, at, type, name);
    if (needs_target(db, members.items[0].item)) {
        Draft *failed =
            check_error(checker, at, DIAG_NO_BUILD_INFO, "`BuildInfo.Current` needs a target and a variant");
        report_help(db, "compile this as part of a target of a project's manifest");
        return means_value(failed);
    }
    if (kind == TYPE_INTERFACE && !item_is_type(db, members.items[0].item)) {
        return means_value(check_error(checker, at, DIAG_INVALID_CALL,
                                       "a static requirement is reached through a type that meets it, not through `%s`",
                                       show(checker, type)));
    }
    return members_meaning(checker, at, name, members, NULL, assigned);
}

static TypeId declared_generic(Db *db, ItemId item) {
    return type_declared(db, item, generics_identity(db, item));
}

// A variant of a generic union may leave the union's arguments to be inferred.
static Meaning generic_member(Checker *checker, const Node *node, Meaning generic) {
    const Node *name = node_child(node, 1);
    bool is_union = generic.item.hash && item_of(checker->db, generic.item)->kind == ITEM_UNION;
    int variant = is_union ? shape_find(type_shape(checker->db, (PartKey){.item = generic.item}), name->text) : -1;
    if (variant >= 0 && checker->name_log)
        name_log_part(checker, name, declared_generic(checker->db, generic.item), (size_t)variant);
    if (variant >= 0)
        return (Meaning){
            .kind = MEANING_VARIANT, .item = generic.item, .index = (uint32_t)variant, .arguments = generic.arguments};
    return means_value(check_error(checker, node_child(node, 0), DIAG_TYPE_ARGUMENTS,
                                   "%s needs its arguments before `.%s`", describe_meaning(checker, generic),
                                   spell(checker, name)));
}

// Where a member and a type share a name, `Name.X` means the type if X is one of its variants or static members.
static bool subject_means_type(Checker *checker, const Node *subject, const Node *name) {
    Db *db = checker->db;
    if (subject->kind != NODE_NAME || bindings_find(checker, subject->text) || !is_bare_member(checker, subject))
        return false;
    if (!name_is_type(checker, subject)) return false;
    Meaning meaning = name_meaning(checker, subject, true);
    if (meaning.kind != MEANING_TYPE) return true;
    bool has_variant =
        type_kind(db, meaning.type) != TYPE_STRUCT && shape_find(shape_of(db, meaning.type), name->text) >= 0;
    return has_variant || named_members(db, members_find(db, meaning.type, name->text, false), true).count;
}

static void name_log_subject(const Checker *checker, const Node *member, Meaning subject) {
    if (!checker->name_log) return;
    if (subject.kind == MEANING_MODULE) {
        name_log_target(checker, member, MENTION_MODULE_SUBJECT, (Site){0}, (TypeId){subject.module.hash});
    } else if (subject.kind == MEANING_VALUE) {
        name_log_target(checker, member, MENTION_VALUE_SUBJECT, (Site){0}, subject.value->type);
    } else if (subject.kind == MEANING_VARIANT) {
        name_log_target(checker, member, MENTION_VALUE_SUBJECT, (Site){0}, subject.type);
    } else {
        bool is_generic = subject.kind == MEANING_GENERIC && subject.item.hash;
        name_log_target(checker, member, MENTION_TYPE_SUBJECT, (Site){0},
                        is_generic ? declared_generic(checker->db, subject.item) : subject.type);
    }
}

Meaning check_member(Checker *checker, const Node *node, bool wants_type, PropertyUse *assigned) {
    const Node *written = node_child(node, 0);
    const Node *name = node_child(node, 1);
    if (name->kind != NODE_NAME) {
        if (checker->name_log) name_log_subject(checker, node, check_meaning(checker, written, NO_HINT, false));
        return means_value(check_failed(checker, node));
    }
    if (assigned && names_parameter(checker, node))
        return means_value(
            check_error(checker, node, DIAG_INVALID_ASSIGNMENT, "a parameter is a constant of the plan"));
    if (written->kind == NODE_WITH_UNIT && !node_present(node_child(written, 0)) && !symbol_is(name->text, "SizeOf"))
        return unit_member(checker, node);
    bool is_type_form =
        written->kind == NODE_REF && written->flags & NODE_PARENTHESIZED && symbol_is(name->text, "SizeOf");
    Meaning subject = check_meaning(checker, written, NO_HINT,
                                    wants_type || is_type_form || subject_means_type(checker, written, name));
    name_log_subject(checker, node, subject);
    switch (subject.kind) {
    case MEANING_MODULE: return module_member_meaning(checker, subject.module, name);
    case MEANING_TYPE: return type_member(checker, node, subject.type, name, assigned);
    case MEANING_GENERIC: return generic_member(checker, node, subject);
    default: return value_member(checker, node, meaning_as_operand(checker, written, subject, NO_HINT), name, assigned);
    }
}

static ItemId holding_impl(const Checker *checker) {
    ItemId holder = checker_holder(checker);
    bool is_inside = holder.hash && !SAME(holder, checker->item) && item_of(checker->db, holder)->kind == ITEM_IMPL;
    return is_inside && !item_is_type(checker->db, checker->item) ? holder : (ItemId){0};
}

bool is_bare_member(Checker *checker, const Node *name) {
    Db *db = checker->db;
    ItemId impl = holding_impl(checker);
    if (!impl.hash) return false;
    if (module_lookup(db, (NameKey){module_of_item(db, impl), item_of(db, impl)->path, name->text})->count) {
        return members_find(db, checker_self_type(checker), name->text, false).count != 0;
    }
    ItemId owner = impl_owner(db, impl);
    if (owner.hash && item_of(db, owner)->kind == ITEM_REGISTER && is_register_word(name->text)) return true;
    bool has_fields =
        owner.hash && item_of(db, owner)->kind != ITEM_ENUM && type_kind(db, checker_self_type(checker)) != TYPE_UNION;
    return has_fields && shape_find(type_shape(db, (PartKey){.item = owner}), name->text) >= 0;
}

Meaning bare_member(Checker *checker, const Node *name, PropertyUse *assigned) {
    Db *db = checker->db;
    TypeId self = checker_self_type(checker);
    Members members = members_find(db, self, name->text, false);
    bool has_instance_form =
        !members.count || named_members(db, members, false).count || !named_members(db, members, true).count;
    if (!has_instance_form) return type_member(checker, name, self, name, assigned);
    return value_member(checker, name, check_self(checker, name), name, assigned);
}
