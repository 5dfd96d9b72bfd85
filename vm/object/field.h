#pragma once

#include <cstdint>
#include <string_view>

#include "formats/classfile/access_flags.h"
#include "vm/base/address_space.h"
#include "vm/object/ref.h"

namespace siphon {

struct Class;

/// What fields and methods share. The texts point into the holder's class bytes, and are modified UTF-8.
struct Member {
  const char* nameText;
  const char* descriptorText;
  uint16_t nameLength;
  uint16_t descriptorLength;
  /// Of name and descriptor, by memberHash().
  uint32_t hash;
  Compact<Class> holder;
  /// Where its field_info or method_info starts in the class bytes, for attributes that are read on demand.
  uint32_t infoOffset;
  uint16_t accessFlags;

  std::string_view name() const { return {nameText, nameLength}; }
  std::string_view descriptor() const { return {descriptorText, descriptorLength}; }
  bool isPublic() const { return (accessFlags & classfile::kAccPublic) != 0; }
  bool isPrivate() const { return (accessFlags & classfile::kAccPrivate) != 0; }
  bool isProtected() const { return (accessFlags & classfile::kAccProtected) != 0; }
  bool isStatic() const { return (accessFlags & classfile::kAccStatic) != 0; }
  bool isFinal() const { return (accessFlags & classfile::kAccFinal) != 0; }
};

uint32_t memberHash(std::string_view name, std::string_view descriptor);

struct Field : Member {
  BasicType type;
  bool isStable : 1;     // @Stable, in a trusted class.
  bool isContended : 1;  // @Contended, in a trusted class: it gets cache lines of its own.
  bool isInjected : 1;   // Added by the VM; hidden from reflection and resolution.
  bool hasConstantValue : 1;
  /// In the instance or, for a static field, in the holder's mirror.
  uint32_t offset;

  bool isVolatile() const { return (accessFlags & classfile::kAccVolatile) != 0; }
};

}  // namespace siphon
