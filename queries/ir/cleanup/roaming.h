// Entries whose place in the clean-up order depends on the path taken: a `defer` in an inner block, the inner locals
// that it keeps alive, and a local that is initialized again after a move. Only functions that have one pay for this.
//
// Each such *roamer* is stamped with a clock when it is registered, and each fixed entry notes the time. Before a fixed
// entry runs, one shared subroutine runs the roamers that are younger, youngest first. A roamer in a loop keeps its
// earlier passes in a list on the heap, and gets each back in place when the next younger has run.
#pragma once

#include "queries/ir/cleanup/cleanup.h"

// For a function with a `defer` that roams, before anything else is registered.
void roaming_open(Translator *t);
// Emits the subroutine, if anything called it.
void roaming_close(Translator *t);
// Emits a `defer` block, which has a clean-up list and roamers of its own.
void roaming_run_block(Translator *t, const Expr *block);

IrReg roaming_now(Translator *t);
// Runs the roamers that are younger than `time`, and whose marker is not below `floor`.
void roaming_drain(Translator *t, IrReg time, uint32_t floor);
void roaming_run(Translator *t, uint32_t roamer);

void roaming_defer(Translator *t, const Expr *defer, bool in_loop);
// A local that may be initialized again, and that doing so.
void roaming_register(Translator *t, uint32_t local);
void roaming_renew(Translator *t, uint32_t local);
// A local that a `defer` may keep alive. The first makes room for a new value, and the second follows its storing.
void roaming_vacate_kept(Translator *t, uint32_t local);
void roaming_register_kept(Translator *t, uint32_t local);
