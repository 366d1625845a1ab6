// Running a WASI module under node.
#pragma once

// For `node --eval`, whose arguments are then the module's file, the program's name and the program's arguments.
extern const char WASI_LAUNCHER[];
