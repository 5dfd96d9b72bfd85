// Reads a dump of any VM as a stream of objects, and keeps none of them. Any bytes are safe: see Damage.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "formats/hprof/input.h"
#include "formats/hprof/records.h"

namespace siphon::hprof {

/// An id of four or eight bytes.
using WideId = uint64_t;

/// All that a dump holds besides instances and arrays.
struct Catalog {
  struct Field {
    WideId name;
    Type type;
    uint64_t value;  ///< Of a static field.
  };
  struct Class {
    WideId super = 0, loader = 0, signers = 0, protectionDomain = 0;
    std::vector<Field> statics, fields;
  };
  struct Root {
    HeapTag kind;
    WideId object;
    uint32_t thread = 0;  ///< A serial number, or 0.
    /// The serial number of a kThreadRoot's trace; for other roots, the place of their frame in that trace.
    uint32_t place = UINT32_MAX;
  };
  struct Frame {
    WideId method;
    uint32_t classSerial;
  };

  std::unordered_map<WideId, std::string> texts;  ///< In modified UTF-8.
  std::unordered_map<WideId, WideId> classNames;
  std::unordered_map<uint32_t, WideId> classesBySerial;
  std::unordered_map<WideId, Class> classes;
  std::unordered_map<WideId, Frame> frames;
  std::unordered_map<uint32_t, std::vector<WideId>> traces;
  std::vector<Root> roots;
};

struct Object {
  HeapTag kind;  ///< kClass, kInstance, kObjectArray or kPrimitiveArray.
  WideId id;
  WideId type;      ///< The id of its class, or of itself if it is one. The Type of a primitive array's elements.
  uint32_t length;  ///< The elements of an array, or the bytes of an instance's field values.
};

class Reader {
 public:
  struct Position {
    uint64_t offset = 0;
    uint64_t segmentEnd = 0;
  };

  /// Throws Damage if the file does not start like a dump.
  Reader(int descriptor, Input::Progress progress);

  size_t idSize() const { return idSize_; }
  size_t valueSize(Type type) const { return type == Type::kObject ? idSize_ : sizeOf(type); }

  /// The next object, or nothing at the proper end. What lies before it goes into `catalog`, unless that is null.
  std::optional<Object> next(Catalog* catalog = nullptr);
  /// Stands at the field values or elements of the latest object. The caller may read as far as their end.
  Input& values() { return input_; }
  /// Throws Damage unless all of them are there.
  void skipValues() { input_.skip(valuesEnd_ - input_.offset()); }

  /// From where next() goes on.
  Position position() const { return {valuesEnd_, segmentEnd_}; }
  void seek(Position position);

 private:
  WideId id() { return input_.number(idSize_); }
  uint32_t u4() { return input_.number(4); }
  Type type();
  bool enterSegment(Catalog* catalog);
  void readRecord(Tag tag, uint32_t length, Catalog& catalog);
  Catalog::Root readRoot(HeapTag kind);
  Object readClass(Catalog* catalog);
  Object withValues(const Object& object, uint64_t size);
  [[noreturn]] void reject(std::string_view what) const;

  Input input_;
  size_t idSize_ = 0;
  uint64_t valuesEnd_ = 0;
  uint64_t segmentEnd_ = 0;
  bool isHeapComplete_ = false;
};

}  // namespace siphon::hprof
