#pragma once

#include <cstdint>
#include <string_view>

#include "formats/perfdata/counters.h"

namespace siphon::perfdata {

/// Writes every counter of the table into the memory of a counter file. One thread writes; other processes read.
class Writer {
 public:
  /// `memory` is kFileSize zero bytes, aligned to 8. Numbers start as 0 and texts empty.
  explicit Writer(void* memory);

  /// A value that is already there is not stored again, so that its page stays clean.
  void set(Counter counter, int64_t value);
  /// Cuts the text to the counter's room.
  void set(Counter counter, std::string_view text);

  /// Readers wait for this, and may keep the constants that they see after it.
  void markReady();

 private:
  char* memory_;
};

}  // namespace siphon::perfdata
