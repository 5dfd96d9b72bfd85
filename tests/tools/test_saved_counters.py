"""jstat on captured counter files, and the command lines that need no VM."""

import os
import subprocess

from harness import ENVIRONMENT, HERE, SIPHON, TOOLS, ToolTest, new_folder, run, scratch, stock, tool

CAPTURES = HERE / "perfdata"
G1 = f"file:{CAPTURES}/jdk17-g1.perf"


class SavedCounters(ToolTest):
    def test_every_block_of_every_capture(self):
        blocks = 0
        for capture in CAPTURES.glob("*.perf"):
            for block in capture.with_suffix(".jstat.txt").read_text().split("# ")[1:]:
                options, _, expected = block.partition("\n")
                with self.subTest(capture=capture.name, options=options):
                    self.assertEqual(self.ok("jstat", *options.split(), f"file:{capture}"), expected)
                blocks += 1
        self.assertEqual(blocks, 12 * 13)

    def test_columns_of_jdk8(self):
        expected = (
            "  S0     S1     E      O      M     CCS    YGC     YGCT    FGC    FGCT     GCT   \n"
            "  0.00  85.70   7.55  53.15  24.08   2.53      9    0.019     2    0.010    0.029\n"
        )
        self.assertEqual(self.ok("jstat", "-gcutil", "--jdk8", G1), expected)
        self.assertEqual(self.ok("jstat", "-gcutil", G1, env={"SIPHON_JSTAT_JDK8": "1"}), expected)
        self.assertEqual(
            self.ok("jstat", "-gc", "--jdk8", f"file:{CAPTURES}/jdk8-g1.perf").splitlines()[1],
            " 0.0   2048.0  0.0   2048.0 48128.0  32768.0   28672.0    16078.9   4864.0 2730.3 512.0  282.2       8"
            "    0.037   2      0.051    0.087",
        )

    def test_listings_and_repeated_headers_equal_stock(self):
        for arguments in ["-options"], ["-snap", "-v", G1], ["-list", G1], ["-gc", "-h2", G1, "1ms", "5"]:
            self.assertEqual(self.ok("jstat", *arguments), stock("jstat", *arguments))

    def test_locale_and_vm_options_change_nothing(self):
        german = {**ENVIRONMENT, "LC_ALL": "de_DE.UTF-8"}
        self.assertEqual(self.ok("jstat", "-J-Xmx8m", "-gc", G1, env=german), self.ok("jstat", "-gc", G1))

    def test_json_has_bytes_seconds_and_null(self):
        row = self.json("jstat", "-gc", f"file:{CAPTURES}/jdk25-zgc.perf")
        self.assertEqual(row["heap"], {"used": 28 << 20, "committed": 96 << 20, "max": 128 << 20})
        self.assertEqual((row["edenUsed"], row["youngGcCount"]), (6 << 20, 18))
        self.assertEqual((row["pid"], row["uptime"], row["fullGcTime"], row["survivor0Used"]), (None,) * 4)
        self.assertAlmostEqual(self.json("jstat", "-gcutil", G1)["gcTime"], 0.029, places=3)

    def test_paths_as_users_type_them(self):
        copy = new_folder() / "my counters.perf"
        copy.write_bytes((CAPTURES / "jdk17-g1.perf").read_bytes())
        for url in f"file:{copy}", copy.as_uri(), f"file:{copy.name}":
            self.assertEqual(self.ok("jstat", "-gc", url, cwd=copy.parent), self.ok("jstat", "-gc", G1))

    def test_bad_files_are_named(self):
        folder = new_folder()
        (folder / "cut").write_bytes((CAPTURES / "jdk17-g1.perf").read_bytes()[:1000])
        (folder / "text").write_text("not counters\n" * 10)
        os.mkfifo(folder / "pipe")
        for name, cause in {"cut": "cut short", "text": "magic", "pipe": "not a regular", "none": "No such"}.items():
            self.fails(cause, "jstat", "-gc", f"file:{folder / name}")

    def test_a_file_that_shrinks_ends_the_rows(self):
        copy = new_folder() / "shrinks"
        copy.write_bytes((CAPTURES / "jdk17-g1.perf").read_bytes())
        jstat = self.spawn(scratch() / "jstat", "-gc", f"file:{copy}", 10)
        assert jstat.stdout
        jstat.stdout.readline()
        copy.write_bytes(b"")
        self.assertIn("too short", jstat.communicate(timeout=60)[1])
        self.assertEqual(jstat.returncode, 1)

    def test_ends_when_its_reader_leaves(self):
        self.assertEqual(run("sh", "-c", f'"{scratch()}/jstat" -gc "{G1}" 3600s | head -n 1').stdout.split()[0], "S0C")

    def test_a_full_disk_is_a_failure(self):
        with open("/dev/full", "w") as full:
            outcome = subprocess.run([scratch() / "jstat", "-gc", G1], stdout=full, stderr=subprocess.PIPE, text=True)
        self.assertEqual(outcome.returncode, 1)
        self.assertIn("No space left", outcome.stderr)


class CommandLines(ToolTest):
    def test_bad_options_give_message_and_usage(self):
        cases = (
            "jps -x, jps -lx, jps a b, jstat -nope 1, jstat 1, jstat -gc, jstat -gc -class 1, jstat -gc 1 5m, "
            "jstat -gc -hx 1, jstat -gc 1 1 x, jmap -nope 1, jmap -heap, jmap -histo:dead 1, jmap -dump:live 1, "
            "jmap -heap -histo 1, jstack, jstack -F 1, jinfo -flag, jcmd -x, jcmd 1 -f"
        )
        for case in cases.split(", "):
            with self.subTest(case):
                name, *arguments = case.split()
                outcome = tool(name, *arguments)
                self.assertEqual((outcome.returncode, outcome.stdout), (1, ""))
                self.assertRegex(outcome.stderr, rf"\A{name}: .*\nUsage: {name} ")

    def test_help_has_the_stock_streams_and_codes(self):
        cases = {"jstat": 0, "jstat -h": 0, "jstat -?": 0, "jcmd -help": 0, "jps --help": 0, "jmap": 1, "jmap 1": 0}
        for case, code in cases.items():
            name, *arguments = case.split()
            outcome = tool(name, *arguments)
            streams = outcome.stdout, outcome.stderr
            used, unused = streams if name in ("jstat", "jcmd") else reversed(streams)
            self.assertEqual((outcome.returncode, used[:6], unused), (code, "Usage:", ""), case)

    def test_version_manual_and_completion(self):
        for name in TOOLS:
            self.assertRegex(self.ok(name, "--version"), rf"\A{name} \(Siphon\) \d")
            self.assertIn(f".TH {name} 1", (SIPHON / f"man/man1/{name}.1").read_text())
        script = 'source "$1"; COMP_WORDS=(jstat -gcn); COMP_CWORD=1; _siphon_jstat; echo "${COMPREPLY[@]}"'
        completion = SIPHON / "share/bash-completion/completions/jstat"
        self.assertEqual(run("bash", "-c", script, "-", completion).stdout, "-gcnew -gcnewcapacity\n")

    def test_no_such_pid_or_name(self):
        for command in ["jstat", "-gc"], ["jmap", "-heap"], ["jstack"], ["jinfo"]:
            self.fails("no process 99999999", *command, 99999999)
            self.fails("no running VM", *command, "no.such.MainClass")
        outcome = tool("jcmd", 99999999, "help")
        self.assertEqual((outcome.returncode, outcome.stdout), (1, "99999999:\n"))

    def test_remote_hosts_are_refused(self):
        self.fails("remote hosts are not supported", "jps", "db.invalid:1099")
        self.fails("remote hosts are not supported", "jstat", "-gc", "1@db.invalid")
        self.fails("remote hosts are not supported", "jmap", "-heap", "db.invalid:1099")
