#include "vm/diagnostics/class_histogram.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <vector>

#include "vm/diagnostics/heap_walk.h"
#include "vm/diagnostics/names.h"
#include "vm/diagnostics/process_copy.h"
#include "vm/heap/heap.h"
#include "vm/thread/safepoint.h"

namespace siphon {
namespace {

/// A smaller heap is counted in a few milliseconds, which a fork would not save.
constexpr size_t kSmallestCopiedHeap = 64 * kMB;
constexpr const char* kPauseName = "ClassHistogram";

struct Tally {
  uint64_t instances = 0;
  uint64_t bytes = 0;
};

struct Row : Tally {
  std::string label;
};

/// At a safepoint.
std::vector<Row> countObjects() {
  ClassTable<Tally> tallies;
  walkHeap([&](const Object* /*object*/, const Class& type, size_t bytes) {
    Tally& tally = tallies[type];
    tally.instances++;
    tally.bytes += bytes;
  });
  std::vector<Row> rows;
  tallies.forEach([&](const Class& type, const Tally& tally) {  // A class may be unloaded after the safepoint.
    const std::string module = moduleLabel(type);
    rows.push_back({tally, module.empty() ? printableName(type) : fmt::format("{} ({})", printableName(type), module)});
  });
  return rows;
}

std::string formatTable(std::vector<Row> rows) {
  std::sort(rows.begin(), rows.end(),
            [](const Row& a, const Row& b) { return a.bytes != b.bytes ? a.bytes > b.bytes : a.label < b.label; });
  std::string text = fmt::format(" num     #instances         #bytes  class name (module)\n{:-<55}\n", "");
  Tally total;
  for (size_t i = 0; i < rows.size(); i++) {
    text += fmt::format("{:4}: {:13}  {:13}  {}\n", i + 1, rows[i].instances, rows[i].bytes, rows[i].label);
    total.instances += rows[i].instances;
    total.bytes += rows[i].bytes;
  }
  return text + fmt::format("Total {:13}  {:13}\n", total.instances, total.bytes);
}

std::vector<Row> countInPause(Thread& thread) {
  const SafepointScope safepoint(thread, kPauseName);
  return countObjects();
}

/// The table travels through `file`. Empty if the copy could not do it.
std::string countInCopy(Thread& thread, int file) {
  ProcessCopy copy;
  auto count = [&] {
    const std::string table = formatTable(countObjects());
    return write(file, table.data(), table.size()) == std::ssize(table) ? 0 : EIO;
  };
  if (const SafepointScope safepoint(thread, kPauseName); !copy.start(file, count)) return {};
  const StateScope blocked(thread, ThreadState::kBlocked);
  if (copy.finish() != 0) return {};
  std::string table(lseek(file, 0, SEEK_END), '\0');
  return pread(file, table.data(), table.size(), 0) == std::ssize(table) ? table : "";
}

}  // namespace

std::string describeClassHistogram(Thread& thread, bool liveOnly) {
  if (liveOnly) Heap::collectFully(thread, GcCause::kHeapInspection);
  const bool isWorthCopying = takeHeapSnapshot().used() >= kSmallestCopiedHeap && ProcessCopy::isAffordable();
  std::string table;
  if (const int file = isWorthCopying ? memfd_create("histogram", MFD_CLOEXEC) : -1; file >= 0) {
    table = countInCopy(thread, file);
    close(file);
  }
  return table.empty() ? formatTable(countInPause(thread)) : table;
}

}  // namespace siphon
