#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <string_view>

#include "vm/base/text.h"

namespace siphon {

/// In the value of a flag, `%p` is the pid and `%%` a percent sign. A path needs no allocation, so a crash may ask.
inline fmt::memory_buffer expandPid(std::string_view text) {
  fmt::memory_buffer expanded;
  while (!text.empty()) {
    if (takePrefix(text, "%p")) {
      expanded.append(std::string_view(fmt::format_int(getpid()).c_str()));
    } else {
      expanded.push_back(text.front());
      text.remove_prefix(text.starts_with("%%") ? 2 : 1);
    }
  }
  return expanded;
}

}  // namespace siphon
