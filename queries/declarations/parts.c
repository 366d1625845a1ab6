// The fields of structs, the variants of unions and the members of enums.
#include "queries/declarations/rules.h"
#include "queries/types/dependent.h"
#include "queries/values/values.h"

static bool is_space(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\n';
}

// Tag = { key ":" '"' value '"' }. NULL if it is well formed.
static const char *tag_fault(Text tag) {
    const char *end = tag.bytes + tag.size;
    for (const char *next = tag.bytes;; next++) {
        while (next < end && is_space(*next)) next++;
        if (next == end) return NULL;
        const char *key = next;
        while (next < end && !is_space(*next) && *next != ':' && *next != '"') next++;
        if (next == key) return "a key is missing";
        if (end - next < 2 || next[0] != ':' || next[1] != '"') return "a key must be followed directly by `:\"`";
        for (next += 2; next < end && *next != '"'; next++) next += *next == '\\' && next + 1 < end;
        if (next == end) return "a value has no closing `\"`";
    }
}

void rule_struct(const Declaration *declaration) {
    Db *db = declaration->db;
    FOR_CHILDREN (field, declaration_part(declaration, 0), 0) {
        const Node *tag = node_child(field, 3);
        const char *fault = tag->kind == NODE_STRING ? tag_fault(db_text(db, tag->text)) : NULL;
        if (!fault) continue;
        report(db, DIAG_INVALID_TAG, declaration_site(declaration, tag), "this tag is malformed: %s", fault);
        report_help(db, "a tag is pairs of the form `key:\"value\"`");
    }
}

static void check_default_marks(const Declaration *declaration) {
    Db *db = declaration->db;
    const Node *first = NULL;
    FOR_CHILDREN (part, declaration_part(declaration, 0), 0) {
        if (!(part->flags & NODE_DEFAULT)) continue;
        if (!first) {
            first = part;
            continue;
        }
        report(db, DIAG_INVALID_DEFAULT_MARK, declaration_site(declaration, part), "`%s` already has a default",
               item_spelling(db, declaration->id));
        report_related(db, declaration_site(declaration, first), "marked `default` here");
    }
}

void rule_union(const Declaration *declaration) {
    Db *db = declaration->db;
    check_default_marks(declaration);
    const Shape *shape = type_shape(db, (PartKey){.item = declaration->id});
    if (shape->default_part < 0) return;
    TypeId payload = *declared_part_type(db, (PartKey){declaration->id, 0, (uint32_t)shape->default_part});
    // Whether a generic payload has a default is settled for each instance.
    if (type_is_generic(db, payload) || !type_has(db, payload, TRAIT_VALID)) return;
    if (type_has_default(db, type_substitute(db, payload, NO_TYPES))) return;
    const Part *variant = &shape->parts.items[shape->default_part];
    report(db, DIAG_INVALID_DEFAULT_MARK, (Site){declaration->id, variant->node},
           "`%s` cannot be the default, as its payload has no default value", db_spelling(db, variant->name));
}

void declarations_check_enum_widths(Db *db, ItemId item, TypeList arguments) {
    if (!declared_base(db, item)->bits) return;
    unsigned bits =
        type_bit_width(db, type_declared(db, item, arguments.count ? arguments : generics_identity(db, item)));
    const Shape *shape = type_shape(db, (PartKey){.item = item});
    for (uint32_t i = 0; i < shape->parts.count; i++) {
        InstanceId member = *declared_enum_value(db, (PartKey){item, 0, i});
        if (!member.hash || instance_is_generic(db, member) != (arguments.count != 0)) continue;
        member = instance_substitute(db, member, arguments);
        Integer value;
        if (!member.hash || !value_integer(db, member, &value) || integer_magnitude_bits(value) <= bits) continue;
        report(db, DIAG_INVALID_ENUM, (Site){item, shape->parts.items[i].node}, "%s does not fit `bit[%u]`",
               integer_show(db_scratch(db), value).bytes, bits);
        report_label(db, "the largest value is %s", integer_show(db_scratch(db), integer_mask(bits)).bytes);
    }
}

void rule_enum(const Declaration *declaration) {
    Db *db = declaration->db;
    check_default_marks(declaration);
    unsigned bits = (unsigned)declared_base(db, declaration->id)->bits;
    declarations_check_enum_widths(db, declaration->id, NO_TYPES);
    if (declaration->root->flags & NODE_IS_ERROR && (bits || node_present(declaration_part(declaration, 2)))) {
        report(db, DIAG_INVALID_ENUM, site_of_item(declaration->id), "an open enum cannot be an error type");
        report_note(db, "a `bit[N]` or `extern` enum has values that are none of its members");
    }
}
