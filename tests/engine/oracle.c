// Every unsolved formula is tried in turn. Once none gets further, each waits for exactly one other, and those that
// wait for themselves are a cycle.
#include "oracle.h"

#include <string.h>

typedef struct {
    Answer *answers;
    bool solved[NAME_COUNT];
    unsigned char waits_for[NAME_COUNT];
    unsigned trying;
} Oracle;

static bool read_answer(void *self, char name, Answer *answer) {
    Oracle *oracle = self;
    unsigned char index = (unsigned char)name;
    oracle->waits_for[oracle->trying] = index;
    *answer = oracle->answers[index];
    return oracle->solved[index];
}

static bool read_result(void *self, char name, uint64_t *result) {
    Answer answer;
    bool known = read_answer(self, name, &answer);
    *result = answer.result;
    return known;
}

static void note(void *self, uint64_t sum) {
    Oracle *oracle = self;
    Answer *answer = &oracle->answers[oracle->trying];
    answer->notes[answer->note_count++] = sum;
}

static void adopt(void *self, char name) {
    Oracle *oracle = self;
    char *adopted = oracle->answers[oracle->trying].adopted;
    adopted[strlen(adopted)] = name;
}

static bool solve_some(Oracle *oracle, const Program *program, uint64_t domain) {
    Effects effects = {oracle, read_result, read_answer, note, adopt};
    bool progress = false;
    for (unsigned name = 0; name < NAME_COUNT; name++) {
        if (oracle->solved[name]) continue;
        oracle->trying = name;
        oracle->answers[name] = (Answer){0};
        uint64_t sum = 0;
        if (!formula_run(&program->rules[name], domain, &effects, &sum)) continue;
        oracle->answers[name].result = sum;
        oracle->solved[name] = progress = true;
    }
    return progress;
}

static bool fail_one_cycle(Oracle *oracle) {
    unsigned member = 0;
    while (member < NAME_COUNT && oracle->solved[member]) member++;
    if (member == NAME_COUNT) return false;
    for (int i = 0; i < NAME_COUNT; i++) member = oracle->waits_for[member];
    for (; !oracle->solved[member]; member = oracle->waits_for[member]) {
        oracle->solved[member] = true;
        char *cycle = oracle->answers[member].cycle;
        *cycle++ = (char)member;
        for (unsigned next = oracle->waits_for[member]; next != member; next = oracle->waits_for[next]) {
            *cycle++ = (char)next;
        }
    }
    return true;
}

void oracle_solve(const Program *program, uint64_t domain, Answer answers[NAME_COUNT]) {
    Oracle oracle = {.answers = answers};
    for (unsigned name = 0; name < NAME_COUNT; name++) oracle.solved[name] = !program->rules[name].defined;
    while (solve_some(&oracle, program, domain) || fail_one_cycle(&oracle)) {
    }
}
