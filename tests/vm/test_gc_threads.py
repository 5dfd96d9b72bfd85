"""Collections on several threads: when helpers are used, and that they lose nothing."""

import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import guide

# Builds trees that share branches, with weak references and finalizers among them, and replaces them at random.
PROGRAM = """
import java.lang.ref.*;
import java.nio.file.*;
import java.util.*;

public class Forest {
    static class Node { Node left, right; long value; Object extra; }
    static final class Finalizable extends Node { @Override protected void finalize() { revived = this; } }

    static volatile Object revived;
    static final Random RANDOM = new Random(1);

    static Node grow(int height, Node shared) {
        Node node = RANDOM.nextInt(500) == 0 ? new Finalizable() : new Node();
        node.value = RANDOM.nextInt();
        if (height > 0) {
            node.left = grow(height - 1, shared);
            node.right = grow(height - 1, shared);
        } else {
            node.extra = RANDOM.nextInt(20) == 0 ? new WeakReference<>(node) : RANDOM.nextBoolean() ? shared : null;
        }
        if (RANDOM.nextInt(2000) == 0) node.extra = new long[RANDOM.nextInt(9000)];
        return node;
    }

    static long total(Node node) {
        if (node == null) return 0;
        if (node.extra instanceof Reference<?> weak && weak.get() != node) throw new AssertionError();
        return node.value + (node.extra instanceof Node shared ? shared.value : 0) + total(node.left) * 3
            + total(node.right);
    }

    public static void main(String[] args) throws Exception {
        Node[] trees = new Node[Integer.parseInt(args[0])];
        Node shared = null;
        for (int i = 0; i < Integer.parseInt(args[1]); i++) {
            if (i % 50 == 0) shared = grow(0, null);
            trees[i < trees.length ? i : RANDOM.nextInt(trees.length)] = grow(5, shared);
        }
        System.out.println("total " + Arrays.stream(trees).mapToLong(Forest::total).sum());
        for (java.io.File task : new java.io.File("/proc/self/task").listFiles()) {
            if (Files.readString(task.toPath().resolve("comm")).startsWith("GC")) System.out.println("helper");
        }
    }
}
"""


class GcThreadsTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (cls.folder / "Forest.java").write_text(PROGRAM)
        subprocess.run([guide.SIPHON / "bin/javac", "-nowarn", "Forest.java"], cwd=cls.folder, check=True,
                       capture_output=True)

    def java(self, arguments, home=guide.SIPHON):
        return subprocess.check_output([home / "bin/java", *arguments.split()], cwd=self.folder, text=True,
                                       timeout=guide.TIME_LIMIT_SECONDS)

    def test_more_threads_than_processors_lose_nothing(self):
        total = self.java("Forest 3000 40000", guide.STOCK).splitlines()[0]
        for sizes in ["-Xmx24m -Xmn4m", "-Xmx18m -Xmn9m -XX:SurvivorRatio=2"]:
            with self.subTest(sizes):
                log = self.java(f"{sizes} -XX:ParallelGCThreads=9 -XX:+StressGCThreads -XX:+VerifyHeap "
                                "-Xlog:gc+task Forest 3000 40000")
                self.assertIn(total + "\n", log)
                self.assertRegex(log, r"Using [2-9] workers of 9 for evacuation")
                self.assertRegex(log, r"Using [2-9] workers of 9 for full compaction")
                self.assertLessEqual(log.count("helper\n"), 8)

    def test_long_collections_call_helpers_unless_one_thread_is_asked_for(self):
        self.assertIn("helper", self.java("-XX:ParallelGCThreads=2 Forest 60000 100000"))
        self.assertNotIn("helper", self.java("-XX:ParallelGCThreads=1 Forest 60000 100000"))

    def test_a_short_program_starts_no_thread(self):
        log = self.java("-XX:ParallelGCThreads=8 -Xmn2m -Xlog:gc Forest 100 2000")
        pauses = [float(ms) for ms in re.findall(r"([\d.]+)ms", log)]
        self.assertTrue(pauses)
        # A busy machine can make any collection a long one.
        self.assertTrue("helper" not in log or sum(pauses) >= 20, log)

    def test_the_default_follows_the_processors(self):
        for processors, threads in [(1, 1), (8, 8), (40, 28)]:
            flags = self.java(f"-XX:ActiveProcessorCount={processors} -XX:+PrintFlagsFinal Forest 1 1")
            self.assertRegex(flags, rf"ParallelGCThreads += {threads}\b")
