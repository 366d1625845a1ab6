// Users' text in Markdown, where it must stay text.
#pragma once

#include "core/base/text.h"

// Code in backticks, as messages and comments write it, stays code. All else is escaped.
void markdown_prose(TextBuffer *out, Text text);
void markdown_code(TextBuffer *out, Text code);
void markdown_block(TextBuffer *out, Text code);
