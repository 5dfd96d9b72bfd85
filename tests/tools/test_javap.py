"""Compares javap with the JDK's own, and checks what it does with bad input."""

import os
import random
import shutil
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

HOME = Path(os.environ.get("SIPHON_HOME", Path(__file__).resolve().parents[2] / "build/jdk"))
JDK = (HOME / "lib/modules").resolve().parents[1]

SOURCE = r"""
package p;
import java.lang.annotation.*;
import java.util.*;

@Retention(RetentionPolicy.RUNTIME) @Target({ElementType.TYPE_USE, ElementType.TYPE_PARAMETER})
@interface Mark {}

public sealed class Sample<T extends Comparable<T> & Cloneable> implements @Mark Cloneable {
  @interface Values { byte b() default 1; char c(); short[] s(); Class<?> k(); Thread.State e(); Deprecated d(); }
  record Pair<A>(@Mark A first, long... rest) {}
  static final class Leaf<U extends Comparable<U> & Cloneable> extends Sample<U> {}

  public static final String TEXT = "tab\t \0 \u0085 é \ud83d\ude00 \ud83d '\" ";
  static final char QUOTE = '\'';
  static final double TINY = Double.MIN_VALUE, BIG = 1e7, SMALL = 0.001, ZERO = -0.0;
  protected volatile Map<@Mark String, ? extends @Mark int @Mark []> größe, 名前;
  private int \u20ac;

  @Values(c = 'x', s = {1, 2}, k = int[].class, e = Thread.State.NEW, d = @Deprecated(forRemoval = true))
  <@Mark E extends Exception> Object run(@Deprecated final int n, String s) throws E, java.io.IOException {
    @Mark int wide = n;
    wide += 1000;
    switch (n) { case 1, 2, 3 -> wide++; default -> { } }
    switch (s) { case "a", "zzz" -> wide--; default -> { } }
    try {
      Runnable task = () -> System.out.println(s + n);
      return new @Mark Pair<>(n > 0 ? (@Mark Object) task : new int[n][2], new long[wide]);
    } catch (@Mark RuntimeException e) {
      return new Object() {};
    }
  }
}
"""


class JavapTest(unittest.TestCase):
    folder: Path
    files: list[str]
    sample: bytes

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory())).resolve()
        (cls.folder / "Sample.java").write_text(SOURCE, encoding="utf-8")
        (cls.folder / "module-info.java").write_text("open module m { requires static java.sql; exports p; }")
        (cls.folder / "Ranges.java").write_text("class Ranges { int sign(int n) { return n < 0 ? -1 : 1; } }")
        for arguments in ("-encoding UTF-8 -g -parameters -d m Sample.java module-info.java", "-Xjcov Ranges.java"):
            subprocess.run([JDK / "bin/javac", *arguments.split()], cwd=cls.folder, check=True)
        cls.files = sorted(str(path.relative_to(cls.folder)) for path in cls.folder.rglob("*.class"))
        cls.sample = (cls.folder / "m/p/Sample.class").read_bytes()
        with zipfile.ZipFile(cls.folder / "my lib-1.0.jar", "w", zipfile.ZIP_DEFLATED) as jar:
            jar.writestr("META-INF/MANIFEST.MF", "Multi-Release: true\r\nClass-Path: gone.jar\r\n  m/\r\n\r\n")
            jar.writestr("p/Sample.class", cls.sample)
            jar.writestr("META-INF/versions/11/p/Sample.class", cls.sample.replace(b"TINY", b"WEE1"))

    def javap(self, *arguments, home=HOME):
        environment = {"LC_ALL": "C.UTF-8", "TZ": "UTC"}
        outcome = subprocess.run([home / "bin/javap", *arguments], cwd=self.folder, env=environment, timeout=120,
                                 capture_output=True, encoding="utf-8", errors="replace")
        return outcome.returncode, outcome.stdout, outcome.stderr

    def assert_as_stock(self, *arguments, code=0):
        ours, stock = self.javap(*arguments), self.javap(*arguments, home=JDK)
        self.assertEqual(ours[1].splitlines(), stock[1].splitlines())
        self.assertEqual(ours, (code, *stock[1:]))

    def test_verbose(self):
        self.assert_as_stock("-v", "-p", *self.files, "java.util.TreeMap", "java.lang.String", "java.util.Map.Entry",
                             "jrt:/java.base/module-info.class", "jrt:/jdk.incubator.vector/module-info.class")

    def test_other_options(self):
        for options in ("-c -constants", "-l -private", "-s -protected -sysinfo", "-public"):
            with self.subTest(options):
                self.assert_as_stock(*options.split(), *self.files, "jrt:/java.base/module-info.class")

    def test_class_path(self):
        url = f"jar:{(self.folder / 'my lib-1.0.jar').as_uri()}!/p/Sample.class"
        self.assert_as_stock("-sysinfo", "-cp", "*", "p.Sample", "p/Sample$Leaf", url)
        self.assert_as_stock("-sysinfo", "--multi-release", "17", "--class-path=my lib-1.0.jar", "p.Sample")

    def test_modules(self):
        self.assert_as_stock("-sysinfo", "--module-path", "m", "-m", "m", "module-info", "p.Sample")
        self.assert_as_stock("--module-path", "my lib-1.0.jar", "-m", "my.lib", "p.Sample")
        self.assert_as_stock("--system", JDK, "-m", "java.sql", "java.sql.Date", "java.lang.Object", code=1)

    def test_wrong_command_lines(self):
        self.assert_as_stock("-nonsense", "A", code=2)
        self.assertEqual(self.javap("-c")[::2], (2, "Error: no classes specified\n"))
        self.assertEqual(self.javap("-public", "-p", "A")[::2], (2, "Error: bad combination of options: -public -p\n"))
        self.assertEqual(self.javap("-m", "gone", "A"), (1, "", "Error: Cannot find module gone\n"))

    def test_a_missing_class_does_not_stop_the_others(self):
        code, output, errors = self.javap("Gone", "java.lang.Runnable")
        self.assertEqual((code, errors), (1, "Error: class not found: Gone\n"))
        self.assertIn("public abstract void run();", output)

    def test_a_cut_class_is_listed_as_far_as_it_goes(self):
        (self.folder / "cut.class").write_bytes(self.sample[:-1])
        code, output, errors = self.javap("cut.class")
        self.assertEqual((code, errors), (1, "Error: unexpected end of file while reading cut.class\n"))
        self.assertEqual(output, self.javap("m/p/Sample.class")[1])

    def test_a_class_of_java_25(self):
        (self.folder / "new.class").write_bytes(self.sample[:7] + bytes([69]) + self.sample[8:])
        self.assertIn("major version: 69\n", self.javap("-v", "new.class")[1])

    def test_a_small_class_that_spells_gigabytes_is_refused(self):
        pool = b"\0\3\1\xff\xff" + b"a" * 65535 + b"\7\0\1"
        header = b"\0\0\0\2\0\0\xff\xff" + b"\0\2" * 65535
        (self.folder / "wide.class").write_bytes(self.sample[:8] + pool + header + bytes(6))
        code, output, errors = self.javap("wide.class", "java.lang.Runnable")
        self.assertEqual((code, errors), (1, "Error: the names and constants of one class come to more than 256 MB\n"))
        self.assertEqual(output, self.javap("java.lang.Runnable")[1])

    def test_damage_is_reported_and_never_fatal(self):
        chance = random.Random(1)
        (self.folder / "bad").mkdir()
        self.addCleanup(shutil.rmtree, self.folder / "bad")
        names = [f"bad/{number}.class" for number in range(600)]
        for name in names:
            damaged = bytearray((self.folder / chance.choice(self.files)).read_bytes())
            for _ in range(3):
                damaged[chance.randrange(len(damaged))] = chance.randrange(256)
            (self.folder / name).write_bytes(damaged)
        code, output, errors = self.javap("-v", "-p", "-constants", *names, "java.lang.Runnable")
        self.assertEqual(code, 1)
        self.assertIn("???", output)
        self.assertTrue(output.endswith("java.lang.FunctionalInterface\n"))
        self.assertTrue(all(line.startswith("Error: ") for line in errors.split("\n")[:-1]))
