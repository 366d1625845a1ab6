#include "trickle.h"

#include <stdlib.h>

enum { LARGEST_PIECE = 13 };

bool trickle_more(Trickle *trickle) {
    if (!trickle->to_come.size) {
        free(trickle->block);
        return false;
    }
    size_t piece = 1 + ((uint8_t)trickle->to_come.bytes[0] % LARGEST_PIECE);
    if (piece > trickle->to_come.size) piece = trickle->to_come.size;
    char *block = heap_alloc(trickle->unread.size + piece);
    if (trickle->unread.size) memcpy(block, trickle->unread.bytes, trickle->unread.size);
    memcpy(block + trickle->unread.size, trickle->to_come.bytes, piece);
    free(trickle->block);
    *trickle = (Trickle){
        {trickle->to_come.bytes + piece, trickle->to_come.size - piece}, {block, trickle->unread.size + piece}, block};
    return true;
}
