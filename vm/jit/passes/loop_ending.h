#pragma once

#include "vm/jit/passes/counted_loop.h"

namespace siphon::jit {

/// A test that each iteration of an uncounted loop makes, and whose outcome a counter tells on entry to the iteration.
struct LoopEnding {
  /// In order of preference.
  enum class Kind : uint8_t {
    kAfterStep,  // `do ... while (++i < n)`
    kMeeting,    // `for (; i < j; i++, j--)`
    kIndexCheck  // `while (a[i] != 0) i++`
  };

  static std::optional<LoopEnding> of(const Loop& loop);

  /// Fails just if the test is going to. Puts checks ahead of the loop that nothing wraps.
  Condition testOnEntry(Graph& graph, const Loop& loop) const;

  Kind kind;
  /// A Branch, or the Guard of an index. The loop goes on while `counter + offset cond bound`.
  Node* test;
  Node* counter;
  int32_t offset;
  Cond cond;
  Node* bound;
};

}  // namespace siphon::jit
