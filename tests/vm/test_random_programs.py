"""A short run of the random programs. tests/random_programs/run makes longer ones, from other seeds."""

import os
import subprocess
import unittest
from pathlib import Path

SIPHON = Path(os.environ["SIPHON_HOME"])
STOCK = (SIPHON / "lib/modules").resolve().parents[1]
RUN = Path(__file__).resolve().parents[1] / "random_programs/run"


class RandomProgramsTest(unittest.TestCase):
    def test_every_mode_agrees_with_hotspot(self):
        outcome = subprocess.run([RUN, "--java", SIPHON / "bin/java", "--reference", STOCK / "bin/java", "--seed", "1",
                                  "--count", "20"], text=True, capture_output=True, timeout=900)
        self.assertRegex(outcome.stdout + outcome.stderr, r"\n[1-9]\d* passed, 0 failed\n\Z")
