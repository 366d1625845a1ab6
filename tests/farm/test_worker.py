"""The worker, files of arguments, depfiles and split builds, through the real secc. $SECC names it."""

import json
import os
import resource
import select
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SECC = Path(os.environ.get("SECC", ROOT / "build/secc")).resolve()
ENVIRONMENT = {name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")}
SANITIZED = SECC.parent.name.endswith("san")
BUILD = ["build", "main.sec", "-o", "out"]
RELEASE = ["build", "main.sec", "--profile", "release-safe"]
PATIENCE = 120
ENDLESS = """module main
let Never := Spin()
fn Spin() int {
    let mut n := 0
    while n >= 0 { n = 1 - n }
    return n
}
fn main() int { return Never }
"""
SWITCHES = """module main
fn Step(n: int) int {
    if n % 5 == 0 { return n / 7 + 1 }
    if n % 5 == 1 { return n * 3 }
    if n % 5 == 2 { return n + 11 }
    return n - 1
}
fn main() int {
    let mut n := 1
    for i in 0..<1000 { n = Step(n + i) % 100 }
    return n
}
"""


def varint(number):
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number // 128)


def read_varint(data, at):
    number, at = data[at] % 128, at + 1
    if data[at - 1] < 128:
        return number, at
    rest, at = read_varint(data, at)
    return number + 128 * rest, at


def delimited(field, data):
    return varint(field * 8 + 2) + varint(len(data)) + data


class Worker:
    """Speaks JSON, with no PATH or HOME."""

    def __init__(self, folder, *startup, secc=SECC, **options):
        self.process = subprocess.Popen([secc, *startup, "--persistent_worker"], cwd=folder, env=ENVIRONMENT, bufsize=0,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                                        **options)

    def encode(self, request):
        return json.dumps(request).encode()

    def byte(self):
        assert select.select([self.process.stdout], [], [], PATIENCE)[0], "the worker does not answer"
        byte = self.process.stdout.read(1)
        assert byte, self.process.stderr.read()
        return byte

    def receive(self):
        line = b""
        while not line.endswith(b"\n"):
            line += self.byte()
        return {"wasCancelled": False, **json.loads(line)}

    def send(self, *requests):
        self.process.stdin.write(b"".join(map(self.encode, requests)))

    def ask(self, arguments, **fields):
        self.send({"arguments": arguments, **fields})
        return self.receive()

    def end(self, last=b""):
        """Closes its input, and gives its status and what was left in its two streams."""
        rest, log = self.process.communicate(last, timeout=PATIENCE)
        return self.process.returncode, rest, log.decode()


class ProtobufWorker(Worker):
    def encode(self, request):
        message = b"".join(delimited(1, word.encode()) for word in request.get("arguments", []))
        message += delimited(2, delimited(1, b"an input") + delimited(2, b"its digest"))
        message += b"\x18" + varint(request.get("requestId", 0)) + b"\x20" + varint(request.get("cancel", 0))
        message += delimited(6, request.get("sandboxDir", "").encode())
        return varint(len(message)) + message

    def receive(self):
        header = self.byte()
        while header[-1] >= 128:
            header += self.byte()
        data = b"".join(self.byte() for _ in range(read_varint(header, 0)[0]))
        response, at = {"exitCode": 0, "output": "", "requestId": 0, "wasCancelled": False}, 0
        while at < len(data):
            name = list(response)[data[at] // 8 - 1]
            response[name], at = read_varint(data, at + 1)
            if name == "output":
                response[name], at = data[at:at + response[name]].decode(), at + response[name]
        return response


class Farm(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="é ")))

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def checkout(self, name, result=7):
        """A program that exits with `result`, which an imported file holds."""
        self.write(f"{name}/main.sec", 'module main\nimport "leaf"\nfn main() int { return leaf.Result() }\n')
        self.write(f"{name}/leaf/leaf.sec", f"module leaf\nfn Result() int {{ return {result} }}\n")

    def start(self, *startup, kind=Worker, **options):
        worker = kind(self.folder, *startup, **options)
        self.enterContext(worker.process)
        self.addCleanup(worker.process.kill)
        return worker

    def once(self, where, *arguments, secc=SECC):
        return subprocess.run([secc, "--no-daemon", *arguments], cwd=self.folder / where, env=ENVIRONMENT, text=True,
                              capture_output=True, timeout=PATIENCE)

    def succeed(self, worker, sandbox, arguments):
        """Gives the request's counts."""
        response = worker.ask([*arguments, "--stats-file", "stats"], sandboxDir=sandbox, requestId=1)
        self.assertEqual((response["exitCode"], response["output"]), (0, ""))
        return json.loads(self.read(f"{sandbox}/stats"))

    def read(self, name):
        return (self.folder / name).read_bytes()

    def status(self, program):
        return subprocess.run([self.folder / program], capture_output=True).returncode

    def files(self):
        return {str(path.relative_to(self.folder)) for path in self.folder.rglob("*")}


class Protocol(Farm):
    def test_only_responses_reach_standard_output(self):
        self.checkout("a")
        self.write("a/empty/empty.sec", "module empty\n")
        worker = self.start()
        for arguments, printed in [(["eval", "main.sec", "leaf.Result() * 6"], "42\n"), (["--version"], "secc "),
                                   ([*BUILD, "--stats"], "queries"), (["emit-llvm", "main.sec"], "define "),
                                   (["diagnostics", "B1001"], "bad-usage"), (["fmt", "--check", "empty"], "")]:
            response = worker.ask(arguments, sandboxDir="a", verbosity=10)
            self.assertEqual(response["exitCode"], 0)
            self.assertIn(printed, response["output"])
        self.assertEqual(worker.end(), (0, b"", ""))

    def test_both_framings_give_what_one_run_prints(self):
        self.checkout("a", result='"é"')
        expected = self.once("a", *BUILD)
        self.assertIn("leaf/leaf.sec:2", expected.stderr)
        for kind in (Worker, ProtobufWorker):
            response = self.start(kind=kind).ask(BUILD, sandboxDir="a", requestId=300)
            self.assertEqual(response, {"exitCode": expected.returncode, "output": expected.stderr, "requestId": 300,
                                        "wasCancelled": False})

    def test_a_protobuf_request_may_start_with_a_brace(self):
        worker = self.start(kind=ProtobufWorker)
        word = next(word for word in ("x" * size for size in range(123))
                    if worker.encode({"arguments": [word]}).startswith(b"{"))
        self.assertIn("unknown command", worker.ask([word])["output"])

    def test_requests_may_come_in_pieces(self):
        for kind in (Worker, ProtobufWorker):
            worker = self.start(kind=kind)
            worker.ask(["--version"])
            for byte in worker.encode({"arguments": ['}"\\{é']}):
                worker.process.stdin.write(bytes([byte]))
            self.assertIn('`}"\\{é`', worker.receive()["output"])

    def test_requests_without_an_id_are_answered_in_turn_before_it_ends(self):
        self.checkout(".")
        worker = self.start("eval", "main.sec")
        worker.send({"arguments": ["1"]}, {"arguments": []}, {"arguments": ["--version"]}, {"arguments": ["2"]})
        status, rest, _ = worker.end()
        outputs = [json.loads(line)["output"][:4] for line in rest.splitlines()]
        self.assertEqual((status, outputs), (0, ["1\n", "erro", "secc", "2\n"]))

    def test_a_bad_request_fails_alone(self):
        self.checkout("a")
        self.write("a/hungry.sec", ENDLESS.replace("let mut n := 0", "let mut big: int[100000]\n let mut n := big[1]"))
        os.mkfifo(self.folder / "a/pipe")
        worker = self.start()
        for arguments, sandbox, cause in [
                ([], "a", "no command"), (["run", "main.sec"], "a", "only compiles"), (["stop"], "a", "only compiles"),
                (BUILD, "nowhere", "cannot enter"), (["check", "main.sec\0x"], "a", "NUL"), (["@none"], "a", "none"),
                (["emit-ir", "main.sec", "-o", "no/out"], "a", "cannot write"), (["fmt"], "a", "--check"),
                (["emit-ir", "main.sec", "-o", "pipe"], "a", "cannot write `pipe`"),
                (["check", "hungry.sec", "--cte-memory", "1000"], "a", "memory")]:
            response = worker.ask(arguments, sandboxDir=sandbox)
            self.assertNotEqual(response["exitCode"], 0, arguments)
            self.assertIn(cause, response["output"])
        self.succeed(worker, "a", BUILD)

    def test_lack_of_address_space_is_explained(self):
        if SANITIZED:
            self.skipTest("a sanitizer cannot start in so little")
        self.checkout("a")
        worker = self.start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30)))
        response = worker.ask(BUILD, sandboxDir="a")
        self.assertNotEqual(response["exitCode"], 0)
        self.assertIn("ulimit", response["output"])

    def test_a_crash_is_not_silent(self):
        if SANITIZED:
            self.skipTest("the sanitizer would report it")
        worker = self.start()
        worker.ask(["--version"])
        worker.process.send_signal(signal.SIGSEGV)
        worker.process.wait(PATIENCE)
        status, rest, log = worker.end()
        self.assertEqual((bool(status), rest, bool(log)), (True, b"", True))

    def test_a_broken_stream_ends_it_with_a_reason(self):
        for stream, reason in [(b'{"arguments": [1]}', "not a string"), (b'{"a" 1}', "not valid JSON"),
                               (b'{"arguments"', "ends inside"), (b"\xff" * 9, "larger"), (b"\x01\xff", "protobuf")]:
            status, rest, log = self.start().end(stream)
            self.assertEqual((status, rest), (1, b""))
            self.assertIn(reason, log)

    def test_cancelling_before_during_and_after_gives_one_response(self):
        self.checkout("quick/below")
        self.write("slow/main.sec", ENDLESS)
        endless = {"arguments": [*BUILD, "--cte-steps", str(10**18), "--stats-file", "stats"], "sandboxDir": "slow"}
        for kind in (Worker, ProtobufWorker):
            worker = self.start(kind=kind)
            worker.send({"requestId": 1, "cancel": True}, {"requestId": 1, **endless}, {"requestId": 2, **endless})
            overtaking = worker.ask(["check", "below/main.sec"], sandboxDir="quick", requestId=3)
            self.assertEqual((overtaking["requestId"], overtaking["exitCode"]), (3, 0))
            before = self.files()
            worker.send(*({"requestId": number, "cancel": True} for number in (2, 1, 1, 3)))
            responses = sorted((answer["requestId"], answer["wasCancelled"]) for answer in
                               (worker.receive(), worker.receive()))
            self.assertEqual(responses, [(1, True), (2, True)])
            worker.send({"requestId": 1, "cancel": True})
            self.assertEqual(worker.ask(["eval", "main.sec", "leaf.Result()"], sandboxDir="quick/below")["output"],
                             "7\n")
            self.assertEqual((worker.end(), self.files()), ((0, b"", ""), before))

    def test_a_cancelled_request_does_not_wait_its_turn_nor_the_worker_for_a_reader_that_is_gone(self):
        self.write("main.sec", ENDLESS)
        endless = {"arguments": [*BUILD, "--cte-steps", str(10**18)]}
        worker = self.start()
        worker.send({"requestId": 1, **endless}, {"requestId": 2, **endless}, {"requestId": 2, "cancel": True})
        self.assertEqual(worker.receive(), {"exitCode": 0, "output": "", "requestId": 2, "wasCancelled": True})
        worker.process.stdin.close()
        worker.process.stdout.close()
        self.assertEqual(worker.process.wait(PATIENCE), 1)

    def test_it_links_though_its_parent_ignored_children(self):
        self.checkout("a")
        worker = self.start(preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
        self.succeed(worker, "a", [*BUILD, "--lld"])

    def test_a_failed_write_leaves_the_previous_text(self):
        self.checkout("a")
        self.write("a/out.ll", "previous")
        worker = self.start()
        worker.ask(["--version"])
        resource.prlimit(worker.process.pid, resource.RLIMIT_FSIZE, (1000, 1000))
        before = self.files()
        self.assertIn("too large", worker.ask(["emit-llvm", "main.sec", "-o", "out.ll"], sandboxDir="a")["output"])
        self.assertEqual((self.read("a/out.ll"), self.files()), (b"previous", before))


class Sandboxes(Farm):
    def test_other_platforms_leave_no_trace_in_an_output(self):
        """LLVM's WebAssembly target lowers a threshold for jump tables that all targets share."""
        self.write("a/main.sec", SWITCHES)
        worker = self.start()
        for options in (["--target", "unknown-wasm32"], [], ["--target", "unknown-wasm32", "--safety", "unchecked"]):
            arguments = [*RELEASE, "--no-fold", *options]
            self.succeed(worker, "a", [*arguments, "-o", "out"])
            self.assertEqual(self.once("a", *arguments, "-o", "cold").stderr, "")
            self.assertEqual(self.read("a/out"), self.read("a/cold"), options)

    def test_equal_sources_give_equal_bytes_anywhere_and_cost_nothing(self):
        for name in ("a", "deeper/b", "c"):
            self.checkout(name)
        worker = self.start()
        for arguments in (BUILD, [*BUILD, "--lld"], [*RELEASE, "-o", "out"]):
            self.succeed(worker, "a", arguments)
            counts = self.succeed(worker, "deeper/b", arguments)
            self.assertEqual([counts[name] for name in ("files_parsed", "bodies_checked", "functions_compiled")],
                             [0, 0, 0])
            self.assertEqual(self.once("c", *arguments).returncode, 0)
            self.assertEqual(len({self.read(f"{name}/out") for name in ("a", "deeper/b", "c")}), 1)

    def test_checkouts_that_differ_in_an_imported_file_are_told_apart(self):
        for name, result in (("a", 1), ("b", 2)):
            self.checkout(name, result)
            os.utime(self.folder / name / "leaf/leaf.sec", (1, 1))
        worker = self.start()
        worker.send(*({"arguments": BUILD, "sandboxDir": name, "requestId": ord(name)} for name in "ab"))
        self.assertEqual([worker.receive()["exitCode"] for _ in "ab"], [0, 0])
        self.assertEqual((self.status("a/out"), self.status("b/out")), (1, 2))

    def test_new_content_at_a_known_path_is_as_one_run_has_it(self):
        worker = self.start()
        for step, sandbox in enumerate("aaba"):
            self.checkout(sandbox, step)
            counts = self.succeed(worker, sandbox, BUILD)
            if step:
                self.assertEqual((counts["bodies_checked"], counts["functions_compiled"]), (1, 1))
            self.once(sandbox, "build", "main.sec", "-o", "cold")
            self.assertEqual(self.read(f"{sandbox}/out"), self.read(f"{sandbox}/cold"))
            self.assertEqual(self.status(f"{sandbox}/out"), step)
        shutil.rmtree(self.folder / "b/leaf")
        self.assertEqual(worker.ask(BUILD, sandboxDir="b")["output"], self.once("b", *BUILD).stderr)

    def test_a_sandbox_without_a_file_neither_sees_it_nor_loses_it(self):
        self.checkout("a")
        self.write("other/alone.sec", "module main\nfn main() int { return 0 }\n")
        self.checkout("lacking")
        (self.folder / "lacking/leaf/leaf.sec").rename(self.folder / "lacking/leaf/leaf.txt")
        worker = self.start()
        self.succeed(worker, "a", BUILD)
        self.succeed(worker, "other", ["check", "alone.sec"])
        counts = self.succeed(worker, "a", BUILD)
        self.assertEqual((counts["files_parsed"], counts["bodies_checked"]), (0, 0))
        self.assertEqual(worker.ask(BUILD, sandboxDir="lacking")["output"], self.once("lacking", *BUILD).stderr)
        self.write("lacking/leaf/moved.sec", "module leaf\nfn Result() int { return 8 }\n")
        self.succeed(worker, "lacking", BUILD)
        self.checkout("a", 9)
        self.succeed(worker, "a", BUILD)
        self.assertEqual((self.status("lacking/out"), self.status("a/out")), (8, 9))

    def test_it_writes_only_its_outputs(self):
        self.checkout("a")
        before = self.files()
        worker = self.start()
        self.succeed(worker, "a", [*BUILD, "--depfile", "out.d"])
        worker.end()
        self.assertEqual(self.files() - before, {"a/out", "a/out.d", "a/stats"})

    def test_root_finds_imports_through_links(self):
        self.checkout("real")
        self.write("real/app/main.sec", self.read("real/main.sec").decode())
        (self.folder / "links").mkdir()
        for name in ("app", "leaf"):
            (self.folder / "links" / name).symlink_to(self.folder / "real" / name)
        self.assertEqual(self.once("links", "build", "--root", ".", "app", "-o", "out").stderr, "")
        self.assertEqual(self.status("links/out"), 7)
        self.assertIn("spelled as an import", self.once("links", "check", "--root", ".", "../real").stderr)


class OneRun(Farm):
    def test_arguments_come_from_files(self):
        self.checkout(".")
        self.write("outer", "\ufeffbuild\r\n@inner file\r\n")
        self.write("inner file", "main.sec\n-o\n@@out")
        self.write("loop", "@loop\n")
        self.assertEqual(self.once(".", "@outer").stderr, "")
        self.assertEqual(self.status("@out"), 7)
        self.assertIn("more than 64", self.once(".", "@loop").stderr)

    def test_a_depfile_tells_ninja_when_to_build(self):
        self.checkout("my $rc")
        self.write("build.ninja", f"rule sec\n  command = '{SECC}' build $in -o $out --depfile $out.d --no-daemon\n"
                                  "  depfile = $out.d\nbuild out: sec my$ $$rc/main.sec\n")

        def builds():
            return b"no work" not in subprocess.check_output(["ninja"], cwd=self.folder)

        self.assertEqual((builds(), builds()), (True, False))
        self.write("my $rc/leaf/leaf.sec", "module leaf\nfn Result() int { return 9 }\n")
        self.assertEqual((builds(), self.status("out")), (True, 9))
        self.write("my $rc/leaf/more.sec", "module leaf\n")
        self.assertEqual((builds(), builds()), (True, False))

    def test_make_settles_after_an_edit_that_changes_no_code(self):
        environment = {**ENVIRONMENT, "SECD_DIR": self.folder / "server", "SECD_CACHE": self.folder / "cache"}
        self.addCleanup(subprocess.run, [SECC, "stop"], env=environment)

        def make(*options):
            return subprocess.run([shutil.which("make"), "-s", *options], cwd=self.folder, env=environment).returncode

        for linker in ("", "--lld"):
            self.checkout("my $rc")
            self.write("Makefile",
                       f"out:\n\t'{SECC}' build 'my $$rc' -o out --depfile out.d {linker}\n-include out.d\n")
            self.assertEqual((make("--always-make"), make("--question")), (0, 0))
            os.utime(self.folder / "my $rc/leaf/leaf.sec", ns=(0, time.time_ns()))
            self.assertEqual((make("--question"), make(), make("--question")), (1, 0, 0))
        (self.folder / "my $rc/leaf/leaf.sec").rename(self.folder / "my $rc/leaf/moved.sec")
        self.assertEqual((make("--question"), make(), make("--question"), self.status("out")), (1, 0, 0, 7))

    def test_a_depfile_lists_its_own_program_however_warm_the_worker(self):
        self.checkout("a")
        self.write("a/alone.sec", "module main\nfn main() int { return 0 }\n")
        worker = self.start()
        self.succeed(worker, "a", BUILD)
        self.succeed(worker, "a", ["build", "alone.sec", "-o", "out", "--depfile", "out.d"])
        self.assertEqual(self.read("a/out.d"), b"out: \\\n  alone.sec\nalone.sec:\n")


class Split(Farm):
    SPLIT = [*RELEASE, "--no-fold", "--split", "4"]
    LINK = [*SPLIT, "-o", "out", *(f"--use-part={number}.part" for number in "1234")]

    def chain(self, name, last):
        """Forty small functions in eight modules, each of which calls the next."""
        self.write(f"{name}/main.sec", 'module main\nimport "m0"\nfn main() int { return m0.F0(0) }\n')
        for module in range(8):
            calls = [*(f"F{number}(x + 1)" for number in range(1, 5)), f"m{module + 1}.F0(x)" if module < 7 else last]
            self.write(f"{name}/m{module}/m.sec", f"module m{module}\n" + f'import "m{module + 1}"\n' * (module < 7)
                       + "".join(f"fn F{n}(x: int) int {{ return {call} }}\n" for n, call in enumerate(calls)))

    def build_parts(self, worker, sandbox):
        counts = [self.succeed(worker, sandbox, [*self.SPLIT, "--part", number, "-o", f"{number}.part"])
                  for number in "1234"]
        return [count["functions_compiled"] for count in counts], [self.read(f"{sandbox}/{n}.part") for n in "1234"]

    def test_parts_share_the_work_and_an_edit_changes_one(self):
        self.chain("a", "x + 1")
        self.chain("b", "x + 2")
        worker = self.start()
        compiled, before = self.build_parts(worker, "a")
        self.assertLessEqual(2 * max(compiled), sum(compiled))
        _, after = self.build_parts(worker, "b")
        self.assertEqual(sum(old != new for old, new in zip(before, after)), 1)
        self.assertEqual(self.build_parts(self.start(), "b")[1], after)
        self.assertEqual(self.succeed(self.start(), "b", self.LINK)["functions_compiled"], 0)
        self.assertEqual(self.status("b/out"), 34)

        self.chain("b", "x + 3")
        self.assertGreater(self.succeed(self.start(), "b", self.LINK)["functions_compiled"], 0)
        self.assertEqual(self.status("b/out"), 35)

    def test_a_part_of_another_compiler_or_a_damaged_one_is_reported(self):
        self.chain("a", "x")
        part = self.build_parts(self.start(), "a")[1][0]
        build = part[8:48]
        other = self.folder / "other/bin"
        other.mkdir(parents=True)
        (other.parent / "stdlib").symlink_to(ROOT / "stdlib")
        shutil.copy(SECC, other)
        with open(shutil.copy(SECC.with_name("secd"), other), "r+b") as server:
            server.seek(server.read(4096).index(bytes.fromhex(build.decode())))
            server.write(bytes(20))
        refusal = self.once("a", *self.LINK, secc=other / "secc").stderr
        self.assertIn(f"another build of the compiler, {build.decode()}; this one is {'0' * 40}", refusal)
        (self.folder / "a/1.part").write_bytes(part[:-1])
        self.assertIn("damaged", self.once("a", *self.LINK).stderr)
        self.assertNotIn("a/out", self.files())


if __name__ == "__main__":
    unittest.main()
