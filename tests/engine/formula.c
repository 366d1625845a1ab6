#include "formula.h"

#include "core/base/invariant.h"

#include <string.h>

static uint64_t digest_notes(const Answer *answer) {
    uint64_t digest = strlen(answer->cycle);
    for (size_t i = 0; i < answer->note_count; i++) digest = (digest * 3) + answer->notes[i] + 1;
    for (const char *name = answer->adopted; *name; name++) digest = (digest * 3) + (unsigned char)*name;
    return digest;
}

static bool add_notes(const Effects *effects, char name, uint64_t *sum) {
    Answer answer;
    if (!effects->read_notes(effects->self, name, &answer)) return false;
    *sum += digest_notes(&answer);
    return true;
}

static bool add_result(const Effects *effects, char name, uint64_t *sum) {
    uint64_t result = 0;
    if (!effects->read_result(effects->self, name, &result)) return false;
    *sum += result;
    return true;
}

static const char *next_step(const char *step) {
    return step + (*step == '@' || *step == '^' ? 2 : 1);
}

bool formula_run(const Rule *rule, uint64_t domain, const Effects *effects, uint64_t *sum) {
    *sum = rule->input[rule->has_domain ? domain : 0];
    bool going = true;
    for (const char *step = rule->formula; going && *step; step = next_step(step)) {
        switch (*step) {
        case '?': step += *sum % 2 == 0; break;
        case '+': *sum += 1; break;
        case '%': *sum %= 2; break;
        case '0': *sum = 0; break;
        case '!': effects->note(effects->self, *sum); break;
        case '^': effects->adopt(effects->self, step[1]); break;
        case '#': INVARIANT_FAIL("the formula says so");
        case '@': going = add_notes(effects, step[1], sum); break;
        default: going = add_result(effects, *step, sum); break;
        }
    }
    return going;
}

static bool is_rotation(const char *left, const char *right) {
    size_t count = strlen(left);
    if (count != strlen(right)) return false;
    const char *start = strchr(right, *left);
    if (!start) return false;
    for (size_t i = 0; i < count; i++) {
        if (left[i] != right[((size_t)(start - right) + i) % count]) return false;
    }
    return true;
}

bool answer_has_same_notes(const Answer *left, const Answer *right) {
    return left->note_count == right->note_count && memcmp(left->notes, right->notes, sizeof left->notes) == 0 &&
           strcmp(left->adopted, right->adopted) == 0 && is_rotation(left->cycle, right->cycle);
}
