#include "vm/jit/request.h"

#include <algorithm>

#include "vm/base/flags.h"

namespace siphon::jit {

std::string Request::title() const { return method->qualifiedName() + (isOsr() ? " @ " + std::to_string(osrBci) : ""); }

bool anyListed(std::string_view list, FunctionRef<bool(std::string_view)> matches) {
  while (!list.empty()) {
    size_t end = std::min(list.find(','), list.size());
    if (matches(list.substr(0, end))) return true;
    list.remove_prefix(std::min(end + 1, list.size()));
  }
  return false;
}

bool isDisabled(std::string_view pass) {
  return anyListed(flags.DisablePasses, [=](std::string_view name) { return name == pass; });
}

}  // namespace siphon::jit
