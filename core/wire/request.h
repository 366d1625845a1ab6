// A request: a command line, and all else about its caller that may change the answer.
#pragma once

#include "core/base/array.h"
#include "core/base/text.h"

typedef const char *Word;
typedef Span(Word) Words;

// Paths are absolute. A request owns nothing.
typedef struct {
    const char *directory;       // the caller's working directory
    const char *library;         // the standard library's root
    const char *run_directory;   // where `run` leaves its executable
    const char *cache_directory; // empty if no cache is to be read or written
    uint64_t cache_size;         // in bytes
    uint64_t awaited_revision;   // if not 0, nothing is done, and the reply waits for a later revision than this
    unsigned umask;
    bool terminal; // standard error is one
    bool color;
    Text input;      // standard input, for `fmt --stdin`
    Words arguments; // without the program's name
} Request;

// Appends the request's frame, addressed to the server whose build id is `build`.
void request_encode(TextBuffer *out, const Request *request, const char *build);
// False if the payload is malformed or meant for another build. The request points into the payload and `arena`.
bool request_decode(Arena *arena, Text payload, const char *build, Request *request);
