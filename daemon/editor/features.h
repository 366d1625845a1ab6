// The requests that are about the program. Each result is a new reference, or NULL for `null` or after editor_fail.
#pragma once

#include "daemon/editor/context.h"

json_t *features_capabilities(void);
json_t *features_answer(Editor *editor, const char *method, const json_t *parameters);
// For a method that is about a document, once its context is known.
json_t *features_answer_in(const Context *context, const char *method, const json_t *parameters);
