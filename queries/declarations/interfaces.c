// Conformance to interfaces, and agreement among the requirements that an interface inherits.
#include "queries/declarations/rules.h"
#include "queries/ownership/ownership.h"

// A member of an interface with `Self` put in, and the entry after `implements` that brought it.
typedef struct {
    Member member;
    TypeId interface;
    const Node *entry;
} Required;

typedef Array(Required) Requirements;

static void add_requirements(Db *db, Requirements *all, TypeId interface, TypeId self, const Node *entry) {
    TypeArray arguments = {0};
    FOR_EACH (argument, type_arguments(db, interface)) PUSH(db, &arguments, *argument);
    PUSH(db, &arguments, self);
    const ItemList *members = item_children(db, type_of(db, interface)->item);
    FOR_EACH (member, *members) {
        NodeKind kind = item_of(db, *member)->kind;
        if (kind != ITEM_FUNCTION && kind != ITEM_PROPERTY) continue;
        if (item_generics(db, *member)->parameters.count != arguments.count) continue;
        PUSH(db, all, (Required){{*member, {arguments.items, arguments.count}}, interface, entry});
    }
}

// Those of every interface in the list and of what they inherit, each interface once. Reports one listed twice.
static Requirements listed_requirements(const Declaration *declaration, const Node *list, TypeId self) {
    Db *db = declaration->db;
    Requirements all = {0};
    Map listed = {0};
    Map reached = {0};
    const TypeList *written = declared_interfaces(db, declaration->id);
    for (size_t i = 0; i < written->count; i++) {
        TypeId interface = type_substitute(db, written->items[i], NO_TYPES);
        if (!interface.hash) continue;
        if (!map_add(db_scratch(db), &listed, interface.hash)) {
            report(db, DIAG_REPEATED_INTERFACE, declaration_site(declaration, node_child(list, i)),
                   "`%s` is listed twice", type_show(db, interface));
        }
        const TypeList *inherited = type_interfaces(db, interface);
        FOR_EACH (each, *inherited) {
            if (map_add(db_scratch(db), &reached, each->hash))
                add_requirements(db, &all, *each, self, node_child(list, i));
        }
    }
    return all;
}

static bool is_function(Db *db, Member member) {
    return item_of(db, member.item)->kind == ITEM_FUNCTION;
}

// Whether nothing has been reported about its types.
static bool is_resolved(Db *db, Member member) {
    if (is_function(db, member)) return item_signature(db, member.item)->flags & SIGNATURE_VALID;
    if (item_of(db, member.item)->kind != ITEM_PROPERTY) return true;
    const ItemList *accessors = item_children(db, member.item);
    FOR_EACH (accessor, *accessors) {
        if (!(item_signature(db, *accessor)->flags & SIGNATURE_VALID)) return false;
    }
    return binding_type(db, member.item)->hash;
}

// The functions below say how `found` first differs from `wanted`, in scratch memory; NULL if it does not.

static const char *type_difference(Db *db, const char *what, Member found, TypeId has, Member wanted, TypeId needs) {
    has = type_substitute(db, has, found.arguments);
    needs = type_substitute(db, needs, wanted.arguments);
    if (SAME(has, needs) || !has.hash || !needs.hash) return NULL;
    return db_format(db, "%s is `%s`, not `%s`", what, type_show(db, has), type_show(db, needs));
}

static const char *function_difference(Db *db, Member found, Member wanted) {
    const Signature *has = item_signature(db, found.item);
    const Signature *needs = item_signature(db, wanted.item);
    if (item_generics(db, found.item)->parameters.count != found.arguments.count) return "it has type parameters";
    if (has->parameters.count != needs->parameters.count) {
        return db_format(db, "it takes %zu parameter%s, not %zu", has->parameters.count,
                         has->parameters.count == 1 ? "" : "s", needs->parameters.count);
    }
    for (size_t i = 0; i < has->parameters.count; i++) {
        const Parameter *own = &has->parameters.items[i];
        const char *what = db_format(db, "parameter `%s`", db_spelling(db, own->name));
        const char *difference = type_difference(db, what, found, own->type, wanted, needs->parameters.items[i].type);
        if (difference) return difference;
        if (own->consumes != needs->parameters.items[i].consumes)
            return db_format(db, "%s %s `->`", what, own->consumes ? "has" : "lacks");
    }
    if (has->flags & ~needs->flags & SIGNATURE_UNSAFE) return "it is unsafe";
    return type_difference(db, "its result", found, has->result, wanted, needs->result);
}

static Member accessor_of(Db *db, Member property, NodeKind kind) {
    return (Member){property_accessor(db, property.item, kind), property.arguments};
}

static const char *property_difference(Db *db, Member found, Member wanted) {
    const char *difference =
        type_difference(db, "its type", found, *binding_type(db, found.item), wanted, *binding_type(db, wanted.item));
    if (difference) return difference;
    if (accessor_of(db, wanted, ITEM_GETTER).item.hash && !accessor_of(db, found, ITEM_GETTER).item.hash)
        return "it has no getter";
    Member has = accessor_of(db, found, ITEM_SETTER);
    Member needs = accessor_of(db, wanted, ITEM_SETTER);
    if (!needs.item.hash) return NULL;
    if (!has.item.hash) return "it has no setter";
    return type_difference(db, "the result of its setter", has, item_signature(db, has.item)->result, needs,
                           item_signature(db, needs.item)->result);
}

static const char *member_difference(Db *db, Member found, Member wanted) {
    if (item_of(db, found.item)->kind != item_of(db, wanted.item)->kind) {
        return db_format(db, "it is %s, not %s", declaration_describe(db, found.item),
                         declaration_describe(db, wanted.item));
    }
    bool is_static = item_root(db, found.item)->flags & NODE_STATIC;
    if (is_static != ((item_root(db, wanted.item)->flags & NODE_STATIC) != 0))
        return is_static ? "it is static" : "it is not static";
    return is_function(db, found) ? function_difference(db, found, wanted) : property_difference(db, found, wanted);
}

static void report_mismatch(Db *db, ItemId found, const Required *required, const char *difference) {
    report(db, DIAG_REQUIREMENT_MISMATCH, site_of_item(found), "`%s` does not meet its requirement in `%s`: %s",
           item_spelling(db, found), type_show(db, required->interface), difference);
    report_related(db, site_of_item(required->member.item), "the requirement");
}

static void check_receiver(Db *db, Member found, const Required *required) {
    Member wanted = required->member;
    if (!is_function(db, wanted)) {
        wanted = accessor_of(db, wanted, ITEM_GETTER);
        found = accessor_of(db, found, ITEM_GETTER);
        if (!wanted.item.hash) return;
    }
    const Signature *needs = item_signature(db, wanted.item);
    if (!needs->receiver.hash || needs->flags & SIGNATURE_MUTATING || !receiver_is_mutable(db, found.item)) return;
    report_mismatch(db, found.item, required, "it changes `self`, but the requirement promises a shared receiver");
    if (is_function(db, wanted)) report_help(db, "a requirement that may change its receiver is a `mut fn`");
}

// The type's members of the requirement's name. A field is none.
static Members candidates_for(Db *db, TypeId self, const Required *required) {
    Members members = members_find(db, self, item_of(db, required->member.item)->name, false);
    Members candidates = {0};
    FOR_EACH (member, members) {
        const Item *item = item_of(db, member->item);
        bool is_field = item->kind == ITEM_BINDING && !binding_is_static(db, member->item);
        if (!is_field && item->kind != ITEM_INIT) PUSH(db, &candidates, *member);
    }
    return candidates;
}

// Whether nothing more is to be said of the requirement. Notes the member that meets it in `used`.
static bool is_settled(Db *db, TypeId self, const Required *required, Map *used) {
    if (!is_resolved(db, required->member)) return true;
    Members candidates = candidates_for(db, self, required);
    FOR_EACH (candidate, candidates) {
        if (!is_resolved(db, *candidate)) return true;
        if (member_difference(db, *candidate, required->member)) continue;
        *map_slot(db_scratch(db), used, candidate->item.hash) = true;
        check_receiver(db, *candidate, required);
        return true;
    }
    return false;
}

static void report_unmet(const Declaration *declaration, TypeId self, const Required *required, const Map *used) {
    Db *db = declaration->db;
    Members candidates = candidates_for(db, self, required);
    FOR_EACH (candidate, candidates) {
        if (map_get(used, candidate->item.hash) || item_in_library(db, candidate->item)) continue;
        report_mismatch(db, candidate->item, required, member_difference(db, *candidate, required->member));
        return;
    }
    Symbol name = item_of(db, required->member.item)->name;
    report(db, DIAG_MISSING_REQUIREMENT, declaration_site(declaration, required->entry),
           "`%s` lacks %s `%s` that `%s` requires", type_show(db, self),
           is_function(db, required->member) ? "the method" : "the property", db_spelling(db, name),
           type_show(db, required->interface));
    report_related(db, site_of_item(required->member.item), "the requirement");
    if (shape_find(shape_of(db, self), name) >= 0) report_note(db, "a field never meets a requirement");
}

void rule_conformance(const Declaration *declaration) {
    Db *db = declaration->db;
    const Node *list = declaration_part(declaration, 1);
    TypeId self = node_count(list) ? *impl_target(db, declaration->id) : (TypeId){0};
    if (!self.hash) return;
    Requirements all = listed_requirements(declaration, list, self);
    // An overload that meets one requirement is not blamed for differing from another.
    Requirements unmet = {0};
    Map used = {0};
    FOR_EACH (required, all) {
        if (!is_settled(db, self, required, &used)) PUSH(db, &unmet, *required);
    }
    FOR_EACH (required, unmet) report_unmet(declaration, self, required, &used);
}

static const char *requirement_conflict(Db *db, Member later, Member earlier) {
    const char *difference = member_difference(db, later, earlier);
    if (difference) return difference;
    if (!is_function(db, later)) return member_difference(db, earlier, later) ? "its accessors differ" : NULL;
    uint64_t flags = item_signature(db, later.item)->flags ^ item_signature(db, earlier.item)->flags;
    return flags & SIGNATURE_MUTATING ? "only one of them is a `mut fn`" : NULL;
}

static void compare_requirements(const Declaration *declaration, const Required *later, const Required *earlier) {
    Db *db = declaration->db;
    // A conflict within one interface is reported there.
    const char *conflict =
        later->entry == earlier->entry ? NULL : requirement_conflict(db, later->member, earlier->member);
    if (!conflict) return;
    Site site = later->entry ? declaration_site(declaration, later->entry) : site_of_item(later->member.item);
    report(db, DIAG_REQUIREMENTS_CONFLICT, site, "`%s` of `%s` conflicts with that of `%s`: %s",
           db_spelling(db, item_of(db, later->member.item)->name), type_show(db, later->interface),
           type_show(db, earlier->interface), conflict);
    report_related(db, site_of_item(earlier->member.item), "the earlier requirement");
}

// The first requirement that has had this key.
static const Required *first_with(Db *db, Map *firsts, uint64_t key, Requirements all, const Required *required) {
    uint64_t *slot = map_slot(db_scratch(db), firsts, key);
    if (!*slot) *slot = (uint64_t)(required - all.items) + 1;
    return &all.items[*slot - 1];
}

void rule_inheritance(const Declaration *declaration) {
    Db *db = declaration->db;
    const Node *list = declaration_part(declaration, 0);
    if (!node_count(list)) return;
    TypeId interface = declared_self(db, declaration->id);
    Type head = {.kind = TYPE_PARAMETER, .index = type_of(db, interface)->count, .item = declaration->id};
    TypeId self = type_make(db, head, NO_TYPES);
    Requirements all = listed_requirements(declaration, list, self);
    add_requirements(db, &all, interface, self, NULL);
    Map firsts = {0};
    FOR_EACH (required, all) {
        if (!is_resolved(db, required->member)) continue;
        uint64_t name = item_of(db, required->member.item)->name.hash;
        const Required *earlier = first_with(db, &firsts, name, all, required);
        if (is_function(db, required->member) && is_function(db, earlier->member))
            earlier = first_with(db, &firsts, (name ^ overload_identity(db, required->member)) | 1, all, required);
        compare_requirements(declaration, required, earlier);
    }
}
