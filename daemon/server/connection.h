// One client's socket: it reads a request, and writes a reply. A connection frees itself once it is closed.
#pragma once

#include "daemon/job/job.h"

#include <uv.h>

typedef struct Connection Connection;

typedef struct {
    const char *build;
    void *context;
    // The job is the callee's until it passes it to connection_reply.
    void (*requested)(void *context, Job *job);
    void (*closed)(void *context);
    LIST_HEAD(, Connection) open;
} Connections;

// Peers of another user are turned away.
void connection_accept(Connections *connections, uv_stream_t *listener);
void connection_adopt(Connections *connections, uv_loop_t *loop, int descriptor);
// Sends the job's reply, if its client is still there, and frees the job.
void connection_reply(Job *job);
// `received` gets whatever follows the request, and in the end no bytes, when the connection closes.
typedef struct {
    void *context;
    void (*received)(void *context, Text bytes);
} StreamReader;

// Keeps the job's connection open in both directions, and frees the job.
void connection_stream(Job *job, StreamReader reader);
// Copies the bytes. A client that leaves too many unread loses its connection.
void connection_send(Connection *connection, Text bytes);
// Leaves the job's client waiting until the process ends, and frees the job.
void connection_hold(Job *job);
// Tells each waiting terminal what its job is doing.
void connection_send_progress(Connections *connections);
// Closes the connections that could last for ever: editors, watches, and those that have asked nothing. Their clients
// turn to another server.
void connection_close_lasting(Connections *connections);
// Closes every connection that has no reply yet, which cancels its job. If `stopped`, clients are told so, and will not
// retry.
void connection_close_all(Connections *connections, bool stopped);
