"""What a new user tries first, with JAVA_HOME set to Siphon."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

SIPHON = Path(os.environ["SIPHON_HOME"])
JAVA = SIPHON / "bin/java"
PROGRAMS = Path(__file__).resolve().parent / "programs"


class RealWorkTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=" with spaces")))
        shutil.copytree(PROGRAMS / "project", self.folder, dirs_exist_ok=True)

    def run_program(self, *command):
        done = subprocess.run(command, cwd=self.folder, env=os.environ | {"JAVA_HOME": str(SIPHON)}, text=True,
                              stdin=subprocess.DEVNULL, capture_output=True, timeout=300)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def assert_built(self):
        self.assertEqual(self.run_program(JAVA, "-cp", "target/shop-1.jar", "shop.Basket"), "total 42\n")

    def test_maven(self):
        # Maven writes notes into its repository, so it gets folders of its own with links to Debian's files.
        self.run_program("cp", "--recursive", "--symbolic-link", "/usr/share/maven-repo", "repository")
        log = self.run_program("mvn", "--offline", "--batch-mode", "-V", "-Dmaven.repo.local=repository", "package")
        self.assertIn(f"runtime: {SIPHON}\n", log)
        self.assertIn("Tests run: 2, Failures: 0, Errors: 0", log)
        self.assert_built()

    def test_ant(self):
        self.assertIn("OK (2 tests)", self.run_program("ant"))
        self.assert_built()

    def test_https(self):
        self.run_program(SIPHON / "bin/keytool", "-genkeypair", "-keyalg", "EC", "-dname", "CN=Test", "-ext",
                         "san=ip:127.0.0.1", "-keystore", "keys.p12", "-storepass", "example")
        suites = ["TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256", "TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256"]
        self.assertEqual(self.run_program(JAVA, PROGRAMS / "Https.java", "keys.p12", "example", *suites),
                         "".join(f"{suite} true\n" for suite in suites))

    def test_swing(self):
        self.assertEqual(self.run_program("xvfb-run", "--auto-servernum", "timeout", "120", JAVA,
                                          f"-Duser.home={self.folder}", PROGRAMS / "Window.java"),
                         "clicked and painted\n")
