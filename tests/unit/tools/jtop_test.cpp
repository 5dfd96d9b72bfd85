#include <gtest/gtest.h>

#include "tools/jtop/findings.h"

namespace siphon::tools::jtop {
namespace {

constexpr uint64_t kMb = 1 << 20;

/// A made-up VM, read once a second: eden of 30 MB, survivor spaces of 4 MB, and up to 100 MB of old.
class MadeUpVm : public testing::Test {
 protected:
  MadeUpVm() {
    now.collector = Collector::kSerial;
    now.eden = Space{0, 30 * kMb};
    now.survivors = Space{kMb, 4 * kMb};
    now.old = Space{10 * kMb, 100 * kMb};
    now.oldMax = 100 * kMb;
    second();
  }

  void second(std::string_view cause = "Allocation Failure") {
    now.uptime++;
    history.add(now, cause);
  }
  void idle(int seconds) {
    while (seconds-- > 0) second();
  }
  void youngGc(uint64_t promotedMb = 0) {
    now.counts.young++;
    now.old->used += promotedMb * kMb;
    second();
  }
  void collectOld(int64_t GcCounts::* kind, std::initializer_list<uint64_t> leftMb) {
    for (uint64_t left : leftMb) {
      youngGc(5);
      now.counts.*kind += 1;
      now.old->used = left * kMb;
      second();
    }
  }
  void loadClasses(int seconds, int eachSecond, int unloadedEachSecond = 0) {
    for (int i = 0; i < seconds; i++) {
      now.loadedClasses += eachSecond;
      now.unloadedClasses += unloadedEachSecond;
      if (i % 5 == 0) now.counts.full++;
      second();
    }
  }
  std::string found() const {
    std::string ids;
    for (const Finding& finding : diagnose(history, 7)) ids += finding.id;
    return ids;
  }
  Finding first() const { return diagnose(history, 7).at(0); }

  Reading now;
  History history;
};

TEST_F(MadeUpVm, ASawToothInOldIsHealthy) {
  collectOld(&GcCounts::full, {20, 21, 20, 22, 21, 22, 20, 21});
  EXPECT_EQ(found(), "");
}

TEST_F(MadeUpVm, OldRisingAfterThreeFullCollectionsIsALeak) {
  collectOld(&GcCounts::full, {20, 30});
  EXPECT_EQ(found(), "");
  collectOld(&GcCounts::full, {40});
  EXPECT_EQ(first().evidence, "Full collections left 20.0M, then 30.0M, then 40.0M of at most 100M, within 4s.");
  EXPECT_TRUE(first().advice.starts_with("jheap 7 "));
}

TEST_F(MadeUpVm, ACacheThatHasFilledIsNoLeak) {
  collectOld(&GcCounts::full, {20, 30, 40, 40, 40});
  EXPECT_EQ(found(), "leak");
  idle(31);
  EXPECT_EQ(found(), "");
  collectOld(&GcCounts::full, {40, 40});
  EXPECT_EQ(found(), "");
}

TEST_F(MadeUpVm, FullCollectionsHoursApartStillShowALeak) {
  for (uint64_t left : {20, 30, 40}) {
    now.uptime += 7200;
    collectOld(&GcCounts::full, {left});
  }
  EXPECT_EQ(found(), "leak");
}

TEST_F(MadeUpVm, ConcurrentCyclesAreJudgedByTheirLowestPoints) {
  collectOld(&GcCounts::concurrent, {20, 50, 70, 20, 90, 21});
  EXPECT_EQ(found(), "");
  collectOld(&GcCounts::concurrent, {60, 35, 80, 45, 90, 40, 75, 55, 90, 60, 85, 65});
  EXPECT_EQ(found(), "leak");
}

TEST_F(MadeUpVm, TheWarmUpOfAConcurrentCollectorIsNoLeak) {
  now.collector = Collector::kShenandoah;
  collectOld(&GcCounts::concurrent, {5, 8, 10, 13, 16, 20, 30, 31, 30});
  EXPECT_EQ(found(), "");
}

TEST_F(MadeUpVm, ZgcShowsWhatIsLeftOnlyWithGenerations) {
  now.collector = Collector::kZ;
  idle(20);
  now.eden.reset();
  collectOld(&GcCounts::concurrent, {10, 20, 30, 40, 50, 60, 70, 80, 90});
  EXPECT_EQ(found(), "");
  now.eden = Space{};
  collectOld(&GcCounts::concurrent, {10, 20, 30, 40, 50, 60, 70, 80, 90});
  EXPECT_EQ(found(), "leak");
}

TEST_F(MadeUpVm, TimeInGcNeedsMoreThanOneLongPause) {
  now.pausedSeconds += 0.9;
  youngGc();
  EXPECT_EQ(found(), "");
  for (int i = 0; i < 9; i++) {
    now.pausedSeconds += 0.3;
    youngGc();
  }
  EXPECT_EQ(first().evidence, "The program was paused for 36% of the last 10s, with 10 young and 0 full collections.");
  collectOld(&GcCounts::full, {95});
  EXPECT_TRUE(first().advice.starts_with("The heap is nearly full"));
  idle(30);
  EXPECT_EQ(found(), "");
}

TEST_F(MadeUpVm, AConcurrentCollectorThatNeverRestsTakesTooMuchTime) {
  now.collector = Collector::kZ;
  for (int i = 0; i < 10; i++) {
    now.isCollecting = i % 2 == 0;
    second();
  }
  EXPECT_EQ(found(), "");
  now.isCollecting = true;
  idle(30);
  EXPECT_EQ(found(), "gc-time");
}

TEST_F(MadeUpVm, PromotionIsOverflowOnlyIfSurvivorsAreFullAndItIsLarge) {
  for (int i = 0; i < 5; i++) youngGc(10);
  now.survivors->used = now.survivors->capacity;
  for (int i = 0; i < 5; i++) youngGc(1);
  EXPECT_EQ(found(), "");
  idle(61);
  for (int i = 0; i < 5; i++) youngGc(10);
  EXPECT_EQ(first().evidence, "50.0M of 150M allocated went to old while the survivor space of 4.0M was full.");
}

TEST_F(MadeUpVm, SiphonsOwnCountersAreBelieved) {
  now.promoted = {{0, 0, 0, 0, 0}};
  now.systemGcs = 0;
  second();
  for (int i = 0; i < 5; i++) {
    (*now.promoted)[kOverflowRule] += 10 * kMb;
    youngGc();
  }
  EXPECT_EQ(found(), "overflow");
  now.systemGcs = 3;
  youngGc();
  EXPECT_EQ(found(), "overflowsystem-gc");
}

TEST_F(MadeUpVm, ClassesLoadedAtTheStartOrInABurstAreHealthy) {
  loadClasses(50, 400);
  EXPECT_EQ(found(), "");
  idle(60);
  loadClasses(5, 1000);
  EXPECT_EQ(found(), "");
}

TEST_F(MadeUpVm, ClassesThatAreUnloadedAreHealthy) {
  loadClasses(100, 2000, 1900);
  EXPECT_EQ(found(), "");
}

TEST_F(MadeUpVm, ClassesThatPileUpAreFound) {
  loadClasses(120, 20);
  EXPECT_EQ(found(), "metaspace");
}

TEST_F(MadeUpVm, TheLastCauseCountsOnlyWithANewCollection) {
  for (int calls = 1; calls <= 3; calls++) {
    EXPECT_EQ(found(), "");
    now.counts.full++;
    for (int i = 0; i < 4; i++) second("System.gc()");
  }
  EXPECT_EQ(first().evidence, "At least 3 calls in 12s each forced a collection of the whole heap.");
}

TEST_F(MadeUpVm, AllocationCountsEachFillingOfEdenOnce) {
  now.eden->used = 20 * kMb;
  second();
  now.counts.young = 2;
  now.isCollecting = true;  // The count is ahead of the spaces.
  second();
  now.isCollecting = false;
  now.eden->used = 6 * kMb;
  second();
  EXPECT_EQ(history.allocationRate(10), 22.0 * kMb);
  EXPECT_EQ(history.collections().size(), 1U);
}

TEST_F(MadeUpVm, TheHistoryIsBounded) {
  for (int i = 0; i < 1000; i++) collectOld(&GcCounts::full, {20});
  EXPECT_EQ(history.watchedSeconds(), History::kKeptSeconds);
  EXPECT_EQ(history.floors().size(), History::kKeptFloors);
}

Reading captured(const std::string& name) {
  return Reading::of(CounterSource::ofPath(SIPHON_CAPTURES "/" + name + ".perf").read(), 1);
}

TEST(Reading, TakesEachCollectorsCountersForWhatTheyMean) {
  Reading shenandoah = captured("jdk17-shenandoah");
  EXPECT_EQ(shenandoah.counts.full, 0);
  EXPECT_EQ(shenandoah.counts.concurrent, 160);
  EXPECT_LT(shenandoah.pausedSeconds, 0.05);  // Its collector's own counter says 0.21 s.
  EXPECT_FALSE(shenandoah.eden);
  EXPECT_EQ(captured("jdk25-zgc").old->capacity, 128 * kMb);
  EXPECT_EQ(captured("jdk8-cms").counts.concurrent, 4);
  EXPECT_EQ(captured("jdk17-g1").survivors->capacity, 5 * kMb);
  EXPECT_EQ(captured("jdk17-g1").counts.full, 2);
}

TEST(Units, StayShort) {
  EXPECT_EQ(sizeText(0), "0K");
  EXPECT_EQ(sizeText(1023 * 1024), "1.0M");
  EXPECT_EQ(sizeText(99.97 * kMb), "100M");
  EXPECT_EQ(durationText(3725), "1h02m");
}

}  // namespace
}  // namespace siphon::tools::jtop
