#include "lower/link/image/publish.h"

#include "core/base/order.h"
#include "lower/link/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    LARGEST_GAP = 4096,    // between ranges that are written as one: a system call costs as much as copying this
    MOST_LACKED = 1 << 16, // a copy that lacks more ranges is given up, so that failing builds hoard nothing
};

static void forget(Copy *copy) {
    arena_free(&copy->arena);
    *copy = (Copy){0};
}

static void discard_spare(Publisher *publisher) {
    if (publisher->spare_path) unlink(publisher->spare_path);
    free(publisher->spare_path);
    publisher->spare_path = NULL;
    forget(&publisher->spare);
}

void publisher_end(Publisher *publisher) {
    discard_spare(publisher);
    forget(&publisher->output);
}

static void note_changes(Copy *copy, const Sections *sections, bool has_moved) {
    for (RegionKind kind = 0; kind < REGION_COUNT && copy->is_known; kind++) {
        const Ranges *changes = &sections->regions[kind].changes;
        copy->lack_count += changes->count;
        if (has_moved || copy->lack_count > MOST_LACKED) {
            forget(copy);
            return;
        }
        FOR_EACH (range, *changes) ARRAY_PUSH(&copy->arena, &copy->lacks[kind], *range);
    }
}

static bool same_time(struct timespec left, struct timespec right) {
    return left.tv_sec == right.tv_sec && left.tv_nsec == right.tv_nsec;
}

// A second name would see the patches. Renaming changes the status time, which is therefore compared apart.
static bool has_same_contents(const Copy *copy, const struct stat *now) {
    return copy->is_known && now->st_nlink == 1 && output_is_same(&copy->status, now);
}

static bool is_unaltered(const Copy *copy, const struct stat *now) {
    return has_same_contents(copy, now) && same_time(now->st_ctim, copy->status.st_ctim);
}

static bool write_range(int file, Sections *sections, RegionKind kind, Range range, uint64_t *total) {
    Region *region = &sections->regions[kind];
    region_reserve(region, range.end);
    while (range.start < range.end) {
        ssize_t written = pwrite(file, region->bytes + range.start, range.end - range.start,
                                 (off_t)(sections->file_offsets[kind] + range.start));
        if (written < 0) return false;
        range.start += (uint32_t)written;
        *total += (uint64_t)written;
    }
    return true;
}

static int compare_ranges(const void *left_item, const void *right_item) {
    const Range *left = left_item;
    const Range *right = right_item;
    return ORDER_OF(left->start, right->start);
}

static bool write_lacked(int file, Sections *sections, Copy *copy, uint64_t *total) {
    for (RegionKind kind = 0; kind < REGION_COUNT; kind++) {
        Ranges *lacks = &copy->lacks[kind];
        if (lacks->count) qsort(lacks->items, lacks->count, sizeof(Range), compare_ranges);
        for (size_t i = 0; i < lacks->count;) {
            Range run = lacks->items[i];
            for (; i < lacks->count && lacks->items[i].start <= run.end + LARGEST_GAP; i++) {
                if (lacks->items[i].end > run.end) run.end = lacks->items[i].end;
            }
            if (!write_range(file, sections, kind, run, total)) return false;
        }
    }
    return true;
}

static bool write_whole(int file, Sections *sections, uint64_t *total) {
    for (RegionKind kind = 0; kind < REGION_COUNT; kind++) {
        Range all = {0, (uint32_t)sections->regions[kind].size};
        if (kind != REGION_ZEROS && !write_range(file, sections, kind, all, total)) return false;
    }
    return ftruncate(file, (off_t)sections->file_offsets[REGION_COUNT]) == 0;
}

// Opening fails if the file is running. A write lease is granted only if nothing else has it open or mapped, such as a
// debugger. Breaking one sends a signal, so that is made one which is ignored.
static bool is_ours_alone(int file) {
    return fcntl(file, F_SETSIG, SIGURG) == 0 && fcntl(file, F_SETLEASE, F_WRLCK) == 0 &&
           fcntl(file, F_SETLEASE, F_UNLCK) == 0;
}

// One call of publish.
typedef struct {
    Publisher *publisher;
    Sections *sections;
    const Link *link;
    Copy fresh; // the file that becomes the output
    LowerResult result;
} Turn;

static bool patch_spare(Turn *turn) {
    Copy *spare = &turn->publisher->spare;
    if (!spare->is_known) return false;
    output_begin_writing();
    int file = open(turn->publisher->spare_path, O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    struct stat status;
    bool patched = file >= 0 && fstat(file, &status) == 0 && is_unaltered(spare, &status) && is_ours_alone(file) &&
                   write_lacked(file, turn->sections, spare, &turn->result.bytes_written) &&
                   output_stamp(turn->link, file, &turn->fresh.status);
    if (file >= 0) patched &= close(file) == 0;
    output_end_writing();
    return patched;
}

// False, with errno set, on failure.
static bool write_new_file(Turn *turn, const char *path) {
    output_begin_writing();
    int file = open(path, O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, S_IRUSR | S_IWUSR);
    bool written = file >= 0 && write_whole(file, turn->sections, &turn->result.bytes_written) &&
                   output_stamp(turn->link, file, &turn->fresh.status);
    if (file >= 0) written &= close(file) == 0;
    output_end_writing();
    return written;
}

// Renaming over a file would also make ext4 start to write the new one out, which takes milliseconds.
static bool exchange_with_output(const Turn *turn, const char *path) {
    return renameat2(AT_FDCWD, path, AT_FDCWD, turn->link->output, RENAME_EXCHANGE) == 0;
}

static void confirm(Copy *copy, const char *path) {
    struct stat status;
    if (path && lstat(path, &status) == 0 && has_same_contents(copy, &status)) {
        copy->status = status;
    } else {
        forget(copy);
    }
}

// On another file system than the cache there is no spare: a file beside the output would be litter.
static void keep_as_spare(Turn *turn, const char *path) {
    const char *directory = turn->link->options->spare_directory;
    if (directory && turn->publisher->output.is_known) {
        Text spare = text_format(turn->link->arena, "%s/%s", directory, basename(path) + 1);
        mkdir(directory, S_IRWXU); // whoever owns the cache makes its parents
        if (rename(path, spare.bytes) == 0) {
            turn->publisher->spare_path = memcpy(heap_alloc(spare.size + 1), spare.bytes, spare.size + 1);
            return;
        }
    }
    unlink(path);
}

// It is made beside the output, to have the group and the access list that a file there should.
static bool replace_with_new_file(Turn *turn, bool output_exists) {
    discard_spare(turn->publisher);
    const char *path = output_temporary_path(turn->link);
    if (path && write_new_file(turn, path)) {
        if (output_exists && exchange_with_output(turn, path)) {
            keep_as_spare(turn, path);
            return true;
        }
        if (rename(path, turn->link->output) == 0) return true;
    }
    turn->result = output_cannot_write(turn->link, strerror(errno));
    if (path) unlink(path);
    return false;
}

LowerResult publish(Publisher *publisher, Sections *sections, bool has_moved, const Link *link) {
    Copy *output = &publisher->output;
    note_changes(output, sections, has_moved);
    note_changes(&publisher->spare, sections, has_moved);
    for (RegionKind kind = 0; kind < REGION_COUNT; kind++) sections->regions[kind].changes.count = 0;

    struct stat status;
    bool exists = lstat(link->output, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) return output_cannot_write(link, "it exists and is not a regular file");
    if (!exists || !is_unaltered(output, &status)) forget(output);
    if (output->is_known && !output->lack_count && (status.st_mode & ALLPERMS) == link->mode &&
        output_renew(link, &output->status)) {
        return (LowerResult){.status = LOWER_OK};
    }
    if (!output->is_known) output_remove_abandoned(link);
    Turn turn = {.publisher = publisher, .sections = sections, .link = link, .fresh.is_known = true};
    bool exchanged = output->is_known && patch_spare(&turn) && exchange_with_output(&turn, publisher->spare_path);
    if (!exchanged && !replace_with_new_file(&turn, exists)) return turn.result;

    forget(&publisher->spare);
    publisher->spare = *output;
    *output = turn.fresh;
    confirm(&publisher->spare, publisher->spare_path);
    confirm(output, link->output);
    return turn.result;
}
