// `a x b`. It is written out as loops over ordinary arithmetic, so that `try`, units, contracts, guarantees and the
// safety mode treat it as they do `*` and `+`.
#include "queries/types/check/checker.h"
#include "queries/types/dependent.h"

typedef struct {
    Checker *checker;
    const Node *at;
    Drafts prelude;
    uint32_t row, column, inner; // the counters; a vector has no column
} Product;

static bool can_multiply(Db *db, const Type *left, const Type *right) {
    if (left->core != CORE_MATRIX || (right->core != CORE_MATRIX && right->core != CORE_VECTOR)) return false;
    TypeId one = left->arguments[0];
    TypeId other = right->arguments[0];
    bool has_unit = type_unit(db, one).hash || type_unit(db, other).hash;
    return type_has_arithmetic(db, one) && type_has_arithmetic(db, other) && (has_unit || SAME(one, other)) &&
           types_may_agree(db, left->arguments[2], right->arguments[1]);
}

// Where a template cannot tell that the inner dimensions agree, this makes each instance test it.
static Draft *with_row_count(Checker *checker, Draft *operand, TypeId extent) {
    Db *db = checker->db;
    const Type *type = type_of(db, operand->type);
    if (SAME(type->arguments[1], extent)) return operand;
    TypeId *arguments = arena_copy(db_scratch(db), type->arguments, type->count * sizeof *arguments);
    arguments[1] = extent;
    return coerce(checker, operand, type_core(db, type->core, (TypeList){arguments, type->count}), false);
}

static Draft *declare(Product *product, Drafts *statements, Draft *value, uint32_t flags) {
    uint32_t local = hidden_local(product->checker, product->at, value->type, flags);
    PUSH(product->checker->db, statements, draft_let(product->checker, product->at, local, value));
    return draft_local(product->checker, product->at, local);
}

// The array inside an operand, which is evaluated once.
static Draft *bind_items(Product *product, Draft *operand) {
    Checker *checker = product->checker;
    if (!draft_is_lasting(checker, operand))
        return draft_field(checker, product->at, declare(product, &product->prelude, as_value(checker, operand), 0), 0);
    Draft *reference = declare(product, &product->prelude, draft_borrow(checker, operand, false), 0);
    return draft_field(checker, product->at, draft_dereference(checker, product->at, reference), 0);
}

// The array itself if there is no such counter.
static Draft *item(const Product *product, Draft *array, uint32_t counter) {
    Checker *checker = product->checker;
    if (!counter) return array;
    Draft *index = as_value(checker, draft_local(checker, product->at, counter));
    TypeId element = type_argument(checker->db, array->type, 0);
    return with_flags(DRAFT(checker, EXPR_ELEMENT, product->at, element, array, index), EXPR_TRUSTED);
}

static Draft *repeat(const Product *product, uint32_t counter, TypeId extent, Draft *body) {
    Checker *checker = product->checker;
    const Node *at = product->at;
    if (!counter) return body;
    Draft *count = draft_leaf(checker, EXPR_SIZE_OF, at, UINT);
    count->operand = type_make(checker->db, (Type){.kind = TYPE_ARRAY}, TYPES(PRIMITIVE(TYPE_BYTE), extent));
    Draft *loop = DRAFT(checker, EXPR_FOR_RANGE, at, VOID, draft_integer(checker, at, UINT, integer_of(0)), count, NULL,
                        DRAFT(checker, EXPR_BLOCK, at, VOID, body));
    return with_flags(with_index(loop, counter), EXPR_EXCLUSIVE);
}

// One element of the result. Only the finished sum must meet the contracts of its type.
static Draft *sum_of_terms(Product *product, Draft *const factors[2], TypeId extent, TypeId element) {
    Checker *checker = product->checker;
    const Node *at = product->at;
    Drafts steps = {0};
    Draft *sum =
        declare(product, &steps, default_value(checker, at, type_underlying(checker->db, element)), LOCAL_MUTABLE);
    Draft *term = check_operation(checker, at, OP_MULTIPLY, as_underlying(checker, factors[0]),
                                  as_underlying(checker, factors[1]));
    Draft *addition = DRAFT(checker, EXPR_ASSIGN, at, VOID, sum, check_operation(checker, at, OP_ADD, sum, term));
    PUSH(checker->db, &steps, repeat(product, product->inner, extent, addition));
    return with_prelude(checker, steps, constrain_number(checker, as_value(checker, sum), element));
}

static Draft *multiply(Checker *checker, const Node *at, Draft *left, Draft *right) {
    Db *db = checker->db;
    const TypeId *rows = type_of(db, left->type)->arguments;
    right = with_row_count(checker, right, rows[2]);
    const Type *columns = type_of(db, right->type);
    bool is_matrix = columns->core == CORE_MATRIX;
    Product product = {checker, at, .row = hidden_local(checker, at, UINT, 0),
                       .column = is_matrix ? hidden_local(checker, at, UINT, 0) : 0,
                       .inner = hidden_local(checker, at, UINT, 0)};
    Draft *factors[2];
    factors[0] = item(&product, item(&product, bind_items(&product, left), product.row), product.inner);
    factors[1] = item(&product, item(&product, bind_items(&product, right), product.inner), product.column);
    bool has_unit = type_unit(db, factors[0]->type).hash || type_unit(db, factors[1]->type).hash;
    TypeId element = has_unit ? quantity_result(checker, at, OP_MULTIPLY, factors) : rows[0];
    if (!element.hash) return check_failed(checker, at);

    TypeId width = is_matrix ? columns->arguments[2] : NO_HINT;
    TypeId type = type_core(db, columns->core, is_matrix ? TYPES(element, rows[1], width) : TYPES(element, rows[1]));
    Draft *result = declare(&product, &product.prelude, draft_vacant(checker, at, type), LOCAL_MUTABLE);
    Draft *cell = item(&product, item(&product, draft_field(checker, at, result, 0), product.row), product.column);
    Draft *store = DRAFT(checker, EXPR_ASSIGN, at, VOID, cell, sum_of_terms(&product, factors, rows[2], element));
    Draft *loops = repeat(&product, product.row, rows[1], repeat(&product, product.column, width, store));
    PUSH(db, &product.prelude, loops);
    return with_prelude(checker, product.prelude, as_value(checker, result));
}

Draft *check_matrix_product(Checker *checker, const Node *node) {
    Db *db = checker->db;
    Draft *left = check_operand(checker, node_child(node, 0), NO_HINT);
    Draft *right = check_operand(checker, node_child(node, 1), NO_HINT);
    if (draft_failed(left) || draft_failed(right)) return check_failed(checker, node);
    if (can_multiply(db, type_of(db, left->type), type_of(db, right->type)))
        return multiply(checker, node, left, right);
    Draft *failed = check_error(checker, node, DIAG_INVALID_OPERAND, "`x` cannot multiply `%s` by `%s`",
                                show(checker, left->type), show(checker, right->type));
    report_note(
        db, "it takes a matrix, then a matrix or a vector of the same numbers, and the inner dimensions must agree");
    return failed;
}
