#include "daemon/editor/markdown.h"

#include <ctype.h>

// More backticks than any run in the code has.
static void append_fence(TextBuffer *out, Text code, size_t least) {
    size_t run = 0;
    for (size_t index = 0; index < code.size; index++) {
        run = code.bytes[index] == '`' ? run + 1 : 0;
        if (run >= least) least = run + 1;
    }
    for (; least; least--) text_append(out, TEXT("`"));
}

void markdown_code(TextBuffer *out, Text code) {
    Text padding = memchr(code.bytes, '`', code.size) ? TEXT(" ") : TEXT("");
    append_fence(out, code, 1);
    text_append(out, padding);
    for (size_t index = 0; index < code.size; index++) {
        text_append(out, text_is_break(code.bytes[index]) ? TEXT(" ") : (Text){code.bytes + index, 1});
    }
    text_append(out, padding);
    append_fence(out, code, 1);
}

void markdown_block(TextBuffer *out, Text code) {
    append_fence(out, code, 3);
    text_append(out, TEXT("sec\n"));
    text_append(out, code);
    text_append(out, TEXT("\n"));
    append_fence(out, code, 3);
    text_append(out, TEXT("\n"));
}

void markdown_prose(TextBuffer *out, Text text) {
    for (size_t index = 0; index < text.size; index++) {
        const char *at = text.bytes + index;
        const char *close = *at == '`' ? memchr(at + 1, '`', text.size - index - 1) : NULL;
        if (close && close > at + 1 && (!index || at[-1] != '`')) {
            markdown_code(out, (Text){at + 1, (size_t)(close - at) - 1});
            index += (size_t)(close - at);
            continue;
        }
        if (ispunct((unsigned char)*at) && !strchr(",.;:'\"?/", *at)) text_append(out, TEXT("\\"));
        text_append(out, (Text){at, 1});
    }
}
