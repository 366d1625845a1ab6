// What travels between secc and secd: frames of a kind byte, a 32-bit little-endian size and that many bytes.
// The client sends one request and keeps its end open; closing it cancels the request.
#pragma once

#include "core/base/text.h"

typedef enum {
    FRAME_REQUEST,
    FRAME_PROGRESS, // before the reply, to a terminal: what the server is doing, or nothing
    // The parts of a reply. Each may come in any number of frames, which the client joins.
    FRAME_RESULT,   // the command's result, for standard output or the file named by -o
    FRAME_OUTPUT,   // for standard output
    FRAME_ERRORS,   // for standard error
    FRAME_STATS,    // for the file named by --stats-file
    FRAME_PROGRAM,  // the path of the executable that `run` or `test` starts, then any arguments, each after a NUL
    FRAME_PLATFORM, // the name of the platform that that program is for
    FRAME_TRACE,    // for the file named by --trace
    FRAME_DEPFILE,  // for the file named by --depfile
    FRAME_REVISION, // for `watch`: a number that grows whenever the workspace's sources change
    // To `secc lsp`, whose request is followed by the editor's bytes, unframed. FRAME_OUTPUT holds the answers.
    FRAME_MEMO,      // bytes to keep, and to send first to a server that takes over
    FRAME_MEMO_KEY,  // ends a memo, and names the one that it replaces
    FRAME_MEMO_TAIL, // ends a memo, and names the one that it is appended to
    FRAME_SETTLED,   // ends a turn: how many of the bytes have been dealt with, in 64 bits

    // One of these ends a reply.
    FRAME_EXIT,    // one byte: the exit status
    FRAME_STOPPED, // `secc stop` ended the server; the request must not be retried
    FRAME_REFUSED, // the request was not written for this build
    FRAME_KIND_COUNT
} FrameKind;

enum { FRAME_HEADER_SIZE = 5, FRAME_LARGEST_PAYLOAD = 8 << 20 };

typedef struct {
    FrameKind kind;
    Text payload;
} Frame;

// Appends one frame, or several if the payload is too large for one.
void frame_append(TextBuffer *out, FrameKind kind, Text payload);

typedef enum { FRAME_COMPLETE, FRAME_INCOMPLETE, FRAME_MALFORMED } FrameStatus;

// Takes a complete frame off the front of `input`; its payload points into the input. A bad kind or size is found
// from the header alone.
FrameStatus frame_take(Text *input, Frame *frame);
