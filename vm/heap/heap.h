#pragma once

#include <cstddef>
#include <string>

#include "vm/heap/heap_snapshot.h"
#include "vm/object/class.h"
#include "vm/thread/thread.h"

namespace siphon {

/// What the heap needs from the runtime. Called at a safepoint.
class HeapClient {
 public:
  virtual ~HeapClient() = default;
  /// Ends a full collection in which some unit was not marked: unlinks and destroys those units, and clears what
  /// refers to their classes weakly. Their roots are stale by then; the code that refers to them has been freed.
  virtual void unloadDeadUnits() = 0;
};

/// The generational heap, as the layers above see it.
class Heap {
 public:
  /// Sizes the heap from the flags, writes the chosen sizes back to them, and reserves it. Returns HotSpot's message
  /// if that fails, or else nothing.
  static std::string initialize(HeapClient& client);

  /// `bytes` of zeros under a header for `type`; null if even a full collection leaves no room. May collect.
  /// The caller sets an array's length or a mirror's size before the next safepoint, and writes the first
  /// `filledBytes` of an array's elements, which may be left as they are found.
  static Object* allocate(Thread& thread, Class& type, size_t bytes, size_t filledBytes = 0) {
    uint64_t top = thread.allocation.top;
    uint64_t next = top + (bytes >> kRefShift);
    Object* object = nullptr;
    if (next <= thread.allocation.end) [[likely]] {
      thread.allocation.top = static_cast<uint32_t>(next);
      object = Ref{static_cast<uint32_t>(top)}.get();
    } else if (object = allocateSlowly(thread, bytes, filledBytes); object == nullptr) {
      return nullptr;
    }
    object->set(Object::kClassOffset, compactAddress(&type));
    return object;
  }
  /// Whether this thread's last failure to allocate was for the GC overhead limit, and not for lack of room.
  static bool failedForOverhead();
  /// Before the thread detaches.
  static void retireBuffer(Thread& thread);

  /// Does nothing for kSystemGc under -XX:+DisableExplicitGC. Inside a SafepointScope or a critical section it cannot
  /// wait for critical sections to end, and does nothing if there are any.
  static void collectFully(Thread& thread, GcCause cause, bool clearSoftReferences = false);

  /// No object moves between these two. They nest. Objects may move before enterCritical() returns.
  static void enterCritical(Thread& thread);
  static void exitCritical(Thread& thread);

  static bool contains(const void* address);
  static bool isYoung(const Object* object);
  /// At a safepoint: makes holes of what threads have claimed and not yet used.
  static void prepareForWalk();
  /// At a safepoint. Includes garbage that has not been collected yet.
  static void forEachObject(FunctionRef<void(Object*)> action);

 private:
  static Object* allocateSlowly(Thread& thread, size_t bytes, size_t filledBytes);
};

/// The references that collections have cleared or found finalizable, linked by Reference.discovered.
class PendingReferences {
 public:
  static bool any();
  static Object* takeAll();
  static void waitForAny(Thread& thread);
};

}  // namespace siphon
