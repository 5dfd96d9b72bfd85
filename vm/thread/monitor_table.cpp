#include "vm/thread/monitor_table.h"

#include <bit>
#include <memory>
#include <mutex>
#include <vector>

#include "vm/thread/lock_bits.h"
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

  InflatedMonitor* find(const Object* object) {
    for (size_t i = lock_bits::markOf(object).load() >> mark::kHashShift;; i++) {
      InflatedMonitor* monitor = slot(i).load(std::memory_order_acquire);
      if (monitor == nullptr || monitor->object.get() == object) return monitor;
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

}  // namespace

InflatedMonitor* MonitorTable::find(const Object* object) {
  Index* index = monitors.index.load();
  return index != nullptr ? index->find(object) : nullptr;
}

InflatedMonitor& MonitorTable::inflate(Thread& thread, Object* object) {
  if (InflatedMonitor* found = find(object)) return *found;
  auto hash = static_cast<uint32_t>(identityHash(thread, object));

  std::lock_guard lock(monitors.mutex);
  if (InflatedMonitor* found = find(object)) return *found;
  InflatedMonitor& monitor = *monitors.all.emplace_back(std::make_unique<InflatedMonitor>(object, hash));
  if (monitors.ownedIndex != nullptr && monitors.ownedIndex->hasRoomFor(monitors.all.size())) {
    monitors.ownedIndex->add(monitor);
  } else {
    monitors.rebuildIndex(false);
  }
  return monitor;
}

void MonitorTable::deflateIdle() {
  size_t freed = std::erase_if(monitors.all, [](const auto& monitor) { return monitor->isIdle(); });
  if (freed > 0) monitors.rebuildIndex(true);
}

void MonitorTable::visitRoots(RootVisitor visit) {
  for (const auto& monitor : monitors.all) visit(&monitor->object);
}

}  // namespace siphon
