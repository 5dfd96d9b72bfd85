"""A short run of the random programs. tests/random_programs/run makes longer ones, from other seeds."""

import os
import subprocess
import sys
import unittest
from pathlib import Path
from unittest import mock

SIPHON = Path(os.environ["SIPHON_HOME"])
STOCK = (SIPHON / "lib/modules").resolve().parents[1]
RUN = Path(__file__).resolve().parents[1] / "random_programs/run"
sys.path.append(str(RUN.parent))

from generator import generate  # noqa: E402
from grammar import WORDS  # noqa: E402
from shrinker import STATEMENT, mark, plain, shrink  # noqa: E402


class RandomProgramsTest(unittest.TestCase):
    def test_every_mode_agrees_with_hotspot(self):
        outcome = subprocess.run([RUN, "--java", SIPHON / "bin/java", "--reference", STOCK / "bin/java", "--seed", "0",
                                  "--count", "70", "--batch", "10"], text=True, capture_output=True, timeout=900)
        self.assertRegex(outcome.stdout + outcome.stderr, r"\n70 passed, 0 failed\n\Z")
        self.assertRegex(outcome.stdout, r" [1-9]\d+ records from the cache")

    def test_a_label_is_on_its_own_loop(self):
        with mock.patch.dict(WORDS, start=["switch (0) { default -> { for (;;) yield 0; } }"]):
            text = "".join(plain(generate("Program", seed)) for seed in range(20))
        self.assertRegex(text, r"for \(;;\) yield 0; } }; Lv\d+: do")
        self.assertNotIn(": for (;;)", text)

    def test_shrinking_keeps_only_what_fails(self):
        product = mark("int", f"({mark('int', 'a')} * {mark('int', 'bad')})")
        loop = mark(STATEMENT, f"while (c) {{{mark(STATEMENT, f'x = {product};')}{mark(STATEMENT, 'y++;')}}}")
        program = f"{mark(STATEMENT, 'int x;')}{mark(STATEMENT, 'int y;')}{loop}"
        self.assertEqual(shrink(program, lambda text: "int x;" in text and "bad" in text), "int x;x = bad;")

    def test_a_generated_program_shrinks_to_one_statement(self):
        programs = (generate("Program", seed) for seed in range(100))
        program = next(text for text in programs if plain(text).count(" finally ") > 1)
        shrunk = shrink(program, lambda text: " finally " in text)
        self.assertEqual(shrunk.count(" finally "), 1)
        self.assertEqual(shrunk.count(" method"), 1)
