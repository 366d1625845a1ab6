#include "daemon/workspace/watcher.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <poll.h>
#include <search.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

enum {
    WRITES = IN_MODIFY | IN_CLOSE_WRITE, // a write through a mapping shows only as the file's last closing
    ENTRY_EVENTS = IN_CREATE | IN_DELETE | IN_MOVE,
    OWN_EVENTS = IN_ATTRIB | IN_DELETE_SELF | IN_MOVE_SELF,
};

// A path. While it is covered, so is its parent.
typedef struct Spot {
    SourcePath path;
    struct Spot *first_child;
    struct Spot *next_sibling;
    bool covered;
    int watch; // 0 if it has none; a path that does not exist is covered by its parent's
    dev_t device;
    ino_t inode;
} Spot;

struct Watcher {
    int inotify;
    int mounts; // polls as urgent after a file system is mounted or unmounted, of which inotify says nothing
    Arena arena;
    Spot roots[2];
    void *by_path;  // search trees of Spots
    void *by_watch; // only those that have a watch
};

static int compare_paths(const void *left_spot, const void *right_spot) {
    SourcePath left = ((const Spot *)left_spot)->path;
    SourcePath right = ((const Spot *)right_spot)->path;
    return left.in_library != right.in_library ? left.in_library - right.in_library
                                               : text_compare(left.path, right.path);
}

static int compare_watches(const void *left, const void *right) {
    return ((const Spot *)left)->watch - ((const Spot *)right)->watch;
}

static Spot *find(void *const *tree, Spot wanted, int (*compare)(const void *, const void *)) {
    Spot **found = (Spot **)tfind(&wanted, tree, compare);
    return found ? *found : NULL;
}

Watcher *watcher_create(void) {
    Watcher *watcher = heap_alloc(sizeof *watcher);
    *watcher = (Watcher){
        .inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC),
        .mounts = open("/proc/self/mounts", O_RDONLY | O_CLOEXEC),
        .roots = {{.path = {TEXT(""), false}}, {.path = {TEXT(""), true}}},
    };
    if (watcher->inotify >= 0 && watcher->mounts >= 0) return watcher;
    watcher_destroy(watcher);
    return NULL;
}

static void leave_to_arena(void *spot) {
    (void)spot;
}

void watcher_destroy(Watcher *watcher) {
    if (watcher->inotify >= 0) close(watcher->inotify);
    if (watcher->mounts >= 0) close(watcher->mounts);
    tdestroy(watcher->by_path, leave_to_arena);
    tdestroy(watcher->by_watch, leave_to_arena);
    arena_free(&watcher->arena);
    free(watcher);
}

static bool is_local(const char *path) {
    struct statfs system;
    if (statfs(path, &system) != 0) return false;
    switch ((uint32_t)system.f_type) {
    case EXT4_SUPER_MAGIC:
    case XFS_SUPER_MAGIC:
    case BTRFS_SUPER_MAGIC:
    case F2FS_SUPER_MAGIC:
    case TMPFS_MAGIC:
    case OVERLAYFS_SUPER_MAGIC: return true;
    default: return false;
    }
}

// The parent is watched already, so whatever replaces the path from here on is reported.
static bool set_watch(Watcher *watcher, int root, Spot *spot, const Spot *parent) {
    char path[PATH_MAX];
    int size = snprintf(path, sizeof path, "/proc/self/fd/%d/%s", root, parent ? spot->path.path.bytes : ".");
    if (size >= PATH_MAX) return false;
    struct stat status;
    if (lstat(path, &status) != 0) return parent && (errno == ENOENT || errno == ENOTDIR);
    if (S_ISLNK(status.st_mode)) return false;
    if ((!parent || status.st_dev != parent->device) && !is_local(path)) return false;
    // A second name for what is watched already is refused, so a watch has one path.
    uint32_t events = OWN_EVENTS | (S_ISDIR(status.st_mode) ? ENTRY_EVENTS : WRITES);
    int watch = inotify_add_watch(watcher->inotify, path, events | IN_DONT_FOLLOW | IN_MASK_CREATE);
    if (watch < 0) return false;
    spot->watch = watch;
    spot->device = status.st_dev;
    spot->inode = status.st_ino;
    return tsearch(spot, &watcher->by_watch, compare_watches) != NULL;
}

static Spot *child_at(Watcher *watcher, Spot *parent, SourcePath path) {
    Spot *spot = find(&watcher->by_path, (Spot){.path = path}, compare_paths);
    if (spot) return spot;
    spot = ARENA_NEW(&watcher->arena, Spot, 1);
    spot->path = (SourcePath){text_copy(&watcher->arena, path.path), path.in_library};
    spot->next_sibling = parent->first_child;
    parent->first_child = spot;
    return tsearch(spot, &watcher->by_path, compare_paths) ? spot : NULL;
}

// NULL if the path cannot be covered.
static Spot *cover(Watcher *watcher, int root, SourcePath path) {
    Spot *parent = NULL;
    Spot *spot = &watcher->roots[path.in_library];
    if (path.path.size) {
        const char *slash = memrchr(path.path.bytes, '/', path.path.size);
        size_t start = slash ? (size_t)(slash - path.path.bytes) + 1 : 0;
        Text name = {path.path.bytes + start, path.path.size - start};
        if (start == 1 || text_starts_with(TEXT(".."), name)) return NULL; // no event would name it so
        parent = cover(watcher, root, (SourcePath){{path.path.bytes, start ? start - 1 : 0}, path.in_library});
        spot = parent ? child_at(watcher, parent, path) : NULL;
        if (!spot) return NULL;
    }
    if (!spot->covered) spot->covered = set_watch(watcher, root, spot, parent);
    return spot->covered ? spot : NULL;
}

bool watcher_cover(Watcher *watcher, int root, SourcePath path) {
    return path.path.size < PATH_MAX && cover(watcher, root, path);
}

// `report` may be NULL.
static void uncover(Watcher *watcher, Spot *spot, const WatcherReport *report) {
    if (!spot || !spot->covered) return;
    if (spot->watch) {
        tdelete(spot, &watcher->by_watch, compare_watches);
        inotify_rm_watch(watcher->inotify, spot->watch);
    }
    spot->covered = false;
    spot->watch = 0;
    if (report) report->changed(report->context, spot->path);
    for (Spot *child = spot->first_child; child; child = child->next_sibling) uncover(watcher, child, report);
}

// Outputs and editors' backups come and go beside the sources, and are no reason to list the directory again.
static bool matters_to_listing(const struct inotify_event *event, int root, const char *path) {
    if (event->mask & IN_ISDIR || text_ends_with(text_of(event->name), TEXT(".sec"))) return true;
    struct stat status;
    return fstatat(root, path, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISLNK(status.st_mode);
}

static void handle_entry(Watcher *watcher, const Spot *directory, const struct inotify_event *event,
                         const WatcherReport *report) {
    char path[PATH_MAX + NAME_MAX + 1];
    SourcePath parent = directory->path;
    snprintf(path, sizeof path, "%s%s%s", parent.path.bytes, parent.path.size ? "/" : "", event->name);
    uncover(watcher, find(&watcher->by_path, (Spot){.path = {text_of(path), parent.in_library}}, compare_paths),
            report);
    if (matters_to_listing(event, report->roots[parent.in_library], path)) report->changed(report->context, parent);
}

static void handle(Watcher *watcher, const struct inotify_event *event, const WatcherReport *report) {
    Spot *spot = find(&watcher->by_watch, (Spot){.watch = event->wd}, compare_watches);
    if (!spot) return;
    if (event->len) {
        if (event->mask & ENTRY_EVENTS) handle_entry(watcher, spot, event, report);
    } else if (event->mask & WRITES) {
        report->changed(report->context, spot->path);
    } else {
        uncover(watcher, spot, report);
    }
}

// Reads no more than was queued at the start, which is every write that has finished, so a busy writer holds up nobody.
static bool read_events(Watcher *watcher, const WatcherReport *report) {
    int queued;
    if (ioctl(watcher->inotify, FIONREAD, &queued) != 0) return false;
    bool complete = true;
    while (queued > 0) {
        alignas(struct inotify_event) char events[16 << 10];
        ssize_t size = TEMP_FAILURE_RETRY(read(watcher->inotify, events, sizeof events));
        if (size <= 0) return false;
        queued -= (int)size;
        for (const char *at = events; at < events + size;) {
            const struct inotify_event *event = (const struct inotify_event *)at;
            complete &= !(event->mask & IN_Q_OVERFLOW);
            handle(watcher, event, report);
            at += sizeof *event + event->len;
        }
    }
    return complete;
}

// Nothing above a root is watched: it is opened by its name for each request, which shows any change on the way.
static bool is_same_root(const Spot *spot, int root) {
    struct stat status;
    return root >= 0 && fstat(root, &status) == 0 && status.st_dev == spot->device && status.st_ino == spot->inode;
}

bool watcher_drain(Watcher *watcher, const WatcherReport *report) {
    bool complete = read_events(watcher, report);
    complete &= poll(&(struct pollfd){.fd = watcher->mounts, .events = POLLPRI}, 1, 0) == 0;
    for (size_t i = 0; i < COUNT_OF(watcher->roots); i++) {
        Spot *root = &watcher->roots[i];
        if (!complete || !is_same_root(root, report->roots[i])) uncover(watcher, root, complete ? report : NULL);
    }
    return complete;
}
