#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <string>

#include "tools/common/deadline.h"

namespace siphon::tools {

/// One line on stderr that says how far the work is, if that is a terminal and the work takes a while.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  ~Progress() { erase(); }

  void start(std::string_view phase) {
    pass_.clear();
    show(std::string(phase));
  }
  /// A phase that goes through the whole file, and so can say how far it is.
  void startPass(std::string_view phase) { pass_ = phase; }
  void advance(uint64_t done, uint64_t total) {
    if (isTerminal_ && total > 0 && !pass_.empty()) show(fmt::format("{}: {} %", pass_, done * 100 / total));
  }
  /// For when other output starts.
  void silence() {
    erase();
    isTerminal_ = false;
  }

 private:
  void erase() {
    if (!shown_.empty()) std::fputs(fmt::format("\r{:{}}\r", "", shown_.size()).c_str(), stderr);
    shown_.clear();
  }
  void show(const std::string& line) {
    if (!isTerminal_ || line == shown_ || quiet_.secondsLeft() > 0) return;
    erase();
    shown_ = line;
    std::fputs(line.c_str(), stderr);
  }

  bool isTerminal_ = isatty(STDERR_FILENO) != 0;
  Deadline quiet_{0.2};
  std::string pass_, shown_;
};

}  // namespace siphon::tools
