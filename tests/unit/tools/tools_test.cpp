#include <fcntl.h>
#include <gtest/gtest.h>

#include "tools/common/launch_line.h"
#include "tools/common/output.h"
#include "tools/common/text.h"
#include "tools/jmap/heap_layout.h"

namespace siphon::tools {
namespace {

using Strings = std::vector<std::string>;

HeapReport reportOfCapture(const std::string& name) {
  HeapReport report;
  report.addCounters(CounterSource::ofPath(SIPHON_CAPTURES "/" + name + ".perf").read());
  return report;
}

class Jdk8Layout : public testing::TestWithParam<std::string> {};

/// The flags, the pid and the interned strings are not in a counter file, so they come from the expected text.
TEST_P(Jdk8Layout, EqualsTheStockTool) {
  std::string expected = *File::open(SIPHON_CAPTURES "/jdk8-" + GetParam() + ".heap.txt", O_RDONLY).readAll(1 << 20);
  HeapReport report = reportOfCapture("jdk8-" + GetParam());
  report.pid = *parseInteger<pid_t>(splitOnce(after(expected, "ID "), ',').first);
  report.addFlags(
      expected + "size_t MaxMetaspaceSize := 18446744073709547520\nbool UseTLAB = true\nuintx ParallelGCThreads = 2\n");
  report.flags["UseParNewGC"] = GetParam() == "cms";
  report.internedStrings = 714;
  report.internedBytes = 47440;
  // Only the VM knows how many regions G1's old generation really takes.
  EXPECT_EQ(heapText(report), replaceAll(expected, "regions  = 17", "regions  = 16"));
}

INSTANTIATE_TEST_SUITE_P(Collectors, Jdk8Layout, testing::Values("cms", "g1", "parallel"));

TEST(HeapReport, KnowsEachCollectorAndItsCeiling) {
  const std::pair<std::string, Collector> captures[] = {{"jdk8-cms", Collector::kCms},
                                                        {"jdk11-g1", Collector::kG1},
                                                        {"jdk21-g1", Collector::kG1},
                                                        {"jdk17-serial", Collector::kSerial},
                                                        {"jdk25-parallel", Collector::kParallel},
                                                        {"jdk17-zgc", Collector::kZ},
                                                        {"jdk25-zgc", Collector::kZ},
                                                        {"jdk17-shenandoah", Collector::kShenandoah}};
  for (const auto& [name, collector] : captures) {
    HeapReport report = reportOfCapture(name);
    EXPECT_EQ(report.collector, collector) << name;
    EXPECT_EQ(report.heap.max, 128U << 20) << name;
    EXPECT_LE(report.heap.used, report.heap.committed) << name;
    EXPECT_LE(report.heap.committed, report.heap.max) << name;
  }
}

TEST(HeapReport, TakesExactBytesFromAddresses) {
  HeapReport report = reportOfCapture("jdk25-parallel");
  report.addHeapInfo(
      " eden space 32768K, 89% used [0x00000000fd580000,0x00000000ff217228,0x00000000ff580000)\n"
      " the  space 43712K,   8% used [0x1000, 0x1010, 0x1200, 0x3000)\n");
  EXPECT_EQ(report.eden.used, 0xff217228 - 0xfd580000);
  EXPECT_EQ(report.eden.capacity, 32U << 20);
  EXPECT_EQ(report.old.used, 0x10U);
  EXPECT_EQ(report.old.capacity, 0x2000U);
}

TEST(HeapReport, PrintsSmallSizesAsJavaDoes) {
  HeapReport report;
  report.heap = {.used = 2228088, .committed = 2228224, .max = {}};
  EXPECT_TRUE(contains(heapText(report), "   free     = 136 (1.2969970703125E-4MB)\n   99.993896484375% used\n"));
}

TEST(LaunchLine, FindsTheMainClassBehindOptions) {
  LaunchLine line =
      LaunchLine::ofJava(Strings{"java", "-cp", "a.jar", "--add-opens", "m/p=q", "-Xmx1g", "a.b.Main", "-x", "y"},
                         Strings{"_JAVA_OPTIONS=-Dlast", "JAVA_TOOL_OPTIONS='-XX:+Early'"});
  EXPECT_EQ(line.command, "a.b.Main -x y");
  EXPECT_EQ(line.shortName(), "Main");
  EXPECT_EQ(line.vmArguments, "-XX:+Early --add-opens=m/p=q -Xmx1g -Dlast");
}

TEST(LaunchLine, KnowsJarsAndModules) {
  EXPECT_EQ(LaunchLine::ofJava(Strings{"java", "-jar", "/opt/my.app-1.2.jar"}, {}).shortName(), "my.app-1.2.jar");
  EXPECT_EQ(LaunchLine::ofJava(Strings{"java", "-p", "lib", "-m", "app/a.Main"}, {}).command, "app/a.Main");
  EXPECT_EQ(LaunchLine::ofJava(Strings{"java", "--module=app/a.Main", "x"}, {}).command, "app/a.Main x");
  EXPECT_EQ(LaunchLine::ofJava(Strings{"java", "-cp"}, {}).command, "");
}

TEST(LaunchLine, TheLastSettingOfAFlagWins) {
  LaunchLine line{"", "-XX:+A -XX:+AB -XX:-A"};
  EXPECT_EQ(line.booleanFlag("A"), false);
  EXPECT_EQ(line.booleanFlag("AB"), true);
  EXPECT_EQ(line.booleanFlag("B"), std::nullopt);
}

TEST(Output, ControlCharactersBecomeEscapes) {
  EXPECT_EQ(oneLine("a\n\x1b[2J\xc2\x9b\t\xc3\xa9"), "a\\n\\x1b[2J\\u009b\t\xc3\xa9");
}

}  // namespace
}  // namespace siphon::tools
