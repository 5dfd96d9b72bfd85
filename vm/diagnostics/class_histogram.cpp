#include "vm/diagnostics/class_histogram.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <vector>

#include "vm/diagnostics/heap_walk.h"
#include "vm/diagnostics/names.h"
#include "vm/diagnostics/process_copy.h"
#include "vm/heap/heap_pause.h"

namespace siphon {
namespace {

/// A smaller heap is counted in a few milliseconds, which a fork would not save.
constexpr size_t kSmallestCopiedHeap = 64 * kMB;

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

/// At a safepoint. Returns the file in which the copy leaves its table, or -1 if there is no copy.
int startCounting(ProcessCopy& copy) {
  if (takeHeapSnapshot().used() < kSmallestCopiedHeap || !ProcessCopy::isAffordable()) return -1;
  const int file = memfd_create("histogram", MFD_CLOEXEC);
  auto count = [&] {
    const std::string table = formatTable(countObjects());
    return write(file, table.data(), table.size()) == std::ssize(table) ? 0 : EIO;
  };
  if (file < 0 || copy.start(file, count)) return file;
  close(file);
  return -1;
}

/// Closes the file. Empty if the copy has failed.
std::string awaitTable(Thread& thread, ProcessCopy& copy, int file) {
  const StateScope blocked(thread, ThreadState::kBlocked);
  std::string table(copy.finish() == 0 ? lseek(file, 0, SEEK_END) : 0, '\0');
  if (pread(file, table.data(), table.size(), 0) != std::ssize(table)) table.clear();
  close(file);
  return table;
}

std::string makeTable(Thread& thread, GcCause cause, bool mayCopy) {
  ProcessCopy copy;
  int file = -1;
  std::vector<Row> rows;
  inHeapPause(thread, "ClassHistogram", cause, [&] {
    if (mayCopy) file = startCounting(copy);
    if (file < 0) rows = countObjects();
  });
  return file < 0 ? formatTable(std::move(rows)) : awaitTable(thread, copy, file);
}

}  // namespace

std::string describeClassHistogram(Thread& thread, bool liveOnly) {
  const GcCause cause = liveOnly ? GcCause::kHeapInspection : GcCause::kNone;
  const std::string table = makeTable(thread, cause, true);
  return table.empty() ? makeTable(thread, cause, false) : table;
}

}  // namespace siphon
