// The reply to `secc layout`: a drawing for people, or with --json a document.
#pragma once

#include "daemon/job/job.h"

// Of the job's layouts, one for each platform.
void layouts_reply(Job *job);
