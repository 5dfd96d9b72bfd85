#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <random>

#include "formats/perfdata/reader.h"
#include "formats/perfdata/writer.h"

namespace siphon::perfdata {
namespace {

class PerfDataTest : public testing::Test {
 protected:
  std::optional<Sample> parse() { return Sample::parse(bytes, error); }

  std::vector<char> bytes = std::vector<char>(kFileSize);
  Writer writer{bytes.data()};
  std::string error;
};

TEST_F(PerfDataTest, ReadsWhatWasWritten) {
  writer.set(Counter::kEdenUsed, int64_t{1} << 40);
  writer.set(Counter::kGcCause, "Allocation Failure");
  writer.set(Counter::kGcCause, "No GC");
  std::optional<Sample> sample = parse();
  ASSERT_TRUE(sample) << error;
  EXPECT_EQ(sample->entries().size(), kCounterCount);
  EXPECT_EQ(sample->number(Counter::kEdenUsed), int64_t{1} << 40);
  EXPECT_EQ(sample->number(Counter::kOldUsed), 0);
  EXPECT_EQ(sample->text(Counter::kGcCause), "No GC");
  EXPECT_EQ(sample->number(Counter::kGcCause), std::nullopt);
}

TEST_F(PerfDataTest, IsReadyOnlyOnceMarked) {
  EXPECT_EQ(parse()->header().ready, 0);
  writer.markReady();
  EXPECT_EQ(parse()->header().ready, 1);
}

TEST_F(PerfDataTest, CutsLongTexts) {
  writer.set(Counter::kJavaCommand, std::string(5000, 'x'));
  std::optional<Sample> sample = parse();
  EXPECT_EQ(sample->text(Counter::kJavaCommand), std::string(kMaxTextLength, 'x'));
  EXPECT_EQ(sample->text(Counter::kCapabilities), "");
}

TEST_F(PerfDataTest, ReadsBigEndianFiles) {
  writer.set(Counter::kTicks, 0x0102030405060708);
  std::optional<Sample> original = parse();
  auto reverse = [&](size_t offset, size_t size) { std::reverse(&bytes[offset], &bytes[offset + size]); };
  bytes[offsetof(Header, byteOrder)] = 0;
  for (size_t field : {offsetof(Header, firstEntry), offsetof(Header, entryCount)}) reverse(field, 4);
  size_t offset = sizeof(Header);
  for (const Sample::Entry& entry : original->entries()) {
    for (size_t field : {0, 4, 8, 16}) reverse(offset + field, 4);
    if (entry.header.type == Type::kNumber) reverse(offset + entry.header.dataOffset, 8);
    offset += entry.header.length;
  }
  EXPECT_EQ(parse()->number(Counter::kTicks), 0x0102030405060708);
}

TEST_F(PerfDataTest, RefusesEveryTruncation) {
  const size_t used = parse()->header().usedBytes;
  for (size_t size = 0; size < used; size += 7) {
    EXPECT_FALSE(Sample::parse({bytes.begin(), bytes.begin() + size}, error)) << size;
  }
}

TEST_F(PerfDataTest, NeverPointsOutsideDamagedBytes) {
  std::mt19937 random(1);
  for (int round = 0; round < 2000; round++) {
    std::vector<char> damaged(bytes.begin(), bytes.begin() + 512);
    damaged[offsetof(Header, entryCount)] = 3;
    for (int i = 0; i < 3; i++) damaged[random() % 200] = static_cast<char>(random());
    const char* start = damaged.data();
    std::optional<Sample> sample = Sample::parse(std::move(damaged), error);
    for (const Sample::Entry& entry : sample ? sample->entries() : std::span<const Sample::Entry>()) {
      for (std::string_view text : {entry.name, entry.text}) {
        ASSERT_TRUE(text.empty() || (text.begin() >= start && text.end() <= start + 512)) << round;
      }
    }
  }
}

}  // namespace
}  // namespace siphon::perfdata
