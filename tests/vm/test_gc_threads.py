"""Collections on several threads: when helpers are used, and that they lose nothing."""

import re
import subprocess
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

# A list of 56 MB whose nodes all refer to one object many times. Prints how much a full collection adds to the peak.
CHAIN = """
import java.nio.file.*;

public class Chain {
    Chain next;
    Object a, b, c, d, e, f, g, h, i, j;

    static long peakMegabytes() throws Exception {
        String rest = Files.readString(Path.of("/proc/self/status")).split("VmHWM:")[1];
        return Long.parseLong(rest.split("kB")[0].trim()) >> 10;
    }

    public static void main(String[] args) throws Exception {
        Chain first = new Chain(), last = first;
        for (int count = 0; count < 1_000_000; count++) {
            last.a = last.b = last.c = last.d = last.e = last.f = last.g = last.h = last.i = last.j = first;
            last = last.next = new Chain();
        }
        long before = peakMegabytes();
        System.gc();
        System.out.println(peakMegabytes() - before);
        java.lang.ref.Reference.reachabilityFence(first);
    }
}
"""


class GcThreadsTest(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls):
        cls.folder = guide.compile_for(cls, Forest=PROGRAM, Chain=CHAIN)

    def java(self, arguments, home=guide.SIPHON):
        return subprocess.check_output([home / "bin/java", *arguments.split()], cwd=self.folder, text=True,
                                       timeout=guide.TIME_LIMIT_SECONDS)

    def test_more_threads_than_processors_lose_nothing(self):
        total = self.java("Forest 3000 40000", guide.STOCK).splitlines()[0]
        for sizes in ["-Xmx24m -Xmn4m", "-Xmx18m -Xmn9m -XX:SurvivorRatio=2"]:
            with self.subTest(sizes):
                log = self.java(f"{sizes} -XX:ParallelGCThreads=9 -XX:+StressGCThreads -XX:+VerifyHeap "
                                "-Xlog:gc+task=debug Forest 3000 40000")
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

    def test_the_mark_stack_does_not_grow_with_the_references(self):
        # The list is born old, so that the collection needs no room for it.
        self.assertLess(int(self.java("-Xms300m -XX:PretenureSizeThreshold=32 -XX:ParallelGCThreads=1 Chain")), 12)

    def test_the_default_follows_the_processors(self):
        for processors, threads in [(1, 1), (8, 8), (40, 28)]:
            flags = self.java(f"-XX:ActiveProcessorCount={processors} -XX:+PrintFlagsFinal Forest 1 1")
            self.assertRegex(flags, rf"ParallelGCThreads += {threads}\b")
