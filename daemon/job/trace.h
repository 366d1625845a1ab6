// The timeline of --trace, in the Trace Event format that Perfetto opens. These do nothing unless the job asks for one.
#pragma once

#include "daemon/job/job.h"

// Times are those of uv_hrtime.
void trace_phase(Job *job, const char *name, uint64_t started, uint64_t duration);
// Adds the queries of the database's last request.
void trace_queries(Job *job, Db *db);
// Adds the document to the reply.
void trace_send(Job *job);
