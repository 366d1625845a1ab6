// The engine's private steps, by the file that holds each.
#pragma once

#include "core/engine/state.h"

// verify.c: makes a node that is not current so, by verifying or executing it. May unwind.
void engine_refresh(Engine *engine, Node *node);
void engine_declare_current(const Engine *engine, Node *node);

// execute.c: these work on the innermost frame.
void engine_execute(Engine *engine);
// Stores a zeroed result and `cycle`, with the reads and notes so far.
void engine_fail_in_cycle(Engine *engine, SharedCycle *cycle);

// edges.c: replaces the node's reads by those of the innermost frame.
void engine_store_reads(Engine *engine, Node *node);
void engine_drop_reads(Engine *engine, Node *node);

// mark.c: marks whatever read a changed part of `node`, and onward as far as the firewalls.
void engine_mark_dependents(Engine *engine, const Node *node, const bool changed[PART_COUNT]);

// settle.c
void engine_add_pending(Engine *engine, Node *firewall);
void engine_reread_inputs(Engine *engine);
// Makes `domain` the request's, and every clean node that it can read trustworthy.
void engine_settle(Engine *engine, uint64_t domain);

// cycle.c: `node` was asked for while on the stack.
_Noreturn void engine_unwind_cycle(Engine *engine, const Node *node);
void engine_release_cycle(Engine *engine, SharedCycle *cycle);

// notes.c
// Replaces the node's notes by those of the innermost frame, and says whether they differ.
bool engine_store_notes(Engine *engine, Node *node, SharedCycle *cycle);
void engine_free_notes(Engine *engine, StoredNotes *notes);
Notes engine_notes_of(const Node *node);

// kept.c
void engine_free_kept(Engine *engine, KeptBlock *blocks);

// frame.c
// The caller sets the frame's landing and stack_address.
void engine_enter_frame(Engine *engine, Frame *frame, Node *node);
// Releases all that the innermost frame still owns.
void engine_leave_frame(Engine *engine);
// Leaves every frame down to and including `frame`.
void engine_leave_frames(Engine *engine, const Frame *frame);
// Continues at the landing of a frame that has been left.
_Noreturn void engine_land(Frame *frame);

// history.c: the node has finished an execution that began at `started`.
void engine_log_span(Engine *engine, const Node *node, uint64_t started);

// statistics.c: gives the time since the last call to the innermost frame's query.
void engine_charge_time(Engine *engine);
