// Tells the user that a server died of their request, with what it wrote to its log before.
#pragma once

#include "client/client.h"

#include <sys/types.h>

// Where the shared server's log now ends.
off_t last_words_log_end(Client *client);
// What that log has gained since it ended at `from`.
Text last_words_in_log(Client *client, off_t from);
// The same of an open log.
Text last_words_read(Client *client, int log, off_t from);
void last_words_report(Client *client, Text words);
