#include "vm/thread/monitor_table.h"

#include <bit>
#include <memory>
#include <mutex>
#include <vector>

#include "vm/thread/monitor.h"

namespace siphon {
namespace {

/// An open-addressed index, at most half full, that is only added to.
class Index {
 public:
  Index(const std::vector<std::unique_ptr<InflatedMonitor>>& monitors, std::unique_ptr<Index> outgrown)
      : slots_(std::bit_ceil(4 * monitors.size() + kSmallest)), outgrown_(std::move(outgrown)) {
    for (const auto& monitor : monitors) add(*monitor);
  }

  bool hasRoomFor(size_t count) const { return 2 * count <= slots_.size(); }

  void add(InflatedMonitor& monitor) {
    size_t i = monitor.hash;
    while (slot(i) != nullptr) i++;
    slot(i).store(&monitor, std::memory_order_release);
  }

  InflatedMonitor& find(const Object* object) {
    for (size_t i = *object->markAddress() >> mark::kHashShift;; i++) {
      InflatedMonitor* monitor = slot(i).load(std::memory_order_acquire);
      if (monitor->object.get() == object) return *monitor;
    }
  }

 private:
  static constexpr size_t kSmallest = 64;

  std::atomic<InflatedMonitor*>& slot(size_t i) { return slots_[i & (slots_.size() - 1)]; }

  std::vector<std::atomic<InflatedMonitor*>> slots_;
  /// Other threads may be searching it until the next safepoint.
  std::unique_ptr<Index> outgrown_;
};

struct Monitors {
  void rebuildIndex(bool atSafepoint) {
    ownedIndex = std::make_unique<Index>(all, atSafepoint ? nullptr : std::move(ownedIndex));
    index = ownedIndex.get();
  }

  std::mutex mutex;
  std::vector<std::unique_ptr<InflatedMonitor>> all;
  std::unique_ptr<Index> ownedIndex;
  std::atomic<Index*> index = nullptr;
};

// Never destroyed: daemon threads run on while the process exits.
Monitors& monitors = *new Monitors;

bool isInflated(uint32_t word) { return (word & mark::kLockMask) == mark::kInflated; }

}  // namespace

InflatedMonitor& MonitorTable::find(const Object* object) { return monitors.index.load()->find(object); }

InflatedMonitor& MonitorTable::inflate(Thread& thread, Object* object) {
  std::atomic_ref markWord(*object->markAddress());
  if (isInflated(markWord)) return find(object);
  auto hash = static_cast<uint32_t>(identityHash(thread, object));

  std::lock_guard lock(monitors.mutex);
  uint32_t word = markWord;
  if (isInflated(word)) return find(object);
  InflatedMonitor& monitor = *monitors.all.emplace_back(std::make_unique<InflatedMonitor>(object, hash));
  if (monitors.ownedIndex != nullptr && monitors.ownedIndex->hasRoomFor(monitors.all.size())) {
    monitors.ownedIndex->add(monitor);
  } else {
    monitors.rebuildIndex(false);
  }
  do {
    monitor.setThinLocked((word & mark::kLockMask) == mark::kThinLocked);
  } while (!markWord.compare_exchange_weak(word, word | mark::kInflated));
  return monitor;
}

void MonitorTable::forEach(FunctionRef<void(InflatedMonitor&)> action) {
  std::lock_guard lock(monitors.mutex);
  for (const auto& monitor : monitors.all) action(*monitor);
}

void MonitorTable::deflateIdle() {
  size_t freed = std::erase_if(monitors.all, [](const auto& monitor) {
    if (!monitor->isIdle()) return false;
    *monitor->object.get()->markAddress() &= ~mark::kLockMask;
    return true;
  });
  if (freed > 0) monitors.rebuildIndex(true);
}

void MonitorTable::visitRoots(RootVisitor visit) {
  for (const auto& monitor : monitors.all) visit(&monitor->object);
}

}  // namespace siphon
