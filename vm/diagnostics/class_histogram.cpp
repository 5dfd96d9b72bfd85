#include "vm/diagnostics/class_histogram.h"

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "vm/diagnostics/names.h"
#include "vm/heap/heap.h"
#include "vm/object/mirror.h"
#include "vm/thread/safepoint.h"

namespace siphon {
namespace {

struct Row {
  uint64_t instances = 0;
  uint64_t bytes = 0;
  std::string label;
};

std::vector<Row> countObjects(Thread& thread) {
  SafepointScope safepoint(thread, "ClassHistogram");
  std::unordered_map<const Class*, Row> rowOf;
  Heap::forEachObject([&](Object* object) {
    Row& row = rowOf[object->type()];
    row.instances++;
    row.bytes += objectSize(object, *object->type());
  });
  std::vector<Row> rows;
  for (auto& [type, row] : rowOf) {  // Named now, since a class may be unloaded after the safepoint.
    const std::string module = moduleLabel(*type);
    row.label = module.empty() ? printableName(*type) : fmt::format("{} ({})", printableName(*type), module);
    rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace

std::string describeClassHistogram(Thread& thread) {
  std::vector<Row> rows = countObjects(thread);
  std::sort(rows.begin(), rows.end(),
            [](const Row& a, const Row& b) { return a.bytes != b.bytes ? a.bytes > b.bytes : a.label < b.label; });
  std::string text = fmt::format(" num     #instances         #bytes  class name (module)\n{:-<55}\n", "");
  Row total;
  for (size_t i = 0; i < rows.size(); i++) {
    text += fmt::format("{:4}: {:13}  {:13}  {}\n", i + 1, rows[i].instances, rows[i].bytes, rows[i].label);
    total.instances += rows[i].instances;
    total.bytes += rows[i].bytes;
  }
  return text + fmt::format("Total {:13}  {:13}\n", total.instances, total.bytes);
}

}  // namespace siphon
