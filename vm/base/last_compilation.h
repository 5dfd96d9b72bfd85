#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <utility>

namespace siphon {

/// What jstat shows of one compilation. Written by the compiler's threads, and read by any.
class LastCompilation {
 public:
  /// HotSpot's numbers.
  enum class Type : uint8_t { kNone, kStandard, kOsr };

  struct Record {
    std::string method;  // `java/lang/String hashCode`
    int bytecodeSize = 0;
    Type type = Type::kNone;
  };

  void set(Record record) {
    const std::lock_guard lock(mutex_);
    record_ = std::move(record);
  }
  Record get() {
    const std::lock_guard lock(mutex_);
    return record_;
  }

 private:
  std::mutex mutex_;
  Record record_;
};

// Never destroyed, since the compiler's threads run on while the process exits.
inline LastCompilation& lastCompiled = *new LastCompilation;
inline LastCompilation& lastDeclined = *new LastCompilation;

}  // namespace siphon
