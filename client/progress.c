#include "client/progress.h"

#include "core/base/clock.h"
#include "core/base/text.h"

#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { REDRAW_MILLISECONDS = 100, USUAL_COLUMNS = 80 };
static const double QUIET_SECONDS = 0.5;

Progress progress_start(const char *command) {
    return (Progress){.command = command, .started = clock_nanoseconds()};
}

void progress_describe(Progress *progress, Text activity) {
    snprintf(progress->activity, sizeof progress->activity, "%.*s", TEXT_ARG(activity));
}

// A line that wraps could not be drawn over.
static void draw(Progress *progress, double seconds) {
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    size_t width = (window.ws_col ? window.ws_col : USUAL_COLUMNS) - 1;
    char line[sizeof progress->activity + 64];
    snprintf(line, sizeof line, "%s: %.1f s, %s", progress->command, seconds,
             progress->activity[0] ? progress->activity : "working");
    size_t size = strnlen(line, width);
    while (size && text_is_continuation(line[size])) size--;
    fprintf(stderr, "\r%.*s\033[K", (int)size, line);
    progress->is_shown = true;
}

void progress_wait(Progress *progress, int connection) {
    if (!progress->command) return;
    struct pollfd waited = {.fd = connection, .events = POLLIN};
    do {
        double seconds = (double)(clock_nanoseconds() - progress->started) / 1e9;
        if (seconds >= QUIET_SECONDS) draw(progress, seconds);
    } while (poll(&waited, 1, REDRAW_MILLISECONDS) == 0);
}

void progress_erase(Progress *progress) {
    if (progress->is_shown) fputs("\r\033[K", stderr);
    progress->is_shown = false;
}
