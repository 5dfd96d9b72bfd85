"""jheap on the leaks of examples/Leaks.java, and on dumps that are made to measure."""

import functools
import gzip
import json
import os
import random
import re
import zipfile
from pathlib import Path

from harness import HOTSPOT, MB, ROOT, SIPHON, ToolTest, eventually, new_folder, run, scratch, tool
from made_dump import MadeDump, sample

# More JDKs to take dumps from, separated by colons.
OTHER_HOMES = [Path(home) for home in os.environ.get("SIPHON_TEST_JDKS", "").split(":") if home]
# For each leak: the start of its path, another step of it, and the class that piles up.
LEAKS = {
    "map": ("static Leaks$Sessions.byId", "HashMap.table", "Leaks$Session"),
    "listeners": ("static Leaks$EventBus.INSTANCE", "Leaks$EventBus.listeners", "Leaks$View"),
    "threadlocal": (
        'thread "wörker-名"',
        "ThreadLocal$ThreadLocalMap$Entry.value (of static Leaks$Audit.TRAIL)",
        "Leaks$Event",
    ),
    "queue": ("static Leaks$Mailer.outbox", "LinkedBlockingQueue.head", "Leaks$Mail"),
    "loader": ("static Leaks$Container.shutdownHooks", "class Leaks$WebApp.<loader>", "Leaks$WebAppLoader"),
}


@functools.cache
def compile_leaks():
    run(HOTSPOT / "bin/javac", "--release", "8", "-d", scratch(), ROOT / "examples/Leaks.java", check=True)


def saved(content, name="a heap.hprof"):
    path = new_folder() / name
    path.write_bytes(content)
    return path


class PlantedLeaks(ToolTest):
    def leaks(self, home):
        compile_leaks()
        return self.start("-Dworker=wörker-名", home=home, main=["Leaks"], prefix=["env", "LC_ALL=C.UTF-8"])

    def examine(self, vm, *options):
        outcome = tool("jheap", "--json", "--dump-folder", vm.folder, *options, vm.pid)
        self.assertRegex(outcome.stderr, rf"\Ajheap: VM {vm.pid} will pause[^\n]*\n\Z")
        self.assertEqual(os.listdir(vm.folder), [])
        return json.loads(outcome.stdout)

    def test_the_first_finding_is_the_leak(self):
        for home in SIPHON, HOTSPOT, *OTHER_HOMES:
            vm = self.leaks(home)
            for leak, (root, step, piled) in LEAKS.items():
                with self.subTest(home=home, leak=leak):
                    vm.tell("fix", leak)
                    first = self.examine(vm)["findings"][0]
                    self.assertEqual((first["path"][0], first["classLoader"]), (root, leak == "loader"))
                    self.assertIn(step, first["path"])
                    self.assertIn(piled, [first["class"], *(share["class"] for share in first["holds"])])
                    self.assertTrue(7 * MB < first["retained"] < 9 * MB)

    def test_a_small_leak_shows_beside_a_large_steady_structure(self):
        vm = self.leaks(SIPHON)
        vm.tell("map", "map", "map", "queue")
        older = new_folder() / "older.hprof.gz"
        self.ok("jmap", f"-dump:live,gz=1,file={older}", vm.pid)
        vm.tell("queue")
        report = self.examine(vm, "--diff", older)
        first, growth = report["findings"][0], report["growth"]
        self.assertEqual(first["path"][0], "static Leaks$Mailer.outbox")
        self.assertAlmostEqual(first["retained"], growth["size"], delta=100_000)
        self.assertIn(("Leaks$Mail", 8000), [(share["class"], share["count"]) for share in growth["classes"]])

    def test_a_vm_by_name_unless_a_file_has_that_name(self):
        folder = new_folder()
        jar = folder / f"service{os.getpid()}.jar"
        with zipfile.ZipFile(jar, "w") as archive:
            archive.writestr("META-INF/MANIFEST.MF", "Main-Class: Target\n")
            for file in scratch().glob("Target*.class"):
                archive.write(file, file.name)
        vm = self.start(home=SIPHON, main=("-jar", str(jar)))
        for name in jar.name, jar.stem:
            self.assertEqual(json.loads(tool("jheap", "--json", name, cwd=folder).stdout)["source"], f"VM {vm.pid}")
        (folder / jar.stem).write_bytes(sample())
        self.assertEqual(json.loads(self.ok("jheap", "--json", jar.stem, cwd=folder))["source"], jar.stem)
        self.fails("No such file", "jheap", f"{jar.stem}.hprof")

    def test_the_private_folder_goes_when_the_tool_is_killed(self):
        vm = self.leaks(SIPHON)
        jheap = self.spawn(scratch() / "jheap", "--dump-folder", vm.folder, vm.pid)
        assert jheap.stderr
        self.assertIn("will pause", jheap.stderr.readline())
        jheap.kill()
        eventually(lambda: not os.listdir(vm.folder))


class MadeDumps(ToolTest):
    def test_the_text(self):
        path = saved(sample())
        self.assertEqual(
            self.ok("jheap", "--top", 3, path.name, cwd=path.parent),
            """a heap.hprof: 2.0 KB in 59 objects are strongly reachable; 416 B in 1 are not.

 1. 1.1 KB (55.3 %)  1 × shop.Link
    path    static shop.Shop.orders → Link
    holds   20 × byte[] (632 B), 20 × shop.Link (480 B), 1 × java.lang.String (16 B)

 2. 416 B (20.4 %)  1 × byte[]
    path    local variable of thread "worker" in shop.Shop.serve → byte[]
    holds   1 × byte[] (416 B)

 3. 248 B (12.2 %)  class loader whose code no thread runs: 1 × shop.Loader
    path    static shop.Shop.plugins → Plugin[] → Plugin.<class> → class Plugin.<loader> →
            Loader
    inside  static Plugin.table → byte[]
    holds   1 × byte[] (216 B), 1 × java.lang.Class (16 B), 1 × shop.Loader (16 B)

Not strongly reachable, with shares of the whole dump:

 1. 416 B (16.9 %)  1 × byte[]
    path    no holder in the dump → byte[]
    holds   1 × byte[] (416 B)
""",
        )

    def test_paths_to_a_class(self):
        path = saved(sample(4, links=5000))
        (links,) = self.json("jheap", "--class", "Link", path)["findings"]
        self.assertEqual((links["count"], links["retained"]), (5000, 5000 * 16 + 4999 * 32 + 16 + 24))
        paths = [finding["path"] for finding in self.json("jheap", "--class", "java.lang.String", path)["findings"]]
        self.assertIn(["static shop.Shop.orders", "Link.next (4999 times)", "Link.item", "String"], paths)
        self.fails("no class ink", "jheap", "--class", "ink", path)

    def test_a_class_as_other_tools_spell_it_or_by_its_abstract_superclass(self):
        path = saved(sample())
        for name, meant in ("[B", "byte[]"), ("[LPlugin;", "Plugin[]"), ("ClassLoader", "shop.Loader"):
            self.assertEqual({each["class"] for each in self.json("jheap", "--class", name, path)["findings"]}, {meant})

    def test_what_is_not_strongly_reachable_is_told_by_what_keeps_it(self):
        dump = MadeDump(8)
        reference = dump.type("java/lang/ref/Reference", "referent")
        soft, final, weak = (
            dump.type(f"java/lang/ref/{kind}Reference", parent=reference) for kind in ("Soft", "Final", "Weak")
        )
        kinds = [dump.type(name, "data") for name in ("Image", "Socket", "Hidden")]
        image, socket, hidden = (dump.new(kind, dump.data(bytes(1000 * (3 - i)))) for i, kind in enumerate(kinds))
        ring = dump.type("Ring", "self", "data")
        data = dump.data(bytes(800))
        dump.new(ring, data + 16, data)
        holders = {"a": (final, image), "b": (soft, image), "c": (final, socket), "d": (weak, hidden)}
        dump.type("Main", **{name: dump.new(*holder) for name, holder in holders.items()})
        path = saved(dump.finish())
        self.assertEqual(
            [(part["path"], part["retained"]) for part in self.json("jheap", path)["unreachable"]],
            [
                (["static Main.b", "SoftReference.referent", "Image"], 3032),
                (["static Main.c", "FinalReference.referent", "Socket"], 2032),
                (["no holder in the dump", "Hidden"], 1032),
                (["no holder in the dump", "Ring"], 840),
            ],
        )
        report = self.json("jheap", "--class", "Socket", path)
        self.assertEqual((report["findings"], [part["class"] for part in report["unreachable"]]), ([], ["Socket"]))

    def test_a_class_object_has_the_fields_of_its_class(self):
        dump = MadeDump(8)
        dump.type("java/lang/Class", "name", "module", "reflectionData")
        self.assertEqual(self.json("jheap", saved(dump.finish()))["size"], 12 + 3 * 4)

    def test_a_page_never_replaces_a_dump(self):
        for content in sample(), gzip.compress(sample()):
            path = saved(content, "dump.bin")
            self.assertIn("not the dump", tool("jheap", "--html", path, saved(sample())).stderr)
            self.assertEqual(path.read_bytes(), content)

    def test_growth_is_told_from_a_steady_cache_with_the_same_holder(self):
        def service(jobs):
            dump = MadeDump(8)
            array = dump.type("[Ljava/lang/Object;")
            cache, queue = (dump.array(array, *(dump.data(bytes(104)) for _ in range(n))) for n in (1000, jobs))
            dump.type("Main", service=dump.new(dump.type("Service", "cache", "jobs"), cache, queue))
            return saved(dump.finish())

        (grown,) = self.json("jheap", "--diff", service(10), service(30))["findings"]
        self.assertEqual(grown["path"], ["static Main.service", "Service.jobs", "Object[]", "byte[]"])
        self.assertEqual((grown["count"], grown["retained"]), (30, 20 * 120))
        self.assertEqual(self.json("jheap", "--diff", service(10), service(10))["findings"], [])

    def test_the_table_of_dominators(self):
        rows = [row.split("\t") for row in self.ok("jheap", "--dominators", saved(sample())).splitlines()[1:]]
        for address, _, size, retained, _ in rows:
            self.assertEqual(int(retained), int(size) + sum(int(row[3]) for row in rows if row[1] == address))
        self.assertEqual(len(rows), 59)

    def test_strings_only_on_request(self):
        path = saved(sample())
        page = path.with_name("page.html")
        self.assertNotIn("secret", self.ok("jheap", "--json", "--html", page, path) + page.read_text())
        self.assertEqual(self.json("jheap", "--strings", path)["findings"][0]["strings"], ["a secret"])

    def test_names_stay_text(self):
        path = saved(sample(link_name="<!--<script>\x1b[2J\n", thread_name="</script><img src=x>"))
        self.assertIn("1 × <!--<script>\\x1b[2J\\n\n", self.ok("jheap", path))
        page = path.with_name("page.html")
        self.ok("jheap", "--html", page, path)
        (data,) = re.findall("const report = (.*);", page.read_text())
        self.assertNotIn("<", data)
        self.assertIn("</script><img src=x>", json.loads(data)["findings"][1]["path"][0])

    def test_gzip_in_several_members(self):
        whole = sample(links=5000)
        zipped = gzip.compress(whole[:100_001], 1) + gzip.compress(whole[100_001:], 1)
        findings = self.json("jheap", "--strings", saved(whole))["findings"]
        self.assertEqual(self.json("jheap", "--strings", saved(zipped))["findings"], findings)
        self.assertIn("cut short", self.json("jheap", saved(zipped[:-2000]))["partial"])

    def test_a_truncated_dump_is_partial(self):
        whole = sample(links=1000)
        self.assertRegex(self.ok("jheap", saved(whole[:-9])), r"\APARTIAL: .* cut short(.|\n)*static shop.Shop.orders")
        first = self.json("jheap", saved(whole[: len(whole) // 2]))["findings"][0]
        self.assertEqual(first["path"], ["unknown holder", "Link"])

    def test_refusals(self):
        self.fails("no HPROF heap dump", "jheap", saved(b"PK\3\4"))
        self.fails("no HPROF heap dump", "jheap", saved(b""))
        self.fails("holds no objects", "jheap", saved(sample()[:100]))
        self.fails("No such file", "jheap", new_folder() / "none")
        self.fails("no regular file", "jheap", new_folder())
        self.fails("cannot write", "jheap", "--html", new_folder(), saved(sample()))
        self.fails("not a Java", "jheap", self.spawn("sleep", 100).pid)
        self.fails("No such file", "jheap", "no-such-heap.bin")

    def test_a_failure_leaves_no_page_and_keeps_an_earlier_one(self):
        page = new_folder() / "page.html"
        self.fails("no HPROF heap dump", "jheap", "--html", page, saved(b""))
        self.assertFalse(page.exists())
        page.write_text("earlier")
        self.fails("no HPROF heap dump", "jheap", "--html", page, saved(b""))
        self.assertEqual(page.read_text(), "earlier")

    def test_damage_never_crashes(self):
        choose = random.Random(8)
        path = saved(b"")
        for _ in range(200):
            content = bytearray(sample(choose.choice([4, 8])))
            for _ in range(choose.randint(1, 4)):
                content[choose.randrange(len(content))] = choose.choice([0, 1, 16, 255, choose.randrange(256)])
            path.write_bytes(content)
            outcome = tool("jheap", "--json", "--strings", path)
            self.assertRegex(f"{outcome.returncode} {outcome.stderr}", r"\A(0 |1 jheap: [^\n]+\n)\Z")
