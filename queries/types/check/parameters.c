// `config.name`: a parameter of the plan, which stands for a literal wherever nothing else is called `config`.
#include "queries/plan/plan.h"
#include "queries/types/check/checker.h"

bool names_parameter(Checker *checker, const Node *node) {
    if (node->kind != NODE_MEMBER) return false;
    const Node *subject = node_child(node, 0);
    if (subject->kind != NODE_NAME || checker->in_library || !symbol_is(subject->text, "config")) return false;
    return node_child(node, 1)->kind == NODE_NAME && !name_is_declared(checker, subject);
}

LiteralClass parameter_class(Checker *checker, const Node *node) {
    static const LiteralClass CLASSES[] = {[PARAMETER_NONE] = LITERAL_NONE,
                                           [PARAMETER_BOOLEAN] = LITERAL_BOOL,
                                           [PARAMETER_INTEGER] = LITERAL_INTEGER,
                                           [PARAMETER_FLOAT] = LITERAL_FRACTION,
                                           [PARAMETER_STRING] = LITERAL_STRING};
    if (!names_parameter(checker, node)) return LITERAL_NONE;
    return CLASSES[plan_parameter(checker->db, node_child(node, 1)->text)->kind];
}

static Draft *parameter_value(Checker *checker, const Node *node, TypeId type) {
    Db *db = checker->db;
    const Node *name = node_child(node, 1);
    const PlanParameter *parameter = plan_parameter(db, name->text);
    switch ((ParameterKind)parameter->kind) {
    case PARAMETER_BOOLEAN: return draft_integer(checker, node, type, integer_of(symbol_is(parameter->text, "true")));
    case PARAMETER_STRING: return draft_string(checker, node, parameter->text);
    case PARAMETER_INTEGER:
        return check_spelled_number(checker, node, NODE_INTEGER, db_text(db, parameter->text), type);
    case PARAMETER_FLOAT: return check_spelled_number(checker, node, NODE_FRACTION, db_text(db, parameter->text), type);
    case PARAMETER_NONE: break;
    }
    plan_report_unknown_parameter(db, node_site(checker, name), name->text);
    return check_failed(checker, node);
}

Draft *check_parameter(Checker *checker, const Node *node, TypeId type) {
    return with_flags(parameter_value(checker, node, type), EXPR_CONFIGURED);
}
