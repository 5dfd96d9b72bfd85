"""-Xlog and its older spellings. HotSpot's Serial collector is the reference for the lines."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import guide
from guide import SIPHON, STOCK


def shapes(log):
    """The lines, with neither figures nor padding."""
    return {re.sub(r"0x\w+|\d+", "9", re.sub(r" +(?=[\d\]])", "", line)) for line in log.splitlines()}


class LogsTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_java(self, options, home=SIPHON):
        return subprocess.run([home / "bin/java", *options.split()], cwd=self.folder, text=True, capture_output=True,
                              timeout=120, env={**os.environ, "TZ": "XST-5:30"})

    def java(self, options, home=SIPHON):
        done = self.run_java(options if "-cp" in options else f"{options} -version", home)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def files(self):
        return {path.name: path.read_text() for path in self.folder.iterdir()}

    def test_the_lines_are_hotspots(self):
        options = ("-XX:+UseSerialGC -Xms120m -Xmx120m -Xmn40m -Xlog:gc*,gc+age=trace,gc+promotion=off,safepoint "
                   f"-cp {guide.folder()}/build/examples Promotion dynamic")
        ours, theirs = shapes(self.java(options)), shapes(self.java(options, STOCK))
        # HotSpot has a fourth address for old.
        self.assertEqual([line for line in ours - theirs if "the space" not in line], [])
        missing = {re.findall(r"\]\[([a-z,]+)\] ", line)[0] for line in theirs - ours if "GC(9)" in line}
        self.assertEqual(missing, {"gc,phases", "gc,phases,start"})

    def test_selections(self):
        for selections, expected in [("gc", "gc"), ("heap+gc", "gc,heap"), ("heap*", "gc,heap gc,heap,exit"),
                                     ("heap*,exit*=off", "gc,heap"), ("GC=Info,age*", "gc"), ("age*=debug", "gc,age"),
                                     ("all=warning", ""), ("gc,safepoint", "gc safepoint")]:
            with self.subTest(selections):
                log = self.java(f"-XX:CollectEvery=300 -Xlog:{selections}::tags")
                self.assertEqual(sorted(set(re.findall(r"^\[([a-z,]+)", log, re.M))), expected.split())

    def test_decorators(self):
        self.assertRegex(self.java("-Xlog:gc::tg,l,ti,p,hn,un,tn,um,tm,u,utc,time"),
                         r"\A\[[-\d]{10}T[:\d]{8}\.\d{3}\+0530\]\[[-\d]{10}T[:\d]{8}\.\d{3}\+0000\]\[\d+\.\d{3}s\]"
                         rf"\[\d{{13}}ms\]\[\d+ms\]\[\d+ns\]\[\d+ns\]\[{re.escape(os.uname().nodename)}\]\[\d+\]\[\d+\]"
                         r"\[info\]\[gc\] Using Serial\n\Z")
        self.assertIn("\n[gc     ] GC(0)", self.java("-XX:CollectEvery=300 -Xlog:gc,gc+init::tags"))

    def test_one_tag_goes_to_several_outputs(self):
        done = self.run_java('-Xlog:gc::none -Xlog:gc:stderr:l -Xlog:gc:file="a:b":tg -Xlog:gc:c-%p-%t:pid --version')
        self.assertRegex(done.stdout, "^Using Serial\n")
        self.assertEqual(done.stderr, "[info] Using Serial\n")
        plain, (name, text) = sorted(self.files().items())
        self.assertEqual(plain, ("a:b", "[gc] Using Serial\n"))
        self.assertRegex(name + text, r"^c-(\d+)-\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d\[\1\] Using Serial")

    def test_rotation_keeps_the_latest_lines(self):
        whole = self.java("-Xint -Xlog:class+load::none -Xlog:class+load:log:none:filecount=11,filesize=1k")
        files = self.files()
        self.assertEqual(sorted(files), ["log", *(f"log.{number:02}" for number in range(11))])
        current = files.pop("log")
        self.assertTrue(all(1024 <= len(text) < 1300 for text in files.values()))
        self.assertTrue(whole.endswith("".join(sorted(files.values(), key=whole.index)) + current))

    def test_the_log_of_an_earlier_run_is_set_aside(self):
        for decorator in "none", "level", "tags":
            self.java(f"-Xlog:gc:kept:{decorator} -Xlog:gc:replaced:{decorator}:filecount=0")
        self.assertEqual(self.files(), {"kept.0": "Using Serial\n", "kept.1": "[info] Using Serial\n",
                                        "kept": "[gc] Using Serial\n", "replaced": "[gc] Using Serial\n"})
        self.assertEqual(self.java("-Xlog:gc:/dev/stdout:none:filesize=1"), "Using Serial\n")

    def test_older_spellings(self):
        for option in "-verbose:gc", "-XX:+PrintGC":
            self.assertRegex(self.java(option), r"\A\[[\d.]+s\]\[info\]\[gc\] Using Serial\n\Z")
        self.assertIn("def new generation", self.java("-XX:+PrintGCDetails"))
        self.assertEqual(self.java("-Xloggc:short") + self.java("-Xloggc:long -XX:+PrintGCDetails"), "")
        self.assertRegex(self.files()["short"], r"\A.* Using Serial\n\Z")
        self.assertIn("def new generation", self.files()["long"])

    def test_help(self):
        self.assertIn("gc+age=trace", self.java("-Xlog:help"))

    def test_bad_options_leave_no_file(self):
        for option, cause in [("gc+foo:log", "Invalid tag 'foo'"), ("gc=:log", "Invalid level ''"),
                              ("gc:log:foo", "Invalid decorator 'foo'"), ("gc:log::foo=1", "Invalid option 'foo'"),
                              ("gc:log::filecount=1001", "filecount must be in range [0, 1000]"),
                              ("gc:log::filesize=x", "filesize must be in range"),
                              ("gc:pipe=log", "Unsupported log output type"), ("gc:.", "Is a directory")]:
            with self.subTest(option):
                done = self.run_java(f"-Xlog:{option} -version")
                self.assertEqual((done.returncode, self.files()), (1, {}))
                self.assertIn(cause, done.stderr)
