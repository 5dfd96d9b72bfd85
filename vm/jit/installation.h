#pragma once

#include <string_view>

#include "vm/jit/machine_code.h"
#include "vm/jit/queries.h"
#include "vm/jit/request.h"

namespace siphon::jit {

enum class Outcome : uint8_t {
  kInstalled,
  kOutdated,  // An assumption failed meanwhile.
  kNoRoom,    // The code cache is full.
  kDeclined,  // Trying again would not help.
};

/// Numbers the compilations of this run, and the code that it takes from a cache, from 1.
uint32_t nextCompilationId();

/// Gives the code a place and makes it the method's, if what `queries` assumed still holds. Does not poll.
/// `origin` is for -XX:+PrintCompilation.
Outcome install(Queries& queries, const Request& request, uint32_t id, const MachineCode& machine,
                std::string_view origin);
/// Tells the counters and -XX:+PrintCompilation that the method stays interpreted.
Outcome decline(const Request& request, uint32_t id, std::string_view obstacle);

}  // namespace siphon::jit
