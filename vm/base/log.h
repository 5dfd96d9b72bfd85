#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string_view>

namespace siphon {

enum class LogTag : uint8_t { kGc, kGcHeap, kGcAge, kClassLoad, kClassUnload, kSafepoint, kCount };

inline constinit bool enabledLogTags[static_cast<size_t>(LogTag::kCount)] = {};

inline bool isLogging(LogTag tag) { return enabledLogTags[static_cast<size_t>(tag)]; }

/// As -Xlog and the log's lines name it: `class,load`.
std::string_view logTagName(LogTag tag);
/// `info` or `debug`.
std::string_view logTagLevel(LogTag tag);
/// Sends a tag's lines to an open file, in place of standard output. While the VM starts.
void setLogOutput(LogTag tag, int descriptor);
int logOutput(LogTag tag);

/// Writes one line in HotSpot's form: `[0.012s][info][class,load] text`.
void writeLogLine(LogTag tag, std::string_view text);

template <typename... Args>
void log(LogTag tag, fmt::format_string<Args...> format, Args&&... args) {
  if (isLogging(tag)) writeLogLine(tag, fmt::format(format, static_cast<Args&&>(args)...));
}

}  // namespace siphon
