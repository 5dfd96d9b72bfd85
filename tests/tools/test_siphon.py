"""Siphon's agent, through Siphon's tools and the stock ones."""

import contextlib
import fcntl
import os
import re
import signal
import socket

from harness import (
    MB,
    NOBODY,
    SIPHON,
    ToolTest,
    Vm,
    columns,
    eventually,
    needs_root,
    stock,
    tool,
)

REPORTS = (
    "-class -compiler -gc -gccapacity -gccause -gcmetacapacity -gcnew -gcnewcapacity -gcold -gcoldcapacity -gcutil "
    "-printcompilation"
).split()


class SiphonTest(ToolTest):
    def siphon(self, *flags: str) -> Vm:
        vm = self.start(*flags, home=SIPHON)
        tool("jstat", "-gc", vm.pid)  # Waits for the counter file.
        return vm

    def exchange(self, vm, request):
        with socket.socket(socket.AF_UNIX) as client:
            client.connect(str(vm.socket))
            client.sendall(request)
            with client.makefile("rb") as reply:
                return reply.read()


class Watching(SiphonTest):
    def test_jps_lists_it_as_stock_jps_does(self):
        vm = self.siphon("-Dkey=value")
        self.assertEqual(self.listed(vm.pid, "-v"), "Target -Xmx128m -Dkey=value")
        self.assertIn(f"{vm.pid} Target -Xmx128m -Dkey=value", stock("jps", "-v").splitlines())
        self.assertRegex(self.json("jmap", "-heap", vm.pid)["vmName"], "^Siphon")

    def test_heap_has_the_layout_of_jdk8(self):
        size = r"= \d+ \(.*MB\)\n"
        block = rf"   capacity {size}   used     {size}   free     {size}   [\d.E-]+% used\n"
        self.assertRegex(
            self.ok("jmap", "-heap", self.siphon().pid),
            r"\nHeap Configuration:\n(   \w+ += \d+.*\n){12}\nHeap Usage:\nYoung Generation\n"
            rf"Eden Space:\n{block}From Space:\n{block}To Space:\n{block}Old Generation\n{block}"
            r"\n[1-9]\d* interned Strings occupying [1-9]\d* bytes.\n\Z",
        )

    def test_heap_use_rises_with_an_array_and_falls_without_it(self):
        def used():
            return sum(map(int, re.findall(r"used     = (\d+)", self.ok("jmap", "-heap", vm.pid))))

        vm = self.siphon()
        vm.tell("collect")
        before = used()
        vm.tell("allocate")
        self.assertAlmostEqual(used() - before, 10 * MB, delta=MB / 2)
        vm.tell("drop", "collect")
        self.assertAlmostEqual(used(), before, delta=MB / 2)

    def test_counters_stay_fresh_between_collections(self):
        vm = self.siphon("-Xms128m", "-Xmn64m")
        vm.tell("allocate")
        eventually(lambda: self.json("jstat", "-gc", vm.pid)["heap"]["used"] > 10 * MB)
        row = self.json("jstat", "-gc", vm.pid)
        self.assertEqual((row["youngGcCount"], row["fullGcCount"], row["heap"]["max"]), (0, 0, 128 * MB))

    def test_jstat_prints_20_rows_and_agrees_with_stock(self):
        vm = self.siphon()
        vm.tell("churn", "collect")
        eventually(lambda: columns(self.ok("jstat", "-gcutil", vm.pid))["FGC"] != "0")
        rows = self.ok("jstat", "-gcutil", vm.pid, 10, 20).splitlines()
        self.assertEqual(len(rows), 21)
        self.assertGreater(int(columns("\n".join(rows))["YGC"]), 0)
        eventually(lambda: self.ok("jstat", "-gcutil", vm.pid) == stock("jstat", "-gcutil", vm.pid))
        self.assertIn("System.gc()", self.ok("jstat", "-gccause", vm.pid))
        for report in REPORTS:
            self.assertNotIn("-", self.ok("jstat", report, "-t", vm.pid).split(), report)
        self.assertGreater(self.json("jstat", "-class", vm.pid)["loadedClasses"], 100)
        self.assertGreater(self.json("jstat", "-class", vm.pid)["loadingTime"], 0)

    def test_watching_takes_no_safepoint(self):
        vm = self.siphon("-Xint", "-Xlog:safepoint")
        vm.tell("collect")
        logged = len(vm.output)
        self.assertGreater(logged, 0)
        self.ok("jps")
        self.ok("jstat", "-gcutil", vm.pid)
        self.ok("jmap", "-heap", vm.pid)
        vm.tell("start")
        self.assertEqual(vm.output[logged:], [])

    def test_files_are_private_locked_restored_and_removed(self):
        vm = self.siphon()
        self.ok("jmap", "-heap", vm.pid)
        paths = vm.counter_file, vm.socket
        with paths[0].open() as counters, self.assertRaises(BlockingIOError):
            fcntl.flock(counters, fcntl.LOCK_SH | fcntl.LOCK_NB)
        for path in paths:
            self.assertEqual(path.stat().st_mode & 0o777, 0o600)
            path.unlink()
        eventually(paths[0].exists)
        self.assertFalse(self.json("jmap", "-heap", vm.pid)["countersOnly"])
        self.assertUnharmed(vm)
        self.assertEqual([path.exists() for path in paths], [False, False])

    def test_flags_that_close_the_agent(self):
        self.fails("DisableAttachMechanism", "jstack", self.siphon("-XX:+DisableAttachMechanism").pid)
        vm = self.siphon("-XX:-UsePerfData")
        self.fails("UsePerfData", "jstat", "-gc", vm.pid)
        self.assertEqual(self.json("jmap", "-heap", vm.pid)["collector"], "siphon")
        self.assertIn('"main"', self.ok("jstack", self.siphon("-Xrs").pid))

    @needs_root
    def test_unshared_counters_are_read_from_memory(self):
        vm = self.siphon("-XX:+PerfDisableSharedMem")
        self.assertEqual(self.json("jstat", "-gc", vm.pid)["heap"]["max"], 128 * MB)
        self.assertRaises(StopIteration, lambda: vm.counter_file)


class Commands(SiphonTest):
    def test_stock_tools_attach(self):
        vm = self.siphon("-Dkey=value")
        self.assertRegex(stock("jcmd", vm.pid, "VM.version"), r"\nSiphon.* version .*\nJDK 17\.")
        self.assertEqual(stock("jinfo", "-flag", "MaxHeapSize", vm.pid), f"-XX:MaxHeapSize={128 * MB}\n")
        self.assertRegex(stock("jinfo", vm.pid), r"\nkey=value\n[\s\S]*-XX:MaxHeapSize=[\s\S]*java_command: Target\n")
        self.assertUnharmed(vm)

    def test_every_listed_command_runs(self):
        vm = self.siphon()
        commands = self.ok("jcmd", vm.pid, "help").split("\n\n")[0].splitlines()[2:]
        self.assertIn("GC.heap_info", commands)
        for command in commands:
            self.assertIn(f"Syntax : {command}", self.ok("jcmd", vm.pid, "help", command))
            if not re.search(r"heap_dump|set_flag|Agent\.start", command):
                self.ok("jcmd", vm.pid, command)
        self.assertIn("Unknown diagnostic command", tool("jcmd", vm.pid, "No.command").stderr)
        self.assertIn("Unknown argument '-x'", tool("jcmd", vm.pid, "VM.flags", "-x").stderr)
        self.assertEqual(self.ok("jinfo", "-flag", "Nothing", vm.pid), "no such flag 'Nothing'\n")
        self.fails("cannot be changed", "jinfo", "-flag", "NewRatio=3", vm.pid)

    def test_histogram_counts_objects(self):
        def markers(option):
            classes = self.json("jmap", option, vm.pid)["classes"]
            return sum(row["instances"] for row in classes if row["name"] == "Target$Marker")

        vm = self.siphon()
        vm.tell("mark")
        self.assertEqual((markers("-histo"), markers("-histo:live")), (1234, 1234))
        vm.tell("drop")
        self.assertEqual((markers("-histo"), markers("-histo:live")), (1234, 0))

    def test_thread_dump_shows_locks_and_the_deadlock(self):
        vm = self.siphon()
        vm.tell("deadlock")
        dump = self.ok("jstack", "-l", vm.pid)
        left, right = (re.search(rf'(?ms)^"{name}[^"]*" #\d+ daemon.*?\n\n.*?\n\n', dump) for name in ("left", "right"))
        assert left and right
        self.assertRegex(left[0], r"WAITING \(parking\)\n.*java.base@17.*\n\t- parking to wait for .*ReentrantLock")
        self.assertRegex(left[0], r"\(Target.java:\d+\)\n\t- locked <0x\w{16}> \(a Target\$Marker\)")
        self.assertRegex(right[0], r"BLOCKED[\s\S]*- waiting to lock [\s\S]*synchronizers:\n\t- <0x.*ReentrantLock")
        self.assertIn("Found 1 deadlock.", dump)

    def test_quit_signal_alone_prints_a_thread_dump(self):
        vm = self.siphon()
        os.kill(vm.pid, signal.SIGQUIT)
        eventually(lambda: any("class space" in line for line in vm.output))
        self.assertIn("\tat Target.main(", "".join(vm.output))
        self.assertFalse(vm.socket.exists())

    def test_odd_clients_hold_up_no_other(self):
        vm = self.siphon()
        self.ok("jcmd", vm.pid, "VM.uptime")
        with socket.socket(socket.AF_UNIX) as silent:
            silent.connect(str(vm.socket))
            self.assertEqual(self.exchange(vm, b"9\0"), b"101\n")
            self.assertEqual(self.exchange(vm, b"1\0jcmd\0" + b"x" * 2000), b"")
            self.assertEqual(self.exchange(vm, b"1\0getversion\0\0\0\0"), b"-1\nOperation getversion not recognized!\n")
            self.ok("jcmd", vm.pid, "VM.uptime")

    @needs_root
    def test_other_users_get_no_answer_even_from_an_open_socket(self):
        vm = self.siphon()
        self.ok("jcmd", vm.pid, "VM.uptime")
        vm.socket.chmod(0o666)
        os.seteuid(NOBODY)
        try:
            with contextlib.suppress(ConnectionResetError, BrokenPipeError):
                self.assertEqual(self.exchange(vm, b"1\0jcmd\0VM.uptime\0\0\0"), b"")
        finally:
            os.seteuid(0)
