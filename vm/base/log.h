#pragma once

#include <fmt/core.h>

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <string_view>

// The one table of what can be logged: a set of tags as -Xlog and the lines name it, and the level of its lines.
// clang-format off
#define SIPHON_LOG_TAGS(X)                   \
  X(Gc,          "gc",           Info)       \
  X(GcInit,      "gc,init",      Info)       \
  X(GcStart,     "gc,start",     Info)       \
  X(GcHeap,      "gc,heap",      Info)       \
  X(GcHeapExit,  "gc,heap,exit", Info)       \
  X(GcMetaspace, "gc,metaspace", Info)       \
  X(GcCpu,       "gc,cpu",       Info)       \
  X(GcTask,      "gc,task",      Debug)      \
  X(GcPromotion, "gc,promotion", Info)       \
  X(GcAge,       "gc,age",       Debug)      \
  X(GcAgeTable,  "gc,age",       Trace)      \
  X(ClassLoad,   "class,load",   Info)       \
  X(ClassUnload, "class,unload", Info)       \
  X(Cds,         "cds",          Info)       \
  X(CdsDetail,   "cds",          Debug)      \
  X(Safepoint,   "safepoint",    Info)
// clang-format on

namespace siphon {

enum class LogLevel : uint8_t { kTrace, kDebug, kInfo, kWarning, kError, kOff };
inline constexpr std::string_view kLogLevelNames[] = {"trace", "debug", "info", "warning", "error", "off"};

enum class LogTag : uint8_t {
#define SIPHON_LOG_TAG_NAME(id, name, level) k##id,
  SIPHON_LOG_TAGS(SIPHON_LOG_TAG_NAME)
#undef SIPHON_LOG_TAG_NAME
};

struct LogTagInfo {
  LogTag tag;
  std::string_view name;
  LogLevel level;
};

inline constexpr LogTagInfo kLogTags[] = {
#define SIPHON_LOG_TAG_ROW(id, name, level) {LogTag::k##id, name, LogLevel::k##level},
    SIPHON_LOG_TAGS(SIPHON_LOG_TAG_ROW)
#undef SIPHON_LOG_TAG_ROW
};

constexpr uint32_t bitOf(LogTag tag) { return uint32_t{1} << static_cast<int>(tag); }

/// A bit for each tag that some output has selected.
inline constinit std::atomic<uint32_t> loggedTags = 0;

inline bool isLogging(LogTag tag) { return (loggedTags.load(std::memory_order_relaxed) & bitOf(tag)) != 0; }

/// Whether a tag goes to standard output, which is what -verbose and the management beans mean.
bool isVerbose(LogTag tag);
void setVerbose(LogTag tag, bool on);

/// Writes one line to each output of the tag, in HotSpot's form: `[0.012s][info][class,load] text`.
void writeLogLine(LogTag tag, std::string_view text);

template <typename... Args>
void log(LogTag tag, fmt::format_string<Args...> format, Args&&... args) {
  if (isLogging(tag)) writeLogLine(tag, fmt::format(format, static_cast<Args&&>(args)...));
}

/// Where the VM prints what is neither a log nor a warning, such as a thread dump.
std::FILE* vmOutput();

}  // namespace siphon
