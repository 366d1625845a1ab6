#include "daemon/editor/uri.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

const char *uri_to_path(Arena *arena, const char *uri) {
    if (strncasecmp(uri, "file:", strlen("file:")) != 0) return NULL;
    const char *rest = uri + strlen("file:");
    if (strncmp(rest, "//", 2) == 0)
        rest += strncasecmp(rest, "//localhost/", strlen("//localhost/")) ? 2 : strlen("//localhost");
    if (*rest != '/') return NULL;
    TextBuffer path = {.arena = arena};
    for (; *rest; rest++) {
        char byte = *rest;
        if (byte == '%' && isxdigit((unsigned char)rest[1]) && isxdigit((unsigned char)rest[2])) {
            byte = (char)strtol((char[]){rest[1], rest[2], '\0'}, NULL, 16);
            rest += 2;
        }
        if (!byte) return NULL;
        text_append(&path, (Text){&byte, 1});
    }
    return text_finish(&path).bytes;
}

const char *uri_from_path(Arena *arena, const char *path) {
    TextBuffer uri = {.arena = arena};
    text_append(&uri, TEXT("file://"));
    for (; *path; path++) {
        if (isalnum((unsigned char)*path) || strchr("/-._~", *path)) {
            text_append(&uri, (Text){path, 1});
        } else {
            text_appendf(&uri, "%%%02X", (unsigned char)*path);
        }
    }
    return text_finish(&uri).bytes;
}
