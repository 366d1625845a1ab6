// Where things are: the rest of the installation, and the directories that the environment names. Paths are absolute.
#pragma once

#include "client/client.h"

typedef struct {
    const char *server; // the program secd
    const char *build;  // its build id
    const char *library;
} Installation;

// Looks beside this program. Reports what is missing.
bool locations_find_installation(Client *client, Installation *installation);

const char *locations_server_directory(Client *client);
const char *locations_log(Client *client);
const char *locations_cache_directory(Client *client);
const char *locations_temporary_directory(Client *client);
// Makes a directory and its missing parents. False, with errno set, if that fails.
bool locations_make_directory(Client *client, const char *path);
