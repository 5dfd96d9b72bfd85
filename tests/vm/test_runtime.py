"""What Siphon does in its own way, so that no scenario can compare it with HotSpot."""

import os
import resource
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

SIPHON = Path(os.environ["SIPHON_HOME"])
STOCK = (SIPHON / "lib/modules").resolve().parents[1]

MAIN = """
import java.util.Comparator;
import java.util.function.Supplier;
import sun.misc.Unsafe;

public class Main {
    record Point(int x, String name) {}

    static void crash() throws Exception {
        var field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        ((Unsafe) field.get(null)).putInt(8, 1);
    }

    static void sites(int x) {
        Supplier<Point> make = () -> new Point(x, "p" + x);
        var order = Comparator.comparing(Point::name).thenComparingInt(Point::x);
        Point point = make.get();
        System.out.println(point + " " + point.equals(make.get()) + point.hashCode() + order.compare(point, point));
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "crash" -> crash();
            case "sites" -> sites(1);
        }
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
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0)), timeout=120)

    def test_a_fault_is_reported_with_java_and_native_frames(self):
        done = self.java("Main", "crash")
        self.assertEqual(done.returncode, -signal.SIGABRT)
        self.assertRegex(done.stderr, r"(?s)SIGSEGV.*address 0x8\n.*\"main\".*rsp .*Main\.crash\(\)V.*Main\.main.*"
                                      r"Native frames:.*unsafe\.cpp")

    def test_a_crash_can_end_without_a_core_dump(self):
        done = self.java("-XX:-CreateCoredumpOnCrash", "Main", "crash")
        self.assertEqual(done.returncode, 1)
        self.assertIn("SIGSEGV", done.stderr)

    def test_known_call_sites_need_no_lambda_forms(self):
        for flag, expected in ("-XX:+LinkKnownCallSites", False), ("-XX:-LinkKnownCallSites", True):
            with self.subTest(flag):
                output = self.java(flag, "-verbose:class", "Main", "sites").stdout
                self.assertIn("Point[x=1, name=p1] true35520\n", output)
                self.assertEqual("java.lang.invoke.LambdaForm$" in output, expected)
