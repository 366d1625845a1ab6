#include "lower/link/command.h"

#include "core/model/foreign.h"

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
    add(command, "-lm");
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
        add(&command, "--static");
    }
    add(&command, "-o");
    add(&command, "-");
    const char *const options[] = {"--threads=1",       "--discard-locals",
                                   "--no-demangle",     link->options->optimize ? "--gc-sections" : "--no-gc-sections",
                                   "--whole-archive",   "/proc/self/fd/0",
                                   "--no-whole-archive"};
    for (size_t i = 0; i < COUNT_OF(options); i++) tell_linker(&command, options[i], TEXT(""));
    FOR_EACH (export, link->program->exports) {
        size_t prefix = strlen(C_SYMBOL_PREFIX);
        Text spelling = {export->name.bytes + prefix, export->name.size - prefix};
        tell_linker(&command, "--undefined=", spelling);
        tell_linker(&command, "--export-dynamic-symbol=", spelling);
    }
    if (command.has_driver) add_inputs(&command);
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
    if (strstr(messages.bytes, " out of range")) {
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
