#pragma once

#include <span>
#include <vector>

#include "vm/object/ref.h"

namespace siphon {

/// The objects that a thread has locked, innermost last.
///
/// Invariants, on which the generated fast paths rely: an object on it is locked by that thread, unless the thread is
/// in wait() on it; and it is there once for each time that it is held, in adjacent entries.
class LockStack {
 public:
  LockStack() { grow(); }
  LockStack(const LockStack&) = delete;

  std::span<Ref> entries() { return {storage_.data() + 1, top}; }
  /// Empty, at the top of the stack, if there are none.
  std::span<Ref> entriesOf(const Object* object);
  void insert(const Ref* place, const Object* object);
  void remove(Ref* entry);

  // Generated code pushes and pops by itself.
  Ref* top = nullptr;
  Ref* limit = nullptr;

 private:
  void grow();

  /// The first element is never an object, so that the fast paths can look below the first entry.
  std::vector<Ref> storage_;
};

}  // namespace siphon
