"""How rebuild.py drives each compiler: what a cold build removes, how a build is timed, and how a server ends."""
import contextlib
import json
import os
import shutil
import signal
import struct
import subprocess
import threading
import time
from collections.abc import Sequence
from pathlib import Path

from measure import Failed, Sample, run, tool

ZIG, GO, CARGO = tool("ZIG", "zig"), tool("GO", "go"), tool("CARGO", "cargo")
SECC = tool("SECC", str(Path(__file__).resolve().parents[1] / "build/secc"))
CLANG, LLD = tool("CLANG", "clang-22", "clang"), tool("LLD", "ld.lld-22", "ld.lld")
ZIG_CACHES = ["--cache-dir", "cache", "--global-cache-dir", "../zig-global"]
ZIG_EXE = [ZIG, "build-exe", "main.zig", "-fno-llvm", "-fno-lld", *ZIG_CACHES]


class Batch:
    """One process tree per build. `junk` lists what a cold build removes."""

    def __init__(self, lang: str, cmd: list[str], exe: str | None = None, junk: Sequence[str] = (),
                 env: dict[str, str] | None = None) -> None:
        self.lang, self.cmd, self.exe, self.junk, self.env = lang, cmd, exe, junk, env or {}
        self.writes_program = exe is not None

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self.close()

    def prepare(self, root: Path) -> None:
        self.root = root

    def reset(self) -> None:
        self.close()
        for name in self.junk:
            shutil.rmtree(self.root / name, ignore_errors=True)

    def build(self) -> Sample:
        return run(self.cmd, self.root, self.env)[0]

    def close(self) -> None:
        pass


class Secc(Batch):
    """secc with a server and cache of its own. The memory reported is the server's."""

    def __init__(self, check: bool = False, lang: str = "sec", counted: bool = False) -> None:
        cmd = [SECC, "check", "main.sec"] if check else [SECC, "build", "main.sec", "-o", "main"]
        cmd += ["--stats-file", "../stats.json"] * counted
        super().__init__(lang, cmd, None if check else "main", ["../secd-cache"])
        self.asks_memory = True

    def counts(self) -> dict[str, int]:
        """Of the last build, if it is `counted`."""
        return dict(json.loads((self.root.parent / "stats.json").read_text()))

    def prepare(self, root: Path) -> None:
        self.root = root
        self.env = dict(SECD_DIR=str(root.parent / "secd-run"), SECD_CACHE=str(root.parent / "secd-cache"))

    def build(self) -> Sample:
        sample = super().build()
        if not self.asks_memory:
            return sample
        status = json.loads(run([SECC, "status", "--json"], self.root, self.env)[1])
        return sample._replace(rss=status["rss_bytes"] / 2**20)

    def close(self) -> None:
        with contextlib.suppress(Failed, OSError):
            run([SECC, "stop"], self.root, self.env)


class Go(Batch):
    def __init__(self) -> None:
        super().__init__("go", [GO, "build", "-o", "out/main"], "out/main", ["cache", "out"])

    def prepare(self, root: Path) -> None:
        self.root = root
        self.env = dict(GOCACHE=str(root / "stdcache"), GOPROXY="off", GOTOOLCHAIN="local",
                        GOFLAGS="-buildvcs=false", CGO_ENABLED="0")
        run([GO, "build", "runtime"], root, self.env)
        self.env["GOCACHE"] = str(root / "cache")

    def reset(self) -> None:
        super().reset()
        shutil.copytree(self.root / "stdcache", self.root / "cache")


class Ninja(Batch):
    def __init__(self, check: bool = False) -> None:
        super().__init__("c", ["ninja", f"-j{len(os.sched_getaffinity(0))}"], None if check else "out/main", ["out"])
        self.cc = "-fsyntax-only -MT $out $in && touch $out" if check else "-g -O0 -c $in -o $out"
        self.link = "touch $out" if check else f"{CLANG} --ld-path={LLD} $in -o $out"

    def prepare(self, root: Path) -> None:
        self.root = root
        units = sorted(p.stem for p in root.glob("*.c"))
        (root / "build.ninja").write_text(
            f"builddir = out\nrule cc\n  command = {CLANG} -MD -MF $out.d {self.cc}\n"
            f"  depfile = $out.d\n  deps = gcc\nrule link\n  command = {self.link}\n"
            + "".join(f"build out/{u}.o: cc {u}.c\n" for u in units)
            + "build out/main: link " + " ".join(f"out/{u}.o" for u in units) + "\n")


class ZigBuild(Batch):
    """`zig build`. Its build runner is compiled beforehand and is not timed."""

    def __init__(self, *flags: str) -> None:
        super().__init__("zig", [ZIG, "build", *ZIG_CACHES, *flags], "zig-out/bin/main", ["cache", "zig-out"])

    def prepare(self, root: Path) -> None:
        self.root = root
        run([ZIG, "build", *ZIG_CACHES, "--help"], root)
        shutil.copytree(root / "cache", root / "runner")

    def reset(self) -> None:
        super().reset()
        shutil.copytree(self.root / "runner", self.root / "cache")


class ZigWatch(ZigBuild):
    """`zig build --watch -fincremental`, timed from the saved file to the build summary."""

    def __init__(self) -> None:
        super().__init__("--watch", "-fincremental", "--debounce", "0", "--summary", "all", "--color", "off")
        self.proc: subprocess.Popen[str] | None = None

    def build(self) -> Sample:
        start = time.perf_counter()
        if not self.proc:
            self.proc = subprocess.Popen(self.cmd, cwd=self.root, stderr=subprocess.PIPE,
                                         text=True, start_new_session=True)
        assert self.proc.stderr
        killer = threading.Timer(60, os.killpg, (self.proc.pid, signal.SIGKILL))
        killer.start()
        text = ""
        while (line := self.proc.stderr.readline()) and not line.startswith("Build Summary"):
            text += line
        wall = time.perf_counter() - start
        killer.cancel()
        if not line or "failed" in line:
            raise Failed(f"watch: {text[-600:]}{line}")
        time.sleep(0.3)  # let the watcher re-arm
        rss = run(["ps", "-o", "rss=", "-s", str(self.proc.pid)], self.root)[1].split()
        return Sample(wall, float("nan"), max(map(int, rss)) / 1024)

    def close(self) -> None:
        if self.proc:
            os.killpg(self.proc.pid, signal.SIGKILL)
            self.proc.wait()
            self.proc = None


class ZigServer(Batch):
    """A resident `zig build-exe -fincremental --listen=-`.

    A frame is two little-endian u32 (tag, length) and a body. An update ends
    with an error bundle, which is empty on success.
    """
    UPDATE, ERROR_BUNDLE, EMIT_DIGEST = 1, 1, 2

    def __init__(self, *flags: str) -> None:
        super().__init__("zig", [*ZIG_EXE, "-fincremental", "--listen=-", *flags], junk=["cache"])
        self.proc: subprocess.Popen[bytes] | None = None
        self.writes_program = "-fno-emit-bin" not in flags

    def cpu(self) -> float:
        return time.clock_gettime(~self.proc.pid << 3 | 2) if self.proc else 0  # Linux per-process CPU clock

    def build(self) -> Sample:
        start, cpu = time.perf_counter(), self.cpu()
        if not self.proc:
            self.proc = subprocess.Popen(self.cmd, cwd=self.root,
                                         stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.proc.stdin and self.proc.stdout
        killer = threading.Timer(120, self.proc.kill)
        killer.start()
        try:
            self.proc.stdin.write(struct.pack("<II", self.UPDATE, 0))
            self.proc.stdin.flush()
            tag = None
            while tag != self.ERROR_BUNDLE:
                header = self.proc.stdout.read(8)
                if len(header) < 8:
                    raise Failed(f"zig ended with {self.proc.wait()}")
                tag, size = struct.unpack("<II", header)
                body = self.proc.stdout.read(size)
                if tag == self.EMIT_DIGEST and self.writes_program:
                    self.exe = f"cache/o/{body[1:].hex()}/main"
            wall = time.perf_counter() - start
        finally:
            killer.cancel()
        if any(body[:8]):
            raise Failed(f"compile errors: {body[-200:]!r}")
        status = Path(f"/proc/{self.proc.pid}/status").read_text()
        return Sample(wall, self.cpu() - cpu, int(status.split("VmHWM:")[1].split()[0]) / 1024)

    def close(self) -> None:
        if self.proc:
            self.proc.kill()
            self.proc.wait()
            self.proc = None


CARGO_ENV = {"CARGO_TARGET_DIR": "target"}
CONFIGS: dict[str, Batch] = {
    "secc": Secc(),
    "secc-check": Secc(check=True),
    "zig": ZigBuild(),
    "zig-check": Batch("zig", [*ZIG_EXE, "-fno-emit-bin"], None, ["cache"]),
    "zig-watch": ZigWatch(),
    "zig-incr": ZigServer(),
    "zig-incr-strip": ZigServer("-fstrip"),
    "zig-incr-check": ZigServer("-fno-emit-bin"),
    "go": Go(),
    "cargo": Batch("rust", [CARGO, "build", "--offline", "-q"], "target/debug/bench", ["target"], CARGO_ENV),
    "cargo-check": Batch("rust", [CARGO, "check", "--offline", "-q"], None, ["target"], CARGO_ENV),
    "clang": Ninja(),
    "clang-check": Ninja(check=True),
}
