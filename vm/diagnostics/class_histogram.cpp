#include "vm/diagnostics/class_histogram.h"

#include <algorithm>
#include <vector>

#include "vm/diagnostics/heap_walk.h"
#include "vm/diagnostics/names.h"
#include "vm/heap/heap.h"
#include "vm/thread/safepoint.h"

namespace siphon {
namespace {

struct Tally {
  uint64_t instances = 0;
  uint64_t bytes = 0;
};

struct Row : Tally {
  std::string label;
};

std::vector<Row> countObjects(Thread& thread) {
  SafepointScope safepoint(thread, "ClassHistogram");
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

}  // namespace

std::string describeClassHistogram(Thread& thread, bool liveOnly) {
  if (liveOnly) Heap::collectFully(thread, GcCause::kHeapInspection);
  std::vector<Row> rows = countObjects(thread);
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

}  // namespace siphon
