#include <gtest/gtest.h>

#include "vm/base/clock.h"
#include "vm/heap/idle_policy.h"
#include "vm/heap/overhead_limit.h"
#include "vm/heap/promotion_policy.h"
#include "vm/heap/sizing_policy.h"

namespace siphon {
namespace {

constexpr uint64_t kMemory = 16 * kGB;

Flags heapOf(size_t floor, size_t ceiling) { return {.InitialHeapSize = floor, .MaxHeapSize = ceiling}; }

Flags settled(Flags settings, uint64_t memory = kMemory) {
  EXPECT_EQ(settleHeapFlags(settings, memory), "");
  return settings;
}

std::string errorOf(Flags settings) { return settleHeapFlags(settings, kMemory); }

/// Young collections that each take this share of a second.
void collectYoung(SizingPolicy& policy, int64_t& now, double share, size_t retained, size_t survived = 0) {
  for (int i = 0; i < 50; i++) {
    now += kNanosPerSecond;
    policy.youngCollected({now - static_cast<int64_t>(share * kNanosPerSecond), now}, survived, retained);
  }
}

TEST(Sizing, TheDefaultCeilingFollowsMemory) {
  EXPECT_EQ(settled({}).MaxHeapSize, 4 * kGB);
  EXPECT_EQ(settled({}, 128 * kMB).MaxHeapSize, 64 * kMB);
  EXPECT_EQ(settled({}, 400 * kMB).MaxHeapSize, 126 * kMB);
  EXPECT_EQ(settled({}, 512 * kGB).MaxHeapSize, 26 * kGB);
  EXPECT_EQ(settled({.MaxRAMPercentage = 50, .MaxRAM = 2 * kGB}).MaxHeapSize, kGB);
  EXPECT_EQ(settled(heapOf(6 * kGB, 0)).MaxHeapSize, 6 * kGB);
}

TEST(Sizing, TheRatiosDivideAFixedHeap) {
  const Flags settings = settled(heapOf(240 * kMB, 240 * kMB));
  const SizingPolicy policy(settings, 0);
  EXPECT_EQ(policy.young().eden, 64 * kMB);
  EXPECT_EQ(policy.young().survivor, 8 * kMB);
  EXPECT_EQ(policy.old(), 160 * kMB);
}

TEST(Sizing, AYoungSizeLeavesOldASpace) {
  const Flags settings = settled({.MaxHeapSize = 8 * kMB, .NewSize = kGB, .MaxNewSize = kGB});
  EXPECT_EQ(SizingPolicy(settings, 0).largestOld(), kSpaceAlignment);
}

TEST(Sizing, ImpossibleSizesAreRefused) {
  EXPECT_EQ(errorOf(heapOf(0, kMB)), "Too small maximum heap");
  EXPECT_EQ(errorOf(heapOf(kKB, 0)), "Too small initial heap");
  EXPECT_EQ(errorOf(heapOf(2 * kGB, kGB)), "Initial heap size set to a larger value than the maximum heap size");
  EXPECT_EQ(errorOf(heapOf(0, 32 * kGB)),
            "Could not reserve enough space for 33554432KB object heap: Siphon's limit is 26 GB");
  EXPECT_EQ(errorOf({.MinHeapFreeRatio = 80}),
            "MinHeapFreeRatio (80) must be less than or equal to MaxHeapFreeRatio (70)");
}

TEST(Sizing, EdenFollowsTheCostOfCollecting) {
  const Flags settings = settled({});
  SizingPolicy policy(settings, 0);
  int64_t now = 0;
  collectYoung(policy, now, 0.02, kMB);
  EXPECT_EQ(policy.young().eden, 8 * kMB);
  collectYoung(policy, now, 0.08, kMB);
  EXPECT_EQ(policy.young().eden, 32 * kMB);
  collectYoung(policy, now, 0.08, 200 * kMB);
  EXPECT_EQ(policy.young().eden, 160 * kMB);
  collectYoung(policy, now, 0.0001, kMB);
  EXPECT_EQ(policy.young().eden, 8 * kMB);
  collectYoung(policy, now, 0.5, kMB);
  EXPECT_EQ(policy.young().eden, 64 * kMB);
}

TEST(Sizing, EdenIsSmallWhileNearlyAllOfItSurvives) {
  const Flags settings = settled({});
  SizingPolicy policy(settings, 0);
  int64_t now = 0;
  collectYoung(policy, now, 0.5, kGB, 30 * kMB);
  EXPECT_EQ(policy.young().eden, 8 * kMB);
  policy.fullCollected({now, now}, 20 * kMB);
  EXPECT_EQ(policy.young().eden, 32 * kMB);
  policy.youngCollected({now, now}, 30 * kMB, kGB);
  policy.fullCollected({now, now}, 20 * kMB);
  EXPECT_EQ(policy.young().eden, 8 * kMB) << "a large eden has just been tried";
}

TEST(Sizing, OneLongPauseDoesNotEnlargeEden) {
  const Flags settings = settled({});
  SizingPolicy policy(settings, 0);
  int64_t now = 0;
  for (int i = 0; i < 200; i++) {
    const int64_t start = now + 10 * kNanosPerMilli;
    now = start + (i == 150 ? 80 : 1) * kNanosPerMilli;
    policy.youngCollected({start, now}, 0, kMB);
  }
  EXPECT_EQ(policy.young().eden, 32 * kMB);
}

TEST(Sizing, GarbageInOldDoesNotEnlargeEden) {
  const Flags settings = settled({});
  SizingPolicy policy(settings, 0);
  int64_t now = 0;
  policy.fullCollected({now, now}, 100 * kMB);
  collectYoung(policy, now, 0.08, 300 * kMB);
  EXPECT_EQ(policy.young().eden, 80 * kMB);
}

TEST(Sizing, EdenIsBypassedForStretchesThatTheHeapBounds) {
  const Flags settings = settled({});
  SizingPolicy policy(settings, 0);
  int64_t now = 0;
  collectYoung(policy, now, 0.5, 200 * kMB, 30 * kMB);
  EXPECT_EQ(policy.bypassBytes(), 50 * kMB);
  collectYoung(policy, now, 0.5, 2 * kGB, 8 * kMB);
  EXPECT_EQ(policy.bypassBytes(), 128 * kMB);
  policy.youngCollected({now, now}, 6 * kMB, 2 * kGB);
  EXPECT_EQ(policy.bypassBytes(), 0);
}

TEST(Sizing, EdenIsNotBypassedIfNothingIsToBePromotedByAge) {
  const Flags settings = settled({.MaxTenuringThreshold = 16});
  SizingPolicy policy(settings, 0);
  int64_t now = 0;
  collectYoung(policy, now, 0.5, kGB, 30 * kMB);
  EXPECT_EQ(policy.bypassBytes(), 0);
}

TEST(Sizing, OldKeepsItsFreeRatiosBetweenFloorAndCeiling) {
  const Flags settings = settled(heapOf(60 * kMB, 600 * kMB));
  SizingPolicy policy(settings, 0);
  auto capacityWith = [&, now = int64_t{0}](size_t used) mutable {
    now += kNanosPerSecond;
    policy.fullCollected({now, now}, used);
    return policy.old();
  };
  EXPECT_EQ(capacityWith(120 * kMB), 200 * kMB);
  EXPECT_EQ(capacityWith(90 * kMB), 200 * kMB);
  EXPECT_EQ(capacityWith(30 * kMB), 100 * kMB);
  EXPECT_EQ(capacityWith(kMB), 40 * kMB);
  EXPECT_EQ(capacityWith(390 * kMB), 400 * kMB);
}

TEST(Sizing, OldTakesMoreRoomAndKeepsItWhileFullCollectionsPress) {
  const Flags settings = settled({});
  SizingPolicy policy(settings, 0);
  auto capacityWith = [&, now = int64_t{0}](size_t used) mutable {
    now += kNanosPerSecond;
    policy.fullCollected({now - kNanosPerSecond / 2, now}, used);
    return policy.old();
  };
  EXPECT_EQ(capacityWith(30 * kMB), 100 * kMB);
  EXPECT_EQ(capacityWith(108 * kMB), 300 * kMB);
  EXPECT_EQ(capacityWith(450 * kMB), 1000 * kMB);
  EXPECT_EQ(capacityWith(kMB), 1000 * kMB);
}

TEST(Sizing, OldBorrowsFromYoungAndRepays) {
  const Flags settings = settled(heapOf(960 * kMB, 960 * kMB));
  SizingPolicy sizes(settings, 0);
  auto youngSize = [&] { return sizes.young().eden + 2 * sizes.young().survivor; };
  EXPECT_FALSE(sizes.lendToOld(897 * kMB));
  ASSERT_TRUE(sizes.lendToOld(800 * kMB));
  EXPECT_EQ(sizes.largestOld(), 880 * kMB);
  EXPECT_EQ(youngSize(), 80 * kMB);
  sizes.repayYoung(641 * kMB);
  EXPECT_EQ(sizes.largestOld(), 880 * kMB);
  sizes.repayYoung(640 * kMB);
  EXPECT_EQ(sizes.largestOld(), 640 * kMB);
  EXPECT_EQ(youngSize(), 320 * kMB);
}

TEST(Promotion, TheThresholdIsTheAgeAtWhichTheTotalPassesTheTarget) {
  const Flags settings;
  PromotionPolicy policy(settings);
  EXPECT_EQ(policy.tenuringThreshold(), 15);
  policy.youngCollected({0, 20, 30, 1}, 100, 0);
  EXPECT_EQ(policy.tenuringThreshold(), 3);
  policy.youngCollected({0, 20, 30}, 100, 0);
  EXPECT_EQ(policy.tenuringThreshold(), 15);
}

TEST(Promotion, AYoungCollectionIsRiskedIfPastPromotionsWouldFit) {
  const Flags settings;
  PromotionPolicy policy(settings);
  EXPECT_TRUE(policy.mayCollectYoung(1000, 0));
  policy.youngCollected({}, 100, 200);
  policy.youngCollected({}, 100, 400);
  // An average of 300, and three deviations of 50.
  EXPECT_TRUE(policy.mayCollectYoung(1000, 450));
  EXPECT_FALSE(policy.mayCollectYoung(1000, 449));
  EXPECT_TRUE(policy.mayCollectYoung(100, 100));
}

TEST(Promotion, NothingIsRiskedWithoutHandlePromotionFailure) {
  const Flags settings{.HandlePromotionFailure = false};
  EXPECT_FALSE(PromotionPolicy(settings).mayCollectYoung(1000, 999));
  EXPECT_TRUE(PromotionPolicy(settings).mayCollectYoung(1000, 1000));
}

TEST(Overhead, FiveFutileCollectionsInARowExceedTheLimit) {
  const Flags settings{.MaxHeapSize = 1000};
  OverheadLimit limit(settings);
  auto collect = [&, now = int64_t{0}](int count, int64_t percentOfTime, size_t room) mutable {
    for (int i = 0; i < count; i++) {
      now += 100;
      limit.fullCollected({now - percentOfTime, now}, room);
    }
  };
  collect(9, 97, 0);
  EXPECT_FALSE(limit.isNear());
  collect(4, 98, 19);
  collect(1, 100, 20);
  EXPECT_FALSE(limit.isNear());
  collect(4, 98, 19);
  EXPECT_TRUE(limit.isNear());
  EXPECT_FALSE(limit.isExceeded());
  collect(1, 98, 19);
  EXPECT_TRUE(limit.isExceeded());
}

class Idleness : public testing::Test {
 protected:
  /// Returns the number of the period in which the step is first taken, or 0.
  int periodsUntil(IdleStep step, size_t used, int processorPercent = 1, int collectionsPerPeriod = 0) {
    for (int period = 1; period <= 1000; period++) {
      now_ = {now_.nanos + 100, now_.processorNanos + processorPercent, now_.collections + collectionsPerPeriod, used};
      if (policy_.next(now_) == step) return period;
    }
    return 0;
  }

  Flags settings_ = heapOf(30 * kMB, 16 * kGB);
  ActivitySample now_{};
  IdlePolicy policy_{settings_, now_};
};

TEST_F(Idleness, ABusyProgramIsLeftAlone) {
  for (const IdleStep step : {IdleStep::kReleaseFreePages, IdleStep::kCollect}) {
    EXPECT_EQ(periodsUntil(step, kGB, 6), 0);
    EXPECT_EQ(periodsUntil(step, kGB, 1, 2), 0);
  }
  EXPECT_EQ(periodsUntil(IdleStep::kReleaseFreePages, kGB), 1);
  EXPECT_EQ(periodsUntil(IdleStep::kReleaseFreePages, kGB), 0);
}

TEST_F(Idleness, OnlyGrowthEarnsACollection) {
  EXPECT_EQ(periodsUntil(IdleStep::kCollect, kGB), 12);
  policy_.collected(now_);
  EXPECT_EQ(periodsUntil(IdleStep::kCollect, kGB + 200 * kMB), 0);
  EXPECT_EQ(periodsUntil(IdleStep::kCollect, 90 * kMB), 0);
  EXPECT_EQ(periodsUntil(IdleStep::kCollect, 200 * kMB), 1);
}

TEST_F(Idleness, ALargeHeapWaitsLonger) { EXPECT_EQ(periodsUntil(IdleStep::kCollect, 10 * kGB), 80); }

}  // namespace
}  // namespace siphon
