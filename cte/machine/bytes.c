// The library's loops over bytes, done at once. Each gives what its Sec source does (stdlib/core/bytes.sec).
#include "cte/machine/evaluation.h"

static const uint8_t *bytes_at(Evaluation *evaluation, const Cell *pointer, uint64_t size) {
    Pointer start = {pointer[0], pointer[1]};
    uint8_t *bytes = NULL;
    if (memory_reach(&evaluation->memory, start, size, false, &bytes)) return bytes;
    return memory_access(evaluation, start, size, false);
}

// (first, second, size)
static Cell compare(Evaluation *evaluation, const Cell *arguments) {
    uint64_t size = arguments[4];
    if (!size) return 0;
    const uint8_t *first = bytes_at(evaluation, arguments, size);
    const uint8_t *second = bytes_at(evaluation, arguments + 2, size);
    evaluation_charge_steps(evaluation, size / BYTES_PER_STEP);
    int order = memcmp(first, second, size);
    return (Cell)(int64_t)((order > 0) - (order < 0));
}

// (data, size, wanted)
static Cell find(Evaluation *evaluation, const Cell *arguments) {
    uint64_t size = arguments[2];
    if (!size) return 0;
    const uint8_t *data = bytes_at(evaluation, arguments, size);
    const uint8_t *found = memchr(data, (uint8_t)arguments[3], size);
    uint64_t offset = found ? (uint64_t)(found - data) : size;
    evaluation_charge_steps(evaluation, offset / BYTES_PER_STEP);
    return offset;
}

// (data, size, seed)
static Cell hash(Evaluation *evaluation, const Cell *arguments) {
    uint64_t size = arguments[2];
    Cell sum = arguments[3];
    if (!size) return sum;
    const uint8_t *data = bytes_at(evaluation, arguments, size);
    evaluation_charge_steps(evaluation, size / BYTES_PER_STEP);
    for (uint64_t i = 0; i < size; i++) sum = (sum ^ data[i]) * IR_HASH_MULTIPLIER;
    return sum;
}

void bytes_run(Evaluation *evaluation) {
    const Instruction *at = evaluation->at;
    const Cell *arguments = evaluation->frame + at->a;
    Cell *result = evaluation->frame + at->r;
    evaluation_charge_steps(evaluation, 1);
    switch ((ByteRoutine)at->k) {
    case BYTES_COMPARE: *result = compare(evaluation, arguments); break;
    case BYTES_FIND: *result = find(evaluation, arguments); break;
    case BYTES_HASH: *result = hash(evaluation, arguments); break;
    }
}
