// secc: reads the command line, has a server answer it, shows the reply, and for `run` becomes the program.
#include "client/destination.h"
#include "client/exchange.h"
#include "client/farm.h"
#include "client/locations.h"
#include "client/program.h"
#include "client/relay.h"
#include "client/watch.h"
#include "core/wire/counters.h"
#include "core/wire/help.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Otherwise a socket could take the number of a closed standard stream, and be sent the output.
static void occupy_standard_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY | O_CLOEXEC);
    }
}

static void describe_terminal(Request *request) {
    const char *no_color = getenv("NO_COLOR");
    request->terminal = isatty(STDERR_FILENO);
    request->color = request->terminal && !(no_color && *no_color);
}

static bool describe_cache(Client *client) {
    static const uint64_t DEFAULT_SIZE = UINT64_C(2) << 30;
    if (client->line.no_daemon) return true;
    const char *size = getenv("SECD_CACHE_SIZE");
    bool is_set = size && *size;
    if (is_set && size[strspn(size, "0123456789")] && command_info(client->line.command)->traits & TRAIT_COMPILES) {
        diagnostics_add_unplaced(&client->arena, &client->diagnostics, DIAG_USAGE,
                                 "SECD_CACHE_SIZE must be a whole number of bytes, not `%s`", size);
        return false;
    }
    client->request.cache_directory = locations_cache_directory(client);
    client->request.cache_size = is_set ? strtoull(size, NULL, 10) : DEFAULT_SIZE;
    return true;
}

static bool read_input(Client *client) {
    enum { LARGEST_INPUT = 6 << 20 }; // it travels in the request's one frame
    char *bytes = arena_grow(&client->arena, NULL, 0, LARGEST_INPUT + 1);
    client->request.input = (Text){bytes, fread(bytes, 1, LARGEST_INPUT + 1, stdin)};
    if (ferror(stdin)) return client_fail(client, DIAG_UNREADABLE_FILE, "cannot read standard input");
    if (client->request.input.size <= LARGEST_INPUT) return true;
    diagnostics_add_unplaced(&client->arena, &client->diagnostics, DIAG_UNREADABLE_FILE,
                             "standard input is larger than 6 MiB; name the file instead");
    return false;
}

static bool ask_server(Client *client, Reply *reply) {
    char directory[PATH_MAX];
    if (!getcwd(directory, sizeof directory)) {
        return client_fail(client, DIAG_UNREADABLE_FILE, "cannot find the current directory");
    }
    client->request.directory = text_copy(&client->arena, text_of(directory)).bytes;
    if (!describe_cache(client) || (client->line.given[OPTION_STDIN] && !read_input(client))) return false;
    // The server's directory and the cache are private, whatever the caller's umask.
    client->request.umask = umask(S_IRWXG | S_IRWXO);
    if (client->line.command == COMMAND_CLEAN) client->request.run_directory = program_directory(client);
    if (client->line.command == COMMAND_LSP) {
        reply->status = relay_run(client);
        return true;
    }
    bool answered = (!command_line_runs(&client->line) || program_prepare(client)) && exchange_request(client, reply);
    umask(client->request.umask);
    return answered;
}

static void write_files(Client *client, Reply *reply) {
    const CommandLine *line = &client->line;
    TextBuffer *parts = reply->parts;
    bool is_made = reply->status == 0 && (line->command == COMMAND_BUILD ||
                                          destination_replace(client, line->output, text_finish(&parts[FRAME_RESULT])));
    if (is_made && line->depfile) destination_replace(client, line->depfile, text_finish(&parts[FRAME_DEPFILE]));
    destination_write(client, NULL, text_finish(&parts[FRAME_OUTPUT]));
    // The server leaves out what would overwrite a source.
    if (line->trace_file && parts[FRAME_TRACE].size)
        destination_write(client, line->trace_file, text_finish(&parts[FRAME_TRACE]));
    if (line->stats_file && parts[FRAME_STATS].size)
        destination_write(client, line->stats_file, text_finish(&parts[FRAME_STATS]));
}

static void write_empty_stats(Client *client) {
    TextBuffer stats = {.arena = &client->arena};
    counters_print_json(&stats, &(Counters){0});
    destination_write(client, client->line.stats_file, text_finish(&stats));
}

static void print_errors(Text text) {
    fwrite(text.bytes, 1, text.size, stderr);
}

static int print_own_diagnostics(Client *client) {
    TextBuffer text = {.arena = &client->arena};
    DiagnosticStyle style = {.color = client->request.color};
    command_line_print_diagnostics(&text, &client->line, &client->diagnostics, style);
    print_errors(text_finish(&text));
    return diagnostics_exit_status(&client->diagnostics);
}

static int show_reply(Client *client, Reply *reply, bool answered) {
    const CommandLine *line = &client->line;
    if (answered) write_files(client, reply);
    if (!answered && line->stats_file) write_empty_stats(client);

    // Standard error holds one JSON document, so there a failure of the client's stands in for the server's report.
    bool failed = client->diagnostics.count > 0;
    if (answered && !(failed && line->json_diagnostics)) print_errors(text_finish(&reply->parts[FRAME_ERRORS]));
    if (answered && !failed) {
        if (!reply->parts[FRAME_PROGRAM].size) return reply->status;
        program_execute(client, text_finish(&reply->parts[FRAME_PROGRAM]),
                        platform_named(text_finish(&reply->parts[FRAME_PLATFORM])));
    }
    return print_own_diagnostics(client);
}

static int serve(Client *client) {
    CommandLine *line = &client->line;
    if (!destination_check(client, line->stats_file)) line->stats_file = NULL;
    if (!destination_check(client, line->trace_file)) line->trace_file = NULL;
    destination_check(client, line->depfile);
    destination_check(client, line->output);

    if (line->watches && !client->diagnostics.count) return watch_repeat(client, (Round){ask_server, show_reply});
    Reply reply = {0};
    bool answered = false;
    TextBuffer help = {.arena = &client->arena};
    if (!client->diagnostics.count && help_answer(&help, line, &client->diagnostics)) {
        destination_write(client, NULL, text_finish(&help));
    } else if (!client->diagnostics.count) {
        answered = ask_server(client, &reply);
    }
    return show_reply(client, &reply, answered);
}

int main(int count, char **arguments) {
    occupy_standard_streams();
    Client client = {.request = {.run_directory = "", .arguments = {(const char **)arguments + 1, (size_t)count - 1}}};
    describe_terminal(&client.request);
    farm_take_arguments(&client);
    if (!client.diagnostics.count)
        client.line = command_line_parse(&client.arena, client.request.arguments, &client.diagnostics);
    int status = serve(&client);
    program_clean_up(&client);
    arena_free(&client.arena);
    return status;
}
