// Objects grow by words of 8 bytes, which split into halves as smaller fields need them. That leaves at most one gap
// each of 1, 2 and 4 bytes, and a subclass fills them. References go first, so that they lie side by side.
#include <algorithm>
#include <utility>
#include <vector>

#include "vm/heap/space.h"
#include "vm/runtime/loader/class_building.h"

namespace siphon {
namespace {

class FieldPlacer {
 public:
  explicit FieldPlacer(uint32_t start) : end_(start) {}
  explicit FieldPlacer(const Class& super) : end_(super.instanceSize) {
    std::copy_n(super.fieldGaps, kGapSizes, gaps_);
  }

  template <typename Filter>
  void place(std::span<Field> fields, Filter isWanted) {
    for (Field& field : fields) {
      if (isWanted(field) && field.type == BasicType::kReference) field.offset = take(sizeof(Ref));
    }
    for (Field& field : fields) {
      if (isWanted(field) && field.type != BasicType::kReference) {
        field.offset = take(classfile::sizeInBytes(field.type));
      }
    }
  }

  /// What is placed next shares no cache line with what is already there.
  void skipCacheLine() {
    end_ += kCacheLineSize;
    std::fill_n(gaps_, kGapSizes, 0);
  }

  uint32_t end() const { return end_; }
  void saveGaps(Class& type) const { std::copy_n(gaps_, kGapSizes, type.fieldGaps); }

 private:
  static constexpr int kGapSizes = 3;

  uint32_t take(uint32_t size) {
    if (size >= kObjectAlignment) return std::exchange(end_, end_ + size);
    uint32_t& gap = gaps_[size / 2];
    if (gap != 0) return std::exchange(gap, 0);
    const uint32_t offset = take(2 * size);
    gap = offset + size;
    return offset;
  }

  uint32_t end_;
  uint32_t gaps_[kGapSizes] = {};
};

/// The collector treats Reference.referent by itself.
bool isTraced(const Field& field) {
  if (field.isStatic() || field.type != BasicType::kReference) return false;
  return field.name() != "referent" || field.holder->name != "java/lang/ref/Reference";
}

std::span<const RefRun> findRefRuns(const Class& type, std::span<const RefRun> inherited) {
  if (std::none_of(type.fields.begin(), type.fields.end(), isTraced)) return inherited;
  std::vector<RefRun> runs(inherited.begin(), inherited.end());
  for (const Field& field : type.fields) {
    if (!isTraced(field)) continue;
    if (runs.empty() || runs.back().offset + runs.back().count * sizeof(Ref) != field.offset) {
      runs.push_back({field.offset, 0});
    }
    runs.back().count++;
  }
  const std::span<RefRun> kept = type.unit->makeArray<RefRun>(runs.size());
  std::copy(runs.begin(), runs.end(), kept.begin());
  return kept;
}

}  // namespace

void layOutInstanceFields(Class& type) {
  FieldPlacer placer = type.super != nullptr ? FieldPlacer(*type.super) : FieldPlacer(Object::kHeaderSize);
  placer.place(type.fields, [](const Field& field) { return !field.isStatic() && !field.isContended; });
  // These stay together, as no class of the library has two groups.
  const auto isApart = [](const Field& field) { return !field.isStatic() && field.isContended; };
  if (std::ranges::any_of(type.fields, isApart)) {
    placer.skipCacheLine();
    placer.place(type.fields, isApart);
    placer.skipCacheLine();
  }
  type.instanceSize = placer.end();
  placer.saveGaps(type);
  type.refRuns = findRefRuns(type, type.super != nullptr ? type.super->refRuns : std::span<const RefRun>());
}

uint32_t layOutStaticFields(Class& type, uint32_t start) {
  FieldPlacer placer(start);
  placer.place(type.fields, [](const Field& field) { return field.isStatic(); });
  const auto references = std::count_if(type.fields.begin(), type.fields.end(), [](const Field& field) {
    return field.isStatic() && field.type == BasicType::kReference;
  });
  type.staticRefs = {start, static_cast<uint32_t>(references)};
  return placer.end();
}

}  // namespace siphon
