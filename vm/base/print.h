#pragma once

#include <fmt/core.h>

#include <cstdio>
#include <string>

namespace siphon {

/// The VM's fmt::print. That one throws if the disk is full or the stream closed, which would end the program.
template <typename... Args>
void printTo(std::FILE* stream, fmt::format_string<Args...> format, Args&&... args) {
  const std::string text = fmt::format(format, static_cast<Args&&>(args)...);
  std::fwrite(text.data(), 1, text.size(), stream);
}

}  // namespace siphon
