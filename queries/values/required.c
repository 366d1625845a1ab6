// Why a value is required, and what is then asked of it.
#include "queries/proofs/proofs.h"
#include "queries/report/report.h"
#include "queries/values/materialize.h"

Requirement value_requirement(Db *db, InstanceId instance) {
    const Instance *named = instance_of(db, instance);
    if (named->kind == INSTANCE_REQUIRED) return body_of(db, instance).requirement;
    if (item_of(db, named->item)->kind == ITEM_EXPRESSION) return REQUIRED_EVAL;
    return item_root(db, named->item)->flags & NODE_MUTABLE ? REQUIRED_MUTABLE_STATIC : REQUIRED_STATIC;
}

Site value_site(Db *db, InstanceId instance) {
    const Instance *named = instance_of(db, instance);
    if (named->kind == INSTANCE_REQUIRED) return (Site){named->item, body_of(db, instance).node};
    size_t nodes = item_body(db, named->item)->tree.count;
    return nodes ? (Site){named->item, NODE_IN_BODY + nodes - 1} : site_of_item(named->item);
}

static const char *owner_name(Db *db, InstanceId instance) {
    const Instance *named = instance_of(db, instance);
    if (item_of(db, named->item)->kind == ITEM_EXPRESSION) return "<expression>";
    if (!named->count) return item_spelling(db, named->item);
    return instance_show_briefly(db, instance_of_item(db, named->item, instance_arguments(db, instance)));
}

const char *value_name(Db *db, InstanceId instance) {
    const char *owner = owner_name(db, instance);
    if (instance_of(db, instance)->kind != INSTANCE_REQUIRED) return owner;
    Body body = body_of(db, instance);
    if (body.name.hash) return db_format(db, "%s.%s", owner, db_spelling(db, body.name));
    return value_role(db, instance);
}

const char *value_role(Db *db, InstanceId instance) {
    const char *role = "a constant in";
    switch (value_requirement(db, instance)) {
    case REQUIRED_STATIC:
    case REQUIRED_MUTABLE_STATIC: role = "the initializer of"; break;
    case REQUIRED_ENUM_VALUE: role = "the value of"; break;
    case REQUIRED_EXTENT: role = "an extent in"; break;
    case REQUIRED_WIDTH: role = "a width in"; break;
    case REQUIRED_CONTRACT: role = "a contract of"; break;
    case REQUIRED_DEFAULT: role = "the default of"; break;
    case REQUIRED_LAYOUT: role = "a layout modifier of"; break;
    case REQUIRED_SEGMENT: role = "a range in an array literal of"; break;
    case REQUIRED_INDEX: role = "a constant index in"; break;
    case REQUIRED_UNIT: role = "the metadata of"; break;
    case REQUIRED_EVAL: return "the expression given to `eval`";
    case REQUIRED_NOT:
    case REQUIRED_QUIETLY: break;
    }
    bool is_named = instance_of(db, instance)->kind != INSTANCE_REQUIRED || body_of(db, instance).name.hash;
    return db_format(db, "%s `%s`", role, is_named ? value_name(db, instance) : owner_name(db, instance));
}

void values_adopt_required(Db *db, InstanceId instance) {
    if (!instance.hash) return;
    proofs_adopt_definition(db, instance);
    if (instance_is_generic(db, instance)) return;
    report_adopt(db, static_value_ref(db, instance));
    Requirement requirement = value_requirement(db, instance);
    if (requirement == REQUIRED_STATIC || requirement == REQUIRED_MUTABLE_STATIC) {
        report_adopt(db, static_is_storable_ref(db, instance));
    }
}
