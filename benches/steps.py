"""One compiler's copy of the project. Each step changes it, builds it and checks the program's output."""
import shutil
from collections.abc import Callable
from pathlib import Path

import gen
import variations
from languages import LANGUAGES
from measure import Failed, Sample, run
from toolchains import ZIG_EXE, Batch, ZigWatch

Variation = Callable[[str, int], str]


class Bench:
    def __init__(self, config: Batch, root: Path, modules: int = gen.MODULES) -> None:
        self.config, self.root, self.project = config, root, gen.Project(modules)
        self.leaf = modules - 1  # the module that only main imports
        self.variations: dict[Variation, int] = {}  # made to the leaf, with how often
        self.fields = 0
        shutil.rmtree(root, ignore_errors=True)
        gen.write_project(self.project, config.lang, root)
        if config.lang == "sec-rich":
            for module in range(modules):
                self.write_module(module)
        self.checksum = self.project.checksum()
        config.prepare(root)
        warm = root.parent / "zig-global" / "warm"
        if config.lang == "zig" and not warm.exists():
            run(ZIG_EXE, root)  # fills the global cache
            warm.touch()

    def write_module(self, module: int) -> None:
        text = gen.module_text(self.project, self.config.lang, module)
        if self.config.lang == "sec-rich":
            text = variations.with_lists(text)
        for variation, times in self.variations.items() if module == self.leaf else ():
            text = variation(text, times)
        gen.put(self.root / LANGUAGES[self.config.lang].path.format(m=module), text)

    def build(self) -> Sample:
        sample = self.config.build()
        if self.config.exe:
            got = run([str(self.root / self.config.exe)], self.root, timeout=10)[1].strip()
            if got != str(self.checksum):
                raise Failed(f"the program printed {got}, expected {self.checksum}")
        return sample

    def cold(self) -> Sample:
        self.config.reset()
        return self.build()

    def expect_new_checksum(self, first_changed: int) -> None:
        before, self.checksum = self.checksum, self.project.checksum(first_changed)
        if self.checksum == before:
            raise Failed("the edit leaves the checksum as it was, so a stale program would pass")

    def edit_body(self, module: int | None = None) -> Sample:
        module = self.leaf if module is None else module
        self.project.mods[module][variations.EDITED].add += 1
        self.expect_new_checksum(module)
        self.write_module(module)
        return self.build()

    def edit_constant(self) -> Sample:
        self.project.k += 1
        self.expect_new_checksum(0)
        gen.write_shared(self.project, self.config.lang, self.root)
        return self.build()

    def add_comment(self) -> Sample:
        self.project.comments[self.leaf] += 1
        self.write_module(self.leaf)
        return self.build()

    def vary(self, variation: Variation) -> Sample:
        """Along with an edit to the same function that changes the checksum."""
        self.variations[variation] = self.variations.get(variation, 0) + 1
        return self.edit_body()

    def add_field(self) -> Sample:
        self.fields += 1
        name, text = LANGUAGES[self.config.lang].shared
        gen.put(self.root / name, variations.add_field(text.format(k=self.project.k), self.fields))
        return self.edit_body()

    def warm_steps(self) -> dict[str, Callable[[], Sample]]:
        steps: dict[str, Callable[[], Sample]] = {
            "no-op": self.build, "body edit": self.edit_body, "comment": self.add_comment,
            "constant": self.edit_constant}
        if isinstance(self.config, ZigWatch):
            del steps["no-op"]  # nothing wakes the watcher
        return steps if self.config.writes_program else {"body edit": self.edit_body}

    def expect_planted_error(self) -> None:
        """A checker has no output to compare, so show that it sees edits."""
        source = self.root / LANGUAGES[self.config.lang].path.format(m=0)
        gen.put(source, source.read_text().replace("a >>", "planted >>", 1))
        try:
            self.config.build()
        except Failed:
            return
        raise Failed("the planted type error was missed")
