"""The heap's log, its stress flags and its refusals."""

import os
import subprocess
import unittest
from pathlib import Path

JAVA = Path(os.environ["SIPHON_HOME"]) / "bin/java"


def java(options):
    return subprocess.run([JAVA, *options.split()], text=True, capture_output=True, timeout=120)


class HeapOptionsTest(unittest.TestCase):
    def test_the_library_boots_under_stress_and_the_log_tells(self):
        done = java("-Xms30m -Xmx30m -XX:CollectEvery=101 -XX:+VerifyHeap -verbose:gc -version")
        self.assertEqual(done.returncode, 0, done.stderr)
        first, *pauses = done.stdout.splitlines()
        self.assertRegex(first, r"^\[\d+\.\d{3}s\]\[info\]\[gc\] Using Serial$")
        self.assertGreater(len(pauses), 8)
        for number, line in enumerate(pauses):
            kind = "Full" if number % 8 == 7 else "Young"
            self.assertRegex(line, rf"\] GC\({number}\) Pause {kind} \(CollectEvery\) \dM->\dM\(29M\) \d+\.\d{{3}}ms$")

    def test_impossible_sizes_are_refused(self):
        for options, reason in [("-Xms2g -Xmx1g", "Initial heap size set to a larger value than the maximum heap size"),
                                ("-Xmx40g", "Siphon's limit is 26 GB")]:
            with self.subTest(options):
                done = java(options + " -version")
                self.assertEqual(done.returncode, 1)
                self.assertIn(reason, done.stdout)

    def test_the_smallest_and_the_largest_heap_boot(self):
        for options in ["-Xmx2m", "-Xmx26g", "-Xmx8m -Xmn1k", "-Xmx8m -Xmn1g", "-XX:SurvivorRatio=1000000"]:
            with self.subTest(options):
                self.assertEqual(java(options + " -version").returncode, 0)
