#include "lower/link/command.h"

#include "lower/link/imports.h"
#include "lower/link/product.h"
#include "lower/symbol.h"

typedef struct {
    const Link *link;
    bool has_driver; // clang, which knows where each platform's C library is
    Array(const char *) words;
} Command;

static void add(Command *command, const char *word) {
    ARRAY_PUSH(command->link->arena, &command->words, word);
}

static void tell_linker(Command *command, const char *option, Text value) {
    if (command->has_driver) add(command, "-Xlinker");
    add(command, text_format(command->link->arena, "%s%.*s", option, TEXT_ARG(value)).bytes);
}

// Another platform's program is static where it can be, so that an emulator runs it with no more ado.
static bool is_static(const Link *link) {
    FOR_EACH (input, link->options->inputs) {
        if (input->kind == LINK_SHARED_FILE) return false;
    }
    return link->options->platform != platform_host();
}

static void add_inputs(Command *command) {
    FOR_EACH (input, command->link->options->inputs) {
        tell_linker(command, input->kind == LINK_LIBRARY_NAME ? "--library=" : "", text_of(input->name));
        if (input->kind != LINK_SHARED_FILE) continue;
        tell_linker(command, "--rpath=", (Text){input->name, (size_t)(strrchr(input->name, '/') - input->name) + 1});
    }
    if (command->has_driver) add(command, "-lm");
}

// The start-up code copies and clears the sections of these names.
static void add_image_options(Command *command) {
    const char *script = command->link->options->linker_script;
    tell_linker(command, "--library-path=", (Text){script, (size_t)(strrchr(script, '/') - script) + 1});
    tell_linker(command, "--script=", text_of(script));
    static const char *const BOUNDS[] = {"data_start=ADDR(.data)", "data_load=LOADADDR(.data)",
                                         "data_size=SIZEOF(.data)", "bss_start=ADDR(.bss)", "bss_size=SIZEOF(.bss)"};
    for (size_t i = 0; i < COUNT_OF(BOUNDS); i++) tell_linker(command, "--defsym=__sec_", text_of(BOUNDS[i]));
}

static void add_elf_options(Command *command) {
    const Link *link = command->link;
    bool collects = link->options->optimize || link->product != PRODUCT_EXECUTABLE;
    tell_linker(command, collects ? "--gc-sections" : "--no-gc-sections", TEXT(""));
    tell_linker(command, "--discard-locals", TEXT(""));
    if (link->product == PRODUCT_IMAGE) add_image_options(command);
    // Sections stay apart, for the last link to drop those that it does not use.
    if (product_is_relocatable(link->product)) add(command, "--unique");
    if (imports_need_table(link)) tell_linker(command, "--undefined=", TEXT(IMPORTS_SYMBOL));
    FOR_EACH (function, link->program->public_functions)
        tell_linker(command, "--undefined=", symbol_spelling(link->arena, function->name));
    Spellings symbols = product_public_symbols(link);
    FOR_EACH (symbol, symbols) {
        tell_linker(command, "--undefined=", *symbol);
        if (link->product == PRODUCT_EXECUTABLE) tell_linker(command, "--export-dynamic-symbol=", *symbol);
    }
}

// The stack lies below the data, so that running out of it traps.
static void add_wasm_options(Command *command) {
    if (product_is_relocatable(command->link->product)) return;
    add(command, "--stack-first");
    add(command, "-zstack-size=8388608");
    Spellings symbols = product_public_symbols(command->link);
    FOR_EACH (symbol, symbols) tell_linker(command, "--export=", *symbol);
}

char *const *link_command(const Link *link) {
    Command command = {.link = link, .has_driver = link->uses_c_library};
    if (command.has_driver) {
        add(&command, SECD_CLANG);
        add(&command, text_format(link->arena, "--target=%s", link->target->c_triple).bytes);
        add(&command, "--ld-path=" SECD_LLD);
        add(&command, is_static(link) ? "-static" : "-no-pie");
    } else {
        add(&command, SECD_LLD);
        add(&command, "-flavor");
        add(&command, link->target->system == SYSTEM_WASI ? "wasm" : "gnu");
        add(&command, product_is_relocatable(link->product) ? "--relocatable" : "-static");
    }
    add(&command, "-o");
    add(&command, "-");
    const char *const options[] = {"--threads=1", "--no-demangle", "--whole-archive", "/proc/self/fd/0",
                                   "--no-whole-archive"};
    for (size_t i = 0; i < COUNT_OF(options); i++) tell_linker(&command, options[i], TEXT(""));
    (link->target->system == SYSTEM_WASI ? add_wasm_options : add_elf_options)(&command);
    if (link->product != PRODUCT_ARCHIVE) add_inputs(&command);
    add(&command, NULL);
    return (char *const *)command.words.items;
}

// What follows `lead` on each line that has it, quoted and with commas between.
static Text names_after(const Link *link, Text messages, const char *lead) {
    TextBuffer names = {.arena = link->arena};
    for (const char *found = strstr(messages.bytes, lead); found; found = strstr(found, lead)) {
        found += strlen(lead);
        text_appendf(&names, "%s`%.*s`", names.size ? ", " : "", (int)strcspn(found, "\n"), found);
    }
    return text_finish(&names);
}

static LowerResult failure(LowerStatus status, Text text, const char *help) {
    return (LowerResult){.status = status, .text = text, .help = text_of(help)};
}

static LowerResult missing_c_library(const Link *link) {
    const char *arch = link->target->debian_arch;
    Text help =
        link->options->platform == platform_host()
            ? TEXT("Debian has it in the packages libc6-dev and libgcc-12-dev")
            : text_format(link->arena, "Debian has it in the packages libc6-dev-%s-cross and libgcc-12-dev-%s-cross",
                          arch, arch);
    return failure(LOWER_TOOL_FAILED,
                   text_format(link->arena, "the program calls C, and the C library for %s is not installed",
                               link->target->platform),
                   help.bytes);
}

LowerResult link_explain_failure(const Link *link, Text messages) {
    Arena *arena = link->arena;
    if (link->product == PRODUCT_IMAGE && strstr(messages.bytes, "undefined symbol: __stack_top")) {
        return failure(LOWER_TOOL_FAILED, TEXT("the linker script does not define `__stack_top`"),
                       "the stack starts there: write `__stack_top = ORIGIN(RAM) + LENGTH(RAM);`");
    }
    if (link->product == PRODUCT_IMAGE && strstr(messages.bytes, "undefined section")) {
        return failure(LOWER_TOOL_FAILED, TEXT("the linker script does not place both `.data` and `.bss`"),
                       "the start-up code fills the output sections of those names");
    }
    if (link->product != PRODUCT_IMAGE && strstr(messages.bytes, " out of range")) {
        return failure(LOWER_UNSUPPORTED,
                       TEXT("programs with more than 2 GiB of code and static data cannot be linked yet"), "");
    }
    if (strstr(messages.bytes, "cannot open crt")) return missing_c_library(link);
    Text libraries = names_after(link, messages, "unable to find library -l");
    if (libraries.size) {
        return failure(
            LOWER_TOOL_FAILED, text_format(arena, "cannot link: no library is called %s", libraries.bytes),
            "`--link NAME` looks for libNAME.so or libNAME.a among the system's; give any other by its path");
    }
    Text undefined = names_after(link, messages, "undefined symbol: ");
    Text duplicated = names_after(link, messages, "duplicate symbol: ");
    // Without C, only assembly can name a symbol, and every symbol of Sec's own has a dot.
    bool is_our_fault = !link->uses_c_library && (strchr(undefined.bytes, '.') || strchr(duplicated.bytes, '.'));
    if (undefined.size && !is_our_fault) {
        return failure(LOWER_TOOL_FAILED, text_format(arena, "cannot link: undefined symbol %s", undefined.bytes),
                       "name the library or object file that defines it with `--link`");
    }
    if (duplicated.size && !is_our_fault)
        return failure(LOWER_TOOL_FAILED, text_format(arena, "cannot link: duplicate symbol %s", duplicated.bytes), "");
    const char *summary = strstr(messages.bytes, "\nclang: error: linker command failed");
    if (summary) messages.size = (size_t)(summary - messages.bytes);
    while (text_ends_with(messages, TEXT("\n"))) messages.size--;
    return failure(is_our_fault ? LOWER_BROKEN : LOWER_TOOL_FAILED,
                   text_format(arena, "cannot link %s: %.*s", link->output, TEXT_ARG(messages)), "");
}
