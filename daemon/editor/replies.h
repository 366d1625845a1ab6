// The front end's answers as the results of requests. Each gives a new reference, or NULL for `null`.
#pragma once

#include "daemon/editor/render.h"

typedef json_t *Reply(const Context *context, const IdeQuestion *question, const IdeAnswer *answer);

Reply reply_hover, reply_locations, reply_highlights, reply_name, reply_edits, reply_completions, reply_signatures,
    reply_outline, reply_tokens, reply_hints, reply_fixes, reply_callables, reply_calls;

// What the numbers in reply_tokens stand for.
json_t *reply_token_legend(void);
