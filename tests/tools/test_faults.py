"""Siphon goes on when its surroundings fail it, and its tools still reach it."""

import contextlib
import os
import re
import socket
import unittest
from pathlib import Path

from harness import PRIVATE_TMP, SIPHON, ToolTest, eventually, needs_namespaces, new_folder, run, scratch, tool

THREAD_DUMP = b"1\0threaddump\0\0\0\0"

hides_tmp = unittest.skipIf(SIPHON.resolve().is_relative_to("/tmp"), "a new /tmp would hide the build")


def on_small_tmp(prepare="true"):
    """A prefix for a command, which gets a /tmp of 1 MB and writes its stderr to the file `errors`."""
    script = f'mount -t tmpfs -o size=1m none /tmp && {{ {prepare}; exec "$@" 2> errors; }}'
    return ("unshare", "--mount", "sh", "-c", script, "-")


def tmp_of(vm):
    return Path(f"/proc/{vm.pid}/root/tmp")


def counter_files(vm):
    return list(tmp_of(vm).glob("hsperfdata_*/*"))


def fill(folder):
    with contextlib.suppress(OSError), open(folder / "filler", "wb", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))


class FaultTest(ToolTest):
    def siphon(self, *flags, **options):
        return self.start(*flags, home=SIPHON, **options)

    def assertToolsWork(self, vm):
        self.assertEqual(self.listed(vm.pid), "Target")
        self.assertIn("YGC", self.ok("jstat", "-gcutil", vm.pid))
        self.assertFalse(self.json("jmap", "-heap", vm.pid)["countersOnly"])
        self.assertIn("\tat Target.main(", self.ok("jstack", vm.pid))


@needs_namespaces
@hides_tmp
class FullDisk(FaultTest):
    def test_a_dump_fails_and_leaves_nothing(self):
        vm = self.siphon(prefix=on_small_tmp())
        vm.tell("allocate")
        self.fails("No space left", "jmap", "-dump:file=/tmp/dump", vm.pid)
        self.assertEqual([path for path in tmp_of(vm).iterdir() if path.is_file()], [])
        self.assertUnharmed(vm)

    def test_a_log_says_so_once_and_goes_on_when_there_is_room(self):
        vm = self.siphon("-Xmn2m", "-Xlog:gc*:file=/tmp/gc.log", prefix=on_small_tmp())
        fill(tmp_of(vm))
        vm.tell("churn", "churn")
        (tmp_of(vm) / "filler").unlink()
        vm.tell("collect")
        self.assertIn("Pause Full (System.gc())", (tmp_of(vm) / "gc.log").read_text())
        self.assertUnharmed(vm)
        self.assertEqual((vm.folder / "errors").read_text(),
                         "Siphon warning: lines of the log /tmp/gc.log are lost: No space left on device\n")

    def test_the_counter_file_is_made_when_there_is_room(self):
        vm = self.siphon(prefix=on_small_tmp("cat /dev/zero > /tmp/filler 2> /dev/null"))
        vm.tell("churn")
        self.assertToolsWork(vm)
        (tmp_of(vm) / "filler").unlink()
        eventually(lambda: counter_files(vm))
        self.assertToolsWork(vm)
        self.assertUnharmed(vm)

    def test_counters_go_on_when_the_disk_fills_under_them(self):
        vm = self.siphon(prefix=on_small_tmp())
        eventually(lambda: counter_files(vm))
        fill(tmp_of(vm))
        before = self.ok("jstat", "-gccause", vm.pid)
        vm.tell("collect")
        eventually(lambda: "System.gc()" in self.ok("jstat", "-gccause", vm.pid))
        self.assertNotIn("System.gc()", before)
        self.assertUnharmed(vm)


@needs_namespaces
@hides_tmp
class CleanedTmp(FaultTest):
    def test_the_files_come_back(self):
        vm = self.siphon(prefix=PRIVATE_TMP)
        for _ in range(2):
            eventually(lambda: counter_files(vm))
            self.assertToolsWork(vm)
            for path in list(tmp_of(vm).iterdir()):
                run("rm", "-r", path, check=True)
        self.assertToolsWork(vm)
        self.assertUnharmed(vm)

    def test_a_counter_file_that_is_emptied(self):
        vm = self.siphon(prefix=PRIVATE_TMP)
        eventually(lambda: counter_files(vm) and tool("jstat", "-gc", vm.pid).returncode == 0)
        file = counter_files(vm)[0]
        size = file.stat().st_size
        os.truncate(file, 0)
        eventually(lambda: vm.process.poll() is not None or [size] == [f.stat().st_size for f in counter_files(vm)])
        self.assertToolsWork(vm)
        self.assertUnharmed(vm)


class Limits(FaultTest):
    def test_output_that_cannot_be_written(self):
        noisy = ["-XX:+PrintFlagsFinal", "-XX:+PrintCompilation", "-Xlog:gc*", "-Xcheck:jni"]
        for redirection in "> /dev/full 2>&1", ">&- 2>&-":
            shell = ("sh", "-c", f'echo churn | "$@" {redirection}', "-")
            self.assertEqual(run(*shell, SIPHON / "bin/java", *noisy, "-cp", scratch(), "Target").returncode, 0)

    def test_the_default_heap_fits_the_address_space(self):
        outcome = run("prlimit", f"--as={8 << 30}", SIPHON / "bin/java", "-XX:+PrintCommandLineFlags", "--version")
        self.assertEqual(outcome.returncode, 0, outcome.stdout)
        self.assertLessEqual(int(re.findall(r"MaxHeapSize=(\d+)", outcome.stdout)[0]), 2 << 30)


class Clients(FaultTest):
    def request(self, vm, request):
        client = self.enterContext(socket.socket(socket.AF_UNIX))
        client.connect(str(vm.socket))
        client.sendall(request)
        return client

    def test_one_that_stops_reading_holds_up_nobody(self):
        vm = self.siphon()
        vm.tell("crowd")  # The dump is far larger than a socket's buffer.
        self.ok("jcmd", vm.pid, "VM.uptime")
        stalled = self.request(vm, THREAD_DUMP)
        self.assertEqual(stalled.recv(2), b"0\n")
        vm.tell("collect")
        self.assertToolsWork(vm)
        self.assertUnharmed(vm)

    def test_those_that_vanish_leave_nothing_open(self):
        vm = self.siphon()
        self.assertToolsWork(vm)

        def resources():
            return [len(os.listdir(f"/proc/{vm.pid}/{kind}")) for kind in ("fd", "task")]

        before = resources()
        for request in 25 * [b"", THREAD_DUMP[:5], THREAD_DUMP, b"1\0inspectheap\0-all\0\0\0"]:
            self.request(vm, request).close()
        self.assertToolsWork(vm)
        eventually(lambda: all(now <= then for now, then in zip(resources(), before)))
        self.assertUnharmed(vm)

    def test_a_dump_outlives_its_client(self):
        vm = self.siphon()
        self.ok("jcmd", vm.pid, "VM.uptime")
        dump = new_folder() / "dump"
        self.request(vm, b"1\0dumpheap\0%b\0-all\0\0" % bytes(dump)).close()
        eventually(dump.exists)
        self.assertIn("strongly reachable", self.ok("jheap", dump))
        self.assertUnharmed(vm)


class ManyThreads(FaultTest):
    def test_ten_thousand(self):
        vm = self.siphon()
        vm.tell(*5 * ["crowd"], "churn", "collect")
        self.assertEqual(self.ok("jstack", vm.pid).count('"one of a crowd"'), 10_000)
        self.assertToolsWork(vm)
        vm.tell("disperse")
        eventually(lambda: len(os.listdir(f"/proc/{vm.pid}/task")) < 20)
        self.assertUnharmed(vm)
