"""The list of gaps must not be able to hide a fault."""

import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
GAP = "4 compiler.implementation-gap"


class Gaps(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="é ")))
        self.gaps = self.folder / "gaps.txt"

    def add_case(self, name, ending, directive="check: ok"):
        (self.folder / name).write_text(f"// {directive}\n{ending}\n")

    def run_cases(self, listed, *options, path="."):
        self.gaps.write_text("# comment\n" + listed)
        command = [HERE.parent / "run-cases", "--secc", HERE / "scripted-secc", "--gaps", self.gaps, *options, path]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        return done.returncode, "; ".join(done.stdout.splitlines()[-2:])

    def test_a_listed_gap_is_counted_apart(self):
        self.add_case("good.sec", "0")
        self.add_case("later.sec", GAP)
        self.assertEqual(self.run_cases("later.sec\r\n"), (0, "1 known gaps; 1 passed, 0 failed"))

    def test_an_unlisted_gap_fails(self):
        self.add_case("later.sec", GAP)
        self.assertEqual(self.run_cases(""), (1, "0 known gaps; 0 passed, 1 failed"))

    def test_a_listed_case_fails_with_any_other_ending(self):
        for ending in ("0", "3 types.mismatch", "139", "4", "3 compiler.implementation-gap",
                       "4 compiler.invariant-failure", GAP + " compiler.invariant-failure"):
            with self.subTest(ending):
                self.add_case("later.sec", ending)
                self.assertEqual(self.run_cases("later.sec"), (1, "0 known gaps; 0 passed, 1 failed"))

    def test_a_gap_is_not_taken_for_a_program_that_exits_with_4(self):
        self.add_case("later.sec", GAP, "run: 4")
        self.assertEqual(self.run_cases("later.sec"), (0, "1 known gaps; 0 passed, 0 failed"))

    def test_an_entry_without_a_case_fails(self):
        self.add_case("good.sec", "0")
        self.assertEqual(self.run_cases("gone.sec"), (1, "0 known gaps; 1 passed, 1 failed"))

    def test_updating_lists_only_gaps(self):
        self.add_case("good.sec", "0")
        self.add_case("later.sec", GAP)
        self.add_case("crash.sec", "139")
        result = self.run_cases("good.sec\ngone.sec\ncrash.sec", "--update-gaps")
        self.assertEqual(result, (1, "1 known gaps; 1 passed, 1 failed"))
        self.assertEqual(self.gaps.read_text(), "# comment\nlater.sec\n")

    def test_updating_keeps_the_entries_of_cases_that_did_not_run(self):
        self.add_case("later.sec", GAP)
        self.add_case("other.sec", GAP)
        self.run_cases("other.sec", "--update-gaps", path="later.sec")
        self.assertEqual(self.gaps.read_text(), "# comment\nlater.sec\nother.sec\n")


if __name__ == "__main__":
    unittest.main()
