#pragma once

#include "vm/thread/inflated_monitor.h"

namespace siphon {

/// The monitors of the objects that have needed one, found by identity hash. Monitors go away only in
/// collections, so a pointer to one is good for as long as a raw pointer to an object.
class MonitorTable {
 public:
  /// Null if the object has none. Takes no lock.
  static InflatedMonitor* find(const Object* object);
  /// The object's monitor, made now if it has none. Never blocks or collects.
  static InflatedMonitor& inflate(Thread& thread, Object* object);

  /// Starts a collection: frees the idle monitors, so that the table keeps alive only objects that threads use.
  static void deflateIdle();
  static void visitRoots(RootVisitor visit);
};

}  // namespace siphon
