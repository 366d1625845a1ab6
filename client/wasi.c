#include "client/wasi.h"

// The module sees the files that a native program would, through the working directory and the root. A trap, such as
// running out of stack, ends it with the status of a program that aborted.
const char WASI_LAUNCHER[] =
    "const fs = require('node:fs');"
    "const [file, ...args] = process.argv.slice(1);"
    "const wasi = new (require('node:wasi').WASI)("
    "    {version: 'preview1', args, env: process.env, preopens: {'.': '.', '/': '/'}, returnOnExit: true});"
    "const program = new WebAssembly.Instance("
    "    new WebAssembly.Module(fs.readFileSync(file)), {wasi_snapshot_preview1: wasi.wasiImport});"
    "try {"
    "    process.exitCode = wasi.start(program);"
    "} catch (trap) {"
    "    fs.writeSync(2, `trap: ${trap.message}\\n`);"
    "    process.exitCode = 134;"
    "}";
