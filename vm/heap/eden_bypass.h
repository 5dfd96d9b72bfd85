#pragma once

#include "vm/heap/space.h"
#include "vm/thread/thread.h"

namespace siphon {

/// While nearly all that a program allocates survives, copying it is wasted work. So for a stretch, threads allocate in
/// the old generation as they would in eden.
///
/// Invariant: the young generation is empty meanwhile. So a store into a new object still needs no card mark, and no
/// card that was marked needs a scan.
class EdenBypass {
 public:
  bool isOn() const { return end_ != 0; }
  /// Where the stretch ends, in the old generation.
  WordAddress end() const { return end_; }

  // At a safepoint.

  /// Does nothing unless the young generation is empty.
  void start(size_t bytes);
  /// Returns whether it was on.
  bool stop();

  /// Notes the objects of a buffer in the old generation, which its thread has done with.
  static void adopt(const AllocationBuffer& buffer);

 private:
  WordAddress end_ = 0;
};

}  // namespace siphon
