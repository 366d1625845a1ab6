#include "queries/ide/offering.h"

#include "queries/declarations/rules.h"
#include "queries/foreign/foreign.h"
#include "queries/testing/testing.h"
#include "queries/types/declared.h"

bool offering_claim(Offering *offering, Symbol name) {
    Text spelling = db_text(offering->db, name);
    return spelling.size && spelling.bytes[0] != '<' && map_add(db_scratch(offering->db), &offering->seen, name.hash);
}

static void offer_word(Offering *offering, Text word, IdeKind kind, Text detail) {
    if (offering_claim(offering, db_symbol(offering->db, word)))
        ANSWER(offering->inquiry, symbols,
               (IdeSymbol){kind, text_copy(offering->inquiry->arena, word), .detail = detail});
}

// One space stands between each two.
static void offer_words(Offering *offering, const char *words, IdeKind kind) {
    for (size_t size; (size = strcspn(words, " ")); words += size + (words[size] == ' '))
        offer_word(offering, (Text){words, size}, kind, TEXT(""));
}

// The type of a binding is left out, as finding it may mean checking and evaluating.
static void offer(Offering *offering, Symbol name, const Mention *mention) {
    Db *db = offering->db;
    if (!offering_claim(offering, name)) return;
    IdeSymbol symbol = {describe_kind(db, mention), db_text(db, name),
                        .is_from_library = item_in_library(db, mention->target.item)};
    if (mention->kind != MENTION_ITEM || item_of(db, mention->target.item)->kind != ITEM_BINDING)
        symbol.detail = describe_declaration(offering->inquiry, mention);
    symbol.documentation = describe_documentation(offering->inquiry, mention);
    ANSWER(offering->inquiry, symbols, symbol);
}

static void offer_item(Offering *offering, ItemId item) {
    Mention mention = mention_of_item(item);
    offer(offering, item_of(offering->db, item)->name, &mention);
}

void offer_module(Offering *offering, ModuleId module) {
    Db *db = offering->db;
    FOR_EACH (entry, *module_index(db, module)) {
        NodeKind kind = item_of(db, entry->item)->kind;
        if (entry->owner.hash || kind == ITEM_TEST || kind == ITEM_MODULE) continue;
        if (kind == ITEM_UNIT && !offering->takes_units) continue;
        if (entry->name.hash && name_is_accessible(db, entry->item, offering->user)) offer_item(offering, entry->item);
    }
}

// The index suggests the names, and the checker's own lookup says which apply to the type.
static void offer_members_under(Offering *offering, NameKey key, TypeId type, bool wants_static) {
    Db *db = offering->db;
    FOR_EACH (entry, *module_index(db, key.module)) {
        if (!SAME(entry->owner, key.owner) || !entry->name.hash) continue;
        Members members = members_find(db, type, entry->name, true);
        FOR_EACH (member, members) {
            const Item *item = item_of(db, member->item);
            bool is_static = item_is_type(db, member->item) || item_root(db, member->item)->flags & NODE_STATIC;
            if (is_static != wants_static || item->kind == ITEM_INIT || item->kind == ITEM_FREE) continue;
            if (member_is_accessible(db, item->parent, entry->name, offering->user)) offer_item(offering, member->item);
        }
    }
}

void offer_parts(Offering *offering, TypeId type) {
    Db *db = offering->db;
    ItemId owner = type_of(db, type)->item;
    FOR_EACH (part, shape_of(db, type)->parts) {
        if (part->binding.hash || symbol_is(part->name, "_")) continue;
        if (member_is_accessible(db, owner, part->name, offering->user))
            offer(offering, part->name, &(Mention){.kind = MENTION_PART, .target = {owner, part->node}});
    }
}

static void offer_members(Offering *offering, TypeId type, bool wants_static) {
    Db *db = offering->db;
    const Type *head = type_of(db, type);
    bool has_variants = head->kind == TYPE_ENUM || head->kind == TYPE_UNION;
    if (has_variants == wants_static) offer_parts(offering, type);
    offer_members_under(offering, members_key(db, type, (Symbol){0}), type, wants_static);
    TypeList interfaces = head->kind == TYPE_PARAMETER   ? parameter_constraints(db, type)->interfaces
                          : head->kind == TYPE_INTERFACE ? *type_interfaces(db, type)
                                                         : NO_TYPES;
    FOR_EACH (interface, interfaces) {
        FOR_EACH (inherited, *type_interfaces(db, *interface))
            offer_members_under(offering, members_key(db, *inherited, (Symbol){0}), type, wants_static);
    }
    offer_members_under(offering, (NameKey){.module = module_core(db), .owner = db_symbol(db, TEXT("*"))}, type,
                        wants_static);
}

void offer_value_members(Offering *offering, TypeId type) {
    Db *db = offering->db;
    while (type_kind(db, type) == TYPE_REFERENCE) type = type_argument(db, type, 0);
    offer_members(offering, type, false);
    TypeId underlying = type_underlying(db, type);
    if (!SAME(underlying, type)) offer_members(offering, underlying, false);
    TypeId element = type_sequence_element(db, underlying);
    if (element.hash) {
        offer_word(offering, TEXT("Len"), IDE_PROPERTY, TEXT("uint"));
        offer_word(offering, TEXT("IsEmpty"), IDE_PROPERTY, TEXT("bool"));
        offer_members(offering, type_slice(db, element, true), false);
    }
    if (type_kind(db, underlying) == TYPE_REGISTER) offer_words(offering, "Read Write IsShadowKnown", IDE_METHOD);
    if (!type_is_map(db, underlying) && !type_is_set(db, underlying)) offer_words(offering, "SizeOf Ptr", IDE_PROPERTY);
}

void offer_type_members(Offering *offering, TypeId type) {
    offer_members(offering, type, true);
    offer_word(offering, TEXT("SizeOf"), IDE_PROPERTY, TEXT("uint"));
    if (number_is_integer(type_number_class(offering->db, type))) offer_words(offering, "Min Max Bits", IDE_CONSTANT);
}

static bool opens_scope(NodeKind kind) {
    return kind == NODE_BLOCK || kind == NODE_ARM || kind == NODE_FOR || kind == NODE_IF || kind == NODE_LAMBDA;
}

// The locals that a node declares before the offset, but for those in scopes that have ended by then.
static void offer_locals(Offering *offering, const FileItem *item, const Node *node, uint32_t offset) {
    NodeRef ref = NODE_IN_BODY + (NodeRef)(node - item->body.tree.items);
    NodeSpan span = file_item_span(item, ref);
    bool is_root = node == tree_root(item->body.tree);
    if (span.start >= offset || (opens_scope(node->kind) && span.end < offset && !is_root)) return;
    if (node->kind == NODE_BINDER && span.end >= offset) {
        FOR_CHILDREN (child, node, 1) offer_locals(offering, item, child, offset);
        return;
    }
    const Mention *mention = node->kind == NODE_NAME ? mention_of(offering->db, (Site){item->id, ref}) : NULL;
    if (mention && mention->flags & MENTION_DECLARES) offer(offering, node->text, mention);
    FOR_CHILDREN (child, node, 0) offer_locals(offering, item, child, offset);
}

void offer_item_scope(Offering *offering, const FileItem *item, uint32_t offset) {
    Db *db = offering->db;
    if (item->body.tree.count) offer_locals(offering, item, tree_root(item->body.tree), offset);
    FOR_EACH (mention, *item_mentions(db, item->id)) {
        if (mention->kind == MENTION_LOCAL && !(mention->node & NODE_IN_BODY))
            offer(offering, locate_node(db, mention->target)->text, mention);
    }
    FOR_EACH (generic, item_generics(db, item->id)->parameters)
        offer_word(offering, db_text(db, generic->name), IDE_GENERIC, TEXT(""));
    ItemId holder = item_of(db, item->id)->parent;
    if (holder.hash && item_of(db, holder)->kind == ITEM_PROPERTY) holder = item_of(db, holder)->parent;
    TypeId self = holder.hash && item_of(db, holder)->kind == ITEM_IMPL ? *impl_target(db, holder) : (TypeId){0};
    if (!self.hash) return;
    offer_members(offering, self, false);
    offer_members_under(offering, members_key(db, self, (Symbol){0}), self, true);
}

void offer_file_scope(Offering *offering) {
    Db *db = offering->db;
    FileId file = offering->inquiry->file;
    offer_module(offering, module_of_file(db, file));
    FOR_EACH (import, *file_imports(db, file))
        offer_word(offering, db_text(db, import->qualifier), IDE_MODULE, TEXT(""));
    if (testing_is_test_file(db, file)) offer_words(offering, "testing", IDE_MODULE);
    offer_module(offering, module_core(db));
}

void offer_built_ins(Offering *offering) {
    static const char KEYWORDS[] = "is not step unreachable iota register test init"
#define TOKEN(kind, description)
#define PUNCTUATION(kind, spelling)
#define KEYWORD(kind, spelling) " " spelling
#include "queries/syntax/lexer/tokens.def"
#undef TOKEN
#undef PUNCTUATION
#undef KEYWORD
        ;
    offering_claim(offering, db_symbol(offering->db, TEXT("_")));
    offer_words(offering, "Some None Ok Err", IDE_MEMBER);
    offer_words(offering, "len fill", IDE_FUNCTION);
    for (TypeKind kind = TYPE_BOOL; kind <= TYPE_FLOAT; kind++)
        offer_words(offering, primitive_spelling(kind), IDE_TYPE);
    offer_words(offering,
                "void string decimal decimal128 error any Self list map set vector matrix tensor RawPtr bit "
                "date time datetime duration",
                IDE_TYPE);
    offer_words(offering, KEYWORDS, IDE_KEYWORD);
}

void offer_attributes(Offering *offering) {
    for (size_t index = 0; attribute_name(index); index++) offer_words(offering, attribute_name(index), IDE_KEYWORD);
}

void offer_c_names(Offering *offering, Text written) {
    CNames names = c_names_visible(offering->db, offering->inquiry->file);
    FOR_EACH (name, names) {
        if (!text_starts_with(*name, written)) continue;
        Text next = {name->bytes + written.size, strcspn(name->bytes + written.size, ":")};
        offer_word(offering, next, written.size + next.size < name->size ? IDE_MODULE : IDE_TYPE, TEXT(""));
    }
    if (text_equal(written, TEXT("c::"))) offer_words(offering, "fn flex callback", IDE_KEYWORD);
}

void offer_imports(Offering *offering, Text written) {
    Db *db = offering->db;
    Text directory = {written.bytes, written.size ? written.size - 1 : 0};
    if (memmem(directory.bytes, directory.size, "..", 2) || text_starts_with(written, TEXT("/"))) return;
    for (Origin origin = ORIGIN_WORKSPACE; origin <= ORIGIN_LIBRARY; origin++) {
        FileId parent = file_id(db, origin, directory);
        FOR_EACH (entry, directory_listing(db, parent)->entries) {
            Text name = db_text(db, entry->name);
            ModuleId module = {file_in_directory(db, parent, name).hash};
            if (entry->is_directory && !SAME(module, module_core(db)) &&
                module_is_open_to(db, offering->inquiry->file, module))
                offer_word(offering, name, IDE_MODULE, TEXT(""));
        }
    }
}
