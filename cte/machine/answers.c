#include "cte/machine/answers.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 4 };

static AnswerEntry *probe(const Answers *answers, Question question, uint64_t subject) {
    for (uint64_t index = (subject + question) * 0x9E3779B97F4A7C15U >> 32;; index++) {
        AnswerEntry *entry = &answers->entries[index & (answers->capacity - 1)];
        if (entry->question == ASK_NOTHING || (entry->question == question && entry->subject == subject)) return entry;
    }
}

Answer answers_find(const Answers *answers, Question question, uint64_t subject) {
    return answers->count ? probe(answers, question, subject)->answer : (Answer){0};
}

static void grow(Answers *answers) {
    Answers old = *answers;
    answers->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    answers->entries = heap_zeroed(answers->capacity, sizeof(AnswerEntry));
    for (uint32_t i = 0; i < old.capacity; i++) {
        const AnswerEntry *entry = &old.entries[i];
        if (entry->question != ASK_NOTHING) *probe(answers, entry->question, entry->subject) = *entry;
    }
    free(old.entries);
}

void answers_add(Answers *answers, Question question, uint64_t subject, Answer answer) {
    if (answers->count >= answers->capacity / 4 * 3) grow(answers);
    *probe(answers, question, subject) = (AnswerEntry){question, subject, answer};
    answers->count++;
}

void answers_free(Answers *answers) {
    for (uint32_t i = 0; i < answers->capacity; i++) {
        if (answers->entries[i].question == ASK_ROUTINE) free(answers->entries[i].answer.routine);
    }
    free(answers->entries);
}
