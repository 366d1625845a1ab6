#include "lower/link/product.h"

#include "lower/link/archive.h"
#include "lower/link/lld.h"
#include "lower/symbol.h"

Product product_of(const Target *target, const LowerOptions *options) {
    if (options->kind == TARGET_LIBRARY) return PRODUCT_ARCHIVE;
    if (options->linker_script) return PRODUCT_IMAGE;
    return options->kind == TARGET_FIRMWARE || target->system == SYSTEM_NONE ? PRODUCT_OBJECT : PRODUCT_EXECUTABLE;
}

Spellings product_public_symbols(const Link *link) {
    Spellings symbols = {0};
    if (link->product == PRODUCT_OBJECT) ARRAY_PUSH(link->arena, &symbols, TEXT("main"));
    FOR_EACH (export, link->program->exports)
        ARRAY_PUSH(link->arena, &symbols, symbol_spelling(link->arena, export->name));
    FOR_EACH (handler, link->program->handlers) ARRAY_PUSH(link->arena, &symbols, handler->symbol);
    return symbols;
}

static LowerResult hide_private_symbols(const Link *link, Text *object) {
    TextBuffer kept = {.arena = link->arena};
    text_append(&kept, TEXT("__sec_nothing\n")); // with an empty list, all would be kept
    Spellings symbols = product_public_symbols(link);
    FOR_EACH (symbol, symbols) text_appendf(&kept, "%.*s\n", TEXT_ARG(*symbol));
    const char *command[] = {SECD_OBJCOPY, "--keep-global-symbols=/proc/self/fd/3", "/proc/self/fd/0", "-", NULL};
    return lld_run_tool(link, (char *const *)command, *object, text_finish(&kept), object);
}

LowerResult product_finish(const Link *link, Text *object) {
    LowerResult result = {.status = LOWER_OK};
    if (link->target->system != SYSTEM_WASI) result = hide_private_symbols(link, object);
    if (result.status == LOWER_OK && link->product == PRODUCT_ARCHIVE) *object = archive_of_object(link, *object);
    return result;
}
