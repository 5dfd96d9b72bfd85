#pragma once

#include <atomic>
#include <cstdint>

#include "vm/base/result.h"
#include "vm/object/class.h"
#include "vm/runtime/loader/link_state.h"
#include "vm/thread/thread.h"

namespace siphon {

/// The first outcome of a resolution, which every later attempt repeats (JVMS 5.4.3): an address below 4 GB, or a
/// LinkageError. Zero bytes are an outcome that is still open.
class Outcome {
 public:
  /// Null unless the resolution has succeeded.
  template <typename T>
  T* valueOrNull() const {
    const uint32_t bits = bits_.load(std::memory_order_acquire);
    return (bits & kFailed) == 0 ? Compact<T>::fromAddress(bits).get() : nullptr;
  }

  /// Calls `attempt()`, which gives a Result<T*>, if there is no outcome yet. An error is kept in `memory`.
  template <typename T, typename Attempt>
  Result<T*> resolve(Thread& thread, MetadataUnit& memory, Attempt attempt) {
    if (bits_.load(std::memory_order_acquire) == 0) {
      const Result<T*> result = attempt();
      if (result.ok()) {
        settle(compactAddress(result.value()));
      } else if (settleOnPendingError(thread, memory)) {
        return Thrown{};
      }
    }
    if (T* value = valueOrNull<T>()) return value;
    return repeatError(thread);
  }

 private:
  static constexpr uint32_t kFailed = 1;

  /// False if another thread was first.
  bool settle(uint32_t bits) {
    uint32_t open = 0;
    return bits_.compare_exchange_strong(open, bits);
  }
  /// Whether the pending exception stands. If not, it has been cleared in favour of another thread's outcome.
  bool settleOnPendingError(Thread& thread, MetadataUnit& memory);
  Thrown repeatError(Thread& thread) const;

  std::atomic<uint32_t> bits_;
};

/// One word for each entry of a class's constant pool, made when the class first resolves something.
///
/// A loadable constant's word is an Outcome. That of a member is a plain cache of what has been found, since a failed
/// member resolution fails in the same way again. Word 0, which has no constant, is for call_targets.cpp.
struct ResolvedConstants {
  static ResolvedConstants& of(Class& type) {
    ResolvedConstants* table = type.linkState->constants.load(std::memory_order_acquire);
    return table != nullptr ? *table : create(type);
  }

  std::atomic<uint32_t>& word(uint16_t index) { return reinterpret_cast<std::atomic<uint32_t>*>(this)[index]; }
  Outcome& outcome(uint16_t index) { return reinterpret_cast<Outcome&>(word(index)); }

 private:
  static ResolvedConstants& create(Class& type);
};

}  // namespace siphon
