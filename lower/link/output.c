#include "lower/link/output.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#define TEMPORARY_PREFIX ".secd-"
enum { TEMPORARY_DIGITS = 16, ABANDONED_SECONDS = 60 * 60 };

// The table of descriptors belongs to the process, and so does this.
static pthread_rwlock_t descriptors = PTHREAD_RWLOCK_INITIALIZER;

static Text output_directory(const Link *link) {
    return text_copy(link->arena, (Text){link->output, (size_t)(basename(link->output) - link->output)});
}

static bool is_temporary_name(const char *name) {
    if (!text_starts_with(text_of(name), TEXT(TEMPORARY_PREFIX))) return false;
    const char *digits = name + strlen(TEMPORARY_PREFIX);
    return strspn(digits, "0123456789abcdef") == TEMPORARY_DIGITS && !digits[TEMPORARY_DIGITS];
}

void output_remove_abandoned(const Link *link) {
    DIR *directory = opendir(output_directory(link).bytes);
    if (!directory) return;
    for (const struct dirent *entry; (entry = readdir(directory));) {
        struct stat file;
        if (is_temporary_name(entry->d_name) &&
            fstatat(dirfd(directory), entry->d_name, &file, AT_SYMLINK_NOFOLLOW) == 0 &&
            time(NULL) - file.st_mtime > ABANDONED_SECONDS)
            unlinkat(dirfd(directory), entry->d_name, 0);
    }
    closedir(directory);
}

const char *output_temporary_path(const Link *link) {
    Text directory = output_directory(link);
    uint64_t unique = 0;
    if (access(directory.bytes, W_OK | X_OK) != 0 || getrandom(&unique, sizeof unique, 0) < 0) return NULL;
    return text_format(link->arena, "%s" TEMPORARY_PREFIX "%0*" PRIx64, directory.bytes, TEMPORARY_DIGITS, unique)
        .bytes;
}

LowerResult output_cannot_write(const Link *link, const char *cause) {
    return (LowerResult){.status = LOWER_UNWRITABLE,
                         .text = text_format(link->arena, "cannot write `%s`: %s", link->output, cause)};
}

bool output_stamp(const Link *link, int file, struct stat *status) {
    struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}};
    clock_gettime(CLOCK_REALTIME, &times[1]);
    return fchmod(file, link->mode) == 0 && futimens(file, times) == 0 && fstat(file, status) == 0;
}

bool output_renew(const Link *link, struct stat *status) {
    int file = open(link->output, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0) return false;
    struct stat now;
    bool is_renewed = fstat(file, &now) == 0 && output_is_same(status, &now) && output_stamp(link, file, status);
    close(file);
    return is_renewed;
}

bool output_is_same(const struct stat *then, const struct stat *now) {
    return now->st_dev == then->st_dev && now->st_ino == then->st_ino && now->st_size == then->st_size &&
           now->st_mode == then->st_mode && now->st_mtim.tv_sec == then->st_mtim.tv_sec &&
           now->st_mtim.tv_nsec == then->st_mtim.tv_nsec;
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
