// Keeps the editor's diagnostics equal to those of the programs that its open documents belong to.
#pragma once

#include "daemon/editor/editor.h"

// Sends what has changed. If a message interrupts it, it sends nothing and returns false.
bool publishing_run(Editor *editor);
