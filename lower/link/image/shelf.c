#include "lower/link/image/shelf.h"

#include "lower/link/image/image.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/queue.h>

enum { MOST_IMAGES = 16 }; // each may have a spare file

typedef struct Shelved {
    TAILQ_ENTRY(Shelved) by_use;
    Image *image;
    size_t bytes;
    char output[];
} Shelved;

struct Shelf {
    pthread_mutex_t lock;
    TAILQ_HEAD(, Shelved) by_use; // the least recently used is first
    size_t count;
    size_t bytes_held;
    size_t byte_limit;
};

Shelf *shelf_create(void) {
    Shelf *shelf = heap_zeroed(1, sizeof *shelf);
    pthread_mutex_init(&shelf->lock, NULL);
    TAILQ_INIT(&shelf->by_use);
    shelf->byte_limit = SIZE_MAX;
    return shelf;
}

void shelf_destroy(Shelf *shelf) {
    shelf_clear(shelf);
    pthread_mutex_destroy(&shelf->lock);
    free(shelf);
}

size_t shelf_bytes_held(Shelf *shelf) {
    pthread_mutex_lock(&shelf->lock);
    size_t bytes = shelf->bytes_held;
    pthread_mutex_unlock(&shelf->lock);
    return bytes;
}

static Image *take_off(Shelf *shelf, Shelved *shelved) {
    Image *image = shelved->image;
    TAILQ_REMOVE(&shelf->by_use, shelved, by_use);
    shelf->count--;
    shelf->bytes_held -= shelved->bytes;
    free(shelved);
    return image;
}

static void trim(Shelf *shelf) {
    while (shelf->count > MOST_IMAGES || (shelf->count > 1 && shelf->bytes_held > shelf->byte_limit)) {
        image_destroy(take_off(shelf, TAILQ_FIRST(&shelf->by_use)));
    }
}

void shelf_set_limit(Shelf *shelf, size_t byte_limit) {
    pthread_mutex_lock(&shelf->lock);
    shelf->byte_limit = byte_limit;
    trim(shelf);
    pthread_mutex_unlock(&shelf->lock);
}

void shelf_clear(Shelf *shelf) {
    pthread_mutex_lock(&shelf->lock);
    while (shelf->count) image_destroy(take_off(shelf, TAILQ_FIRST(&shelf->by_use)));
    pthread_mutex_unlock(&shelf->lock);
}

Image *shelf_take(Shelf *shelf, const char *output) {
    pthread_mutex_lock(&shelf->lock);
    Shelved *shelved = TAILQ_FIRST(&shelf->by_use);
    while (shelved && strcmp(shelved->output, output) != 0) shelved = TAILQ_NEXT(shelved, by_use);
    Image *image = shelved ? take_off(shelf, shelved) : NULL;
    pthread_mutex_unlock(&shelf->lock);
    if (image && !image_is_wasteful(image)) return image;
    if (image) image_destroy(image);
    return image_create();
}

void shelf_put(Shelf *shelf, const char *output, Image *image) {
    size_t output_size = strlen(output) + 1;
    Shelved *shelved = heap_alloc(sizeof *shelved + output_size);
    *shelved = (Shelved){.image = image, .bytes = image_bytes_held(image)};
    memcpy(shelved->output, output, output_size);
    pthread_mutex_lock(&shelf->lock);
    TAILQ_INSERT_TAIL(&shelf->by_use, shelved, by_use);
    shelf->count++;
    shelf->bytes_held += shelved->bytes;
    trim(shelf);
    pthread_mutex_unlock(&shelf->lock);
}
