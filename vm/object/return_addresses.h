#pragma once

#include <vector>

#include "vm/object/method.h"

namespace siphon {

/// Where the locals that hold the return addresses of subroutines are still needed. A subroutine that is left by a jump
/// or an exception leaves its address behind; an analysis that took that for a running call would meet every
/// combination of them.
class ReturnAddresses {
 public:
  explicit ReturnAddresses(const Method& method);

  /// Whether a `ret` of that local can follow the instruction at `bci` with no other `ret` between, but for those that
  /// end later calls.
  bool isNeeded(int bci, int local) const;

 private:
  struct Local {
    int index;
    /// By bci.
    std::vector<bool> isNeeded;
  };

  /// Those that some `ret` names.
  std::vector<Local> locals_;
};

}  // namespace siphon
