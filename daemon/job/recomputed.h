// `secc why` without a name: what the last request recomputed, each with the chain back to the edit.
#pragma once

#include "daemon/job/job.h"

// The name under which the database keeps its account of this job, which depends on the job's inputs alone.
uint64_t recomputed_account_name(const Job *job);
void recomputed_reply(Job *job, Db *db);
