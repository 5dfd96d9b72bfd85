"""The flags and rules of memory that neither the scenarios nor the guide show."""

import re
import unittest

import guide

MB = 1 << 20


class MemoryRulesTest(unittest.TestCase):
    def java(self, arguments):
        done = guide.run(f"java {arguments}")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def megabytes(self, options, *names):
        flags = dict(re.findall(r"(\w+) += (\S+)", self.java(f"{options} -XX:+PrintFlagsFinal -version")))
        return [int(flags[name]) / MB for name in names]

    def totals(self, arguments):
        """Kilobytes by rule, and full collections by reason."""
        lines = re.findall(r"^Total .*?: (.*)", self.java(f"-Xlog:gc+promotion::none {arguments}"), re.M)
        return {name: int(figure) for name, figure in re.findall(r"(\w[^,]*) (\d+)", ", ".join(lines))}

    def test_shares_of_memory(self):
        for options, ceiling in [("-XX:MaxRAM=4g", 1024), ("-XX:MaxRAM=4g -XX:MaxRAMPercentage=12.5", 512),
                                 ("-XX:MaxRAM=4g -XX:MaxRAMFraction=2", 2048),
                                 ("-XX:MaxRAM=4g -XX:MaxRAMPercentage=75 -XX:MaxRAMFraction=2", 3072),
                                 ("-XX:MaxRAM=100m", 50), ("-XX:MaxRAM=100m -XX:MinRAMPercentage=20", 20),
                                 ("-XX:MaxRAM=4g -XX:ErgoHeapSizeLimit=200m", 200)]:
            with self.subTest(options):
                self.assertEqual(self.megabytes(options, "MaxHeapSize"), [ceiling])
        self.assertEqual(self.megabytes("-XX:MaxRAM=1000m -XX:InitialRAMPercentage=10", "InitialHeapSize"), [100])

    def test_new_size_is_the_floor_of_young_and_max_new_size_its_ceiling(self):
        log = self.java("-Xmx300m -XX:NewSize=5m -XX:MaxNewSize=20m -Xlog:gc+heap Growth")
        edens = [int(size) for pair in re.findall(r"Eden: \d+K\((\d+)K\)->\d+K\((\d+)K\)", log) for size in pair]
        self.assertEqual((edens[0], min(edens)), (4096, 4096))
        self.assertLessEqual(max(edens), 16384)
        self.assertEqual(self.megabytes("-Xmx300m -XX:MaxNewSize=20m", "MaxNewSize"), [20])

    def test_free_ratios(self):
        log = self.java("-Xmx600m -XX:MinHeapFreeRatio=60 -XX:MaxHeapFreeRatio=61 -Xlog:gc+heap Growth")
        grown, shrunk = [1 - int(used) / int(size) for used, size in re.findall(r"Tenured: .*>(\d+)K\((\d+)", log)][-2:]
        self.assertTrue(0.599 < grown < 0.611, log)
        self.assertAlmostEqual(shrunk, 0.61, delta=0.002)

    def test_target_survivor_ratio(self):
        self.assertEqual(self.totals("$SIZES -XX:TargetSurvivorRatio=90 Promotion dynamic")["dynamic age"], 0)
        self.assertGreater(self.totals("$SIZES -XX:TargetSurvivorRatio=10 Promotion age")["dynamic age"], 1000)

    def test_always_and_never_tenure(self):
        self.assertGreater(self.totals("$SIZES -XX:+AlwaysTenure Promotion dynamic")["age"], 3000)
        self.assertEqual(self.totals("$SIZES -XX:+NeverTenure Promotion age")["age"], 0)

    def test_the_guarantee_fails_when_past_promotions_would_not_fit(self):
        # Two young collections promote 8 MB each, and leave old 4 MB.
        log = self.java("-Xms30m -Xmx30m -Xlog:gc+promotion RunningOut heap")
        self.assertEqual(re.findall(r"GC.*Full collection for: .*", log)[0], "GC(2) Full collection for: guarantee")

    def test_a_full_old_generation_is_collected(self):
        self.assertGreater(self.totals("-Xmx600m Growth")["old full"], 0)

    def test_metaspace_size_is_the_first_threshold(self):
        log = self.java("-Xms300m -XX:MetaspaceSize=8m -Xlog:gc,gc+metaspace,gc+promotion ClassChurn drop 6000")
        sizes = re.findall(r"Metaspace: \d+K\((\d+)K.*\n.*for: Metaspace\n.*\n.*Full \(Metadata GC Threshold\)", log)
        self.assertAlmostEqual(int(sizes[0]), 8192, delta=128)
        self.assertEqual(self.totals("-XX:MetaspaceSize=100m ClassChurn drop 6000")["Metaspace"], 0)

    def test_dropped_loaders_are_collected_by_default(self):
        self.assertGreater(self.totals("ClassChurn drop 30000")["Metaspace"], 0)

    def test_dropped_classes_leave_resident_memory_flat(self):
        output = self.java("-Xmn8m -XX:MaxMetaspaceSize=32m ClassChurn drop 200000")
        peaks = [int(peak) for peak in re.findall(r"(\d+) MB", output)]
        self.assertEqual(len(peaks), 4, output)
        self.assertLessEqual(peaks[-1] - peaks[0], 3, output)

    def test_a_plain_leak_is_not_taken_for_thrashing(self):
        self.assertIn("Java heap space", self.java("-Xmx32m -XX:GCTimeLimit=0 RunningOut heap"))

    def test_compressed_class_space_size(self):
        self.assertEqual(self.java("-XX:CompressedClassSpaceSize=1m ClassChurn keep 40000"),
                         "java.lang.OutOfMemoryError: Compressed class space\n")
        self.assertEqual(self.java("-XX:CompressedClassSpaceSize=1m ClassChurn drop 10000"), "")

    def test_the_permanent_generation_is_metaspace(self):
        options = "-XX:PermSize=30m -XX:MaxPermSize=64m"
        self.assertEqual(self.megabytes(options, "MetaspaceSize", "MaxMetaspaceSize"), [30, 64])
        self.assertRegex(guide.run("java -XX:MaxPermSize=64m Recursion").stderr,
                         r"\A.* warning: .*MaxPermSize sets MaxMetaspaceSize\n\Z")

    def test_noclassgc(self):
        self.assertNotIn("unloading", self.java("-Xnoclassgc -Xlog:class+unload Unloading"))

    def test_the_overhead_limit_can_be_lifted(self):
        for option in "-XX:-UseGCOverheadLimit", "-XX:GCHeapFreeLimit=0":
            with self.subTest(option):
                self.assertIn("Java heap space", self.java(f"-Xmx8m -XX:GCTimeLimit=0 {option} RunningOut thrash"))
