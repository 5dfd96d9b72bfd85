"""Options, the ways to start a program, and bad input. HotSpot is the reference."""

import os
import resource
import shutil
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

SIPHON = Path(os.environ["SIPHON_HOME"])
STOCK = (SIPHON / "lib/modules").resolve().parents[1]

MAIN = """
package app;
import java.nio.file.Path;
public class Main {
    public static void main(String[] args) throws Exception {
        System.out.println(Main.class.getModule().getName() + " " + (Main.class.getClassLoader() == null));
        for (String arg : args) {
            System.out.println(switch (arg) {
                case "asserts" -> Main.class.desiredAssertionStatus();
                case "open" -> String.class.getDeclaredField("value").trySetAccessible();
                case "options" -> java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments();
                case "cpus" -> Runtime.getRuntime().availableProcessors();
                case "traced" -> new Error().getStackTrace().length > 0;
                case "files" -> java.nio.file.Files.readAllLines(Path.of("/proc/self/limits")).get(8);
                case "boxes" -> Integer.valueOf(500) == Integer.valueOf(500);
                default -> System.getProperty(arg);
            });
        }
    }
}
"""


class LaunchTest(unittest.TestCase):
    folder: Path
    main_class: bytes

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        (cls.folder / "Main.java").write_text(MAIN)
        (cls.folder / "module-info.java").write_text("module app { requires java.management; }")
        subprocess.run([STOCK / "bin/javac", "-d", "classes", "Main.java", "module-info.java"], cwd=cls.folder,
                       check=True, timeout=120)
        cls.main_class = (cls.folder / "classes/app/Main.class").read_bytes()
        with zipfile.ZipFile(cls.folder / "app.jar", "w", zipfile.ZIP_DEFLATED) as jar:
            jar.writestr("META-INF/MANIFEST.MF", "Main-Class: app.Main\n")
            jar.writestr("app/Main.class", cls.main_class)

    def java(self, command, home=SIPHON, **environment):
        """The exit code, standard output and standard error."""
        done = subprocess.run([home / "bin/java", *command.split()], cwd=self.folder, text=True, capture_output=True,
                              env={**os.environ, **environment}, timeout=120)
        return done.returncode, done.stdout, done.stderr.replace("OpenJDK 64-Bit", "Siphon 64-Bit")

    def assert_like_hotspot(self, status, *commands, **environment):
        for command in commands:
            with self.subTest(command):
                expected = self.java(command, STOCK, **environment)
                self.assertEqual(expected[0], status)
                self.assertEqual(self.java(command, **environment), expected)

    def test_names_itself(self):
        status, output, _ = self.java("-Xint -Djava.vm.name=x -jar app.jar java.vm.name java.vm.info java.home")
        self.assertEqual((status, output.splitlines()[1:]),
                         (0, ["Siphon 64-Bit Server VM", "interpreted mode", str(SIPHON.resolve())]))

    def test_ways_to_start(self):
        self.assert_like_hotspot(
            0, "-cp classes app.Main java.class.path", "-jar app.jar sun.java.command", "-p classes -m app/app.Main",
            "Main.java", "-Xbootclasspath/a:missing:classes app.Main", "-Xbootclasspath/a:app.jar app.Main",
            "--patch-module java.base=app.jar --add-exports java.base/app=ALL-UNNAMED -m java.base/app.Main")

    def test_options_take_effect(self):
        self.assert_like_hotspot(
            0, "--add-opens java.base/java.lang=ALL-UNNAMED -ea:app... -Da=1 -Da=2=3 -Db -jar app.jar open asserts a b",
            "-ea -da:app.Main -XX:ActiveProcessorCount=7 -XX:AutoBoxCacheMax=1000 -jar app.jar open asserts cpus boxes",
            "-XX:+UseG1GC -XX:MaxGCPauseMillis=20 -XX:TieredStopAtLevel=1 -Xshare:auto -Xss1m -jar app.jar options",
            "-Xfoo -XX:+Foo -XX:+IgnoreUnrecognizedVMOptions -Djdk.module.path=x -jar app.jar",
            "-Xverify:none -jar app.jar", "-Xverify:all -jar app.jar")

    def test_flags_that_change_what_a_program_sees(self):
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard))
        self.addCleanup(resource.setrlimit, resource.RLIMIT_NOFILE, (soft, hard))
        self.assert_like_hotspot(0, "-jar app.jar traced files",
                                 "-XX:-StackTraceInThrowable -XX:-MaxFDLimit -jar app.jar traced files")

    def test_options_from_the_environment(self):
        self.assert_like_hotspot(0, "-Da=2 -Db=2 -jar app.jar a b c options", JAVA_TOOL_OPTIONS=" -Da=1\t-Dc='x \"y'z ",
                                 _JAVA_OPTIONS="-Db=3")
        self.assert_like_hotspot(1, "-jar app.jar", JAVA_TOOL_OPTIONS="-Da='")

    def test_bad_options(self):
        options = ("-Xfoo -XX:+Foo -XX:Foo=1 -XX:UseSerialGC -XX:+NewRatio -XX:NewRatio=x -XX:NewRatio=-1 -Xmx1x -Xmx0 "
                   "-Xms1x -Xmnx -Xssx -Xss2g -Xmx99999999999999999999 -Xmx1k -Xverify:foo -Xshare:foo "
                   "--add-opens=x --add-modules=foo -XX:MaxMetaspaceSize=1k")
        self.assert_like_hotspot(1, *(f"{option} -jar app.jar" for option in options.split()))

    def test_refusals_name_the_cause(self):
        for option, cause in [("-XX:+UseSerialG", "Did you mean '(+/-)UseSerialGC'?"),
                              ("-XX:MaxTenuringThreshold=99", "outside the allowed range [ 0 ... 16 ]"),
                              ("-XX:MaxRAMPercentage=nan", "outside the allowed range"),
                              ("-Xbootclasspath:x", "no longer a supported option"),
                              ("--patch-module=x", "Missing '=' in --patch-module specification"),
                              ("-Xss1k", "Specify at least 136k"),
                              ("-Xlog:gc=foo", "Invalid level 'foo'"),
                              ("-Xlog:gc:missing/gc.log", "No such file or directory"),
                              ("-javaagent:app.jar", "cannot run agents"),
                              ("-agentlib:jdwp=help", "cannot run agents"),
                              ("-Djava.system.class.loader=Foo", "java.lang.ClassNotFoundException: Foo")]:
            with self.subTest(option):
                status, output, errors = self.java(f"{option} -jar app.jar")
                self.assertEqual(status, 1)
                self.assertIn(cause, output + errors)

    def test_options_files(self):
        (self.folder / "saved").write_text("-Da=1\r\n-Db='2 3'\r\n", encoding="utf-8-sig")
        self.assertEqual(self.java("-XX:VMOptionsFile=saved -jar app.jar a b"), (0, "null false\n1\n2 3\n", ""))
        for content, cause in [("-Da=1".encode("utf-16"), "'bad' is not in UTF-8"),
                               (b"-XX:VMOptionsFile=bad", "'bad' may not name another one"),
                               (b" " * (4 << 20) + b"-ea", "'bad' is larger than 4 MB"),
                               (b"-ea " * 32769, "more than 32768 VM options")]:
            (self.folder / "bad").write_bytes(content)
            status, _, errors = self.java("-XX:VMOptionsFile=bad -jar app.jar")
            self.assertEqual(status, 1)
            self.assertIn(cause, errors)

    def test_names_are_free_where_nothing_is_verified(self):
        (self.folder / "odd/app").mkdir(parents=True)
        (self.folder / "odd/app/Main.class").write_bytes(self.main_class.replace(b"trySetAcc", b"try.et;cc"))
        self.assert_like_hotspot(1, "-cp odd app.Main")
        self.assert_like_hotspot(0, "-Xverify:none -cp odd app.Main", "-Xbootclasspath/a:odd app.Main")

    def test_missing_and_damaged_classes(self):
        self.assert_like_hotspot(1, "-cp classes app.Missing", "-cp classes/app Main")
        good = self.main_class
        damaged = {"empty": b"", "cut": good[:len(good) // 2], "magic": b"JUNK" + good[4:], "longer": good + b"x",
                   "newer": good[:7] + b"\x63" + good[8:], "tag": good[:10] + b"\x02" + good[11:]}
        for name, content in damaged.items():
            (self.folder / name / "app").mkdir(parents=True)
            (self.folder / name / "app/Main.class").write_bytes(content)
            self.assert_like_hotspot(1, f"-cp {name} app.Main")
        self.assert_like_hotspot(1, "-Xbootclasspath/a:cut app.Main")

    def test_damaged_jars(self):
        good = (self.folder / "app.jar").read_bytes()
        (self.folder / "cut.jar").write_bytes(good[:-30])
        (self.folder / "garbled.jar").write_bytes(good[:130] + bytes(200) + good[330:])
        self.assert_like_hotspot(1, "-jar cut.jar", "-cp cut.jar app.Main", "-Xbootclasspath/a:cut.jar app.Main",
                                 "-cp garbled.jar app.Main")

    def test_logs_loaded_classes(self):
        _, output, _ = self.java("-verbose:class -jar app.jar")
        self.assertRegex(output, r"^\[\d+\.\d{3}s\]\[info\]\[class,load\] java.lang.Object source: (jrt:|shared)")
        self.assertRegex(output, r"app.Main source: file:.*app.jar\n")
        self.assertEqual(self.java("-verbose:class -Xlog:disable -Xlog:class+load:file=load.log -jar app.jar")[1],
                         "null false\n")
        self.assertIn("app.Main source:", (self.folder / "load.log").read_text())
