"""Siphon's heap dumps, reports, manageable flags, JMX agent, and what it does when memory runs out."""

import collections
import functools
import gzip
import os
import re
import signal

from harness import HERE, HOTSPOT, MB, SIPHON, ToolTest, columns, eventually, new_folder, run, scratch, stock, tool
from hprof import FRAME_ROOT, Dump

LOOPBACK = "-Djava.rmi.server.hostname=127.0.0.1"
# The first has room for a copy of the heap. In the second the VM walks its heap inside the pause.
MEMORIES = ("-XX:MaxRAM=1g", "-XX:MaxRAM=64m")


@functools.cache
def class_path():
    run(HOTSPOT / "bin/javac", "-d", scratch(), HERE / "programs/Leak.java", check=True)
    return scratch()


class LeakTest(ToolTest):
    def leak(self, *flags, **options):
        class_path()
        return self.start("-Xms128m", *flags, home=SIPHON, main=["Leak"], **options)


class HeapDumps(LeakTest):
    def test_a_dump_has_every_value_and_every_path(self):
        for memory in MEMORIES:
            with self.subTest(memory):
                vm = self.leak(memory)
                vm.tell("plant")
                path = vm.folder / "a heap.hprof"
                self.assertIn("Heap dump file created [", self.ok("jmap", f"-dump:live,file={path}", vm.pid))
                self.assertEqual((os.listdir(vm.folder), path.stat().st_mode & 0o777), ([path.name], 0o600))
                self.check(Dump(path.read_bytes()))

    def check(self, dump):
        (sample,) = dump.instances("Leak$Sample")
        values = dict(dump.entries[sample].values)
        longs, chars, objects = (dump.entries[values.pop(name)].values for name in ("longs", "chars", "objects"))
        self.assertEqual(
            values,
            dict(truth=True, small=-3, letter=0x20AC, medium=-4, single=1.5, large=-5 << 40, precise=-0.25, number=-2),
        )
        self.assertEqual((longs["all"][-2:], chars["all"], objects), ((0, 7), (97, 0x20AC), {0: 0, 1: sample}))
        self.assertEqual(dump.statics("Leak")["counter"], 1 << 50)
        kept = dump.entries[dump.statics("Leak")["kept"]]
        self.assertEqual(dump.entries[kept.values["elementData"]].values[0], sample)
        self.assertEqual(dump.instances("Leak$Garbage"), [])
        self.assertEqual([dump.entries[lost].type_name for lost in dump.entries.keys() - dump.reachable()], [])
        (local,) = dump.instances("Leak$OnStack")
        frames = [dump.stacks[root[2]][root[3]] for root in dump.roots if root[:2] == (FRAME_ROOT, local)]
        self.assertEqual(frames, ["main"])

    def test_a_compressed_dump_with_garbage_agrees_with_the_histogram(self):
        vm = self.leak()
        vm.tell("plant")
        self.ok("jcmd", vm.pid, "GC.heap_dump -all -gz=1 'all of it.gz'")
        dump = Dump(gzip.decompress((vm.folder / "all of it.gz").read_bytes()))
        counts = collections.Counter(entry.type_name.replace("/", ".") for entry in dump.entries.values())
        histogram = {row["name"]: row["instances"] for row in self.json("jmap", "-histo", vm.pid)["classes"]}
        self.assertEqual(histogram["Leak$Garbage"], 1)
        for name in "Leak$Garbage", "java.lang.String", "java.lang.Class", "[B", "java.util.HashMap$Node":
            self.assertEqual(counts[name], histogram[name], name)

    def test_nothing_is_replaced(self):
        vm = self.leak()
        (vm.folder / "file").write_text("mine")
        (vm.folder / "link").symlink_to("absent")
        for name, cause in ("file", "File exists"), ("link", "File exists"), ("no/file", "No such file"):
            self.fails(cause, "jmap", f"-dump:file={vm.folder / name}", vm.pid)
        for words, cause in ("", "mandatory"), ("-al", "Unknown argument"), ("-gz=10 x", "range"), ("'x", "quote"):
            self.assertIn(cause, tool("jcmd", vm.pid, "GC.heap_dump", words).stderr)
        self.assertEqual((sorted(os.listdir(vm.folder)), (vm.folder / "file").read_text()), (["file", "link"], "mine"))

    def test_a_dump_that_runs_out_of_room_leaves_no_file(self):
        for memory in MEMORIES:
            with self.subTest(memory):
                vm = self.leak(memory, prefix=["prlimit", "--fsize=400000"])
                vm.tell("plant")
                self.fails("File too large", "jmap", f"-dump:file={vm.folder}/dump", vm.pid)
                self.assertEqual(os.listdir(vm.folder), [])
                self.assertUnharmed(vm)


class OutOfMemory(LeakTest):
    def exhaust(self, *flags):
        self.folder = new_folder()
        return run(SIPHON / "bin/java", "-Xmx8m", *flags, "-cp", class_path(), "Leak", "exhaust", cwd=self.folder)

    def test_only_the_first_error_dumps_the_heap(self):
        outcome = self.exhaust("-XX:+HeapDumpOnOutOfMemoryError")
        (path,) = self.folder.iterdir()
        self.assertRegex(path.name, r"^java_pid\d+\.hprof$")
        self.assertRegex(
            outcome.stdout,
            rf"\Ajava.lang.OutOfMemoryError: Java heap space\nDumping heap to {path.name} ...\n"
            rf"Heap dump file created \[{path.stat().st_size} bytes in .* secs\]\n(caught Java heap space\n){{2}}\Z",
        )
        self.assertGreater(len(Dump(path.read_bytes()).instances("[I")), 150)

    def test_the_dump_comes_first_then_the_commands_and_then_the_exit(self):
        outcome = self.exhaust(
            "-XX:+ExitOnOutOfMemoryError",
            f"-XX:OnOutOfMemoryError=ls; {SIPHON}/bin/jstack %p",
            "-XX:+HeapDumpOnOutOfMemoryError",
            "-XX:HeapDumpPath=.",
            "-XX:HeapDumpGzipLevel=1",
        )
        self.assertRegex(
            outcome.stdout,
            r'(?s)Executing /bin/sh -c "ls"...\njava_pid(\d+).hprof.gz\n.*jstack \1".*\tat Leak.obey\(.*'
            r"\nTerminating due to java.lang.OutOfMemoryError: Java heap space\n\Z",
        )
        self.assertEqual(outcome.returncode, 3)

    def test_crash(self):
        outcome = self.exhaust("-XX:+CrashOnOutOfMemoryError")
        self.assertEqual(outcome.stdout, "Aborting due to java.lang.OutOfMemoryError: Java heap space\n")
        self.assertEqual(outcome.returncode, -signal.SIGABRT)

    def test_the_dump_can_be_asked_for_while_the_program_runs(self):
        vm = self.leak()
        self.ok("jinfo", "-flag", "+HeapDumpOnOutOfMemoryError", vm.pid)
        self.ok("jcmd", vm.pid, 'VM.set_flag HeapDumpPath "of %p"')
        self.assertRegex(
            self.ok("jcmd", vm.pid, "VM.flags -all"), r"HeapDumpOnOutOfMemoryError += true +{manageable} {attach}"
        )
        self.fails("allowed range", "jinfo", "-flag", "MinHeapFreeRatio=71", vm.pid)
        self.fails("boolean", "jinfo", "-flag", "PrintClassHistogram=2", vm.pid)
        vm.tell("exhaust")
        self.assertEqual(os.listdir(vm.folder), [f"of {vm.pid}"])


class Reports(LeakTest):
    def test_a_large_heap_is_counted_alike_in_a_copy_and_in_the_pause(self):
        for memory in MEMORIES:
            vm = self.leak(memory)
            vm.tell("fill")
            table = self.ok("jmap", "-histo:live", vm.pid)
            self.assertRegex(table, rf"(?s)\n +1: +70 +{70 * (MB + 16)}  \[D.*\nTotal ")

    def test_a_live_histogram_has_no_garbage_of_a_busy_thread(self):
        vm = self.leak()
        vm.tell("litter")
        for _ in range(5):
            classes = self.json("jmap", "-histo:live", vm.pid)["classes"]
            self.assertLessEqual(sum(row["instances"] for row in classes if row["name"] == "Leak$Garbage"), 2)

    def test_loaders(self):
        vm = self.leak()
        vm.tell("plant")
        *rows, total = re.findall(r"(?m)^.{58} +(\d+) +(\d+) +(\d+)  (.*)", self.ok("jmap", "-clstats", vm.pid))
        self.assertIn(("1", "java.net.URLClassLoader"), [(row[0], row[3]) for row in rows])
        for column in range(3):
            self.assertEqual(sum(int(row[column]) for row in rows), int(total[column]))
        self.assertRegex(
            self.ok("jcmd", vm.pid, "VM.classloaders"),
            r'\n {12}\+-- "app", .*\n {18}\+-- "planted", java.net.URLClassLoader \(classes: 1\)\n',
        )

    def test_the_finalizer_queue_and_a_command_that_waits_for_it(self):
        vm = self.leak()
        self.assertIn("No instances waiting", self.ok("jmap", "-finalizerinfo", vm.pid))
        vm.tell("block finalizers")
        eventually(lambda: re.search(r"\n +4  Leak\$Stuck\n", self.ok("jmap", "-finalizerinfo", vm.pid)))
        waiting = self.spawn(scratch() / "jcmd", vm.pid, "GC.run_finalization")
        eventually(lambda: "System.runFinalization" in self.ok("jstack", vm.pid))
        self.assertIsNone(waiting.poll())
        vm.tell("release finalizers")
        self.assertEqual(waiting.wait(), 0)

    def test_flags_add_to_the_answer_to_the_quit_signal(self):
        vm = self.leak("-XX:+PrintConcurrentLocks", "-XX:+PrintClassHistogram")
        os.kill(vm.pid, signal.SIGQUIT)
        eventually(lambda: any(line.startswith("Total ") for line in vm.output))
        self.assertRegex("".join(vm.output), r"(?s)Locked ownable synchronizers.*JNI global refs.* Leak\$OnStack\n")

    def test_the_stock_jmap_has_the_vm_write_a_histogram(self):
        vm = self.leak()
        stock("jmap", f"-histo:live,file={vm.folder}/table", vm.pid)
        self.assertEqual((vm.folder / "table").read_text(), self.ok("jmap", "-histo", vm.pid))


class Jmx(LeakTest):
    def test_a_console_connects_and_sees_the_numbers_of_jstat(self):
        vm = self.leak(LOOPBACK, "-Xmn64m")
        self.ok("jcmd", vm.pid, "GC.run")
        client = stock("java", "-XX:TieredStopAtLevel=1", "-cp", class_path(), "Leak", vm.pid)
        beans = {name: int(value) for name, value in (line.split("=") for line in client.splitlines())}
        row = columns(self.ok("jstat", "-gc", vm.pid))
        self.assertEqual(
            (beans["Copy"], beans["MarkSweepCompact"], f"{beans['Tenured Gen'] / 1024:.1f}"),
            (int(row["YGC"]), 1, row["OU"]),
        )

    def test_a_property_starts_the_agent(self):
        vm = self.leak(LOOPBACK, "-Dcom.sun.management.jmxremote")
        self.assertRegex(self.ok("jcmd", vm.pid, "ManagementAgent.status"), r"Agent: enabled\s+Connection Type: local")
