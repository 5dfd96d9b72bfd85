// The StackMapTable attribute (JVMS 4.7.4), read in place.
#pragma once

#include <cstdint>

#include "formats/classfile/bytes.h"

namespace siphon::classfile {

struct StackMapItem {
  enum class Kind : uint8_t {
    kTop,
    kInteger,
    kFloat,
    kDouble,
    kLong,
    kNull,
    kUninitializedThis,
    kObject,
    kUninitialized,
  };

  Kind kind = Kind::kTop;  ///< Any byte, in a damaged table.
  uint16_t operand = 0;    ///< kObject: a Class constant. kUninitialized: the bci of its `new`.

  static StackMapItem read(ByteReader& reader) {
    const auto kind = static_cast<Kind>(reader.u1());
    return {kind, kind == Kind::kObject || kind == Kind::kUninitialized ? reader.u2() : uint16_t{0}};
  }
};

struct StackMapFrame {
  enum class Kind : uint8_t { kSame, kSameLocalsOneStackItem, kChop, kAppend, kFull, kReserved };

  Kind kind = Kind::kSame;
  uint8_t frameType = 0;
  uint8_t choppedLocals = 0;
  uint16_t offsetDelta = 0;
  bool hasAllLocals = true;    ///< False if the attribute ends among them.
  Table<StackMapItem> locals;  ///< All of them for kFull; the new ones for kAppend.
  Table<StackMapItem> stack;

  static StackMapFrame read(ByteReader& reader);
  /// Whether the offset has a u2 of its own, rather than being part of the frame type.
  bool isExtended() const { return frameType >= 247; }
};
using StackMapTable = Table<StackMapFrame>;

}  // namespace siphon::classfile
