"""Command lines that were written for HotSpot."""

import os
import pty
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from guide import ROOT, SIPHON, STOCK

KAFKA = ("-Xmx1G -Xms1G -server -XX:+UseG1GC -XX:MaxGCPauseMillis=20 -XX:InitiatingHeapOccupancyPercent=35 "
         "-XX:+ExplicitGCInvokesConcurrent -XX:MaxInlineLevel=15 -Djava.awt.headless=true")


def java(options, home=SIPHON, stderr=subprocess.PIPE):
    return subprocess.run([home / "bin/java", *options.split()], text=True, timeout=120, stdout=subprocess.PIPE,
                          stderr=stderr)


class HotSpotFlagsTest(unittest.TestCase):
    def assert_starts(self, options):
        done = java(f"{options} -version")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_every_product_flag_is_known(self):
        table = java("-XX:+UseSerialGC -XX:+PrintFlagsFinal -version", STOCK).stdout
        flags = re.findall(r"^ *(\w+) (\w+) += (\S*) +\{", table, re.M)
        self.assertEqual(len(flags), len(table.splitlines()) - 1)
        self.assert_starts(" ".join(f"-XX:{'+' if value == 'true' else '-'}{name}" if kind == "bool"
                                    else f"-XX:{name}={value}" for kind, name, value in flags))

    def test_one_line_of_the_gc_log_names_the_idle_ones(self):
        log = self.assert_starts(f"{KAFKA} -XX:-UseCompressedOops -XX:+UseTLAB -XX:+UseG1GC -Xlog:gc,tlab*::none")
        self.assertEqual(log, "Using Serial\nOptions without effect: -XX:+UseG1GC -XX:MaxGCPauseMillis=20 "
                         "-XX:InitiatingHeapOccupancyPercent=35 -XX:+ExplicitGCInvokesConcurrent "
                         "-XX:MaxInlineLevel=15 -XX:-UseCompressedOops -Xlog:tlab*\n")

    def test_only_a_terminal_is_told(self):
        self.assertEqual(java(f"{KAFKA} --version").stderr, "")
        screen, terminal = pty.openpty()
        with open(screen, "rb", buffering=0) as shown:
            for options in "-XX:+UseSerialGC", "-XX:+UseZGC -XX:-PrintWarnings", "-XX:+UseG1GC":
                java(f"{options} --version", stderr=terminal)
            self.assertRegex(shown.readline().decode(), r"^Siphon .*: Options without effect: -XX:\+UseG1GC\r\n")
            os.close(terminal)

    def test_refusals(self):
        for option, cause in [("+PreserveAllAnnotations", "'+PreserveAllAnnotations': Siphon does not show"),
                              ("-RegisterFinalizersAtInit", "Unsupported VM option '-RegisterFinalizersAtInit'"),
                              ("StartFlightRecording=duration=1s", "Siphon has no flight recorder"),
                              ("MaxGCPauseMillis=soon", "Improperly specified VM option 'MaxGCPauseMillis=soon'"),
                              ("MaxRAMFraction=0", "Improperly specified"), ("+MaxPermSize", "Unexpected +/-"),
                              ("MaxHeapSzie=1g", "Did you mean 'MaxHeapSize=<value>'?"),
                              ("+useg1gc", "Did you mean '(+/-)UseG1GC'?"),
                              ("+UseConcMarkSweepGC", "Unrecognized VM option 'UseConcMarkSweepGC'\nError"),
                              ("VMOptionsFile=missing", "Could not open options file 'missing'")]:
            with self.subTest(option):
                done = java(f"-XX:{option} -version")
                self.assertEqual(done.returncode, 1)
                self.assertIn(cause, done.stderr)

    def test_ignoring_unknown_flags_does_not_ignore_unsupported_ones(self):
        self.assert_starts("-XX:+UseConcMarkSweepGC -XX:+IgnoreUnrecognizedVMOptions")
        self.assertEqual(java("-XX:+IgnoreUnrecognizedVMOptions -XX:+RelaxAccessControlCheck -version").returncode, 1)

    def test_printing_flags(self):
        final = self.assert_starts("-Xmx300m -XX:ReservedCodeCacheSize=1g -XX:+PrintFlagsFinal")
        for row in [r"size_t MaxHeapSize += 314572800 +\{product\} \{command line\}",
                    r"size_t MaxNewSize += 104857600 +\{product\} \{ergonomic\}",
                    r"ReservedCodeCacheSize += 536870912 ", r"bool PrintGC += false +\{product\} \{default\}"]:
            self.assertRegex(final, row)
        self.assertRegex(self.assert_starts("-XX:NewRatio=3 -XX:+PrintFlagsInitial"), r" NewRatio += 2 ")
        self.assertIn("-XX:MaxHeapSize=31457280 ", self.assert_starts("-Xmx30m -XX:+PrintCommandLineFlags"))
        self.assertEqual(self.assert_starts("-XX:NewRatio=3 -XX:+PrintVMOptions"),
                         "VM option 'NewRatio=3'\nVM option '+PrintVMOptions'\n")
        self.assertIn("[Global flags]", java("-XX:+PrintFlagsFinal -XX:+DisplayVMOutputToStderr -version").stderr)

    def test_options_from_a_file(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "options").write_bytes(b"-XX:NewRatio=3\r\n-XX:SurvivorRatio=4\r\n")
            flags = self.assert_starts(f"-XX:VMOptionsFile={folder}/options -XX:NewRatio=5 -XX:+PrintCommandLineFlags")
        self.assertRegex(flags, "-XX:NewRatio=5 .*-XX:SurvivorRatio=4 ")

    def test_the_reference_is_current(self):
        done = subprocess.run([ROOT / "scripts/flag-reference", "--check"], text=True, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)
