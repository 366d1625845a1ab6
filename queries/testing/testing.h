// What a test plan adds to a program: its test files, the tests in them, and the module `testing`.
#pragma once

#include "queries/resolve/names.h"
#include "queries/types/instance.h"

bool testing_is_test_file(Db *db, FileId file);
ModuleId testing_module(Db *db);
// Whether an item is one of the module `testing`.
bool testing_declares(Db *db, ItemId item);
InstanceId testing_function(Db *db, const char *name);

// Calls `visit` for each directory under `root` that has a test file.
void testing_visit_modules(Db *db, FileId root, void (*visit)(void *context, ModuleId module), void *context);

// Every test of the workspace's modules, by file name and then position. The key is the entry module.
DECLARE_QUERY(program_tests, ModuleId, ItemList);
// `module :: test`, in scratch memory.
const char *testing_identity(Db *db, ItemId test);

// `file:line:column`. A test's body names the places of its expectations, and so alone of all bodies reads positions.
DECLARE_QUERY(site_text, Site, Symbol);
