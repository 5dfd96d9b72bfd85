#pragma once

#include "vm/heap/reference_processor.h"
#include "vm/thread/monitor_table.h"
#include "vm/thread/safepoint.h"
#include "vm/thread/stack_walker.h"

namespace siphon {

/// The strong roots that every collection visits whole, so all but those of metadata units and compiled code.
/// `running` is told what each frame runs, as by visitFrameRoots().
inline void visitCommonRoots(RootVisitor visit, FunctionRef<void(Method&, CompiledMethod*)> running) {
  forEachThread([&](Thread& thread) {
    thread.visitRoots(visit);
    visitFrameRoots(thread, visit, running);
  });
  GlobalHandles::visitStrong(visit);
  MonitorTable::visitRoots(visit);
  ReferenceProcessor::visitPendingList(visit);
}

}  // namespace siphon
