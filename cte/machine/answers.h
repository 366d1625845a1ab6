// What one evaluation has learnt, so that it asks for nothing twice. It is not a Map, whose arena alone would be
// several times the size of a small evaluation, and those nest a hundred thousand deep.
#pragma once

#include "cte/bytecode/bytecode.h"

typedef enum {
    ASK_NOTHING,
    ASK_ROUTINE,
    ASK_EVALUATOR_LAYOUT,
    ASK_TARGET_LAYOUT,
    ASK_STATIC_ADDRESS,
    ASK_FUNCTION_ADDRESS,
} Question;

typedef union {
    uint64_t handle;
    const Layout *layout;
    Routine *routine; // owned by the table
} Answer;

typedef struct {
    Question question;
    uint64_t subject;
    Answer answer;
} AnswerEntry;

// A zeroed Answers is empty.
typedef struct {
    AnswerEntry *entries;
    uint32_t count;
    uint32_t capacity;
} Answers;

// A zeroed Answer if there is none.
Answer answers_find(const Answers *answers, Question question, uint64_t subject);
void answers_add(Answers *answers, Question question, uint64_t subject, Answer answer);
void answers_free(Answers *answers);
