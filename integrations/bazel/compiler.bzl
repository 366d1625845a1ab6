"""Makes an installed or built secc into the repository that the rules compile with."""

_BUILD = """\
package(default_visibility = ["//visibility:public"])

exports_files(["bin/secc"])

filegroup(
    name = "files",
    srcs = ["bin/secc", "bin/secd"] + glob(["share/secd/stdlib/**/*.sec"]),
)
"""

def _sec_compiler(ctx):
    named = ctx.attr.secc or ctx.os.environ.get("SECC")
    secc = ctx.path(named) if named else ctx.which("secc")
    if not secc or not secc.exists:
        fail("cannot find %s: put secc on PATH, or pass --repo_env=SECC=/path/to/secc" % (named or "secc"))
    programs = secc.realpath.dirname
    library = programs.dirname.get_child("share", "secd", "stdlib")
    if not library.exists:
        library = programs.dirname.get_child("stdlib")

    # All three are inputs of every action, so the compiler's version is in every cache key.
    ctx.symlink(secc.realpath, "bin/secc")
    ctx.symlink(programs.get_child("secd"), "bin/secd")
    ctx.symlink(library, "share/secd/stdlib")
    ctx.file("BUILD", _BUILD)

sec_compiler = repository_rule(
    doc = "Call it with the name `sec_compiler`.",
    implementation = _sec_compiler,
    attrs = {"secc": attr.string(doc = "An absolute path. The default is $SECC, or else secc on PATH.")},
    environ = ["SECC", "PATH"],
    local = True,
)
