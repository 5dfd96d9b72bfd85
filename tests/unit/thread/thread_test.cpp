// Handles, safepoints, monitors and parking, on objects that are only headers.
#include <gtest/gtest.h>

#include <functional>
#include <thread>
#include <utility>
#include <vector>

#include "vm/thread/lock_bits.h"
#include "vm/thread/monitor.h"
#include "vm/thread/monitor_table.h"
#include "vm/thread/parking.h"
#include "vm/thread/safepoint.h"

namespace siphon {
namespace {

class Threads : public testing::Test {
 protected:
  ~Threads() override {
    thread_.detach();
    MonitorTable::deflateIdle();
    releaseRegion(memory_);
  }

  Handle<> newObject() { return thread_.handle(reinterpret_cast<Object*>(memory_.begin) + objects_++); }
  static uint32_t lockBits(Handle<> object) { return *object->markAddress() & mark::kLockMask; }

  /// Runs `body` on that many new threads, and `meanwhile` on this one.
  void runOthers(int count, const std::function<void(Thread&)>& body, const std::function<void()>& meanwhile = [] {}) {
    std::vector<std::jthread> others(count);
    for (std::jthread& other : others) {
      other = std::jthread([&] {
        Thread& self = Thread::attach();
        body(self);
        self.detach();
      });
    }
    meanwhile();
    const StateScope blocked(thread_, ThreadState::kBlocked);
    others.clear();
  }

  int countRoots() {
    int count = 0;
    thread_.handles.visitRoots([&](Ref* /*slot*/) { count++; });
    return count;
  }

  Region memory_ = reserveRegion(kMB, kHeapPlacement);
  int objects_ = 0;
  Thread& thread_ = Thread::attach();
};

TEST_F(Threads, AScopeFreesItsHandlesAcrossChunks) {
  const Handle<> kept = newObject();
  Ref* last = nullptr;
  {
    const HandleScope scope(thread_);
    for (int i = 0; i < 1000; i++) last = newObject().slot();
    EXPECT_EQ(countRoots(), 1001);
  }
  EXPECT_EQ(countRoots(), 1);
  EXPECT_TRUE(thread_.handles.contains(kept.slot()));
  EXPECT_FALSE(thread_.handles.contains(last));
}

TEST_F(Threads, ReleasedLocalsAreReusedInAnyOrder) {
  const Object* object = newObject().get();
  Ref* const first = thread_.handles.pushLocal(object);
  Ref* previous = first;
  for (int i = 0; i < 10'000; i++) thread_.handles.release(std::exchange(previous, thread_.handles.pushLocal(object)));
  EXPECT_EQ(thread_.handles.position().top, first + 2);
}

TEST_F(Threads, AGlobalHandleKnowsItsKindUntilItIsReleased) {
  Ref* strong = GlobalHandles::addStrong(newObject().get());
  Ref* weak = GlobalHandles::addWeak(strong->get());
  EXPECT_TRUE(GlobalHandles::isStrong(strong) && !GlobalHandles::isWeak(strong));
  GlobalHandles::sweepWeak([](Ref* /*slot*/) { return false; });
  EXPECT_TRUE(GlobalHandles::isWeak(weak) && weak->isNull());
  GlobalHandles::release(strong);
  EXPECT_FALSE(GlobalHandles::isStrong(strong));
}

TEST_F(Threads, NoThreadRunsDuringASafepoint) {
  std::atomic<int> running = 0;
  runOthers(4, [&](Thread& self) {
    for (int i = 0; i < 300; i++) {
      running++;
      std::this_thread::yield();
      running--;
      self.poll();
      {
        const StateScope native(self, ThreadState::kInNative);
      }
      if (i % 10 != 0) continue;
      const SafepointScope outer(self, "test");
      const SafepointScope inner(self, "test");
      std::this_thread::yield();
      EXPECT_EQ(running, 0);
    }
  });
}

TEST_F(Threads, LocksNestInAnyOrderWithoutInflating) {
  const Handle<> first = newObject();
  const Handle<> second = newObject();
  for (const Handle<> object : {first, second, first}) monitorEnter(thread_, object);
  const int32_t hash = identityHash(thread_, first.get());
  EXPECT_EQ(lockBits(first), mark::kLocked);
  for (const Handle<> object : {first, first, second}) EXPECT_TRUE(monitorExit(thread_, object.get()));
  EXPECT_FALSE(monitorExit(thread_, first.get()));
  EXPECT_EQ(lockBits(first), mark::kUnlocked);
  EXPECT_EQ(identityHash(thread_, first.get()), hash);
}

TEST_F(Threads, TheLockStackGrowsAndIdleMonitorsDeflate) {
  std::vector<Handle<>> objects(200);
  for (Handle<>& object : objects) monitorEnter(thread_, object = newObject());
  EXPECT_EQ(MonitorTable::find(objects.front().get()), nullptr);
  EXPECT_EQ(monitorWait(thread_, objects.front(), 1), WaitResult::kDone);
  EXPECT_NE(MonitorTable::find(objects.front().get()), nullptr);
  for (const Handle<> object : objects) {
    EXPECT_EQ(monitorOwner(object.get()), &thread_);
    EXPECT_TRUE(monitorExit(thread_, object.get()));
    EXPECT_FALSE(holdsLock(thread_, object.get()));
  }
  MonitorTable::deflateIdle();
  EXPECT_EQ(lockBits(objects.front()), mark::kUnlocked);
  EXPECT_EQ(MonitorTable::find(objects.front().get()), nullptr);
}

TEST_F(Threads, MonitorsExcludeAcrossInflationAndDeflation) {
  const Handle<> lock = newObject();
  int count = 0;
  runOthers(4, [&](Thread& self) {
    for (int i = 0; i < 20'000; i++) {
      monitorEnter(self, lock);
      const int seen = count;
      if (i % 500 == 0) std::this_thread::yield();
      self.poll();
      count = seen + 1;
      monitorExit(self, lock.get());
      if (i % 1000 != 0) continue;
      const SafepointScope safepoint(self, "test");
      MonitorTable::deflateIdle();
    }
  });
  EXPECT_EQ(count, 80'000);
}

TEST_F(Threads, WaitersTakeTurnsAndKeepTheirHoldCounts) {
  const Handle<> lock = newObject();
  std::atomic<int> seats = 0;
  int turn = 0;
  runOthers(3, [&](Thread& self) {
    const int seat = seats++;
    monitorEnter(self, lock);
    monitorEnter(self, lock);
    for (int round = 0; round < 100; round++) {
      while (turn % 3 != seat) EXPECT_EQ(monitorWait(self, lock, 0), WaitResult::kDone);
      turn++;
      monitorNotify(self, lock.get(), true);
    }
    EXPECT_TRUE(monitorExit(self, lock.get()) && holdsLock(self, lock.get()));
    // Detaching releases the other hold.
  });
  EXPECT_EQ(turn, 300);
  EXPECT_EQ(monitorWait(thread_, lock, 1), WaitResult::kNotOwner);
}

TEST_F(Threads, AnObjectThatHasAMonitorIsLockedInItsHeader) {
  const Handle<> lock = newObject();
  monitorEnter(thread_, lock);
  EXPECT_EQ(monitorWait(thread_, lock, 1), WaitResult::kDone);
  EXPECT_NE(MonitorTable::find(lock.get()), nullptr);
  EXPECT_EQ(lockBits(lock), mark::kLocked);
  EXPECT_TRUE(monitorExit(thread_, lock.get()));
  EXPECT_EQ(lockBits(lock), mark::kUnlocked);
}

TEST_F(Threads, AContenderWakesThoughItsMarkIsWipedOut) {
  const Handle<> lock = newObject();
  bool wasInTime = false;
  for (int tries = 0; tries < 100 && !wasInTime; tries++) {
    *lock->markAddress() |= mark::kLocked;
    std::atomic<bool> hasEntered = false;
    runOthers(
        1,
        [&](Thread& self) {
          monitorEnter(self, lock);
          hasEntered = true;
        },
        [&] {
          while (lockBits(lock) != mark::kContended) std::this_thread::yield();
          // As the release in generated code may.
          lock_bits::change(lock.get(), mark::kContended, mark::kUnlocked);
          const Deadline patience = Deadline::afterMillis(100);
          while (!hasEntered && !patience.hasPassed()) std::this_thread::yield();
          wasInTime = hasEntered;
          // On a busy machine the mark may have stood for longer than it ever can in earnest. Then try again.
          monitorEnter(thread_, lock);
          lock_bits::markContended(lock.get());
          monitorExit(thread_, lock.get());
        });
  }
  EXPECT_TRUE(wasInTime);
}

TEST_F(Threads, APermitEndsOnePark) {
  unpark(thread_);
  unpark(thread_);
  park(thread_, false, 0);
  EXPECT_EQ(thread_.waited.count, 0);
  park(thread_, false, 1000);
  EXPECT_EQ(thread_.waited.count, 1);
  runOthers(1, [&](Thread& /*self*/) { unpark(thread_); }, [&] { park(thread_, false, INT64_MAX); });
}

}  // namespace
}  // namespace siphon
