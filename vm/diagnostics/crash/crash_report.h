#pragma once

#include <ucontext.h>

#include <csignal>
#include <cstdint>

namespace siphon {

struct Fault {
  int signal;
  const siginfo_t& info;
  greg_t* registers;

  const uint8_t* pc() const { return reinterpret_cast<const uint8_t*>(registers[REG_RIP]); }
  const void** sp() const { return reinterpret_cast<const void**>(registers[REG_RSP]); }
};

/// Writes the report to stderr and to a file, and ends the process. Other threads that call it wait for that.
[[noreturn]] void reportAndAbort(const Fault& fault);

}  // namespace siphon
