// Which expressions have no type of their own, and which types they can take.
#include "queries/types/check/checker.h"

#include <utf8proc.h>

static LiteralClass suffix_class(const Node *node) {
    switch (node->op) {
    case 'i': return LITERAL_SIGNED;
    case 'u': return LITERAL_UNSIGNED;
    case 'g': return LITERAL_FLOAT;
    case 'm': return LITERAL_DECIMAL;
    case 't': return LITERAL_CHAR;
    case 'r': return LITERAL_RUNE;
    default: return node->kind == NODE_INTEGER ? LITERAL_INTEGER : LITERAL_FRACTION;
    }
}

static bool is_number(LiteralClass class) {
    return class >= LITERAL_INTEGER && class <= LITERAL_DECIMAL;
}

// An integer takes the family of a fractional or suffixed partner, and a fraction that of a suffixed one.
static LiteralClass shared_class(LiteralClass left, LiteralClass right) {
    if (left == LITERAL_INTEGER && is_number(right)) return right;
    if (left == LITERAL_CHARACTER && right == LITERAL_CHAR) return right;
    return left == LITERAL_FRACTION && right == LITERAL_FLOAT ? right : left;
}

static LiteralClass operator_class(Checker *checker, const Node *node) {
    bool is_shift = node->op == OP_SHIFT_LEFT || node->op == OP_SHIFT_RIGHT;
    if (node->op > OP_SHIFT_RIGHT) return LITERAL_NONE;
    LiteralClass right = is_shift ? LITERAL_INTEGER : literal_class(checker, node_child(node, 1));
    if (!is_number(right)) return LITERAL_NONE;
    const Node *left = node_child(node, 0);
    // A long chain asks about each of its prefixes, so those answers are remembered.
    uint64_t key = (uintptr_t)left;
    uint64_t known = left->kind == NODE_BINARY ? map_get(&checker->literal_classes, key) : 0;
    LiteralClass class = known ? (LiteralClass)(known - 1) : literal_class(checker, left);
    if (!known && left->kind == NODE_BINARY)
        *map_slot(db_scratch(checker->db), &checker->literal_classes, key) = class + 1;
    return is_number(class) ? shared_class(class, right) : LITERAL_NONE;
}

static const Node *sole_argument(const Node *call) {
    return node_count(call) == 2 ? node_child(call, 1) : NULL;
}

static LiteralClass call_class(Checker *checker, const Node *node) {
    Symbol word = builtin_named(checker, node_child(node, 0));
    if (!word.hash || symbol_is(word, "len")) return LITERAL_NONE;
    if (symbol_is(word, "Some") && (!sole_argument(node) || !literal_class(checker, sole_argument(node))))
        return LITERAL_NONE;
    return LITERAL_CONSTRUCTED;
}

LiteralClass literal_class(Checker *checker, const Node *node) {
    switch (node->kind) {
    case NODE_INTEGER:
    case NODE_FRACTION: return suffix_class(node);
    case NODE_CHARACTER: return LITERAL_CHARACTER;
    case NODE_STRING: return LITERAL_STRING;
    case NODE_TRUE:
    case NODE_FALSE: return LITERAL_BOOL;
    case NODE_NULL: return LITERAL_CONSTRUCTED;
    case NODE_NAME:
        return symbol_is(node->text, "None") && builtin_named(checker, node).hash ? LITERAL_CONSTRUCTED : LITERAL_NONE;
    case NODE_MEMBER: return parameter_class(checker, node);
    case NODE_CALL: return call_class(checker, node);
    case NODE_BINARY: return operator_class(checker, node);
    case NODE_UNARY: {
        bool keeps_type = node->op == OP_PLUS || node->op == OP_NEGATE || node->op == OP_COMPLEMENT;
        LiteralClass class = keeps_type ? literal_class(checker, node_child(node, 0)) : LITERAL_NONE;
        return is_number(class) ? class : LITERAL_NONE;
    }
    case NODE_ARRAY:
        FOR_CHILDREN (element, node, 0) {
            if (element->kind != NODE_RANGE && !literal_class(checker, element)) return LITERAL_NONE;
        }
        return LITERAL_CONSTRUCTED;
    default: return LITERAL_NONE;
    }
}

static bool constructed_suits(Checker *checker, const Node *node, TypeId type) {
    Db *db = checker->db;
    TypeId element = type_sequence_element(db, type);
    if (node->kind == NODE_NULL) return type_kind(db, type) == TYPE_POINTER;
    if (node->kind == NODE_ARRAY) {
        if (type_kind(db, type) != TYPE_ARRAY && !is_core(checker, type, CORE_DYNAMIC_ARRAY)) {
            return !node_count(node) && (element.hash || type_is_map(db, type) || type_is_set(db, type));
        }
        bool has_segment = false;
        FOR_CHILDREN (written, node, 0) {
            has_segment |= written->kind == NODE_RANGE;
            if (written->kind != NODE_RANGE && !literal_suits(checker, written, element)) return false;
        }
        return type_kind(db, type) != TYPE_ARRAY || has_segment ||
               SAME(type_argument(db, type, 1), type_constant(db, node_count(node)));
    }
    Symbol word = node->kind == NODE_NAME ? node->text : node_child(node, 0)->text;
    if (symbol_is(word, "fill")) return element.hash || is_core(checker, type, CORE_STRING);
    if (symbol_is(word, "Ok") || symbol_is(word, "Err")) return is_core(checker, type, CORE_RESULT);
    if (!is_core(checker, type, CORE_OPTION)) return false;
    return node->kind == NODE_NAME || !sole_argument(node) ||
           literal_suits(checker, sole_argument(node), type_argument(db, type, 0));
}

static bool character_fits_char(Checker *checker, const Node *node) {
    Text text = db_text(checker->db, node->text);
    utf8proc_int32_t scalar = 0;
    utf8proc_iterate((const utf8proc_uint8_t *)text.bytes, (utf8proc_ssize_t)text.size, &scalar);
    return scalar <= UINT8_MAX;
}

bool literal_suits(Checker *checker, const Node *node, TypeId type) {
    Db *db = checker->db;
    type = type_underlying(db, type);
    NumberClass number = type_is_long_double(db, type) ? NUMBER_FLOAT : type_number_class(db, type);
    switch (literal_class(checker, node)) {
    case LITERAL_NONE: break;
    case LITERAL_INTEGER: return number != NUMBER_NONE;
    case LITERAL_SIGNED: return number == NUMBER_SIGNED;
    case LITERAL_UNSIGNED: return number == NUMBER_UNSIGNED;
    case LITERAL_FRACTION: return number == NUMBER_FLOAT || number == NUMBER_DECIMAL;
    case LITERAL_FLOAT: return number == NUMBER_FLOAT;
    case LITERAL_DECIMAL: return number == NUMBER_DECIMAL;
    case LITERAL_CHAR: return type.hash == TYPE_CHAR;
    case LITERAL_RUNE: return type.hash == TYPE_RUNE;
    case LITERAL_CHARACTER:
        return type.hash == TYPE_RUNE || (type.hash == TYPE_CHAR && character_fits_char(checker, node));
    case LITERAL_STRING: return is_core(checker, type, CORE_STRING);
    case LITERAL_BOOL: return type.hash == TYPE_BOOL;
    case LITERAL_CONSTRUCTED: return constructed_suits(checker, node, type);
    }
    return false;
}

static TypeId class_default(Db *db, LiteralClass class) {
    switch (class) {
    case LITERAL_INTEGER:
    case LITERAL_SIGNED: return PRIMITIVE(TYPE_INT);
    case LITERAL_UNSIGNED: return UINT;
    case LITERAL_FRACTION:
    case LITERAL_DECIMAL: return type_core(db, CORE_DECIMAL, NO_TYPES);
    case LITERAL_FLOAT: return PRIMITIVE(TYPE_FLOAT);
    case LITERAL_CHAR: return PRIMITIVE(TYPE_CHAR);
    case LITERAL_RUNE:
    case LITERAL_CHARACTER: return PRIMITIVE(TYPE_RUNE);
    case LITERAL_STRING: return type_core(db, CORE_STRING, NO_TYPES);
    case LITERAL_BOOL: return BOOL;
    case LITERAL_NONE:
    case LITERAL_CONSTRUCTED: break;
    }
    return NO_HINT;
}

void literals_share(Checker *checker, SharedLiterals *shared, const Node *literal) {
    if (shared->type.hash && literal_suits(checker, literal, shared->type)) return;
    TypeId type = literal_default(checker, literal);
    if (type.hash && (!shared->sample || literal_suits(checker, shared->sample, type)))
        *shared = (SharedLiterals){type, literal};
}

static TypeId bound_type(Checker *checker, const Node *bound) {
    InstanceId value = check_required(checker, bound, NO_HINT, REQUIRED_SEGMENT);
    return value.hash ? body_of(checker->db, value).result : NO_HINT;
}

TypeId literal_element_default(Checker *checker, const Node *array) {
    SharedLiterals shared = {0};
    FOR_CHILDREN (element, array, 0) {
        if (element->kind != NODE_RANGE) {
            if (literal_class(checker, element)) literals_share(checker, &shared, element);
            continue;
        }
        FOR_CHILDREN (bound, element, 0) {
            if (!node_present(bound)) continue;
            if (!literal_class(checker, bound)) return bound_type(checker, bound);
            literals_share(checker, &shared, bound);
        }
    }
    return shared.type;
}

static TypeId array_default(Checker *checker, const Node *node) {
    TypeId element = literal_element_default(checker, node);
    FOR_CHILDREN (entry, node, 0) {
        if (entry->kind == NODE_RANGE && element.hash) return check_array(checker, node, NO_HINT)->type;
    }
    return type_array(checker->db, element, node_count(node));
}

TypeId literal_default(Checker *checker, const Node *node) {
    Db *db = checker->db;
    LiteralClass class = literal_class(checker, node);
    if (class != LITERAL_CONSTRUCTED) return class_default(db, class);
    if (node->kind == NODE_ARRAY) return array_default(checker, node);
    if (node->kind != NODE_CALL || !symbol_is(node_child(node, 0)->text, "Some")) return NO_HINT;
    return type_core(db, CORE_OPTION, TYPES(literal_default(checker, node_child(node, 1))));
}

TypeId literal_shared_default(Checker *checker, const Node *left, const Node *right) {
    LiteralClass class = shared_class(literal_class(checker, left), literal_class(checker, right));
    if (class != LITERAL_CONSTRUCTED) return class_default(checker->db, class);
    TypeId type = literal_default(checker, left);
    return type.hash ? type : literal_default(checker, right);
}

TypeId literal_type(Checker *checker, const Node *node, TypeId hint) {
    return hint.hash && literal_suits(checker, node, hint) ? hint : literal_default(checker, node);
}
