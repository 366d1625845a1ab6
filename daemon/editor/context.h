// Which workspace and which plan a document is seen under, and asking the front end about it. A context lasts one turn.
#pragma once

#include "daemon/editor/documents.h"

typedef struct {
    Editor *editor;
    const Document *document;
    Space *space;
    SourcePath file;
    const ProjectPlan *plan;
    bool is_member;                      // of the plan's program
    Array(const ProjectPlan *) programs; // a plan for each target whose program holds the document
    Diagnostics problems;                // of the manifest or the settings; the plan is then one that needs neither
} Context;

Context context_of(Editor *editor, const Document *document);
// The plans of every variant of the context's target.
ProjectPlans context_variants(const Context *context);

// For a request. No evaluation holds it up for long: past a few million steps it goes on without that value.
IdeAnswer context_ask(const Context *context, IdeQuestion question);
// It takes what time it needs, and is cancelled by any message.
IdeAnswer context_ask_in_background(const Context *context, IdeQuestion question);
