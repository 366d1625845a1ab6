exports_files([
    "compiler.bzl",
    "defs.bzl",
])
