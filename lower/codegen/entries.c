// The functions through which the outside enters a program.
#include "lower/codegen/entries.h"

#include "lower/symbol.h"

#include <elf.h>

static void append_caller(TextBuffer *source, const char *head, const char *body, Text callee, const char *argument) {
    text_appendf(source, "define %s {\n%s  call void @\"%.*s\"(%s)\n  %s\n}\n", head, body, TEXT_ARG(callee), argument,
                 text_starts_with(text_of(head), TEXT("void")) ? "ret void" : "unreachable");
}

static void append_start(TextBuffer *source, const RuntimeSource *runtime) {
    Text start = symbol_spelling(source->arena, runtime->program->start);
    text_appendf(source, "declare dso_local void @\"%.*s\"(ptr)\n", TEXT_ARG(start));
    switch (runtime->entry) {
    case ENTRY_NONE: break;
    case ENTRY_KERNEL:
        text_appendf(source,
                     "define void @_start() naked nounwind {\n"
                     "  call void asm sideeffect \"%s\", \"\"()\n"
                     "  unreachable\n"
                     "}\n",
                     runtime->target->start);
        append_caller(source, "void @__sec_start(ptr %stack) #0", "", start, "ptr %stack");
        break;
    case ENTRY_C_LIBRARY: // the kernel put the count of arguments in the word before them
        append_caller(source, "i32 @main(i32 %count, ptr %arguments) #0",
                      "  %stack = getelementptr ptr, ptr %arguments, i32 -1\n", start, "ptr %stack");
        break;
    case ENTRY_WASI: append_caller(source, "void @_start() #0", "", start, "ptr null"); break;
    case ENTRY_FIRMWARE: append_caller(source, "void @main() #0", "", start, "ptr null"); break;
    }
}

// A Cortex-M saves registers as a C caller would. On RISC-V that is left to the handler.
static void append_handler(TextBuffer *source, const Target *target, const CodeHandler *handler) {
    Text function = symbol_spelling(source->arena, handler->function);
    Text head = text_format(source->arena, "void @\"%.*s\"() #0%s", TEXT_ARG(handler->symbol),
                            target->elf_machine == EM_RISCV ? " \"interrupt\"=\"machine\"" : "");
    text_appendf(source, "declare dso_local void @\"%.*s\"()\n", TEXT_ARG(function));
    append_caller(source, head.bytes, "", function, "");
}

void entries_append(TextBuffer *source, const RuntimeSource *runtime) {
    if (runtime->entry != ENTRY_NONE) append_start(source, runtime);
    FOR_EACH (handler, runtime->program->handlers) append_handler(source, runtime->target, handler);
}
