#include "vm/runtime/vm_options.h"

namespace siphon {

std::string_view VmOptions::property(std::string_view name) const {
  for (const auto& [key, value] : properties) {
    if (key == name) return value;
  }
  return {};
}

VmOptions& vmOptions() {
  // Never destroyed: daemon threads go on while the process exits.
  static auto* options = new VmOptions();
  return *options;
}

}  // namespace siphon
