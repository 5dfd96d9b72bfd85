#include "vm/runtime/loader/class_outline.h"

#include <algorithm>

namespace siphon {

ClassOutline ClassOutline::of(const classfile::ClassFile& file) {
  if (!file.ok()) return {};
  const auto overridable = std::count_if(file.methods.begin(), file.methods.end(), [](const classfile::Member& method) {
    return !method.flags.has(classfile::kAccStatic | classfile::kAccPrivate);
  });
  const uint8_t* attributesCount = file.attributes.bytes().data() - sizeof(uint16_t);
  return {.bytes = file.bytes,
          .pool = file.pool(),
          .interfaces = file.interfaces,
          .attributesOffset = static_cast<uint32_t>(attributesCount - file.bytes.data()),
          .flags = file.flags,
          .majorVersion = file.majorVersion,
          .thisClass = file.thisClass,
          .superClass = file.superClass,
          .fieldCount = static_cast<uint16_t>(file.fields.size()),
          .methodCount = static_cast<uint16_t>(file.methods.size()),
          .newSlotBound = static_cast<uint16_t>(file.flags.isInterface() ? 0 : overridable)};
}

}  // namespace siphon
