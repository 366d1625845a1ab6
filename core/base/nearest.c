#include "core/base/nearest.h"

#include <ctype.h>

enum { LONGEST_NAME = 64 };

static size_t smaller(size_t left, size_t right) {
    return left < right ? left : right;
}

static bool same_letter(char left, char right) {
    return tolower((unsigned char)left) == tolower((unsigned char)right);
}

// Insertions, deletions, replacements and swaps of neighbours each count one; letter case is free.
static size_t edit_distance(Text from, Text to) {
    size_t rows[3][LONGEST_NAME + 1] = {0};
    for (size_t i = 0; i <= from.size; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= to.size; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] = smaller(smaller(above[j], row[j - 1]) + 1,
                             above[j - 1] + !same_letter(from.bytes[i - 1], to.bytes[j - 1]));
            if (i > 1 && j > 1 && same_letter(from.bytes[i - 1], to.bytes[j - 2]) &&
                same_letter(from.bytes[i - 2], to.bytes[j - 1])) {
                row[j] = smaller(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[from.size % 3][to.size];
}

void nearest_offer(Nearest *nearest, Text candidate) {
    Text wanted = nearest->wanted;
    if (!candidate.size || candidate.size > LONGEST_NAME || wanted.size > LONGEST_NAME) return;
    if (text_equal(candidate, wanted)) return;
    size_t distance = edit_distance(wanted, candidate);
    if (distance > (wanted.size + 1) / 3 || distance >= wanted.size) return;
    bool better = !nearest->best.size || distance < nearest->distance ||
                  (distance == nearest->distance && text_compare(candidate, nearest->best) < 0);
    if (!better) return;
    nearest->best = candidate;
    nearest->distance = distance;
}
