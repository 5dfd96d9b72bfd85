"""Runs a JNI library and a program that embeds the VM on Siphon and on HotSpot, and compares what they print."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

SIPHON = Path(os.environ["SIPHON_HOME"])
HOTSPOT = (SIPHON / "lib/modules").resolve().parent.parent
SOURCES = Path(__file__).parent / "jni"
BUILT = SIPHON.parent / "tests/vm/jni"


def run(*command):
    outcome = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=120)
    return outcome.returncode, outcome.stdout, outcome.stderr


def symbols(kind, *libraries):
    return set(re.findall(r"\b(?:JVM|jio)_\w+", run("nm", "-D", kind, *libraries)[1]))


class JniTest(unittest.TestCase):
    maxDiff = None
    classes: str

    @classmethod
    def setUpClass(cls):
        cls.classes = cls.enterClassContext(tempfile.TemporaryDirectory())
        subprocess.run([HOTSPOT / "bin/javac", "-d", cls.classes, *SOURCES.glob("*.java")], check=True)

    def assert_as_hotspot(self, command, last_line):
        expected, actual = run(*command(HOTSPOT)), run(*command(SIPHON))
        self.assertEqual((0, last_line), (expected[0], expected[1].splitlines()[-1]), expected[2])
        self.assertEqual(expected[1] + expected[2], actual[1] + actual[2])
        self.assertEqual(0, actual[0])

    def embed(self, *options):
        return lambda home: [BUILT / "embedder", home / "lib/server/libjvm.so", *options]

    def probe(self, *options, program="Probe"):
        common = ["-Xmx32m", "-Dtext=\u00e9\u4e16", f"-Djava.library.path={BUILT}", "-cp", self.classes]
        return lambda home: [home / "bin/java", *options, *common, program, self.classes]

    def test_function_table(self):
        self.assert_as_hotspot(self.probe(), "recursion overflows")

    def test_function_table_while_objects_move(self):
        stress = ["-XX:+IgnoreUnrecognizedVMOptions", "-XX:CollectEvery=20", "-Xmn1m"]
        self.assert_as_hotspot(self.probe(*stress), "recursion overflows")

    def test_hot_methods(self):
        self.assert_as_hotspot(self.probe("-Xmn1m", "-Xbatch", "-XX:-OmitStackTraceInFastThrow", program="Hot"), "done")

    def test_embedding(self):
        self.assert_as_hotspot(self.embed(f"-Djava.class.path={self.classes}", "-Dhost=C"), "VMs 0, ours 0")

    def test_embedding_with_a_bad_option(self):
        self.assert_as_hotspot(self.embed("-Xmx1x"), "create -6")

    def test_every_import_of_the_jdk_is_exported(self):
        imported = symbols("--undefined-only", *(SIPHON / "lib").glob("*.so"))
        self.assertIn("JVM_ArrayCopy", imported)
        self.assertEqual(set(), imported - symbols("--defined-only", SIPHON / "lib/server/libjvm.so"))
