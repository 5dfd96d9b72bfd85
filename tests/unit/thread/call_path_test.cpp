#include "vm/thread/call_path.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace siphon {
namespace {

// Bytecode indices are small steps, and their products coincide all the time.
TEST(CallPath, SmallStepsGiveDistinctPaths) {
  constexpr uint32_t kSteps = 60;
  constexpr uint32_t kMethod = 0x40001000;
  std::mt19937_64 random(1);
  for (int round = 0; round < 200; round++) {
    const uint64_t start = random();
    std::vector<uint64_t> paths;
    for (uint32_t outer = 0; outer < kSteps; outer++) {
      const uint64_t caller = call_path::extend(call_path::extend(start, kMethod), outer);
      for (uint32_t inner = 0; inner < kSteps; inner++) {
        paths.push_back(call_path::extend(call_path::extend(caller, kMethod), inner));
      }
    }
    std::sort(paths.begin(), paths.end());
    ASSERT_EQ(std::adjacent_find(paths.begin(), paths.end()), paths.end()) << "from " << start;
  }
}

TEST(CallPath, OnlyAnUnknownPathStaysUnknown) {
  for (const uint32_t step : {0U, 1U, 0xE0001234U, UINT32_MAX}) {
    EXPECT_EQ(call_path::extend(0, step), 0U);
    for (int bit = 0; bit < 64; bit++) EXPECT_NE(call_path::extend(uint64_t{1} << bit, step), 0U);
  }
}

}  // namespace
}  // namespace siphon
