#pragma once

#include <cstdint>
#include <vector>

#include "vm/object/class.h"

namespace siphon {

/// The soft, weak, final and phantom references of one collection.
class ReferenceProcessor {
 public:
  /// A soft reference that has gone unused for longer is treated as a weak one. Negative treats all so.
  explicit ReferenceProcessor(int64_t softLifetimeMillis);

  /// For a live Reference, at the address that it has until process(), whose referent may be dead. Returns false if
  /// the collector is to follow the referent as any other field.
  bool discover(Object* reference, ObjectKind kind);
  /// Once all that is strongly reachable has been traced: clears references, revives objects that await their
  /// finalizers, and adds to PendingReferences. `keepAlive` traces all that is reachable from a slot.
  void process(WeakVisitor updateIfAlive, RootVisitor keepAlive);

  static void visitPendingList(RootVisitor visit);
  /// Both follow a collection; the second once other threads run again.
  static void advanceSoftClock(int64_t millis);
  static void announcePending();

 private:
  int64_t softLifetimeMillis_;
  int64_t softClock_;
  bool isDiscovering_ = true;
  std::vector<Object*> weak_;
  std::vector<Object*> final_;
  std::vector<Object*> phantom_;
};

}  // namespace siphon
