#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "vm/base/log.h"
#include "vm/base/log_file.h"

namespace siphon {

/// One of the things in brackets before a line's text.
struct LogDecorator {
  std::string_view name;
  std::string_view abbreviation;
  bool isDefault;
  std::string (*text)(const LogTagInfo&);
};

/// In the order in which a line shows them.
std::span<const LogDecorator> logDecorators();

/// Where log lines go, which ones, and how they are decorated. Outputs are never destroyed.
class LogOutput {
 public:
  /// `stdout`, `stderr`, or a name given to add(). Null if there is none.
  static LogOutput* find(std::string_view name);
  static LogOutput& add(std::string name, LogFile file);
  static void deselectAll();
  static void writeToAll(LogTag tag, std::string_view text);

  bool selects(LogTag tag) const { return (tags_ & bitOf(tag)) != 0; }
  void select(LogTag tag, bool on);
  /// A bit for each index in logDecorators().
  void setDecorators(uint32_t decorators) { decorators_ = decorators; }
  static uint32_t defaultDecorators();

  LogOutput(std::string name, LogFile file) : name_(std::move(name)), file_(std::move(file)) {}

 private:
  void write(const LogTagInfo& tag, std::string_view text);

  std::string name_;
  LogFile file_;
  std::atomic<uint32_t> tags_ = 0;
  uint32_t decorators_ = defaultDecorators();
  /// As in HotSpot, each decoration is padded to the widest that it has been.
  std::array<size_t, 32> widths_{};
};

}  // namespace siphon
