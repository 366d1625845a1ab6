#include "client/client.h"

#include <errno.h>

bool client_fail(Client *client, DiagnosticCode code, const char *format, ...) {
    const char *cause = strerror(errno);
    va_list arguments;
    va_start(arguments, format);
    Text what = text_vformat(&client->arena, format, arguments);
    va_end(arguments);
    diagnostics_add_unplaced(&client->arena, &client->diagnostics, code, "%s: %s", what.bytes, cause);
    return false;
}
