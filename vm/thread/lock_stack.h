#pragma once

#include <span>
#include <vector>

#include "vm/object/ref.h"

namespace siphon {

/// The locks that a thread holds, once for each time that it has taken them, innermost last. An object on it is locked
/// by that thread, unless the thread is in wait() on it.
class LockStack {
 public:
  struct Entry {
    Ref object;
    /// 1 if an earlier entry has the same object.
    uint32_t isRepeated = 0;
  };

  LockStack() { grow(); }
  LockStack(const LockStack&) = delete;

  std::span<Entry> entries() { return {storage_.data() + 1, top}; }
  /// The last for that object, or null.
  Entry* find(const Object* object);
  void push(Entry entry);
  void remove(Entry* entry);

  // Generated code pushes and pops by itself.
  Entry* top = nullptr;
  Entry* limit = nullptr;

 private:
  void grow();

  /// The first element has no object, and ends the searches of generated code.
  std::vector<Entry> storage_;
};

}  // namespace siphon
