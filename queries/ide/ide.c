#include "queries/ide/inquiry.h"

static void (*const ANSWERS[])(Inquiry *) = {
    [ASK_MEMBERSHIP] = answer_membership,
    [ASK_PROGRAMS] = answer_programs,
    [ASK_DIAGNOSTICS] = answer_diagnostics,
    [ASK_EXCLUDED] = answer_excluded,
    [ASK_HOVER] = answer_hover,
    [ASK_DEFINITION] = answer_definition,
    [ASK_TYPE_DEFINITION] = answer_type_definition,
    [ASK_IMPLEMENTATIONS] = answer_implementations,
    [ASK_REFERENCES] = answer_references,
    [ASK_HIGHLIGHTS] = answer_references,
    [ASK_RENAME] = answer_rename,
    [ASK_COMPLETION] = answer_completion,
    [ASK_SIGNATURES] = answer_signatures,
    [ASK_OUTLINE] = answer_outline,
    [ASK_SYMBOLS] = answer_symbols,
    [ASK_CALLABLE] = answer_callable,
    [ASK_CALLERS] = answer_callers,
    [ASK_CALLEES] = answer_callees,
    [ASK_TOKENS] = answer_tokens,
    [ASK_HINTS] = answer_hints,
    [ASK_FIXES] = answer_fixes,
};

static void inquire(void *argument) {
    Inquiry *inquiry = argument;
    Db *db = inquiry->db;
    SourcePath path = inquiry->question->file;
    inquiry->file = file_id(db, path.in_library ? ORIGIN_LIBRARY : ORIGIN_WORKSPACE, path.path);
    if (inquiry->question->ask != ASK_PROGRAMS) {
        inquiry->syntax = file_syntax(db, inquiry->file);
        inquiry->source = file_text(db, inquiry->file)->text;
    }
    if (module_files(db, module_core(db))->count) {
        ANSWERS[inquiry->question->ask](inquiry);
    } else {
        inquiry->answer->refusal = TEXT("the standard library is missing; install the compiler again");
    }
}

IdeAnswer ide_answer(Db *db, const CompilerRequest *request, const IdeQuestion *question, Arena *arena) {
    IdeAnswer answer = {0};
    Inquiry inquiry = {.db = db, .arena = arena, .question = question, .answer = &answer};
    CompilerAnswer outcome = {0};
    compiler_run_planned(db, request, inquire, &inquiry, arena, &outcome);
    if (outcome.cancelled) answer = (IdeAnswer){.cancelled = true};
    if (outcome.broken) answer = (IdeAnswer){.broken = true, .refusal = outcome.diagnostics.items->message};
    answer.stats = outcome.stats;
    return answer;
}
