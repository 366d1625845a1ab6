// Stands in for libFuzzer in ordinary builds: it gives the target each file that is named, once.
#include "target.h"

#include "daemon/workspace/deep_thread.h"
#include "daemon/workspace/disk.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    char **paths; // ends with NULL
    size_t passed;
    size_t failed;
} Replay;

static void *replay_all(void *argument) {
    Replay *replay = argument;
    for (char **path = replay->paths; *path; path++) {
        Arena arena = {0};
        Text input;
        int error = disk_read_file(AT_FDCWD, *path, &arena, &input);
        // Said first, as a finding ends the process.
        fprintf(stderr, "%s: %s\n", *path, error ? strerror(error) : "replaying");
        if (!error) LLVMFuzzerTestOneInput((const uint8_t *)input.bytes, input.size);
        replay->passed += !error;
        replay->failed += error != 0;
        arena_free(&arena);
    }
    return NULL;
}

int main(int count, char **arguments) {
    if (count < 2) {
        fprintf(stderr, "usage: %s FILE...\n", arguments[0]);
        return EXIT_FAILURE;
    }
    Replay replay = {.paths = arguments + 1};
    DeepThread thread;
    INVARIANT(deep_thread_start(&thread, COMPILER_STACK_SIZE, replay_all, &replay) == 0);
    deep_thread_join(&thread);
    printf("%zu passed, %zu failed\n", replay.passed, replay.failed);
    return replay.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
