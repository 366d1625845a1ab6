#include "queries/values/explain.h"

#include "core/base/order.h"

#include <stdlib.h>

typedef Array(ValueMention) MentionList;

static ValueMention mention(Printing *printing, ValueMentionKind kind, uint64_t id, const char *name, Site site) {
    return (ValueMention){kind, id, text_copy(printing->arena, text_of(name)), place_of_site(printing->db, site)};
}

static ValueMention mention_value(Printing *printing, InstanceId value) {
    Db *db = printing->db;
    return mention(printing, MENTIONS_VALUE, value.hash, value_name(db, value), value_site(db, value));
}

static ValueMention mention_function(Printing *printing, InstanceId function) {
    Db *db = printing->db;
    const Instance *named = instance_of(db, function);
    Site site = named->kind < INSTANCE_FIRST_GENERATED ? site_of_item(named->item) : (Site){0};
    return mention(printing, MENTIONS_FUNCTION, function.hash, value_function_name(db, function), site);
}

ValueMentions explain_reads(Printing *printing, InstanceId value) {
    Db *db = printing->db;
    MentionList reads = {0};
    KeyList values = census_reads(db, value, QUERY_static_value);
    FOR_EACH (key, values) ARRAY_PUSH(printing->arena, &reads, mention_value(printing, (InstanceId){*key}));
    KeyList types = census_reads(db, value, QUERY_target_layout);
    FOR_EACH (key, types) {
        const char *name = db_format(db, "%s.SizeOf", type_show(db, (TypeId){*key}));
        ARRAY_PUSH(printing->arena, &reads, mention(printing, MENTIONS_SIZE, *key, name, (Site){0}));
    }
    return (ValueMentions){reads.items, reads.count};
}

// Where the function first names the value; nowhere if it does not. An instance names only what its definition cannot.
static Site find_use(Db *db, InstanceId function, InstanceId value) {
    bool is_instance = instance_of(db, function)->count && !instance_is_generic(db, function);
    Body body = body_of(db, function);
    FOR_EACH (expr, body.nodes) {
        if (expr->kind != EXPR_STATIC || is_instance != instance_is_generic(db, expr->instance)) continue;
        InstanceId named = instance_substitute(db, expr->instance, instance_arguments(db, function));
        if (SAME(named, value)) return body_site(&body, expr);
    }
    return (Site){0};
}

static ValueMentions find_readers(Printing *printing, const Census *census, InstanceId value) {
    Db *db = printing->db;
    MentionList readers = {0};
    FOR_EACH (other, census->values) {
        KeyList reads = census_reads(db, *other, QUERY_static_value);
        FOR_EACH (read, reads) {
            if (*read == value.hash) ARRAY_PUSH(printing->arena, &readers, mention_value(printing, *other));
        }
    }
    FOR_EACH (function, census->functions) {
        Site use = find_use(db, *function, value);
        if (!use.item.hash) continue;
        ARRAY_PUSH(printing->arena, &readers,
                   mention(printing, MENTIONS_FUNCTION, function->hash, value_function_name(db, *function), use));
    }
    return (ValueMentions){readers.items, readers.count};
}

static void find_prerequisites(Printing *printing, ValueExplanation *explanation) {
    Db *db = printing->db;
    Array(ValueReading) readings = {0};
    MentionList values = {0};
    Map seen = {0};
    PUSH(db, &values, explanation->value);
    *map_slot(db_scratch(db), &seen, explanation->value.id) = true;
    for (size_t i = 0; i < values.count; i++) {
        ValueMentions reads = explain_reads(printing, (InstanceId){values.items[i].id});
        FOR_EACH (read, reads) {
            ARRAY_PUSH(printing->arena, &readings, (ValueReading){values.items[i], *read});
            if (read->kind == MENTIONS_VALUE && map_add(db_scratch(db), &seen, read->id)) PUSH(db, &values, *read);
        }
    }
    explanation->prerequisites.items = readings.items;
    explanation->prerequisites.count = readings.count;
}

static int costliest_first(const void *left_item, const void *right_item) {
    const FunctionCost *left = left_item;
    const FunctionCost *right = right_item;
    if (left->steps != right->steps) return left->steps > right->steps ? -1 : 1;
    int order = text_compare(left->function.name, right->function.name);
    return order ? order : ORDER_OF(left->function.id, right->function.id);
}

static void find_costs(Printing *printing, ValueExplanation *explanation) {
    const ValueProfile *profile = value_profile(printing->db, (InstanceId){explanation->value.id});
    FunctionCost *costs = ARENA_NEW(printing->arena, FunctionCost, profile->count);
    for (size_t i = 0; i < profile->count; i++) {
        const CteCost *cost = &profile->items[i];
        bool is_root = cost->function.hash == explanation->value.id;
        costs[i] = (FunctionCost){is_root ? explanation->value : mention_function(printing, cost->function),
                                  cost->steps, cost->calls};
        explanation->steps += cost->steps;
    }
    if (profile->count) qsort(costs, profile->count, sizeof *costs, costliest_first);
    explanation->costs.items = costs;
    explanation->costs.count = profile->count;
}

ValueExplanation explain_value(Printing *printing, const Census *census, InstanceId value) {
    Db *db = printing->db;
    TypeId type = value_type(db, value);
    ValueExplanation explanation = {
        .value = mention_value(printing, value),
        .role = text_copy(printing->arena, text_of(value_role(db, value))),
        .type = text_copy(printing->arena, text_of(type.hash ? type_show(db, type) : "")),
        .text = text_copy(printing->arena, db_text(db, *value_preview(db, value))),
        .reads = explain_reads(printing, value),
        .readers = find_readers(printing, census, value),
    };
    find_costs(printing, &explanation);
    find_prerequisites(printing, &explanation);
    return explanation;
}

ValueExplanations explain_named(Printing *printing, Text name) {
    Census census = census_take(printing->db);
    InstanceList values = census_find(printing, &census, name);
    ValueExplanation *explanations = ARENA_NEW(printing->arena, ValueExplanation, values.count);
    for (size_t i = 0; i < values.count; i++) explanations[i] = explain_value(printing, &census, values.items[i]);
    return (ValueExplanations){explanations, values.count};
}
