"""A program that generates classes: what is cached of them, and when Metaspace is collected."""

import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import guide


class ManyClassesTest(unittest.TestCase):
    classes: str

    @classmethod
    def setUpClass(cls):
        cls.classes = cls.enterClassContext(tempfile.TemporaryDirectory())
        source = Path(__file__).parent / "programs/ManyClasses.java"
        subprocess.run([guide.SIPHON / "bin/javac", "-d", cls.classes, source], check=True)

    def setUp(self):
        self.cache = self.enterContext(tempfile.TemporaryDirectory())

    def java(self, arguments):
        return subprocess.check_output([guide.SIPHON / "bin/java", "-cp", self.classes, *arguments.split()], text=True,
                                       env={"XDG_CACHE_HOME": self.cache}, timeout=guide.TIME_LIMIT_SECONDS)

    def records_saved(self, arguments):
        return sum(map(int, re.findall(r"(\d+) new records saved", self.java(f"-Xbatch -Xlog:cds {arguments}"))))

    def test_one_run_adds_only_so_many_verdicts(self):
        self.assertAlmostEqual(self.records_saved("ManyClasses 20000 0"), 30_000, delta=2000)

    def test_verdicts_serve_after_code_is_compiled_afresh(self):
        self.assertGreater(self.records_saved("ManyClasses 2000 0"), 4000)
        log = self.java("-Xbatch -Xlog:cds -XX:CachedCodeLifetime=0 ManyClasses 2000 1000")
        self.assertIn("compiling afresh", log)
        self.assertGreater(int(re.findall(r"ManyClasses.cache served (\d+)", log)[0]), 4000)

    def test_the_verdict_of_a_hidden_class_holds_for_its_name_alone(self):
        self.assertGreater(self.records_saved("ManyClasses 0 0 Template"), 0)
        self.assertEqual(self.java("-Xbatch ManyClasses 0 0 Template"), "defined\n")
        self.assertEqual(self.java("-Xbatch ManyClasses 0 0 Imposter"), "rejected\n")

    def test_one_growing_loader_is_no_reason_to_collect(self):
        self.assertNotIn("Metadata GC Threshold", self.java("-Xlog:gc ManyClasses 20000 0"))
        self.assertIn("Metadata GC Threshold", self.java("-Xlog:gc -XX:MetaspaceSize=21m ManyClasses 20000 0"))
