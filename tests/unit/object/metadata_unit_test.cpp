#include "vm/object/metadata_unit.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "vm/object/chunk_pool.h"

namespace siphon {
namespace {

const Object* objectNumber(uint32_t number) { return Ref{number}.get(); }

/// The young roots of all units. Those above `oldest` stay young.
std::vector<uint32_t> youngRoots(uint32_t oldest) {
  std::vector<uint32_t> seen;
  MetadataUnit::visitYoungRoots([&](Ref* slot) {
    seen.push_back(slot->bits);
    return slot->bits > oldest;
  });
  std::sort(seen.begin(), seen.end());
  return seen;
}

TEST(ChunkPoolTest, MergesFreeNeighboursAndZeroesThem) {
  std::vector<uint8_t> memory(400);
  ChunkPool pool({memory.data(), memory.data() + memory.size()});
  uint8_t* chunks[4];
  for (uint8_t*& chunk : chunks) chunk = pool.take(100);
  EXPECT_EQ(pool.take(1), nullptr);
  std::fill(memory.begin(), memory.end(), 1);
  pool.giveBack(chunks[0], 100);
  pool.giveBack(chunks[2], 100);
  EXPECT_EQ(pool.take(101), nullptr);
  pool.giveBack(chunks[1], 100);
  EXPECT_EQ(pool.take(250), memory.data());
  EXPECT_EQ(pool.take(50), memory.data() + 250);
  EXPECT_EQ(std::count(memory.begin(), memory.end(), 0), 300);
}

TEST(MetadataUnitTest, CountsItsMemoryAndGivesItAllBack) {
  ASSERT_TRUE(initializeMetaspace());
  const MetaspaceUsage before = metaspaceUsage();
  MetadataUnit* unit = MetadataUnit::create(nullptr, false);
  EXPECT_EQ(metaspaceUsage().committed - before.committed, kKB);
  for (int i = 0; i < 1000; i++) unit->allocate(1000);
  unit->allocateClassSpace(200'000);
  const MetaspaceUsage during = metaspaceUsage();
  EXPECT_EQ(during.used - before.used, unit->usedBytes());
  EXPECT_EQ(during.classUsed - before.classUsed, 200'000);
  EXPECT_LT(during.committed - before.committed, unit->usedBytes() * 11 / 10);

  MetadataUnit::destroy(unit);
  EXPECT_EQ(metaspaceUsage().used, before.used);
  EXPECT_EQ(metaspaceUsage().committed, before.committed);
  MetadataUnit* next = MetadataUnit::create(nullptr, false);
  EXPECT_EQ(next, unit);
  MetadataUnit::destroy(next);
}

TEST(MetadataUnitTest, StopsVisitingRootsOnceTheyAreOldOrTheirUnitIsGone) {
  ASSERT_TRUE(initializeMetaspace());
  MetadataUnit* unit = MetadataUnit::create(nullptr, false);
  for (uint32_t number = 1; number <= 6; number++) unit->addRoot(objectNumber(number));
  EXPECT_EQ(youngRoots(5), (std::vector<uint32_t>{1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(youngRoots(6), (std::vector<uint32_t>{6}));
  unit->addRoot(objectNumber(7));
  EXPECT_EQ(youngRoots(6), (std::vector<uint32_t>{7}));
  MetadataUnit::destroy(unit);
  EXPECT_TRUE(youngRoots(0).empty());
}

}  // namespace
}  // namespace siphon
