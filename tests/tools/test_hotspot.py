"""The tools' ordinary work, on HotSpot 17 and beside its own tools."""

import os
import pty
import re
import subprocess

from harness import (
    CONTAINER,
    ENVIRONMENT,
    HOTSPOT,
    MB,
    ROOT,
    ToolTest,
    Vm,
    needs_namespaces,
    new_folder,
    run,
    scratch,
    stock,
    tool,
)


def jar_named(name):
    """Target under a name that no other VM on the machine has."""
    jar = new_folder() / name
    stock("jar", "-c", "-f", jar, "-e", "Target", "-C", scratch(), "Target.class")
    return ("-jar", str(jar))


class OneVm(ToolTest):
    vm: Vm
    name = f"shop-{os.getpid()}.jar"

    @classmethod
    def setUpClass(cls):
        flags = "-XX:+UseSerialGC", "-Dodd=a=b: \\u00e9\\\\", "-Dlines=1\n2"
        cls.vm = Vm(*flags, main=(*jar_named(cls.name), "first", "second"))
        cls.addClassCleanup(cls.vm.stop)
        cls.vm.tell("churn")

    def test_jps_equals_stock_and_is_sorted(self):
        for options in map(str.split, ["-q", "", "-mlvV"]):
            line = f"{self.vm.pid} {self.listed(self.vm.pid, *options)}".strip()
            self.assertIn(line, stock("jps", *options).splitlines())
        pids = list(map(int, self.ok("jps", "-q").split()))
        self.assertEqual(pids, sorted(pids))

    def test_jps_json(self):
        (entry,) = [entry for entry in self.json("jps") if entry["pid"] == self.vm.pid]
        self.assertEqual((entry["name"], entry["mainArguments"]), (self.name, "first second"))
        self.assertIn("-Dlines=1\n2", entry["vmArguments"])

    def test_a_name_stands_for_the_pid(self):
        self.assertEqual(self.json("jstat", "-gc", self.name)["pid"], self.vm.pid)
        self.assertEqual(self.json("jmap", "-heap", self.name[2:])["pid"], self.vm.pid)
        self.assertTrue(self.ok("jcmd", self.name, "VM.uptime").startswith(f"{self.vm.pid}:\n"))

    def test_jstat_counts_rows(self):
        rows = self.ok("jstat", "-gcutil", "-t", "-h", 2, self.vm.pid, "10ms", 3).splitlines()
        self.assertEqual([row.startswith("Timestamp") for row in rows], [True, False, False, True, False])
        self.assertEqual(len(self.ok("jstat", "-gc", "--json", self.vm.pid, 10, 3).splitlines()), 3)

    def test_jinfo_and_jcmd_equal_stock(self):
        def undated(text):
            return re.sub(r"(?m)^#.*", "", text)

        self.ok("jinfo", self.vm.pid)  # The first listing adds the property user.timezone.
        for command in (
            "jinfo {}",
            "jinfo -flag MaxHeapSize {}",
            "jinfo -flag NoSuchFlag {}",
            "jcmd {}",
            "jcmd {} VM.flags -all",
            "jmap -finalizerinfo {}",
        ):
            name, *arguments = command.format(self.vm.pid).split()
            self.assertEqual(undated(self.ok(name, *arguments)), undated(stock(name, *arguments)))

    def test_jinfo_sets_flags(self):
        for setting, value in ("+HeapDumpOnOutOfMemoryError", True), ("-HeapDumpOnOutOfMemoryError", False):
            self.assertEqual(self.ok("jinfo", "-flag", setting, self.vm.pid), "")
            self.assertEqual(self.json("jinfo", "-flag", setting[1:], self.vm.pid)["flags"], {setting[1:]: value})
        self.assertEqual(self.json("jinfo", "-flag", "NoSuchFlag", self.vm.pid)["flags"], {"NoSuchFlag": None})
        self.fails("cannot be changed", "jinfo", "-flag", "MaxHeapSize=1", self.vm.pid)

    def test_jinfo_json(self):
        report = self.json("jinfo", self.vm.pid)
        self.assertEqual((report["properties"]["odd"], report["properties"]["lines"]), ("a=b: \\u00e9\\\\", "1\n2"))
        self.assertEqual((report["flags"]["MaxHeapSize"], report["flags"]["UseSerialGC"]), (128 * MB, True))
        self.assertTrue(report["commandLine"]["command"].endswith("first second"))

    def test_jcmd_names_the_pid_first_even_on_failure(self):
        outcome = tool("jcmd", self.vm.pid, "No.command")
        self.assertEqual((outcome.returncode, outcome.stdout), (1, f"{self.vm.pid}:\n"))
        self.assertIn("Unknown diagnostic command", outcome.stderr)
        self.assertIn("at most 1024 bytes", tool("jcmd", self.vm.pid, "x" * 1025).stderr)

    def test_jcmd_reads_a_script_saved_on_windows(self):
        script = new_folder() / "commands"
        script.write_bytes(b"\xef\xbb\xbf# note\r\nVM.version\r\n\r\nstop\r\nNo.command\r\n")
        self.assertEqual(self.ok("jcmd", self.vm.pid, "-f", script), self.ok("jcmd", self.vm.pid, "VM.version"))

    def test_jcmd_prints_the_stock_counters(self):
        def names(text):
            return re.findall(r"(?m)^[\w.]+(?==)", text)

        arguments = self.vm.pid, "PerfCounter.print"
        self.assertEqual(names(self.ok("jcmd", *arguments)), names(stock("jcmd", *arguments)))
        self.assertRegex(self.ok("jcmd", "-l"), rf"(?m)^{self.vm.pid} \S+{self.name} first second$")

    def test_class_loader_statistics(self):
        self.assertIn("<boot class loader>", self.ok("jmap", "-clstats", self.vm.pid))

    def test_dump_and_its_failures(self):
        folder = new_folder()
        self.assertIn("Heap dump file created", self.ok("jmap", "-dump:format=b,file=a b", self.vm.pid, cwd=folder))
        self.assertTrue((folder / "a b").read_bytes().startswith(b"JAVA PROFILE"))
        self.fails("File exists", "jmap", f"-dump:file={folder}/a b", self.vm.pid)
        self.fails("No such file", "jmap", f"-dump:live,file={folder}/none/x", self.vm.pid)

    def test_recipes_of_the_manual(self):
        page = (ROOT / "docs/tools.md").read_text()
        recipes = re.findall(r"```sh\n(.*?)```", page.partition("## Recipes")[2].partition("\n## ")[0], re.S)
        self.assertGreaterEqual(len(recipes), 5)
        environment = {**ENVIRONMENT, "PATH": f"{scratch()}:{os.environ['PATH']}"}
        for recipe in recipes:
            with self.subTest(recipe):
                outcome = run("sh", "-ec", recipe.replace("shop.jar", self.name), env=environment, cwd=new_folder())
                self.assertEqual((outcome.returncode, outcome.stderr), (0, ""))
                self.assertRegex(outcome.stdout, r"[1-9]")


class FreshVms(ToolTest):
    def test_heap_follows_an_array_under_each_collector_without_a_safepoint(self):
        headings = {
            "Serial": "tenured generation:",
            "Parallel": "PS Old Generation",
            "G1": "G1 Old Generation:",
            "Z": " ZHeap ",
            "Shenandoah": "Shenandoah Heap:",
        }
        for collector, heading in headings.items():
            with self.subTest(collector):
                vm = self.start(f"-XX:+Use{collector}GC", "-Xms128m", "-Xlog:safepoint")
                self.assertIn(heading, self.ok("jmap", "-heap", vm.pid))
                self.assertEqual(self.listed(vm.pid), "Target")
                self.ok("jstat", "-gcutil", vm.pid)
                before = self.json("jmap", "-heap", vm.pid)
                vm.tell("start")
                self.assertEqual([line for line in vm.output if '"Cleanup"' not in line], [])
                self.assertEqual((before["collector"], before["heap"]["max"]), (collector.lower(), 128 * MB))
                vm.tell("allocate")
                rise = self.json("jmap", "-heap", vm.pid)["heap"]["used"] - before["heap"]["used"]
                self.assertTrue(10 * MB <= rise <= 14 * MB, rise)
                self.assertUnharmed(vm)

    def test_counters_only_does_not_attach_and_names_its_gaps(self):
        vm = self.start("-XX:+UseSerialGC", "-XX:SurvivorRatio=6")
        outcome = tool("jmap", "-heap", "--counters-only", vm.pid)
        self.assertRegex(outcome.stdout, r"Configuration:\n +MaxHeapSize += 134217728 .*\n +SurvivorRatio += 6\n\n")
        self.assertRegex(outcome.stderr, r"\Ajmap: .*unknown: MinHeapFreeRatio .*\n\Z")
        self.assertFalse(vm.socket.exists())

    def test_histogram_collects_only_when_asked(self):
        def markers(option):
            classes = self.json("jmap", option, vm.pid)["classes"]
            return sum(row["instances"] for row in classes if row["name"] == "Target$Marker")

        vm = self.start("-XX:+UseSerialGC")
        vm.tell("mark", "drop")
        self.assertEqual((markers("-histo"), markers("-histo:all"), markers("-histo:live")), (1234, 1234, 0))
        self.assertIn("file created", self.ok("jmap", "-histo:file=saved", vm.pid, cwd=vm.folder))
        self.assertRegex((vm.folder / "saved").read_text(), r"\[B \(java.base@17[\s\S]*\nTotal +\d+ +\d+\n\Z")

    def test_thread_names_stay_text_on_a_terminal(self):
        vm = self.start()
        vm.tell("deadlock")
        self.assertRegex(self.ok("jstack", "-l", "-e", vm.pid), r'"right\x1b\[31m"[\s\S]*Found 1 deadlock')
        terminal, device = pty.openpty()
        with open(terminal, "rb") as screen, subprocess.Popen([scratch() / "jstack", str(vm.pid)], stdout=device):
            shown = b""
            while b"Found 1 deadlock" not in shown:
                shown += screen.readline()
        os.close(device)
        self.assertIn(b'"right\\x1b[31m"', shown)

    def test_a_name_that_matches_twice_is_refused(self):
        main = jar_named(f"twins-{os.getpid()}.jar")
        pids = sorted(self.start(main=main).pid for _ in range(2))
        self.fails(f"2 VMs match .*: {pids[0]} {pids[1]}", "jstack", f"twins-{os.getpid()}")

    @needs_namespaces
    def test_jps_finds_nothing_and_jcmd_0_reaches_all_in_a_container_of_their_own(self):
        self.assertEqual(self.ok("jps", prefix=CONTAINER), "")
        script = f"""
            for i in 1 2; do sleep 100 | {HOTSPOT}/bin/java -cp {scratch()} Target > /tmp/$i & done
            until [ -s /tmp/1 ] && [ -s /tmp/2 ]; do sleep 0.05; done
            {scratch()}/jcmd 0 VM.uptime"""
        self.assertRegex(run(*CONTAINER, "sh", "-c", script).stdout, r"\A(\d+:\n[\d.]+ s\n){2}\Z")
