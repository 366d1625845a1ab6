// The reply to `secc why INPUT NAME`: text for people, or with --dot a graph for Graphviz.
#pragma once

#include "daemon/job/job.h"
#include "queries/compiler.h"

void explanation_reply(Job *job, ValueExplanations explanations);
