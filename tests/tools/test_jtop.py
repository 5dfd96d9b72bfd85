"""jtop on running VMs. Its findings are tested alone in tests/unit/tools, and on the examples by jtop_symptoms.py."""

import json
import os
import signal
import zipfile

from harness import HOTSPOT, MB, SIPHON, ToolTest, eventually, new_folder, scratch
from terminal import Terminal


class Printing(ToolTest):
    def test_json_has_the_figures_of_the_vm(self):
        vm = self.start("-Xms128m", home=SIPHON)
        vm.tell("allocate", "collect")
        # The counters follow the collection by a moment.
        eventually(lambda: self.json("jtop", "--for", 0, vm.pid)[0]["counters"]["fullGcCount"] > 0)
        (shown,) = json.loads(self.ok("jtop", "--json", vm.pid))
        self.assertEqual((shown["pid"], shown["name"], shown["heap"]["max"]), (vm.pid, "Target", 128 * MB))
        self.assertAlmostEqual(shown["threads"], len(os.listdir(f"/proc/{vm.pid}/task")), delta=2)
        self.assertAlmostEqual(shown["counters"]["old"]["used"], 11 * MB, delta=MB)
        self.assertAlmostEqual(shown["resident"], 60 * MB, delta=50 * MB)
        self.assertEqual((shown["counters"]["collector"], shown["gcShare"], shown["findings"]), ("siphon", 0, []))
        self.assertFalse(vm.socket.exists())

    def test_names_stay_text(self):
        jar = new_folder() / 'a"\x1b[2J\n.jar'
        with zipfile.ZipFile(jar, "w") as archive:
            archive.writestr("META-INF/MANIFEST.MF", "Main-Class: Target\n")
            for file in scratch().glob("*.class"):
                archive.write(file, file.name)
        vm = self.start("-XX:+UseG1GC", main=("-jar", str(jar)))
        self.assertEqual(self.json("jtop", "--for", 0, vm.pid)[0]["name"], jar.name)
        self.assertRegex(self.ok("jtop", "--for", 0), rf'(?m)^ *{vm.pid} +\S+ +128M .*  a"\\x1b\[2J\\n\.jar$')
        self.assertIn(
            "# TYPE jtop_heap_max_bytes gauge\n"
            f'jtop_heap_max_bytes{{pid="{vm.pid}",name="a\\"\x1b[2J\\n.jar"}} {128 * MB}\n',
            self.ok("jtop", "--prometheus", "--for", 0, vm.pid),
        )

    def test_a_vm_without_counters_is_listed_and_explained(self):
        vm = self.start("-XX:-UsePerfData")
        self.assertRegex(self.ok("jtop", "--for", 0), rf"(?m)^ *{vm.pid} +- .* Target \(no counters\)$")
        self.fails("-XX:-UsePerfData", "jtop", vm.pid)
        self.fails("is not a Java VM", "jtop", os.getpid())


class Display(ToolTest):
    def terminal(self, **options):
        terminal = Terminal(**options)
        self.addCleanup(terminal.close)
        terminal.expect(r"^\$")
        return terminal

    def test_it_follows_a_leak_to_the_end_of_the_vm(self):
        for home, flag in (SIPHON, "-Xmx128m"), (HOTSPOT, "-XX:+UseSerialGC"):
            vm = self.start("-Xms128m", flag, home=home)
            terminal = self.terminal()
            terminal.resize(80, 40)
            terminal.start(scratch() / "jtop", vm.pid)
            terminal.expect(r"^No findings(.*\n)+Eden.*│(.*\n)+Survivors(.*\n)+Old(.*\n)+Metaspace")
            for count in 1, 2, 3:
                vm.tell("allocate", "collect")
                collections = rf"Collections:.* {count} full.*\n.*1 full \(System.gc\(\)\)"
                terminal.expect(rf"^Old +{count}\d\.\dM(.*\n)+{collections}", pressing="Space")  # A key redraws.
            self.assertUnharmed(vm)
            terminal.expect("^The VM has ended")
            terminal.expect(rf"Old is still rising(.*\n)+ +jheap {vm.pid} (.*\n)+.*keeps calling System.gc")
            self.assertEqual("Promoted: age" in terminal.screen(), home == SIPHON)

    def test_vms_come_and_go_on_a_small_ascii_terminal(self):
        first = self.start(home=SIPHON)
        terminal = self.terminal(locale="C")
        terminal.start(scratch() / "jtop", first.pid)
        terminal.expect(r"^Metaspace.*\|.*[#:._]")
        self.assertTrue(terminal.screen().isascii())
        terminal.resize(1, 1)
        terminal.resize(30, 60)
        terminal.expect(r"\A +PID +HEAP +NAME\n(.*\n){58}q quit")
        terminal.press("Left")
        terminal.expect("Enter graphs")
        second = self.start(home=SIPHON)
        terminal.expect(rf"^ *{second.pid} .* Target")
        second.stop()
        terminal.expect(rf"^ *{second.pid} ", present=False)
        terminal.press("Enter")
        terminal.expect(rf"^ *{first.pid} .*\nNo findings")

    def test_the_terminal_is_restored(self):
        vm = self.start(home=SIPHON)
        terminal = self.terminal()
        modes = terminal.modes()
        for ending in "q", "C-c", "C-\\", None, "C-z":
            terminal.start("prlimit", "--core=0", scratch() / "jtop", vm.pid)
            terminal.expect("^q quit")
            self.assertNotEqual(terminal.modes(), modes)
            if ending:
                terminal.press(ending)
            else:
                os.kill(terminal.program(), signal.SIGTERM)
            eventually(lambda: terminal.modes() == modes)
        terminal.start("fg")
        terminal.expect("^q quit")
