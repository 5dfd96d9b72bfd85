#include "vm/runtime/deoptimization.h"

#include "vm/code/code_registry.h"
#include "vm/thread/physical_frame.h"
#include "vm/thread/safepoint.h"

namespace siphon {

void invalidateDependents(Thread& thread, uintptr_t key) {
  if (!CodeRegistry::invalidate(key)) return;
  SafepointScope safepoint(thread, "Deoptimize");
  forEachThread([](Thread& stopped) {
    forEachPhysicalFrame(stopped, [](const PhysicalFrame& frame) {
      CompiledMethod* code = frame.compiled();
      if (code != nullptr && code->state == CompiledMethod::State::kInvalid) frame.deoptimizeLater();
      return true;
    });
  });
}

}  // namespace siphon
