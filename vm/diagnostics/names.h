// Classes as reports show them: in standard UTF-8, with their modules.
#pragma once

#include <fmt/core.h>

#include <string>

#include "formats/classfile/modified_utf8.h"
#include "vm/runtime/modules/modules.h"

namespace siphon {

inline std::string printableName(const Class& type) { return classfile::toStandardUtf8(type.externalName()); }

inline std::string addressText(const void* pointer) {
  return fmt::format("{:#018x}", reinterpret_cast<uintptr_t>(pointer));
}

/// `java.base@17.0.2`; empty for an unnamed module.
inline std::string moduleLabel(const Class& type) {
  const Class* element = &type;
  while (element->isArray()) element = element->component;
  const Module& module = moduleOf(*element);
  return classfile::toStandardUtf8(module.version.empty() ? module.name
                                                          : fmt::format("{}@{}", module.name, module.version));
}

}  // namespace siphon
