"""Rules for Sec. A target is one module: the files of one directory, imported by its path from the workspace's root."""

SecInfo = provider(
    doc = "What a module's dependents need.",
    fields = {"sources": "a depset of its files, and those of all that it depends on"},
)

_WORKER = {
    "supports-workers": "1",
    "supports-multiplex-workers": "1",
    "supports-multiplex-sandboxing": "1",
    "supports-worker-cancellation": "1",
    "worker-key-mnemonic": "Sec",  # every kind of action shares one worker, and so one database
}

def _module(ctx):
    directory = ctx.files.srcs[0].dirname
    for file in ctx.files.srcs:
        if not file.is_source or file.owner.workspace_name:
            fail("%s is generated or external, so no import path leads to it" % file.short_path, attr = "srcs")
        if file.dirname != directory:
            fail("a module is one directory, and %s is not in %s" % (file.path, directory), attr = "srcs")
    return directory or "."

def _sources(ctx):
    return depset(ctx.files.srcs, transitive = [dep[SecInfo].sources for dep in ctx.attr.deps])

def _secc(ctx, mnemonic, verb, words, output, inputs = []):
    """Runs secc on the target's module. `words` are a command and the options that make it write `output`."""
    arguments = ctx.actions.args()
    arguments.use_param_file("@%s", use_always = True)
    arguments.set_param_file_format("multiline")
    arguments.add_all(words)
    arguments.add_all(["--no-daemon", "--root", ".", "--profile", ctx.attr.profile])
    if ctx.attr.platform:
        arguments.add("--target", ctx.attr.platform)
    if ctx.attr.safety:
        arguments.add("--safety", ctx.attr.safety)
    arguments.add_all(["--param=%s=%s" % item for item in ctx.attr.params.items()])
    if ctx.var.get("secc_stats") == "1":
        arguments.add("--stats")
    arguments.add_all(["--", _module(ctx)])
    ctx.actions.run(
        executable = ctx.file._secc,
        tools = ctx.files._compiler,
        arguments = [arguments],
        inputs = depset(inputs, transitive = [_sources(ctx)]),
        outputs = [output],
        mnemonic = mnemonic,
        progress_message = verb + " %{label}",
        execution_requirements = _WORKER,
    )

def _sec_library(ctx):
    checked = ctx.actions.declare_file(ctx.label.name + ".checked")
    _secc(ctx, "SecCheck", "Checking", ["check", "--depfile", checked], checked)
    return [
        DefaultInfo(files = depset([checked])),
        SecInfo(sources = _sources(ctx)),
        OutputGroupInfo(_validation = depset([checked])),
    ]

def _program(ctx, words):
    parts = []
    if ctx.attr.split > 1:
        words = words + ["--split", str(ctx.attr.split)]
        for number in range(1, ctx.attr.split + 1):
            part = ctx.actions.declare_file("%s.%d.part" % (ctx.label.name, number))
            _secc(ctx, "SecPart", "Compiling part %d of" % number, words + ["--part", str(number), "-o", part], part)
            parts.append(part)
    program = ctx.actions.declare_file(ctx.label.name)
    words = words + ["--use-part=" + part.path for part in parts] + ["-o", program]
    _secc(ctx, "SecBuild", "Linking" if parts else "Building", words, program, parts)
    return [
        DefaultInfo(executable = program, runfiles = ctx.runfiles(ctx.files.data)),
        OutputGroupInfo(parts = depset(parts)),
    ]

def _sec_binary(ctx):
    return _program(ctx, ["build"])

def _sec_test(ctx):
    return _program(ctx, ["build", "--tests"])

_MODULE = {
    "srcs": attr.label_list(doc = "The module's files.", allow_files = [".sec"], allow_empty = False, mandatory = True),
    "deps": attr.label_list(doc = "The modules that it imports.", providers = [SecInfo]),
    "platform": attr.string(doc = "As `--target`. The default is the machine that compiles."),
    "profile": attr.string(doc = "As `--profile`.", default = "debug"),
    "safety": attr.string(doc = "As `--safety`. The default is the profile's.", values = ["", "checked", "unchecked"]),
    "params": attr.string_dict(doc = "As `--param`."),
    "_secc": attr.label(default = "@sec_compiler//:bin/secc", allow_single_file = True, cfg = "exec"),
    "_compiler": attr.label(default = "@sec_compiler//:files", cfg = "exec"),
}

_PROGRAM = _MODULE | {
    "split": attr.int(doc = "How many actions generate an optimised program's code.", default = 1),
    "data": attr.label_list(doc = "Files that it reads when it runs.", allow_files = True),
}

sec_library = rule(
    doc = "Checks a module, and carries its sources to its dependents.",
    implementation = _sec_library,
    attrs = _MODULE,
)

sec_binary = rule(
    doc = "A program, from the module that has `main`.",
    implementation = _sec_binary,
    attrs = _PROGRAM,
    executable = True,
)

sec_test = rule(
    doc = "Runs the `test` blocks of `srcs`. They join the module of a dependency in the same directory.",
    implementation = _sec_test,
    attrs = _PROGRAM,
    test = True,
)
