"""Short runs of what tests/fuzz does at length."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SIPHON = Path(os.environ["SIPHON_HOME"])
FUZZ = Path(__file__).resolve().parents[1] / "fuzz"


class BadInputTest(unittest.TestCase):
    def test_mutated_classes_are_judged_as_by_hotspot(self):
        outcome = subprocess.run([FUZZ / "compare-mutants", "--java", SIPHON / "bin/java", "--count", "25000"],
                                 text=True, capture_output=True, timeout=900)
        self.assertRegex(outcome.stdout + outcome.stderr, r"\n24\d\d\d passed, 0 failed\n\Z")

    def test_each_fuzzer_takes_its_seeds(self):
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([sys.executable, FUZZ / "seeds.py", (SIPHON / "lib/modules").resolve().parents[1], folder],
                           check=True, timeout=900)
            for target in sorted((FUZZ / "targets").iterdir()):
                with self.subTest(target.stem):
                    seeds = sorted(Path(folder, target.stem).iterdir())
                    outcome = subprocess.run([SIPHON.parent / "fuzz" / target.stem, *seeds], errors="replace",
                                             capture_output=True, timeout=900)
                    self.assertTrue(seeds)
                    self.assertEqual(outcome.returncode, 0, outcome.stderr)
