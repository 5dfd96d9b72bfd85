#include "vm/code/safepoint_info.h"

#include <algorithm>
#include <cstring>
#include <string_view>

// Records are runs of LEB128 numbers.
//
//   roots:   count, slot...
//   scope:   caller, method, bci, values (locals), values (stack), values (locks), count, object...
//   object:  class, length, value (box cache), count, (offset, type, value)...
//   values:  count, value...
//   value:   payload << 5 | width << 3 | kind; a constant's payload follows as a number of its own
namespace siphon {
namespace {

constexpr int kWidthShift = 3;
constexpr int kPayloadShift = 5;

class Encoder {
 public:
  explicit Encoder(std::vector<uint8_t>& bytes) : bytes_(bytes) {}

  void number(uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes_.push_back(static_cast<uint8_t>(value | 0x80));
    bytes_.push_back(static_cast<uint8_t>(value));
  }

  void value(const ValueLocation& location) {
    uint64_t tag = static_cast<uint64_t>(location.kind) | static_cast<uint64_t>(location.width) << kWidthShift;
    bool isConstant = location.kind == ValueLocation::Kind::kConstant;
    number(isConstant ? tag : tag | location.payload << kPayloadShift);
    if (isConstant) number(location.payload);
  }

  void values(std::span<const ValueLocation> locations) {
    number(locations.size());
    for (const ValueLocation& location : locations) value(location);
  }

 private:
  std::vector<uint8_t>& bytes_;
};

class Decoder {
 public:
  explicit Decoder(const uint8_t* bytes) : next_(bytes) {}

  uint64_t number() {
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      uint8_t byte = *next_++;
      value |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
  }

  template <typename T>
  T* pointer() {
    return reinterpret_cast<T*>(number());
  }

  ValueLocation value() {
    uint64_t tag = number();
    auto kind = static_cast<ValueLocation::Kind>(tag & 7);
    auto width = static_cast<ValueLocation::Width>(tag >> kWidthShift & 3);
    return {kind, width,
            static_cast<int64_t>(kind == ValueLocation::Kind::kConstant ? number() : tag >> kPayloadShift)};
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
      object.length = static_cast<int32_t>(number());
      object.boxCache = value();
      object.stores.resize(number());
      for (VirtualObject::Store& store : object.stores) {
        store = {static_cast<uint32_t>(number()), static_cast<BasicType>(number()), value()};
      }
    }
    return objects;
  }

 private:
  const uint8_t* next_;
};

}  // namespace

InlineFrame::InlineFrame(const uint8_t* data, uint32_t offset) : data_(data) {
  Decoder in(data + offset);
  callerOffset_ = in.number();
  method_ = in.pointer<Method>();
  bci_ = static_cast<int>(in.number());
}

std::optional<InlineFrame> InlineFrame::caller() const {
  if (callerOffset_ == 0) return std::nullopt;
  return InlineFrame(data_, callerOffset_);
}

uint32_t SafepointWriter::addRoots(std::span<const uint32_t> referenceSlots) {
  if (referenceSlots.empty()) return 0;
  size_t start = data_.size();
  Encoder out(data_);
  out.number(referenceSlots.size());
  for (uint32_t slot : referenceSlots) out.number(slot);
  return share(start);
}

uint32_t SafepointWriter::addScope(uint32_t caller, const Scope& scope, std::span<const VirtualObject> objects) {
  size_t start = data_.size();
  Encoder out(data_);
  out.number(caller);
  out.number(compactAddress(scope.method));
  out.number(scope.bci);
  out.values(scope.locals);
  out.values(scope.stack);
  out.values(scope.locks);
  out.number(objects.size());
  for (const VirtualObject& object : objects) {
    out.number(compactAddress(object.type));
    out.number(object.length);
    out.value(object.boxCache);
    out.number(object.stores.size());
    for (const VirtualObject::Store& store : object.stores) {
      out.number(store.offset);
      out.number(static_cast<uint64_t>(store.type));
      out.value(store.value);
    }
  }
  return share(start);
}

uint32_t SafepointWriter::share(size_t start) {
  auto text = [this](Record record) {
    return std::string_view(reinterpret_cast<const char*>(data_.data()) + record.offset, record.size);
  };
  Record added{static_cast<uint32_t>(start), static_cast<uint32_t>(data_.size() - start)};
  Record& earlier = recent_[std::hash<std::string_view>()(text(added)) % recent_.size()];
  if (text(earlier) == text(added)) {
    data_.resize(start);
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
    state.scopes.push_back(
        {in.pointer<Method>(), static_cast<int>(in.number()), in.values(), in.values(), in.values()});
    if (state.scopes.size() == 1) state.objects = in.objects();
  }
  std::reverse(state.scopes.begin(), state.scopes.end());
  return state;
}

InlineFrame innermostFrame(const uint8_t* data, const SafepointInfo& info) { return {data, info.stateOffset}; }

void forEachReferenceSlot(const uint8_t* data, const SafepointInfo& info, FunctionRef<void(uint32_t slot)> action) {
  Decoder in(data + info.rootsOffset);
  for (uint64_t count = in.number(); count > 0; count--) action(in.number());
}

}  // namespace siphon
