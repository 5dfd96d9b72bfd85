#pragma once

#include <string_view>

#include "vm/object/class.h"

namespace siphon {

/// What error messages call a class.
inline std::string_view kindName(const Class& type) {
  if (type.isInterface()) return "interface";
  return type.isAbstract() ? "abstract class" : "class";
}

}  // namespace siphon
