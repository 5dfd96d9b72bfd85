"""scripts/install and scripts/package, and what happens to an installed Siphon when its JDK is updated."""

import os
import re
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SIPHON = Path(os.environ["SIPHON_HOME"])
STOCK = (SIPHON / "lib/modules").resolve().parents[1]
IMAGE = {"classes.image", "code.image", "modules.image"}

# Waits for a line, and then needs classes and a resource that it has not touched yet.
LATE = """
public class Late {
    public static void main(String[] args) throws Exception {
        System.out.println("children " + ProcessHandle.current().children().count());
        System.in.read();
        System.out.println(new javax.sql.rowset.serial.SerialClob("late".toCharArray()).getSubString(1, 4));
        System.out.println(Object.class.getResourceAsStream("Thread.class").read());
    }
}
"""


class InstallTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.cache = self.folder / "cache/siphon"
        self.environment = os.environ | {"XDG_CACHE_HOME": str(self.cache.parent), "TERM": "xterm"}

    def attempt(self, *command):
        return subprocess.run(command, cwd=self.folder, env=self.environment, stdin=subprocess.DEVNULL, text=True,
                              capture_output=True, timeout=600)

    def succeed(self, *command):
        done = self.attempt(*command)
        self.assertEqual((done.returncode, done.stderr), (0, ""), done.stdout)
        return done.stdout

    def log(self, home, *options):
        return self.succeed(home / "bin/java", "-Xlog:cds", *options, "--version")

    def used(self, home):
        return set(re.findall(r"(\S+\.image) used", self.log(home)))

    def copy_of_jdk(self):
        """Links, but for lib/modules, which an update replaces as dpkg would."""
        jdk = self.folder / "jdk"
        self.succeed("cp", "--recursive", "--symbolic-link", STOCK, jdk)
        self.update(jdk)
        return jdk

    def update(self, jdk):
        shutil.copy(STOCK / "lib/modules", jdk / "lib/modules.new")
        (jdk / "lib/modules.new").rename(jdk / "lib/modules")

    def await_rebuild(self):
        def is_at_work(process):
            try:
                return f"XDG_CACHE_HOME={self.cache}/..".encode() in (process / "environ").read_bytes()
            except OSError:
                return False

        end = time.monotonic() + 600
        while any(map(is_at_work, Path("/proc").glob("[0-9]*"))):
            self.assertLess(time.monotonic(), end)
            time.sleep(0.2)

    def test_an_installed_home_and_updates_of_its_jdk(self):
        home = self.folder / "a home"
        self.succeed(ROOT / "scripts/install", "--no-build", "a home")
        self.assertEqual(self.used(home), IMAGE)
        self.assertEqual([path for path in home.rglob("*") if path.resolve().is_relative_to(ROOT)], [])
        (self.folder / "Late.java").write_text(LATE)
        self.succeed(home / "bin/javac", "Late.java")
        self.assertIn("class Late", self.succeed(home / "bin/javap", "Late.class"))

        jdk = self.copy_of_jdk()
        self.succeed(home / "bin/siphon-refresh", "--links", jdk)
        before = {path: path.stat().st_mtime_ns for path in home.glob("lib/server/*")}
        self.assertIn("not rebuilt: the user's cache is too small", self.log(home, "-XX:UserCacheSize=0"))
        with subprocess.Popen([home / "bin/java", "Late"], cwd=self.folder, env=self.environment, text=True,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as running:
            assert running.stdout
            self.assertEqual(running.stdout.readline(), "children 0\n")
            self.await_rebuild()
            self.assertEqual(self.used(home), IMAGE)
            self.assertIn("jdk.compiler.image used", self.succeed(home / "bin/javac", "-J-Xlog:cds", "--version"))
            self.assertEqual(before, {path: path.stat().st_mtime_ns for path in before})

            next(self.cache.glob("*-classes.image")).write_bytes(b"")
            self.assertIn("not rebuilt: that has been tried within the last hour", self.log(home))
            (jdk / "lib/modules").unlink()
            self.assertEqual(running.communicate("\n", timeout=120)[0], "late\n202\n")

    def test_a_folder_with_other_files_is_refused(self):
        (self.folder / "mine").symlink_to("elsewhere")
        done = self.attempt(ROOT / "scripts/install", "--no-build", ".")
        self.assertEqual(done.returncode, 1)
        self.assertIn("holds other files", done.stderr)
        self.assertEqual(os.listdir(self.folder), ["mine"])

    @unittest.skipUnless(shutil.which("dpkg-deb"), "needs Debian")
    def test_packages(self):
        archive, package = self.succeed(ROOT / "scripts/package", "--no-build").splitlines()
        self.succeed("tar", "-xzf", archive, "--strip-components=1")
        for tool in "javap", "jcmd", "jheap", "jinfo", "jmap", "jps", "jstack", "jstat", "jtop":
            self.assertIn(tool, self.succeed(self.folder / "bin" / tool, "--man-page"))
            self.assertNotRegex(self.succeed("readelf", "--segments", "--dynamic", f"bin/{tool}"), "INTERP|NEEDED")

        self.succeed("dpkg-deb", "--extract", package, "root")
        self.assertEqual(sorted(os.listdir(self.folder / "root/usr/bin")), ["jheap", "jtop", "siphon"])
        self.assertEqual(os.listdir(self.folder / "root/usr/lib"), ["siphon"])
        packaged = set(self.folder.glob("root/**/*"))
        refresh = self.folder / "root/usr/lib/siphon/bin/siphon-refresh"
        self.succeed(refresh, "--links", STOCK)
        self.assertIn("Siphon", self.succeed("root/usr/bin/siphon", "--version"))
        self.succeed(refresh, "--remove")
        self.assertEqual(set(self.folder.glob("root/**/*")), packaged)
