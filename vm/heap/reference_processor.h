#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "vm/object/class.h"

namespace siphon {

/// References whose referents may be dead, by when they are dealt with.
struct DiscoveredReferences {
  std::vector<Object*> weak;
  std::vector<Object*> final;
  std::vector<Object*> phantom;
};

/// The soft, weak, final and phantom references of one collection.
class ReferenceProcessor {
 public:
  /// A soft reference that has gone unused for longer is treated as a weak one. Negative treats all so.
  explicit ReferenceProcessor(int64_t softLifetimeMillis);

  /// Once all that is strongly reachable has been traced: clears references, revives objects that await their
  /// finalizers, and adds to PendingReferences. `revive` traces all that is reachable from the references' referents.
  void process(WeakVisitor updateIfAlive, FunctionRef<void(std::span<Object* const>)> revive);

  static void visitPendingList(RootVisitor visit);
  /// Both follow a collection; the second once other threads run again.
  static void advanceSoftClock(int64_t millis);
  static void announcePending();

 private:
  friend class ReferenceFinder;

  int64_t softLifetimeMillis_;
  int64_t softClock_;
  bool isDiscovering_ = true;
  std::mutex mutex_;
  DiscoveredReferences found_;
};

/// One thread's part in finding them. It hands them over when it is destroyed.
class ReferenceFinder {
 public:
  explicit ReferenceFinder(ReferenceProcessor& processor) : processor_(processor) {}
  ReferenceFinder(const ReferenceFinder&) = delete;
  ~ReferenceFinder();

  /// Once for a live Reference, at the address that it has until process(), whose referent may be dead. Returns false
  /// if the collector is to follow the referent as any other field.
  bool discover(Object* reference, ObjectKind kind);

 private:
  ReferenceProcessor& processor_;
  DiscoveredReferences found_;
};

}  // namespace siphon
