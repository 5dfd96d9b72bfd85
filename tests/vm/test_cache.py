"""The application cache: a second run uses it, and nothing about it or around it changes what a program does."""

import os
import random
import re
import resource
import shutil
import subprocess
import tempfile
import time
import unittest
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from homes import SIPHON, home_of_other_vm_build, home_with

SOURCES = Path(__file__).parent / "cache"
EXPORT = "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED"
PARTS = "121 121"
CALLER = r"Cached\$\$Lambda\S*call"  # It inlines the experiment, which may then never be called.
NOBODY = 65534
# Each replaces a text of Parts.java, and takes these classes from the result.
VERSIONS = {
    "first": ("", "", ["Parts", "Base", "Limits", "Root", "Derived"]),
    "constant": ("return 1;", "return 2;", ["Limits"]),
    "layout": ("int inherited = 100;", "long before = -1; int inherited = 300; int after = -1;", ["Base"]),
    "private": ("class Limits {", "class Limits { private", ["Limits"]),
    "unrelated": ("class Derived extends Root", "class Derived", ["Derived"]),
}

needs_root = unittest.skipUnless(os.geteuid() == 0, "needs root")
needs_mounts = unittest.skipUnless(subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode == 0,
                                   "needs the right to make namespaces")


def setUpModule():
    global built
    built = Path(tempfile.mkdtemp())
    unittest.addModuleCleanup(shutil.rmtree, built)
    javac = [SIPHON / "bin/javac", "-nowarn", "-XDignore.symbol.file"]
    text = (SOURCES / "Parts.java").read_text()
    for name, (old, new, _) in VERSIONS.items():
        # What a change breaks in Parts itself is left out of that version.
        source = text.replace(old, new) if name == "first" else text[text.index("class Base"):].replace(old, new)
        (built / name).mkdir()
        (built / name / "Parts.java").write_text(source)
        subprocess.run([*javac, "--release=8", built / name / "Parts.java"], check=True, timeout=120)
    subprocess.run([*javac, EXPORT, "-cp", built / "first", "-d", built, SOURCES / "Cached.java"], check=True,
                   timeout=120)


class CacheCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.cache = self.folder / "cache/siphon"
        self.write_jar()

    def write_jar(self, version="first", name="parts.jar", edit=lambda content: content):
        """Versions with classes of the same size give jars of the same size and time."""
        with zipfile.ZipFile(self.folder / name, "w") as jar:
            for member in VERSIONS["first"][2]:
                origin = built / (version if member in VERSIONS[version][2] else "first") / f"{member}.class"
                jar.writestr(zipfile.ZipInfo(origin.name), edit(origin.read_bytes()))
        os.utime(self.folder / name, (10**9, 10**9))

    def command(self, experiment, *options, home=SIPHON, path="parts.jar"):
        return [home / "bin/java", "-Xbatch", "-cp", f"{built}:{path}", *options, "Cached", experiment]

    def launch(self, command, variables=None, **more):
        variables = {"XDG_CACHE_HOME": str(self.cache.parent)} if variables is None else variables
        done = subprocess.run(command, cwd=self.folder, env=variables, text=True, capture_output=True, timeout=120,
                              **more)
        # The library warns of a security manager.
        self.assertEqual((done.returncode, re.sub(r"WARNING: .*\n", "", done.stderr)), (0, ""))
        return done.stdout.strip()

    def result(self, experiment, *options, **where):
        return self.launch(self.command(experiment, *options, **where))

    def log(self, *options, **where):
        return self.result("parts", "-Xlog:cds", *options, **where)

    def fill(self, experiment, expected, *options):
        """Runs it cold, and sees that a second run takes its code from the cache."""
        shutil.rmtree(self.cache, ignore_errors=True)
        self.assertEqual(self.result(experiment, *options), expected)
        again = self.result(experiment, "-XX:+PrintCompilation", *options)
        self.assertRegex(again, rf" (Cached.{experiment}|{CALLER})\(.*from the cache")
        self.assertIn(expected, [line.strip() for line in again.splitlines()])

    def file(self):
        [only] = self.cache.iterdir()
        return only


class UseTest(CacheCase):
    def test_second_run_compiles_nothing(self):
        self.assertIn("nodes,", self.result("parts", "-XX:+PrintCompilation"))
        self.assertNotRegex(self.result("parts", "-XX:+PrintCompilation"), r"(Parts|Formatter)\..*nodes,")

    def test_code_that_makes_an_exception_is_kept(self):
        self.fill("failure", " ".join(2 * ["Index 7 out of bounds for length 5"]))

    def test_log_says_what_is_used(self):
        self.assertRegex(self.log(), r"Cached.cache not used: .*No such file or directory(.|\n)* new records saved")
        self.assertRegex(self.log(), r"Cached.cache used: \d+ records(.|\n)*Cached.cache served [1-9]\d+ of")
        self.write_jar("constant")
        self.assertRegex(self.log("-Xlog:cds=debug"), r"Cached.parts\(.* not used yet: one of its classes has changed")

    def test_image_has_code(self):
        command = self.command("parts", "-XX:+PrintCompilation", "-XX:-UseApplicationCache")
        command.remove("-Xbatch")
        self.assertRegex(self.launch(command), r"java.lang.String.charAt\(I\)C \(from the image")

    def test_files_are_private(self):
        self.result("parts")
        self.assertEqual([path.stat().st_mode & 0o777 for path in (self.cache, self.file())], [0o700, 0o600])

    def test_default_folder(self):
        for variables in {}, {"XDG_CACHE_HOME": "relative"}:
            self.launch(self.command("parts"), {"HOME": str(self.folder), **variables})
            self.assertEqual(len(list(self.folder.glob(".cache/siphon/*.cache"))), 1)
        self.assertFalse((self.folder / "relative").exists())

    def test_switches(self):
        for option in "-Xshare:off", "-XX:-UseApplicationCache":
            self.assertIn("application cache not used", self.log(option))
            self.assertFalse(self.cache.exists())

    def test_short_program_writes_nothing(self):
        self.launch([SIPHON / "bin/java", "-Xint", "--version"])
        self.assertFalse(self.cache.exists())

    def serve(self, *options):
        """A function that has the service work once more, and gives all that it has printed."""
        with open(self.folder / "output", "w") as output:
            service = subprocess.Popen(self.command("service", "-Xlog:cds", *options), cwd=self.folder, bufsize=0,
                                       env={"XDG_CACHE_HOME": self.cache.parent}, stdin=subprocess.PIPE, stdout=output)
        for action in service.wait, service.kill, service.stdin.close:
            self.addCleanup(action)

        def work_until(pattern):
            deadline = time.monotonic() + 60
            while not re.search(pattern, text := (self.folder / "output").read_text(), re.S):
                self.assertLess(time.monotonic(), deadline, text)
                service.stdin.write(b"\n")
                time.sleep(0.1)
            return text
        return service, work_until

    def test_killed_service_has_saved(self):
        service, work_until = self.serve()
        work_until(f"{PARTS}.*new records saved")
        service.kill()
        self.assertRegex(self.result("parts", "-XX:+PrintCompilation"), r"Formatter\..*from the cache")

    def test_long_run_compiles_afresh(self):
        self.fill("parts", PARTS)
        _, work_until = self.serve("-XX:CachedCodeLifetime=0", "-XX:+PrintCompilation")
        work_until(rf"Cached.parts\([^\n]*from the cache.*compiling afresh.*{CALLER}\([^\n]*nodes,.*{PARTS}")

    def test_file_truncated_under_a_running_vm(self):
        self.fill("parts", PARTS)
        _, work_until = self.serve()
        work_until("Cached.cache used")
        os.truncate(self.file(), 0)
        work_until(f"({PARTS}.*){{3}}")


class ChangeTest(CacheCase):
    def test_jar_of_the_same_size_and_time(self):
        self.fill("parts", PARTS)
        before = (self.folder / "parts.jar").stat()
        self.write_jar("constant")
        after = (self.folder / "parts.jar").stat()
        self.assertEqual((before.st_size, before.st_mtime), (after.st_size, after.st_mtime))
        self.assertEqual(self.result("parts"), "122 122")

    def test_changed_classes(self):
        self.fill("parts", PARTS)
        for version, expected in ("layout", "321 321"), ("private", "IllegalAccessError"), ("unrelated", "VerifyError"):
            self.write_jar(version)
            self.assertEqual(self.result("parts"), expected)

    def test_class_of_the_old_verifier(self):
        def as_version_49(content):
            return content[:7] + b"\x31" + content[8:]
        self.write_jar(edit=as_version_49)
        self.fill("parts", PARTS)
        self.write_jar("unrelated", edit=as_version_49)
        self.assertEqual(self.result("parts"), "VerifyError")

    def test_malformed_class(self):
        self.fill("parts", PARTS)
        self.write_jar(edit=lambda content: content.replace(b"upcast", b"upc;st"))
        self.assertEqual(self.result("parts"), "ClassFormatError")

    def test_class_path(self):
        path = "patch.jar:parts.jar"
        for _ in range(2):
            self.assertEqual(self.result("parts", path=path), PARTS)
        self.write_jar("constant", "patch.jar")
        self.assertEqual(self.result("parts", path=path), "122 122")
        self.assertEqual(self.result("parts", path="parts.jar:patch.jar"), PARTS)

    def test_constants(self):
        for experiment, usual, other in [("number", 3, 1 << 40), ("sameness", "false", "true"), ("length", 5, 2),
                                         ("objectClass", "true", "false"), ("mirror", "true", "false"),
                                         ("handle", 1, 2), ("override", 0, 4)]:
            with self.subTest(experiment):
                self.fill(experiment, f"{usual} {usual}")
                self.assertEqual(self.result(experiment, "-Dother=true"), f"{other} {other}")

    def test_assumptions_broken_later(self):
        self.fill("lateOverride", "0 0 0 0")
        self.assertEqual(self.result("lateOverride", "-Dlate=true"), "0 0 4 4")
        self.fill("callSite", "1 1 1 1")
        self.assertEqual(self.result("callSite", "-Dlate=true"), "1 1 2 2")
        self.assertEqual(self.result("callSite", "-Dother=true"), "2 2 2 2")

    def test_assertions(self):
        self.fill("assertion", "false false")
        self.assertEqual(self.result("assertion", "-ea"), "true true")

    def test_exports(self):
        self.fill("export", "true true", EXPORT)
        self.assertEqual(self.result("export"), "IllegalAccessError")

    def test_nothing_is_initialised_or_interned_early(self):
        self.fill("initialization", "12 12 initialised")
        self.assertEqual(self.result("initialization", "-Dother=true"), "0 0")
        self.fill("literal", "false")
        self.assertEqual(self.result("literal", "-Dother=true"), "true")

    def test_final_fields_that_change(self):
        self.fill("patched", "1 1 2")
        self.assertEqual(self.result("patched", "-Dother=true"), "1 2")
        self.fill("halfBuilt", "0 0")
        self.assertEqual(self.result("halfBuilt", "-Dother=true"), "5 5")

    def test_identity_hashes(self):
        self.fill("hashes", self.result("hashes", "-Xshare:off"))

    def test_security_manager_installed_later(self):
        self.fill("guarded", "class sun.misc.Signal class sun.misc.Signal")
        self.assertEqual(self.result("guarded", "-Dother=true", "-Djava.security.manager=allow"), "refused")

    def test_loader_is_asked_the_same(self):
        for options in [], [], ["-Dother=true"], []:
            self.assertEqual(self.result("plugin", *options), self.result("plugin", "-Xshare:off", *options))
        self.assertRegex(self.result("plugin", "-XX:+PrintCompilation"), r"Parts.call\(.*from the cache")

    def test_same_classes_in_several_loaders(self):
        for _ in range(2):
            self.assertEqual(self.result("plugins"), " ".join([PARTS] * 4))
        self.assertEqual(self.result("plugins", "-Dother=true"), " ".join(["0"] * 8))

    def assert_has_own_file(self, command, variables=None):
        """The run neither looks for the usual run's file, nor accepts it."""
        self.fill("parts", PARTS)
        usual = self.file()
        command.insert(1, "-Xlog:cds")
        variables = {"XDG_CACHE_HOME": str(self.cache.parent), **(variables or {})}
        [name] = re.findall(r"(\S+Cached.cache) not used: No such file", self.launch(command, variables))
        usual.rename(self.cache / name)
        output = self.launch(command, variables)
        self.assertIn("Cached.cache not used: it was made for another VM, JDK or processor", output)
        self.assertIn(PARTS, output.splitlines())

    def test_vm_build(self):
        self.assert_has_own_file(self.command("parts", home=home_of_other_vm_build(self)))

    def test_jdk_build(self):
        self.assert_has_own_file(self.command("parts", home=home_with(self, "modules")))

    def test_processor(self):
        self.assert_has_own_file(self.command("parts"), {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-BMI2"})

    def test_flag_of_the_compiler(self):
        self.assert_has_own_file(self.command("parts", "-XX:DisablePasses=inlining"))

    def test_other_flags_share_the_file(self):
        self.fill("parts", PARTS)
        self.assertRegex(self.result("parts", "-Xmx20m", "-Xss300k", "-XX:+PrintCompilation"),
                         rf"Cached.parts\(.*from the cache(.|\n)*{PARTS}")


class FaultTest(CacheCase):
    def assert_runs_without(self, reason):
        output = self.log()
        self.assertRegex(output, f"Cached.cache not used.*: {reason}")
        self.assertIn(PARTS, output.splitlines())

    def test_truncated_file(self):
        self.result("parts")
        for size in self.file().stat().st_size - 1, 100, 0:
            os.truncate(self.file(), size)
            self.assert_runs_without("it is truncated")
        self.assertIn("Cached.cache used", self.log())

    def test_damaged_file(self):
        self.result("parts")
        whole = self.file().read_bytes()
        chance = random.Random(7)
        for start, end, count in (0, 8, 1), (24, 40, 2), (40, 1000, 1), (len(whole) // 2, len(whole), 300):
            content = bytearray(whole)
            for _ in range(count):
                content[chance.randrange(start, end)] ^= 1 << chance.randrange(8)
            self.file().write_bytes(content)
            self.assert_runs_without("it is (damaged|not a cache)")

    def test_other_things_in_its_place(self):
        self.result("parts")
        path = self.file()
        kept = path.rename(self.folder / "kept")
        for make, reason in (os.mkfifo, "it is not a regular file"), (lambda at: at.symlink_to(kept), "Too many"):
            path.unlink(missing_ok=True)
            make(path)
            self.assert_runs_without(reason)

    def test_others_can_write(self):
        self.result("parts")
        for path, mode in (self.file(), 0o620), (self.file(), 0o602), (self.cache, 0o770), (self.cache, 0o707):
            path.chmod(mode)
            self.assert_runs_without("other users can write it")
        self.assertIn("not saved", self.log())

    @needs_root
    def test_another_user_owns_it(self):
        self.result("parts")
        for path in self.file(), self.cache:
            os.chown(path, NOBODY, NOBODY)
            self.assert_runs_without("another user owns it")

    @needs_root
    def test_home_of_another_user_is_left_alone(self):
        os.chown(self.folder, NOBODY, NOBODY)
        self.assertEqual(self.launch(self.command("parts"), {"HOME": str(self.folder)}), PARTS)
        self.assertFalse((self.folder / ".cache").exists())

    def test_no_home(self):
        missing = self.folder / "missing"
        for variables in {}, {"HOME": str(missing)}, {"HOME": ""}, {"XDG_CACHE_HOME": str(self.folder / "parts.jar")}:
            self.assertEqual(self.launch(self.command("parts"), variables), PARTS)
        self.assertFalse(missing.exists())

    @needs_mounts
    def test_full_and_read_only_disks(self):
        self.cache.parent.mkdir()
        for options, reason in ("size=16k", "No space left"), ("ro", "No such file"):
            script = f'mount -t tmpfs -o {options} none cache && "$@" && find cache -type f'
            output = self.launch(["unshare", "--mount", "sh", "-c", script, "-", *self.command("parts", "-Xlog:cds")],
                                 {"XDG_CACHE_HOME": str(self.cache.parent), "PATH": os.environ["PATH"]})
            self.assertRegex(output, f"not saved: .*{reason}")
            self.assertEqual([line for line in output.splitlines() if "[cds]" not in line], [PARTS])

    def test_limit_on_file_size(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))
        self.assertEqual(self.launch(self.command("parts", "-XX:-UsePerfData"), preexec_fn=limit), PARTS)
        self.assertEqual(list(self.cache.iterdir()), [])

    def test_closed_standard_input(self):
        self.fill("parts", PARTS)
        script = 'exec "$@" <&-'
        outcome = subprocess.run(["sh", "-c", script, "-", *self.command("service")], cwd=self.folder, text=True,
                                 env={"XDG_CACHE_HOME": self.cache.parent}, capture_output=True, timeout=120)
        self.assertEqual(outcome.stdout.splitlines().count(PARTS), 1)

    def test_racing_vms(self):
        experiments = [("parts", PARTS), ("number", "3 3"), ("handle", "1 1"), ("length", "5 5")] * 4
        with ThreadPoolExecutor(8) as pool:
            results = list(pool.map(self.result, [name for name, _ in experiments]))
        self.assertEqual(results, [expected for _, expected in experiments])
        self.assertIn(f"{self.file().name} used", self.log())

    def test_cap_evicts_what_was_used_least_lately(self):
        self.cache.mkdir(parents=True, mode=0o700)
        for age in range(1, 5):
            path = self.cache / f"{age:016x}-other{age}"
            path.write_bytes(bytes(1 << 20))
            os.utime(path, (time.time() - age * 100,) * 2)
        (self.cache / "notes").write_bytes(bytes(4 << 20))
        self.result("parts", "-XX:UserCacheSize=3m")
        self.assertEqual(sorted(path.name.rpartition("-")[2] for path in self.cache.iterdir()),
                         ["Cached.cache", "notes", "other1", "other2"])

    def test_cap_bounds_one_file(self):
        for _ in range(3):
            self.assertEqual(self.result("parts", "-XX:UserCacheSize=240k"), PARTS)
        self.assertLess(self.file().stat().st_size, 123_000)


if __name__ == "__main__":
    unittest.main()
