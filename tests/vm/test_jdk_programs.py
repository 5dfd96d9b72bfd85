"""Runs the JDK's own programs on Siphon, and checks their work with those on HotSpot."""

import os
import shutil
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

SIPHON = Path(os.environ["SIPHON_HOME"])
HOTSPOT = (SIPHON / "lib/modules").resolve().parent.parent
SOURCE = Path(__file__).resolve().parent / "jni/Embedded.java"


class JdkProgramsTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def program(self, home, name, *arguments, text=""):
        outcome = subprocess.run([home / "bin" / name, *arguments], cwd=self.folder, input=text, capture_output=True,
                                 text=True, timeout=300)
        self.assertEqual(0, outcome.returncode, outcome.stdout + outcome.stderr)
        return outcome.stdout

    def assert_writes_as_hotspot(self, file, *command):
        written = []
        for home in (HOTSPOT, SIPHON):
            self.program(home, *command)
            written.append((self.folder / file).read_bytes())
            (self.folder / file).unlink()
        self.assertEqual(*written)

    def test_javac(self):
        with zipfile.ZipFile(HOTSPOT / "lib/src.zip") as archive:
            sources = [name for name in archive.namelist() if name.startswith("java.base/java/util/")]
            archive.extractall(self.folder, sources)
        written = []
        for home, output in ((HOTSPOT, self.folder / "expected"), (SIPHON, self.folder / "actual")):
            # HotSpot's second compiler would only double its time.
            options = ["-J-XX:TieredStopAtLevel=1"] if home == HOTSPOT else []
            self.program(home, "javac", *options, "--patch-module=java.base=java.base", "-d", output, *sources)
            written.append({path.relative_to(output): path.read_bytes() for path in output.rglob("*.class")})
        expected, actual = written
        self.assertGreater(len(expected), 1000)
        self.assertEqual([], [name for name in expected | actual if expected.get(name) != actual.get(name)])

    def test_jar(self):
        self.assert_writes_as_hotspot("a.jar", "jar", "--create", "--file=a.jar", "--date=2020-01-01T00:00:00Z", SOURCE)

    def test_javadoc(self):
        self.assert_writes_as_hotspot("Embedded.html", "javadoc", "-notimestamp", "-private", "-Xdoclint:none", SOURCE)

    def version_in_linked_image(self, compression):
        self.program(SIPHON, "jlink", "--add-modules=java.base", f"--compress={compression}", "--output=image")
        shutil.copy(SIPHON / "lib/server/libjvm.so", self.folder / "image/lib/server")
        return subprocess.run([self.folder / "image/bin/java", "--version"], capture_output=True, text=True, timeout=60)

    def test_linked_image(self):
        self.assertIn("Siphon", self.version_in_linked_image(2).stdout)

    def test_linked_image_with_shared_strings_is_refused(self):
        outcome = self.version_in_linked_image(1)
        self.assertEqual(1, outcome.returncode)
        self.assertIn("made by jlink --compress=1", outcome.stdout)

    def test_keytool(self):
        store = ["-keystore", "keys.p12", "-storepass", "example"]
        self.program(SIPHON, "keytool", "-genkeypair", "-alias", "key", "-keyalg", "EC", "-dname", "CN=Test", *store)
        self.assertIn("Owner: CN=Test", self.program(HOTSPOT, "keytool", "-list", "-v", *store))

    def test_jshell(self):
        script = 'record P(int a) {}\nSystem.out.println(new P(6 * 7) + System.getProperty("java.vm.name"))\n/exit\n'
        preferences = f"-J-Djava.util.prefs.userRoot={self.folder}"
        output = self.program(SIPHON, "jshell", preferences, "--execution=local", "-", text=script)
        self.assertIn("P[a=42]Siphon", output)
