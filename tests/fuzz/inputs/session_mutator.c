// Mutates an editor's session, with a message on each line, by whole messages and by the values in them.
#include "mutator.h"

#include "core/diagnostics/json.h"
#include "daemon/editor/editor.h"

#include <stdlib.h>

enum { RESHAPED_ONE_IN = 8, NEARBY = 40 };

static const char *const ODD_VALUES[] = {
    "null", "true", "-1", "0.5", "2147483648", "4294967296", "9223372036854775807", "\"\"", "\"\\u0000\"", "[]", "{}"};

typedef struct {
    json_t *object;
    const char *key;
} Member;

typedef Array(Member) Members;

static void gather(Arena *arena, json_t *value, Members *members) {
    const char *key;
    json_t *member;
    json_object_foreach(value, key, member) {
        ARRAY_PUSH(arena, members, (Member){value, key});
        gather(arena, member, members);
    }
    for (size_t i = 0; i < json_array_size(value); i++) gather(arena, json_array_get(value, i), members);
}

// NULL if the donor has no member of that name in the message that is picked.
static json_t *borrow(Mutator *mutator, Text donor, const char *key) {
    Text line = mutator_pick_lines(mutator, donor, 1);
    json_t *message = json_loadb(line.bytes, line.size, JSON_ALLOW_NUL, NULL);
    Members members = {0};
    gather(&mutator->arena, message, &members);
    json_t *borrowed = NULL;
    FOR_EACH (member, members) {
        if (!borrowed && strcmp(member->key, key) == 0) borrowed = json_incref(json_object_get(member->object, key));
    }
    json_decref(message);
    return borrowed;
}

static json_t *change_value(Mutator *mutator, Member member, Text donor, size_t largest) {
    const json_t *value = json_object_get(member.object, member.key);
    if (!mutator_pick(mutator, RESHAPED_ONE_IN))
        return json_loads(ODD_VALUES[mutator_pick(mutator, COUNT_OF(ODD_VALUES))], JSON_DECODE_ANY | JSON_ALLOW_NUL,
                          NULL);
    if (json_is_integer(value)) return json_integer((json_int_t)mutator_pick(mutator, NEARBY));
    json_t *borrowed = mutator_pick(mutator, 2) ? borrow(mutator, donor, member.key) : NULL;
    if (borrowed || !json_is_string(value)) return borrowed;
    return json_from_text(mutator_change_program(mutator, json_text(value), json_text(value), largest));
}

// Half of the changes to a message that holds a program are to the program.
static Member pick_member(Mutator *mutator, Members members) {
    FOR_EACH (member, members) {
        if (strcmp(member->key, "text") == 0 && mutator_pick(mutator, 2)) return *member;
    }
    return members.items[mutator_pick(mutator, members.count)];
}

static Text change_message(Mutator *mutator, Text line, Text donor, size_t largest) {
    json_t *message = json_loadb(line.bytes, line.size, JSON_ALLOW_NUL, NULL);
    Members members = {0};
    gather(&mutator->arena, message, &members);
    if (members.count) {
        Member member = pick_member(mutator, members);
        json_object_set_new(member.object, member.key, change_value(mutator, member, donor, largest));
        char *written = json_dumps(message, JSON_COMPACT);
        line = text_format(&mutator->arena, "%s\n", written);
        free(written);
    }
    json_decref(message);
    return line;
}

Text target_mutate(Mutator *mutator, Text input, Text donor, size_t largest) {
    if (!text_starts_with(input, TEXT("{"))) return mutator_change_bytes(mutator, input, largest);
    Text line = mutator_pick_lines(mutator, input, 1);
    switch (mutator_pick(mutator, 8)) {
    case 0: return mutator_change_bytes(mutator, input, largest);
    case 1: return mutator_replace(mutator, input, line, TEXT(""));
    case 2:
        return mutator_replace(mutator, input, (Text){line.bytes + line.size, 0},
                               mutator_pick_lines(mutator, donor, 1));
    default: return mutator_replace(mutator, input, line, change_message(mutator, line, donor, largest));
    }
}
