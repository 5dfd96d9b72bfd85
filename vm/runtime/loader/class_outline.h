#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "formats/classfile/class_file.h"

namespace siphon {

/// What defining a class needs of its class file, apart from the members. Owns nothing.
struct ClassOutline {
  /// Safe on a file that did not parse.
  static ClassOutline of(const classfile::ClassFile& file);

  std::string_view name() const { return pool.className(thisClass); }

  std::span<const uint8_t> bytes;
  classfile::ConstantPoolView pool;
  classfile::IndexTable interfaces;
  /// Where the class's own attributes_count is in `bytes`.
  uint32_t attributesOffset;
  classfile::AccessFlags flags;
  uint16_t majorVersion;
  uint16_t thisClass;
  uint16_t superClass;
  uint16_t fieldCount;
  uint16_t methodCount;
  /// No fewer than the slots that it adds to its superclass's vtable.
  uint16_t newSlotBound;
};

}  // namespace siphon
