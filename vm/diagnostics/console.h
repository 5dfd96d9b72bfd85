#pragma once

#include <cstdio>
#include <string_view>

#include "vm/base/log.h"
#include "vm/thread/thread.h"

namespace siphon {

/// To the VM's output, for a thread that is not running.
inline void writeToConsole(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), vmOutput());
  std::fflush(vmOutput());
}

/// For a running thread. A reader that has stopped holds up no safepoint. Objects may move.
inline void printToConsole(Thread& thread, std::string_view text) {
  const StateScope outside(thread, ThreadState::kInNative);
  writeToConsole(text);
}

}  // namespace siphon
