#include "lower/link/output.h"

#include <inttypes.h>
#include <pthread.h>
#include <sys/random.h>
#include <unistd.h>

// The table of descriptors belongs to the process, and so does this.
static pthread_rwlock_t descriptors = PTHREAD_RWLOCK_INITIALIZER;

const char *output_temporary_path(const Link *link) {
    Text directory = text_copy(link->arena, (Text){link->output, (size_t)(basename(link->output) - link->output)});
    uint64_t unique = 0;
    if (access(directory.bytes, W_OK | X_OK) != 0 || getrandom(&unique, sizeof unique, 0) < 0) return NULL;
    return text_format(link->arena, "%s.secd-%016" PRIx64, directory.bytes, unique).bytes;
}

LowerResult output_cannot_write(const Link *link, const char *cause) {
    return (LowerResult){.status = LOWER_TOOL_FAILED,
                         .text = text_format(link->arena, "cannot write %s: %s", link->output, cause)};
}

void output_begin_writing(void) {
    pthread_rwlock_rdlock(&descriptors);
}

void output_end_writing(void) {
    pthread_rwlock_unlock(&descriptors);
}

void output_begin_spawning(void) {
    pthread_rwlock_wrlock(&descriptors);
}

void output_end_spawning(void) {
    pthread_rwlock_unlock(&descriptors);
}
