"""scripts/bisect-compiler, on a program that can tell when one of its allocations has been optimised away."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SIPHON = Path(os.environ["SIPHON_HOME"])
STOCK = (SIPHON / "lib/modules").resolve().parents[1]
SCRIPT = Path(__file__).resolve().parents[2] / "scripts/bisect-compiler"

MAIN = """
import java.lang.ref.WeakReference;

public class Main {
    static int before(int x) { return x + 1; }

    static long culprit(long x) {
        long[] values = new long[30];
        values[3] = x;
        return values[3];
    }

    static int after(int x) { return x - 1; }

    public static void main(String[] args) {
        if (args[0].equals("varying")) System.out.println(System.nanoTime());
        for (int i = 0; i < 5000; i++) culprit(before(i));
        var witness = new WeakReference<>(new Object());
        for (int i = 0; i < 20000; i++) culprit(after(i));
        if (args[0].equals("telling")) System.out.println(witness.get() == null);
    }
}
"""


class BisectCompilerTest(unittest.TestCase):
    folder: str

    @classmethod
    def setUpClass(cls):
        cls.folder = cls.enterClassContext(tempfile.TemporaryDirectory())
        Path(cls.folder, "Main.java").write_text(MAIN)
        subprocess.run([STOCK / "bin/javac", "Main.java"], cwd=cls.folder, check=True, timeout=120)

    def bisect(self, mode):
        return subprocess.run([SCRIPT, SIPHON / "bin/java", "-Xmn2m", "Main", mode], cwd=self.folder, text=True,
                              capture_output=True, timeout=600)

    def test_names_the_method_and_the_pass(self):
        outcome = self.bisect("telling")
        self.assertEqual(outcome.returncode, 0, outcome.stderr)
        compilation, command, passes = outcome.stdout.splitlines()
        self.assertRegex(compilation, r"^first bad compilation: \d+, Main\.culprit\(J\)J$")
        self.assertIn("'-XX:CompileOnly=Main.culprit(J)J'", command)
        self.assertEqual(passes, "right without any one of: allocations")

    def test_says_when_there_is_nothing_to_find(self):
        for mode, message in [("silent", "does as it does under -Xint"), ("varying", "output varies")]:
            with self.subTest(mode):
                outcome = self.bisect(mode)
                self.assertEqual((outcome.returncode, outcome.stdout), (1, ""))
                self.assertIn(message, outcome.stderr)
