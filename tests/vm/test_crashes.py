"""A fault in the VM, in compiled code or in a JNI library ends the process with a report."""

import os
import re
import resource
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

SIPHON = Path(os.environ["SIPHON_HOME"])
STOCK = (SIPHON / "lib/modules").resolve().parents[1]
LIBRARY = SIPHON.parent / "tests/vm/jni/libfaulty.so"

CRASH = """
import sun.misc.Unsafe;

public class Crash {
    static Unsafe unsafe;

    static native void inLibrary(String how);

    static void store(long address) {
        unsafe.putInt(address, 1);
    }

    static int length(int[] values) {
        return values.length;
    }

    static void meetNullInCompiledCode() {
        for (int i = 0; i < 100_000; i++) length(new int[1]);
        try {
            length(null);
        } catch (NullPointerException expected) {
            System.out.println("caught");
        }
    }

    public static void main(String[] args) throws Exception {
        var field = Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        unsafe = (Unsafe) field.get(null);
        Thread.currentThread().setName("main\\u001b");
        System.load(args[0]);
        long valid = unsafe.allocateMemory(4);
        for (int i = 0; i < 100_000 && args[1].equals("compiled"); i++) store(valid);
        if (args[1].equals("unsafe") || args[1].equals("compiled")) store(8);
        inLibrary(args[1]);
        meetNullInCompiledCode();
        if (args[1].equals("handler")) inLibrary("store");
    }
}
"""


class CrashTest(unittest.TestCase):
    classes: Path
    folder: Path

    @classmethod
    def setUpClass(cls):
        cls.classes = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (cls.classes / "Crash.java").write_text(CRASH)
        subprocess.run([STOCK / "bin/javac", cls.classes / "Crash.java"], check=True, capture_output=True, timeout=120)

    def crash(self, how, *options, status=-signal.SIGABRT, folder=None):
        """Returns the report on stderr."""
        self.folder = folder or Path(self.enterContext(tempfile.TemporaryDirectory()))
        done = subprocess.run([SIPHON / "bin/java", *options, "-cp", self.classes, "Crash", LIBRARY, how],
                              cwd=self.folder, text=True, capture_output=True, timeout=120,
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0)))
        self.assertEqual(done.returncode, status, done.stderr)
        self.pid = re.findall(r"in process (\d+)", done.stderr)[0]
        return done.stderr

    def assert_in_order(self, report, *patterns):
        self.assertRegex(report, "(?s)" + ".*".join(patterns))

    def test_in_the_vm(self):
        self.assert_in_order(self.crash("unsafe", "-Xmx64m"), "SIGSEGV", "address 0x8\n", r'"main\?"', "rsp ",
                             r"Crash\.store\(J\)V", r"Crash\.main", "Native frames:", r"unsafe\w*\.cpp",
                             "Flags: -Xmx64m\n")

    def test_in_compiled_code(self):
        self.assert_in_order(self.crash("compiled", "-Xbatch"), r"in compiled code \d+.* of Crash\.", "Java frames:",
                             r"Crash\.main", "Recent compilations", r"0x\w+ \d+ of Crash\.store\(J\)V")

    def test_in_a_library(self):
        for how, cause, function in [("store", "SIGSEGV", "storeThroughNull"), ("recurse", "SIGSEGV", "recurse"),
                                     ("free", "SIGABRT", "freeTwice")]:
            with self.subTest(how):
                report = self.crash(how)
                self.assert_in_order(report, cause, "in native code", r"Crash\.inLibrary", r"Crash\.main",
                                     "Native frames:", rf"{function} \(faulty\.c:\d+\)", "Flags:")
                self.assertNotIn("cannot be read", report[report.index("Java frames:"):])

    def test_in_a_thread_of_a_library(self):
        self.assert_in_order(self.crash("thread"), "address 0x10\n", "Native frames:", "storeThroughNull")

    def meet_null(self, how, **how_to_start):
        """The status and output of a program whose compiled code faults on null."""
        done = subprocess.run([SIPHON / "bin/java", "-Xbatch", "-XX:CompileOnly=Crash.length", "-cp", self.classes,
                               "Crash", LIBRARY, how], text=True, capture_output=True, timeout=120, **how_to_start)
        return done.returncode, done.stdout

    def test_null_is_no_crash_though_the_signal_was_blocked(self):
        outcome = self.meet_null("none", preexec_fn=lambda: signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGSEGV]))
        self.assertEqual(outcome, (0, "caught\n"))

    def test_libjsig_gives_a_library_only_its_own_faults(self):
        outcome = self.meet_null("handler", env={**os.environ, "LD_PRELOAD": str(SIPHON / "lib/libjsig.so")})
        self.assertEqual(outcome, (42, "caught\n"))

    def test_the_file_is_private_and_alone_has_the_properties(self):
        report = self.crash("store", "-Dpassword=example")
        file = self.folder / f"hs_err_pid{self.pid}.log"
        shown, _, name = report.partition("\nThis report is also in ")
        self.assertEqual(name, f"{file.name}\n")
        self.assertNotIn("password", report)
        self.assert_in_order(file.read_text(), re.escape(shown), "-Dpassword=example", r"libfaulty\.so")
        self.assertEqual(file.stat().st_mode & 0o777, 0o600)

    def test_the_file_can_be_named(self):
        self.crash("store", "-XX:ErrorFile=crash-%p.txt")
        self.assertEqual([path.name for path in self.folder.iterdir()], [f"crash-{self.pid}.txt"])

    def test_commands_run_after_the_report_while_the_process_is_there(self):
        report = self.crash("store", "-XX:OnError=cp hs_err_pid%p.log copy; test -d /proc/%p && echo 100%% >there")
        self.assertIn(f'Executing /bin/sh -c "cp hs_err_pid{self.pid}.log copy"', report)
        self.assertTrue((self.folder / "copy").read_text().endswith("END\n"))
        self.assertEqual((self.folder / "there").read_text(), "100%\n")

    def test_a_folder_that_cannot_be_written(self):
        report = self.crash("store", folder=Path("/proc"))
        file = Path(f"/tmp/hs_err_pid{self.pid}.log")
        self.addCleanup(file.unlink)
        self.assertIn(f"also in {file}\n", report)

    def test_a_full_disk(self):
        report = self.crash("store", "-XX:ErrorFile=/dev/full")
        self.assertIn("storeThroughNull", report)
        self.assertNotIn("also in", report)

    def test_without_a_core_dump(self):
        self.assertIn("SIGSEGV", self.crash("store", "-XX:-CreateCoredumpOnCrash", status=1))
