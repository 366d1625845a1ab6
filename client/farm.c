#include "client/farm.h"

#include "client/locations.h"
#include "core/wire/argument_files.h"
#include "core/wire/frame.h"
#include "core/wire/launch.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int read_file(void *context, const char *path, Arena *arena, Text *contents) {
    (void)context;
    FILE *file = fopen(path, "re");
    if (!file) return errno;
    TextBuffer text = {.arena = arena};
    char bytes[BUFSIZ];
    while (text.size <= FRAME_LARGEST_PAYLOAD && !feof(file) && !ferror(file))
        text_append(&text, (Text){bytes, fread(bytes, 1, sizeof bytes, file)});
    int error = ferror(file) ? errno : 0;
    fclose(file);
    *contents = text_finish(&text);
    return text.size > FRAME_LARGEST_PAYLOAD ? EFBIG : error;
}

static void become_worker(Client *client, const Word *flag) {
    Installation installation;
    if (!locations_find_installation(client, &installation)) return;
    Array(Word) words = {0};
    ARRAY_PUSH(&client->arena, &words, installation.server);
    ARRAY_PUSH(&client->arena, &words, LAUNCH_WORKER);
    ARRAY_PUSH(&client->arena, &words, installation.library);
    FOR_EACH (word, client->request.arguments) {
        if (word != flag) ARRAY_PUSH(&client->arena, &words, *word);
    }
    ARRAY_PUSH(&client->arena, &words, NULL);
    execv(installation.server, (char *const *)words.items);
    client_fail(client, DIAG_SERVER_UNAVAILABLE, "cannot start `%s`", installation.server);
}

void farm_take_arguments(Client *client) {
    Words *arguments = &client->request.arguments;
    FOR_EACH (word, *arguments) {
        if (strcmp(*word, "--") == 0) break;
        if (strcmp(*word, "--persistent_worker") != 0) continue;
        become_worker(client, word);
        return;
    }
    *arguments =
        argument_files_expand(&client->arena, *arguments, (ArgumentReader){.read = read_file}, &client->diagnostics);
}
