"""The measurements that only secc takes part in: other edits, other projects, restarts and a long session."""
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import gen
import variations
from measure import Sample, markdown, median
from steps import Bench
from toolchains import Secc

COUNTS = ["bodies_checked", "values_evaluated", "cte_steps", "functions_compiled"]


class Further:
    """Each measurement adds rows of work, and rows that set a ratio beside its limit."""

    def __init__(self, scratch: Path, runs: int) -> None:
        self.scratch, self.runs = scratch, runs
        self.work: list[list[str]] = []
        self.limits: list[list[str]] = []
        self.plain: dict[str, float] = {}

    def open(self, name: str, lang: str = "sec", modules: int = gen.MODULES) -> tuple[Bench, Secc]:
        secc = Secc(lang=lang, counted=True)
        return Bench(secc, self.scratch / name, modules), secc

    def time(self, label: str, secc: Secc, step: Callable[[], Sample], runs: int) -> float:
        wall = median([step() for _ in range(runs)]).wall
        counts = secc.counts()
        self.work.append([label, f"{1e3 * wall:.1f}", *(f"{counts[name]:,}" for name in COUNTS)])
        print(" ".join(self.work[-1]), flush=True)
        return wall

    def limit(self, label: str, figure: float, most: float) -> None:
        self.limits.append([label, f"{figure:.2f}", f"{most:g}", "yes" if figure <= most else "no"])

    def kinds_of_edit(self) -> None:
        bench, secc = self.open("edits")
        with secc:
            self.plain["cold"] = self.time("cold build", secc, bench.cold, 1)
            self.plain["leaf"] = self.time("edit a body in a leaf", secc, bench.edit_body, self.runs)
            self.limit("the server's memory after a build and edits, MiB", bench.build().rss, 250)
            hub = self.time("edit a body in the most widely imported module", secc, partial(bench.edit_body, 0),
                            self.runs)
            self.limit("widely imported module / leaf", hub / self.plain["leaf"], 2)
            for label, variation in [("make a function grow", variations.grow_function),
                                     ("change a signature", variations.change_signature),
                                     ("add a function", variations.add_function)]:
                self.time(label, secc, partial(bench.vary, variation), self.runs)
            self.time("add a field to the struct that every function takes", secc, bench.add_field, min(self.runs, 3))

    def second_project(self) -> None:
        bench, secc = self.open("rich", "sec-rich")
        with secc:
            self.time("second project: cold build", secc, bench.cold, 1)
            edit = self.time("second project: edit a body", secc, bench.edit_body, self.runs)
            self.limit("body edit, second project / first", edit / self.plain["leaf"], 3)
            self.time("second project: change a generic", secc, partial(bench.vary, variations.change_generic),
                      self.runs)
            secc.close()
            self.time("second project: after a restart", secc, bench.build, 1)
            checkout = self.scratch / "checkout"
            shutil.rmtree(checkout, ignore_errors=True)
            bench.root = shutil.copytree(bench.root, checkout, ignore=shutil.ignore_patterns("main"))
            secc.prepare(checkout)
            self.time("second project: in a second checkout", secc, bench.build, 1)

    def tenfold(self) -> None:
        bench, secc = self.open("tenfold", modules=10 * gen.MODULES)
        with secc:
            cold = self.time("ten times the size: cold build", secc, bench.cold, 1)
            edit = self.time("ten times the size: edit a body", secc, bench.edit_body, self.runs)
        self.limit("cold build, ten times the size / first", cold / self.plain["cold"], 12)
        self.limit("body edit, ten times the size / first", edit / self.plain["leaf"], 1.5)

    def long_session(self, edits: int) -> None:
        bench, secc = self.open("session")
        ends = min(100, max(1, edits // 2))
        with secc:
            bench.cold()
            first = median([bench.edit_body() for _ in range(ends)])
            secc.asks_memory = False
            for _ in range(edits - 2 * ends):
                bench.edit_body()
            secc.asks_memory = True
            last = median([bench.edit_body() for _ in range(ends)])
        self.limit(f"latency, the last {ends} of {edits:,} edits / the first", last.wall / first.wall, 1.2)
        self.limit(f"memory, the last {ends} of {edits:,} edits / the first", last.rss / first.rss, 1.2)

    def tables(self) -> str:
        header = ["secc build", "Median, ms", "Bodies checked", "Values evaluated", "Steps", "Functions compiled"]
        return markdown(header, self.work) + "\n" + markdown(["", "Measured", "At most", "Met"], self.limits)
