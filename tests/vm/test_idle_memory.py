"""Memory goes back to the system when a program falls quiet, and only then."""

import re
import subprocess
import time
import unittest
from pathlib import Path

import guide

# Fills 300 MB, drops most of it, collects if it is told to, and sleeps until its input ends.
PROGRAM = """
public class Burst {
    static byte[][] kept = new byte[30_000][];
    static volatile long sum;

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < kept.length; i++) java.util.Arrays.fill(kept[i] = new byte[10_000], (byte) 1);
        kept = java.util.Arrays.copyOf(kept, 100);
        if (args[0].equals("collect")) System.gc();
        System.out.println("ready");
        System.in.read();
        for (byte[] array : kept) for (byte value : array) sum += value;
        System.out.println(sum);
    }
}
"""


class IdleMemoryTest(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls):
        cls.folder = guide.compile_for(cls, Burst=PROGRAM)

    def start(self, mode, *options):
        command = [guide.SIPHON / "bin/java", "-XX:IdleMemoryDelay=50", *options, "Burst", mode]
        self.java = self.enterContext(subprocess.Popen(command, cwd=self.folder, stdin=subprocess.PIPE,
                                                       stdout=subprocess.PIPE, text=True))
        assert self.java.stdout
        self.assertEqual(self.java.stdout.readline(), "ready\n")

    def tearDown(self):
        self.assertEqual(self.java.communicate()[0], "1000000\n")

    def resident_megabytes(self):
        return int(re.findall(r"RssAnon:\s*(\d+)", Path(f"/proc/{self.java.pid}/status").read_text())[0]) // 1024

    def jstat(self, option):
        output = subprocess.check_output([guide.SIPHON / "bin/jstat", option, str(self.java.pid)], text=True)
        names, values = output.splitlines()
        return dict(zip(names.split(), values.split()))

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline, f"{self.resident_megabytes()} MB are resident")
            time.sleep(0.05)

    def test_one_named_collection_frees_what_a_burst_has_left(self):
        self.start("drop", "-Xmx1g")
        self.wait_until(lambda: self.resident_megabytes() < 50 and self.jstat("-gccause")["LGCC"] == "Idle")
        time.sleep(1)
        self.assertEqual(self.jstat("-gcpromotion")["FIDLE"], "1")

    def test_free_pages_go_back_without_a_collection(self):
        # Old keeps its capacity, and so its pages.
        self.start("collect", "-Xmx1g", "-XX:MaxHeapFreeRatio=100")
        self.wait_until(lambda: self.resident_megabytes() < 100)
        time.sleep(1)
        self.assertEqual(self.jstat("-gcpromotion")["FIDLE"], "0")
        self.assertGreater(float(self.jstat("-gc")["OC"]), 200_000)

    def test_the_floor_of_the_heap_stays(self):
        self.start("drop", "-Xms1g", "-Xmx1g")
        time.sleep(1.5)
        self.assertEqual(self.jstat("-gcpromotion")["FIDLE"], "0")
        self.assertGreater(self.resident_megabytes(), 280)
