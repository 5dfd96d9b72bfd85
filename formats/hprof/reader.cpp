#include "formats/hprof/reader.h"

#include <fmt/core.h>

namespace siphon::hprof {
namespace {

/// A VM's texts are names, which have 16-bit lengths.
constexpr uint32_t kMaxTextRecord = 1 << 17;

}  // namespace

Reader::Reader(int descriptor, Input::Progress progress) : input_(descriptor, std::move(progress)) {
  for (const char expected : kMagic.substr(0, kMagic.size() - 1)) {
    if (input_.isAtEnd() || *input_.take(1) != expected) throw Damage("it does not start with JAVA PROFILE 1.0");
  }
  const auto version = static_cast<char>(*input_.take(1));
  if ((version != '1' && version != '2') || *input_.take(1) != 0) throw Damage("its version is not 1.0.1 or 1.0.2");
  idSize_ = u4();
  if (idSize_ != 4 && idSize_ != 8) throw Damage(fmt::format("its ids have {} bytes", idSize_));
  input_.skip(8);
  valuesEnd_ = input_.offset();
}

void Reader::seek(Position position) {
  input_.seek(position.offset);
  valuesEnd_ = position.offset;
  segmentEnd_ = position.segmentEnd;
}

void Reader::reject(std::string_view what) const {
  throw Damage(fmt::format("it has {} before byte {}", what, input_.offset()));
}

Type Reader::type() {
  const auto read = static_cast<Type>(*input_.take(1));
  if (read != Type::kObject && (read < Type::kBoolean || read > Type::kLong)) reject("an unknown type");
  return read;
}

std::optional<Object> Reader::next(Catalog* catalog) {
  skipValues();
  while (input_.offset() < segmentEnd_ || enterSegment(catalog)) {
    const auto kind = static_cast<HeapTag>(*input_.take(1));
    if (kind == HeapTag::kInstance) {
      const uint8_t* head = input_.take(2 * idSize_ + 8);
      const uint32_t size = decode(head + 2 * idSize_ + 4, 4);
      return withValues({kind, decode(head, idSize_), decode(head + idSize_ + 4, idSize_), size}, size);
    }
    if (kind == HeapTag::kObjectArray || kind == HeapTag::kPrimitiveArray) {
      const WideId array = id();
      const uint32_t length = decode(input_.take(8) + 4, 4);
      if (kind == HeapTag::kObjectArray) return withValues({kind, array, id(), length}, uint64_t{length} * idSize_);
      const Type element = type();
      if (element == Type::kObject) reject("a primitive array of objects");
      return withValues({kind, array, static_cast<WideId>(element), length}, uint64_t{length} * sizeOf(element));
    }
    if (kind == HeapTag::kClass) return withValues(readClass(catalog), 0);
    const Catalog::Root root = readRoot(kind);
    if (catalog != nullptr) catalog->roots.push_back(root);
  }
  return std::nullopt;
}

Object Reader::withValues(const Object& object, uint64_t size) {
  valuesEnd_ = input_.offset() + size;
  if (valuesEnd_ > segmentEnd_) reject("an object that is longer than its segment");
  return object;
}

/// Reads up to the next segment that is not empty.
bool Reader::enterSegment(Catalog* catalog) {
  while (!input_.isAtEnd()) {
    const uint8_t* header = input_.take(kRecordHeaderSize);
    const auto tag = static_cast<Tag>(*header);
    const uint32_t length = decode(header + 5, 4);
    const uint64_t end = input_.offset() + length;
    if (tag < Tag::kText || tag > Tag::kHeapEnd) reject("an unknown record");
    if (tag == Tag::kHeapEnd) return false;
    if (tag == Tag::kHeapSegment || tag == Tag::kWholeHeap) {
      isHeapComplete_ = tag == Tag::kWholeHeap;
      segmentEnd_ = end;
      if (length > 0) return true;
    }
    if (catalog != nullptr) readRecord(tag, length, *catalog);
    if (input_.offset() > end) reject("a record that is too short");
    input_.skip(end - input_.offset());
  }
  if (!isHeapComplete_) throw Damage(fmt::format("it is cut short at byte {}", input_.offset()));
  return false;
}

void Reader::readRecord(Tag tag, uint32_t length, Catalog& catalog) {
  if (tag == Tag::kText) {
    if (length < idSize_ || length > kMaxTextRecord) reject("a name of impossible length");
    const WideId text = id();
    const size_t size = length - idSize_;
    catalog.texts[text] = std::string(reinterpret_cast<const char*>(input_.take(size)), size);
  } else if (tag == Tag::kLoadClass) {
    const uint32_t serial = u4();
    const WideId loaded = catalog.classesBySerial[serial] = id();
    input_.skip(4);
    catalog.classNames[loaded] = id();
  } else if (tag == Tag::kFrame) {
    const WideId frame = id();
    const WideId method = id();
    input_.skip(2 * idSize_);
    catalog.frames[frame] = {method, u4()};
  } else if (tag == Tag::kTrace) {
    std::vector<WideId>& trace = catalog.traces[u4()];
    input_.skip(4);
    const uint32_t count = u4();
    if (count > length / idSize_) reject("a trace that is longer than its record");
    for (uint32_t i = 0; i < count; i++) trace.push_back(id());
  }
}

Catalog::Root Reader::readRoot(HeapTag kind) {
  switch (kind) {
    case HeapTag::kOtherRoot:
    case HeapTag::kClassRoot:
    case HeapTag::kMonitorRoot:
      return {kind, id()};
    case HeapTag::kGlobalRoot:
      return {kind, decode(input_.take(2 * idSize_), idSize_)};
    case HeapTag::kNativeStackRoot:
    case HeapTag::kThreadBlockRoot:
      return {kind, id(), u4()};
    case HeapTag::kLocalRoot:
    case HeapTag::kFrameRoot:
    case HeapTag::kThreadRoot:
      return {kind, id(), u4(), u4()};
    default:
      reject("an unknown kind of object");
  }
}

Object Reader::readClass(Catalog* catalog) {
  const WideId self = id();
  input_.skip(4);
  Catalog::Class read{id(), id(), id(), id(), {}, {}};
  input_.skip(2 * idSize_ + 4);
  for (uint64_t constants = input_.number(2); constants > 0; constants--) {
    input_.skip(2);
    input_.skip(valueSize(type()));
  }
  for (uint64_t count = input_.number(2); count > 0; count--) {
    Catalog::Field& field = read.statics.emplace_back(Catalog::Field{id(), type(), 0});
    field.value = input_.number(valueSize(field.type));
  }
  for (uint64_t count = input_.number(2); count > 0; count--) read.fields.push_back({id(), type(), 0});
  if (catalog != nullptr) catalog->classes.emplace(self, std::move(read));
  return {HeapTag::kClass, self, self, 0};
}

}  // namespace siphon::hprof
