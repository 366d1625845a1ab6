#include "lower/link/product.h"

#include "lower/link/archive.h"
#include "lower/link/lld.h"
#include "lower/link/output.h"
#include "lower/symbol.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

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

static LowerResult hide_private_symbols(const Link *link, const char *path) {
    TextBuffer kept = {.arena = link->arena};
    text_append(&kept, TEXT("__sec_nothing\n")); // with an empty list, all would be kept
    Spellings symbols = product_public_symbols(link);
    FOR_EACH (symbol, symbols) text_appendf(&kept, "%.*s\n", TEXT_ARG(*symbol));
    const char *command[] = {SECD_OBJCOPY, "--keep-global-symbols=/proc/self/fd/0", path, NULL};
    return lld_run_tool(link, (char *const *)command, text_finish(&kept), NULL);
}

static bool wrap_in_archive(const Link *link, int file) {
    struct stat status;
    if (fstat(file, &status) != 0) return false;
    char *object = arena_alloc(link->arena, (size_t)status.st_size);
    if (pread(file, object, (size_t)status.st_size, 0) != status.st_size) return false;
    Text archive = archive_of_object(link, (Text){object, (size_t)status.st_size});
    return pwrite(file, archive.bytes, archive.size, 0) == (ssize_t)archive.size;
}

LowerResult product_finish(const Link *link, const char *path) {
    LowerResult result = {.status = LOWER_OK};
    if (link->target->system != SYSTEM_WASI) result = hide_private_symbols(link, path);
    if (result.status != LOWER_OK || link->product != PRODUCT_ARCHIVE) return result;
    int file = open(path, O_RDWR | O_CLOEXEC);
    errno = file < 0 ? errno : ENOSPC; // which a short write does not say
    if (file < 0 || !wrap_in_archive(link, file)) result = output_cannot_write(link, strerror(errno));
    if (file >= 0) close(file);
    return result;
}
