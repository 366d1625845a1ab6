#include "client/last_words.h"

#include "client/locations.h"
#include "core/wire/launch.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_READ = 16 << 10 };

off_t last_words_log_end(Client *client) {
    struct stat log;
    return stat(locations_log(client), &log) == 0 ? log.st_size : 0;
}

Text last_words_read(Client *client, int log, off_t from) {
    off_t end = lseek(log, 0, SEEK_END);
    if (from > end) from = 0; // the server has emptied it
    if (end - from > MOST_READ) from = end - MOST_READ;
    char *bytes = arena_alloc(&client->arena, MOST_READ + 1);
    ssize_t size = pread(log, bytes, MOST_READ, from);
    return (Text){bytes, size > 0 ? (size_t)size : 0};
}

Text last_words_in_log(Client *client, off_t from) {
    int log = open(locations_log(client), O_RDONLY | O_CLOEXEC);
    if (log < 0) return TEXT("");
    Text words = last_words_read(client, log, from);
    close(log);
    return words;
}

// A private server's log ends with it, so the diagnostic holds its lines.
static void quote(Client *client, Text words) {
    Diagnostic *diagnostic = &client->diagnostics.items[client->diagnostics.count - 1];
    for (const char *line = words.bytes; *line; line += strspn(line, "\n")) {
        Text text = {line, strcspn(line, "\n")};
        if (text.size) diagnostic_add_remark(&client->arena, diagnostic, (Remark){.kind = REMARK_NOTE, .text = text});
        line += text.size;
    }
}

void last_words_report(Client *client, Text words) {
    Arena *arena = &client->arena;
    Diagnostics *diagnostics = &client->diagnostics;
    const char *cause = strstr(words.bytes, "\n" LAUNCH_CRASH_MARK);
    if (cause) {
        cause += strlen("\n" LAUNCH_CRASH_MARK);
        diagnostics_add_unplaced(arena, diagnostics, DIAG_INVARIANT_FAILURE, "the compiler crashed: %.*s",
                                 (int)strcspn(cause, "\n"), cause);
    } else {
        diagnostics_add_unplaced(arena, diagnostics, DIAG_INVARIANT_FAILURE, "the compiler died during this request");
    }
    if (!words.size) {
        diagnostics_add_help(arena, diagnostics, "it left no report, so it was probably killed, as for lack of memory");
    } else if (client->line.no_daemon) {
        quote(client, words);
        diagnostics_add_help(arena, diagnostics, "please report this, with the program and the command");
    } else {
        diagnostics_add_help(arena, diagnostics, "it was tried twice; please report this, with the log `%s`",
                             locations_log(client));
    }
}
