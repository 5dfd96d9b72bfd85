#include "vm/code/safepoint_info.h"

#include <algorithm>
#include <cstring>
#include <string_view>

// Records are runs of numbers, and of whole addresses.
//
//   roots:   count, slot...
//   scope:   caller, method, bci, values (locals), values (stack), values (locks), [skipped locks], count, object...
//   object:  class, length, value (box cache), count, (offset, type, value)...
//   values:  count, value...
//   value:   payload << 5 | width << 3 | kind; a constant's payload follows as a number of its own, and so
//            does addend << 1 | width, which a width of 3 announces
namespace siphon {
namespace {

constexpr int kWidthShift = 3;
constexpr int kPayloadShift = 5;
constexpr uint64_t kWidthWithAddend = 3;

class Decoder : public NumberReader {
 public:
  using NumberReader::NumberReader;

  template <typename T>
  T* pointer() {
    return whole<Compact<T>>();
  }

  ValueLocation value() {
    auto tag = number<uint64_t>();
    auto kind = static_cast<ValueLocation::Kind>(tag & 7);
    uint64_t width = tag >> kWidthShift & 3;
    auto payload =
        static_cast<int64_t>(kind == ValueLocation::Kind::kConstant ? number<uint64_t>() : tag >> kPayloadShift);
    if (width != kWidthWithAddend) return {kind, static_cast<ValueLocation::Width>(width), payload};
    const auto addend = number<uint64_t>();
    return {kind, static_cast<ValueLocation::Width>(addend & 1), payload, static_cast<int32_t>(addend >> 1)};
  }

  std::vector<ValueLocation> values() {
    std::vector<ValueLocation> locations(number());
    for (ValueLocation& location : locations) location = value();
    return locations;
  }

  std::vector<VirtualObject> objects() {
    std::vector<VirtualObject> objects(number());
    for (VirtualObject& object : objects) {
      object.type = pointer<Class>();
      object.length = number<int32_t>();
      object.boxCache = value();
      object.stores.resize(number());
      for (VirtualObject::Store& store : object.stores) {
        store = {number(), number<BasicType>(), value()};
      }
    }
    return objects;
  }
};

}  // namespace

void SafepointWriter::address(const void* metadata) {
  relocations_.push_back({Relocation::Kind::kMetadata, static_cast<uint32_t>(out_.bytes.size()), metadata});
  out_.whole(compactAddress(metadata));
}

void SafepointWriter::value(const ValueLocation& location) {
  uint64_t width = location.addend != 0 ? kWidthWithAddend : static_cast<uint64_t>(location.width);
  uint64_t tag = static_cast<uint64_t>(location.kind) | width << kWidthShift;
  bool isConstant = location.kind == ValueLocation::Kind::kConstant;
  out_.number(isConstant ? tag : tag | location.payload << kPayloadShift);
  if (isConstant) out_.number(location.payload);
  if (location.addend != 0)
    out_.number(uint64_t{static_cast<uint32_t>(location.addend)} << 1 | static_cast<uint64_t>(location.width));
}

void SafepointWriter::values(std::span<const ValueLocation> locations) {
  out_.number(locations.size());
  for (const ValueLocation& location : locations) value(location);
}

uint32_t SafepointWriter::addRoots(std::span<const uint32_t> referenceSlots) {
  if (referenceSlots.empty()) return 0;
  size_t start = out_.bytes.size();
  out_.numbers(referenceSlots);
  return share(start);
}

uint32_t SafepointWriter::addScope(uint32_t caller, const Scope& scope, std::span<const VirtualObject> objects) {
  size_t start = out_.bytes.size();
  out_.number(caller);
  address(scope.method);
  out_.number(scope.bci);
  values(scope.locals);
  values(scope.stack);
  values(scope.locks);
  if (!scope.locks.empty()) out_.number(scope.skippedLocks);
  out_.number(objects.size());
  for (const VirtualObject& object : objects) {
    address(object.type);
    out_.number(object.length);
    value(object.boxCache);
    out_.number(object.stores.size());
    for (const VirtualObject::Store& store : object.stores) {
      out_.number(store.offset);
      out_.number(static_cast<uint64_t>(store.type));
      value(store.value);
    }
  }
  return share(start);
}

uint32_t SafepointWriter::share(size_t start) {
  auto text = [this](Record record) {
    return std::string_view(reinterpret_cast<const char*>(out_.bytes.data()) + record.offset, record.size);
  };
  Record added{static_cast<uint32_t>(start), static_cast<uint32_t>(out_.bytes.size() - start)};
  Record& earlier = recent_[std::hash<std::string_view>()(text(added)) % recent_.size()];
  if (text(earlier) == text(added)) {
    out_.bytes.resize(start);
    while (!relocations_.empty() && relocations_.back().offset >= start) relocations_.pop_back();
  } else {
    earlier = added;
  }
  return earlier.offset;
}

FrameState decodeFrameState(const uint8_t* data, const SafepointInfo& info) {
  FrameState state;
  for (uint32_t offset = info.stateOffset; offset != 0;) {
    Decoder in(data + offset);
    offset = in.number();
    Scope& scope =
        state.scopes.emplace_back(Scope{in.pointer<Method>(), in.number<int>(), in.values(), in.values(), in.values()});
    if (!scope.locks.empty()) scope.skippedLocks = in.number<uint32_t>();
    if (state.scopes.size() == 1) state.objects = in.objects();
  }
  std::reverse(state.scopes.begin(), state.scopes.end());
  return state;
}

void forEachReferenceSlot(const uint8_t* data, const SafepointInfo& info, FunctionRef<void(uint32_t slot)> action) {
  Decoder in(data + info.rootsOffset);
  for (uint64_t count = in.number(); count > 0; count--) action(in.number());
}

}  // namespace siphon
