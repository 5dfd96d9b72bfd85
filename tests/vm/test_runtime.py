"""What Siphon does in its own way, so that no scenario can compare it with HotSpot."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SIPHON = Path(os.environ["SIPHON_HOME"])
STOCK = (SIPHON / "lib/modules").resolve().parents[1]

MAIN = """
import java.util.Comparator;
import java.util.function.Supplier;

public class Main {
    record Point(int x, String name) {}

    static void sites(int x) {
        Supplier<Point> make = () -> new Point(x, "p" + x);
        var order = Comparator.comparing(Point::name).thenComparingInt(Point::x);
        Point point = make.get();
        System.out.println(point + " " + point.equals(make.get()) + point.hashCode() + order.compare(point, point));
    }

    public static void main(String[] args) {
        sites(1);
    }
}
"""


class RuntimeTest(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        (cls.folder / "Main.java").write_text(MAIN)
        subprocess.run([STOCK / "bin/javac", "Main.java"], cwd=cls.folder, check=True, capture_output=True, timeout=120)

    def java(self, *arguments):
        return subprocess.run([SIPHON / "bin/java", *arguments], cwd=self.folder, text=True, capture_output=True,
                              timeout=120)

    def test_known_call_sites_need_no_lambda_forms(self):
        for flag, expected in ("-XX:+LinkKnownCallSites", False), ("-XX:-LinkKnownCallSites", True):
            with self.subTest(flag):
                output = self.java(flag, "-verbose:class", "Main").stdout
                self.assertIn("Point[x=1, name=p1] true35520\n", output)
                self.assertEqual("java.lang.invoke.LambdaForm$" in output, expected)
