// Explains the program's compile-time values. These run in the request, outside any query, once the program is checked.
#pragma once

#include "queries/report/printing.h"
#include "queries/values/explanation.h"
#include "queries/values/values.h"

// Every value that the program requires, and every function of the user's, in source order and in scratch memory.
typedef struct {
    Array(InstanceId) values;
    Array(InstanceId) functions;
} Census;

Census census_take(Db *db);
// Only the values that the checks of one item or instance adopt.
Census census_of_subject(Db *db, Subject subject);
// The values called `name`, or those that the declaration of that name requires. If there is none, it says so.
InstanceList census_find(Printing *printing, const Census *census, Text name);
// What the evaluation of a value asked for: the keys of its reads of one query.
typedef Array(uint64_t) KeyList;
KeyList census_reads(Db *db, InstanceId value, QueryId query);

ValueMentions explain_reads(Printing *printing, InstanceId value);
ValueExplanation explain_value(Printing *printing, const Census *census, InstanceId value);
ValueExplanations explain_named(Printing *printing, Text name);
