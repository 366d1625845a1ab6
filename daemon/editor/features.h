// The requests that are about the program. Each result is a new reference, or NULL for `null` or after editor_fail.
#pragma once

#include "daemon/editor/editor.h"

json_t *features_capabilities(void);
json_t *features_answer(Editor *editor, const char *method, const json_t *parameters);
