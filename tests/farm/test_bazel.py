"""integrations/bazel under real Bazel, with nginx on loopback as its remote cache. with-bazel runs this."""

import contextlib
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SECC = Path(os.environ.get("SECC", ROOT / "build/secc")).resolve()
PREFIX = Path(os.environ["BAZEL_PREFIX"]).resolve()
MODULES = 4
sys.path.append(str(ROOT / "benches"))
import gen  # noqa: E402

NGINX = """daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    server { listen 127.0.0.1:%d; root data; dav_methods PUT; create_full_put_path on; client_max_body_size 0; }
}
"""
LOAD = 'load("@rules_sec//:defs.bzl", "sec_binary", "sec_library")\n'


def start_cache(stack, folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    folder.mkdir()
    (folder / "nginx.conf").write_text(NGINX % port)
    nginx = stack.enter_context(subprocess.Popen(["/usr/sbin/nginx", "-e", "stderr", "-p", folder, "-c", "nginx.conf"],
                                                 stderr=stack.enter_context(open(folder / "log", "w"))))
    stack.callback(nginx.terminate)
    while not (folder / "nginx.pid").exists():  # it is written once the port is open
        assert nginx.poll() is None, (folder / "log").read_text()
        time.sleep(0.05)
    return f"http://127.0.0.1:{port}"


class Checkout:
    """The example workspace, with a generated program in its root, and a Bazel server of its own."""

    def __init__(self, stack, folder, cache, project):
        shutil.copytree(ROOT / "integrations/bazel", folder / "rules", ignore=shutil.ignore_patterns("bazel-*"))
        self.root, self.base, self.cache = folder / "rules/example", folder / "base", cache
        gen.write_project(project, "sec", self.root)
        modules = {"state": [], **{f"m{m}": ["state", *(f"m{d}" for d in project.deps(m))] for m in range(MODULES)}}
        for name, imports in modules.items():
            (self.root / name / "BUILD").write_text(
                f'{LOAD}sec_library(name = "{name}", srcs = glob(["*.sec"]), deps = {["//" + m for m in imports]},'
                ' visibility = ["//visibility:public"])\n')
        (self.root / "BUILD").write_text(
            f'{LOAD}{(self.root / "BUILD").read_text()}sec_binary(name = "large", srcs = ["main.sec"], split = 4,'
            f' profile = "release-safe", deps = {["//" + m for m in modules]})\n')
        stack.callback(self.bazel, "shutdown")

    def bazel(self, *words):
        startup = ["--nohome_rc", "--nosystem_rc", f"--output_base={self.base}", "--max_idle_secs=300",
                   "--host_jvm_args=-XX:TieredStopAtLevel=1", "--host_jvm_args=-XX:+UseSerialGC"]
        return subprocess.run([PREFIX / "bin/bazel", *startup, *words], cwd=self.root, text=True, timeout=900,
                              env={**os.environ, "JAVA_HOME": str(PREFIX / "lib/jvm"), "SECC": str(SECC)},
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def run(self, command, *targets, status=0):
        # A sandbox has a /tmp of its own, which would hide a Bazel that is installed there.
        done = self.bazel(command, f"--remote_cache={self.cache}", "--remote_download_all", "--define=secc_stats=1",
                          "--worker_verbose", "--test_output=all", "--noshow_progress",
                          f"--sandbox_add_mount_pair={PREFIX}", *targets)
        assert done.returncode == status, done.stdout
        return done.stdout

    def replace(self, name, old, new):
        (self.root / name).write_text((self.root / name).read_text().replace(old, new))

    def printed_by(self, program):
        return subprocess.check_output([self.root / "bazel-bin" / program], text=True).split()

    def outputs(self, *names):
        return [(self.root / "bazel-bin" / name).read_bytes() for name in names]

    def parts(self):
        return self.outputs(*(f"large.{number}.part" for number in "1234"))


def counts(log, action, counter):
    """A line of --stats, for each action whose description matches."""
    return [int(count) for count in re.findall(rf"From {action}:\n(?:.+\n)*?{counter} +(\d+)", log)]


class Bazel(unittest.TestCase):
    """The steps share two Bazel servers, which are slow to start, and so run in the order of their names."""

    @classmethod
    def setUpClass(cls):
        cls.stack = cls.enterClassContext(contextlib.ExitStack())
        cls.scratch = Path(cls.stack.enter_context(tempfile.TemporaryDirectory()))
        cls.cache = start_cache(cls.stack, cls.scratch / "nginx")
        cls.project = gen.Project(MODULES)
        cls.first = Checkout(cls.stack, cls.scratch / "first", cls.cache, cls.project)
        cls.log = cls.first.run("test", "//...")

    def test_1_all_three_rules_build_on_the_worker(self):
        self.assertRegex(self.log, "//geometry:geometry_test +PASSED")
        self.assertIn("a field's area", self.log)
        self.assertIn("Created new sandboxed Sec multiplex-worker", self.log)
        self.assertEqual(self.first.printed_by("survey/survey"), ["1200", "140"])
        self.assertEqual(self.first.outputs("survey/survey_arm64")[0][18], 183, "ELF's number for AArch64")

    def test_2_no_part_compiles_more_than_half_and_the_link_nothing(self):
        compiled = counts(self.log, r"Compiling part \d of //:large", "functions compiled")
        self.assertEqual(len(compiled), 4, self.log)
        self.assertGreater(sum(compiled), MODULES * gen.FUNCS)
        self.assertLessEqual(2 * max(compiled), sum(compiled))
        self.assertEqual(counts(self.log, "Linking //:large", "functions compiled"), [0])
        self.assertEqual(self.first.printed_by("large"), [str(self.project.checksum())])

    def test_3_a_second_checkout_is_served_from_the_cache(self):
        second = Checkout(self.stack, self.scratch / "second", self.cache, self.project)
        log = second.run("test", "//...")
        kinds = re.findall(r"\d+ ([a-z -]+)", re.search(r"INFO: \d+ processes: (.*)", log)[1])
        self.assertEqual(sorted(kinds), ["internal", "remote cache hit"], log)
        self.assertEqual(second.outputs("large", "survey/survey"), self.first.outputs("large", "survey/survey"))

    def test_4_the_worker_does_only_an_edits_work(self):
        self.first.replace("geometry/geometry.sec", "2 * (width", "4 * (width")
        log = self.first.run("build", "//survey")
        self.assertEqual(counts(log, "Building //survey:survey", "functions compiled"), [1], log)
        self.assertLessEqual(max(counts(log, ".*", "bodies checked")), 1, log)
        self.assertEqual(self.first.printed_by("survey/survey"), ["1200", "280"])

    def test_5_a_leaf_edit_changes_one_part(self):
        before = self.first.parts()
        self.project.mods[-1][gen.FUNCS // 2].add += 1
        gen.put(self.first.root / f"m{MODULES - 1}/m.sec", gen.module_text(self.project, "sec", MODULES - 1))
        log = self.first.run("build", "//:large")
        self.assertEqual(sum(old != new for old, new in zip(before, self.first.parts())), 1)
        self.assertEqual(sum(map(bool, counts(log, ".*", "functions compiled"))), 1, log)
        self.assertEqual(self.first.printed_by("large"), [str(self.project.checksum())])

    def test_6_a_failing_test_and_a_faulty_library_fail(self):
        self.first.replace("geometry/geometry.sec", "width * height", "width + height")
        self.assertRegex(self.first.run("test", "//geometry:all", status=3), "geometry_test +FAILED")
        self.first.replace("geometry/geometry.sec", "width + height", "width + hieght")
        self.assertIn("geometry/geometry.sec:4", self.first.run("build", "//geometry", status=1))


if __name__ == "__main__":
    unittest.main()
