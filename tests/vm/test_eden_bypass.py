"""While nearly all that a program allocates survives, its objects are born in the old generation."""

import re
import subprocess
import unittest
from pathlib import Path

import guide

# Threads fill a table with objects that refer to each other, and then replace them with garbage between.
PROGRAM = """
import java.lang.management.*;
import java.util.stream.*;

public class Loading {
    record Entry(int key, Entry previous, int[] data) {}

    static final Entry[] table = new Entry[600_000];
    static volatile Object garbage;

    static void put(int key) {
        int[] data = new int[key % 5_000 == 0 ? 9_000 : 1 + key % 120];
        data[data.length - 1] = key;
        table[key] = new Entry(key, key % 10 == 0 ? null : table[key - 1], data);
    }

    static long usedOld() {
        return ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().equals("Tenured Gen"))
                .mapToLong(pool -> pool.getUsage().getUsed()).sum();
    }

    static void fill() {
        IntStream.range(0, table.length / 10).parallel()
                .forEach(i -> IntStream.range(10 * i, 10 * i + 10).forEach(Loading::put));
    }

    public static void main(String[] args) {
        fill();
        if (Boolean.getBoolean("twice")) {
            java.util.Arrays.fill(table, null);
            System.gc();
            fill();
        }
        for (int i = 0; i < 200_000; i++) {
            garbage = new byte[1000];
            if (i % 100 == 0) put(i);
        }
        long before = usedOld();
        for (int i = 0; i < 200_000; i++) garbage = new byte[1000];
        long sum = 0;
        for (Entry entry : table) {
            sum += entry.data[entry.data.length - 1] + (entry.previous == null ? 0 : entry.key - entry.previous.key);
        }
        System.out.println("sum " + sum + ", garbage in old " + (usedOld() - before > 8 << 20));
    }
}
"""
RESULT = f"sum {sum(range(600_000)) + 540_000}, garbage in old false\n"


class EdenBypassTest(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls):
        cls.folder = guide.compile_for(cls, Loading=PROGRAM)

    def megabytes_born_old(self, *options):
        """The most that old has grown between two collections."""
        log = subprocess.check_output([guide.SIPHON / "bin/java", "-Xlog:gc+heap", *options, "Loading"],
                                      cwd=self.folder, text=True, timeout=guide.TIME_LIMIT_SECONDS)
        self.assertIn(RESULT, log)
        sizes = [(int(before), int(after)) for before, after in re.findall(r"Tenured: (\d+)K\S*->(\d+)K", log)]
        return max(later[0] - earlier[1] for earlier, later in zip(sizes, sizes[1:])) >> 10

    def test_objects_are_born_old_until_they_die_young_again(self):
        self.assertGreater(self.megabytes_born_old("-XX:NewSize=40m", "-XX:OldSize=400m", "-XX:+VerifyHeap"), 15)

    def test_objects_are_born_old_on_pages_that_have_been_used(self):
        options = "-Dtwice=true", "-XX:NewSize=40m", "-XX:OldSize=400m", "-XX:+VerifyHeap"
        self.assertGreater(self.megabytes_born_old(*options), 15)

    def test_a_young_generation_of_a_fixed_size_is_always_used(self):
        self.assertEqual(self.megabytes_born_old("-Xmn40m", "-XX:OldSize=400m"), 0)
