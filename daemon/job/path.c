#include "daemon/job/path.h"

const char *path_join(Arena *arena, const char *directory, const char *path) {
    if (path[0] == '/') return path;
    return text_format(arena, "%s%s%s", directory, text_ends_with(text_of(directory), TEXT("/")) ? "" : "/", path)
        .bytes;
}

const char *path_parent(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    return slash && slash != path ? text_copy(arena, (Text){path, (size_t)(slash - path)}).bytes : "/";
}

Text path_prefix(Arena *arena, const char *from, const char *to) {
    // With a slash after each, every component ends in one.
    from = path_join(arena, from, "");
    to = path_join(arena, to, "");
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++) {
        if (from[i] == '/') shared = i + 1;
    }
    TextBuffer prefix = {.arena = arena};
    for (const char *rest = from + shared; *rest; rest++) {
        if (*rest == '/') text_append(&prefix, TEXT("../"));
    }
    text_append(&prefix, text_of(to + shared));
    return text_finish(&prefix);
}
