"""The JDK image: a program cannot tell whether it is used, and no fault of it stops one."""

import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from homes import SIPHON, STOCK, home_of_other_vm_build, home_with

CLASSES, MODULES = "classes.image", "modules.image"

PROBE = """
import java.lang.module.ModuleDescriptor;
import java.util.*;

/** Prints what a program can see of the boot layer and the JDK's loaders. */
public class Probe {
    static String sorted(Collection<?> items) {
        return items.stream().map(String::valueOf).sorted().toList().toString();
    }

    public static void main(String[] args) throws Exception {
        System.out.println(new Object().hashCode());
        System.gc();
        Module self = Probe.class.getModule();
        List<Module> modules = new ArrayList<>(ModuleLayer.boot().modules());
        modules.sort(Comparator.comparing(Module::getName));
        for (Module module : modules) {
            ModuleDescriptor descriptor = module.getDescriptor();
            ClassLoader loader = module.getClassLoader();
            System.out.println(descriptor.toNameAndVersion() + (loader == null ? "" : loader.getName())
                    + (module.getName() == new String(module.getName()).intern()) + module.canRead(self)
                    + sorted(modules.stream().filter(module::canRead).toList())
                    + sorted(module.getPackages().stream().filter(name -> module.isExported(name, self)).toList())
                    + sorted(module.getPackages().stream().filter(name -> module.isOpen(name, self)).toList())
                    + sorted(descriptor.requires().stream().filter(requires -> requires.modifiers().stream()
                            .anyMatch(each -> each == ModuleDescriptor.Requires.Modifier.TRANSITIVE)).toList()));
        }
        System.out.println(ModuleLayer.boot().parents().get(0) == ModuleLayer.empty());
        System.out.println(Object.class.getModule().getDescriptor().opens() == Set.<ModuleDescriptor.Opens>of());
        System.out.println(sorted(System.getProperties().stringPropertyNames()));
        System.out.println(sorted(java.nio.file.spi.FileSystemProvider.installedProviders().stream()
                .map(provider -> provider.getScheme()).toList()));
        System.out.println(Class.forName("java.sql.Date").getProtectionDomain().getCodeSource());
        System.out.println(javax.tools.ToolProvider.getSystemJavaCompiler().name());
        try {
            System.out.println(jdk.internal.misc.VM.isBooted());
        } catch (IllegalAccessError e) {
            System.out.println("not exported");
        }
    }
}
"""

LAZY = """
/** Classes of the image that nothing has asked for are not loaded. */
public class Lazy {
    public static void main(String[] args) throws Exception {
        System.out.println("before");
        Class.forName("java.util.Stack");
    }
}
"""

# A host that has the first page of the class image for itself, and then starts the VM.
HOST = """
import ctypes, mmap, os, sys
from ctypes import c_char_p, c_int, c_long, c_size_t, c_void_p, byref
class Option(ctypes.Structure):
    _fields_ = [("text", c_char_p), ("extra", c_void_p)]
class Arguments(ctypes.Structure):
    _fields_ = [("version", c_int), ("count", c_int), ("options", ctypes.POINTER(Option)), ("ignore", c_int)]
ctypes.CDLL(None).mmap(c_void_p(0xDC000000), c_size_t(4096), 0, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS, -1, c_long(0))
arguments = Arguments(0x10008, 1, ctypes.pointer(Option(b"-Xlog:cds")), 0)
jvm = ctypes.CDLL(sys.argv[1], ctypes.RTLD_GLOBAL)
os._exit(jvm.JNI_CreateJavaVM(byref(c_void_p()), byref(c_void_p()), byref(arguments)))
"""


class ImageTest(unittest.TestCase):
    folder: Path
    plain: tuple[int, str, str]

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        (cls.folder / "Probe.java").write_text(PROBE)
        (cls.folder / "Lazy.java").write_text(LAZY)
        subprocess.run([STOCK / "bin/javac", "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED", "Probe.java",
                        "Lazy.java"], cwd=cls.folder, check=True, timeout=120)
        cls.plain = cls.launch("-Xshare:off Probe")

    @classmethod
    def launch(cls, command, home=SIPHON, launcher="java"):
        """The exit code, standard output and standard error."""
        done = subprocess.run([home / "bin" / launcher, *command.split()], cwd=cls.folder, text=True,
                              capture_output=True, timeout=120)
        return done.returncode, done.stdout, done.stderr

    def log(self, options="", home=SIPHON):
        return re.findall(r"\[cds\] ((?:classes|modules).*)", self.launch(f"-Xlog:cds {options} -version", home)[1])

    def assert_passed_over(self, home, name, reason):
        self.assertIn(f"{name} not used: {reason}", self.log(home=home))
        self.assertEqual(self.launch("Probe", home), self.plain)

    def test_is_used_by_default(self):
        self.assertEqual(self.log(), [f"{CLASSES} used", f"{MODULES} used"])
        self.assertEqual(self.plain[0], 0)
        self.assertEqual(self.launch("Probe"), self.plain)

    def test_share_off(self):
        self.assertEqual(self.log("-Xshare:off"),
                         [f"{name} not used: -Xshare turns it off" for name in (CLASSES, MODULES)])

    def test_options_that_keep_the_module_graph(self):
        for options in ["--add-opens java.base/java.lang=ALL-UNNAMED --add-reads java.sql=ALL-UNNAMED",
                        "--add-exports java.base/jdk.internal.misc=ALL-UNNAMED --enable-native-access=ALL-UNNAMED",
                        "--add-opens no.such/a=ALL-UNNAMED", "--add-opens malformed", "-ea", "-Xmx16m -Xint",
                        "-Xverify:all"]:
            with self.subTest(options):
                self.assertIn(f"{MODULES} used", self.log(options))
                self.assertEqual(self.launch(f"{options} Probe"), self.launch(f"-Xshare:off {options} Probe"))

    def test_options_that_need_a_plain_boot(self):
        for options, reason in [("--add-modules ALL-SYSTEM", "it was made for other root modules"),
                                ("--limit-modules java.se", "jdk.module.limitmods is set"),
                                ("-p .", "jdk.module.path is set"),
                                ("--show-module-resolution", "jdk.module.showModuleResolution is set"),
                                ("-Xbootclasspath/a:.", "jdk.boot.class.path.append is set"),
                                ("-esa", "assertions are enabled in the JDK")]:
            with self.subTest(options):
                self.assertEqual(self.log(options), [f"{CLASSES} used", f"{MODULES} not used: {reason}"])

    def test_collections_while_the_graph_is_handed_over(self):
        self.assertEqual(self.launch("-XX:CollectEvery=20 -XX:+VerifyHeap Lazy"), (0, "before\n", ""))

    def test_tools_have_graphs_of_their_own(self):
        for launcher, module in [("javac", "jdk.compiler"), ("jar", "jdk.jartool")]:
            self.assertIn(f"modules-{module}.image used", self.launch("-J-Xlog:cds --version", launcher=launcher)[1])
        source = "--add-exports java.base/jdk.internal.misc=ALL-UNNAMED Probe.java"
        self.assertEqual(self.launch(source), self.launch(f"-Xshare:off {source}"))

    def test_classes_are_loaded_on_first_request(self):
        before, after = self.launch("-verbose:class Lazy")[1].split("before\n")
        self.assertNotIn("java.util.Vector ", before)
        self.assertRegex(after, r"java.util.Vector source: shared objects file\n.* java.util.Stack source: shared")

    def test_patched_class_wins(self):
        patched = self.folder / "patch/java/util/Stack.class"
        patched.parent.mkdir(parents=True)
        patched.write_bytes(b"not a class")
        self.assertIn("ClassFormatError", self.launch("--patch-module java.base=patch Lazy")[2])

    def test_missing_truncated_or_foreign_file(self):
        for name in CLASSES, MODULES:
            home = home_with(self, name)
            path = home / "lib/server" / name
            for size in path.stat().st_size - 1, 10, 0:
                os.truncate(path, size)
                self.assert_passed_over(home, name, "it is truncated")
            path.write_bytes(bytes(1000))
            self.assert_passed_over(home, name, "it is not an image")
            path.unlink()
            self.assert_passed_over(home, name, "No such file or directory")

    def test_damaged_module_graph(self):
        home = home_with(self, MODULES)
        path = home / "lib/server" / MODULES
        path.write_bytes(path.read_bytes().replace(b"java.logging", b"java.lagging", 1))
        self.assert_passed_over(home, MODULES, "it is damaged")

    def test_damaged_classes(self):
        home = home_with(self, CLASSES)
        path = home / "lib/server" / CLASSES
        content = bytearray(path.read_bytes())
        chance = random.Random(5)
        # The directory, and then the classes that every program needs.
        for start, end, count in (64, 1 << 16, 4000), (1 << 16, 4 << 20, 500):
            for _ in range(count):
                content[chance.randrange(start, end)] ^= 1 << chance.randrange(8)
        path.write_bytes(content)
        self.assertRegex("\n".join(self.log(home=home)), f"{CLASSES} not used for java/.*: it is damaged")
        self.assertEqual(self.launch("Probe", home), self.plain)

    def test_other_build_of_the_vm(self):
        home = home_of_other_vm_build(self)
        for name in CLASSES, MODULES:
            self.assert_passed_over(home, name, "it was made by another build of the VM")

    def test_other_build_of_the_jdk(self):
        home = home_with(self, "modules")
        self.assert_passed_over(home, CLASSES, "it was made for another build of the JDK")
        self.assertNotIn(f"{MODULES} used", self.log(home=home))
        self.assertEqual(self.launch("-Xshare:dump", home), (0, "", ""))
        self.assertEqual(self.log(home=home), [f"{CLASSES} used", f"{MODULES} used"])

    def test_taken_address(self):
        done = subprocess.run([sys.executable, "-c", HOST, SIPHON / "lib/server/libjvm.so"], text=True,
                              capture_output=True, timeout=120)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertIn(f"{CLASSES} not used: its address is taken", done.stdout)

    def test_dump_refuses_what_it_cannot_archive(self):
        for options, reason in [("--add-reads java.sql=ALL-UNNAMED", "options add to it"),
                                ("--add-modules jdk.incubator.vector", "each start must warn")]:
            code, output, _ = self.launch(f"-Xshare:dump {options}", home_with(self))
            self.assertEqual(code, 1)
            self.assertIn(f"Cannot archive the module graph: {reason}", output)


if __name__ == "__main__":
    unittest.main()
