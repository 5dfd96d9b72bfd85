#pragma once

#include "vm/object/known.h"
#include "vm/runtime/loader/class_loader.h"
#include "vm/thread/monitor.h"

namespace siphon {

/// Holds the monitor of a loader that is not parallel-capable: such loaders count on the VM to take it.
class LoaderLock {
 public:
  /// Objects may move.
  LoaderLock(Thread& thread, const ClassLoader& loader) : thread_(thread) {
    if (loader.isBoot() || loader.javaHandle()->getObject(offsets.ClassLoader_parallelLockMap) != nullptr) return;
    locked_ = loader.javaHandle();
    monitorEnter(thread, locked_);
  }
  LoaderLock(const LoaderLock&) = delete;
  ~LoaderLock() {
    if (!locked_.isNull()) monitorExit(thread_, locked_.get());
  }

 private:
  Thread& thread_;
  Handle<> locked_;
};

}  // namespace siphon
