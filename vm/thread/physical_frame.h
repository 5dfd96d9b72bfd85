#pragma once

#include "vm/base/assert.h"
#include "vm/code/compiled_method.h"
#include "vm/code/interpreter_frame.h"
#include "vm/code/stubs.h"
#include "vm/thread/thread.h"

namespace siphon {

/// One frame on the native stack, known by the return address into it, which lies just below it.
class PhysicalFrame {
 public:
  explicit PhysicalFrame(FrameAnchor anchor)
      : anchor_(anchor), pc_(anchor.returnSlot[awaitsDeoptimization() ? 1 : 0]), blob_(CodeCache::find(pc_)) {
    SIPHON_CHECK(blob_ != nullptr);
  }

  /// Of Stubs::callJava, the only stub that calls methods.
  bool isEntry() const { return blob_->kind == CodeBlob::Kind::kStubs; }
  /// Of an interpreted or native method; otherwise null.
  InterpreterFrame* interpreted() const {
    return blob_->kind == CodeBlob::Kind::kInterpreter ? reinterpret_cast<InterpreterFrame*>(slots()) : nullptr;
  }
  CompiledMethod* compiled() const {
    return blob_->kind == CodeBlob::Kind::kCompiled ? static_cast<CompiledMethod*>(blob_) : nullptr;
  }

  const void** returnSlot() const { return anchor_.returnSlot; }
  /// The return address, even if the frame awaits deoptimisation.
  const void* pc() const { return pc_; }
  /// From its stack pointer up.
  Value* slots() const { return reinterpret_cast<Value*>(anchor_.returnSlot + 1); }
  /// Where the next frame starts. That of an entry frame lies beyond the C++ frames between them, if there is one.
  FrameAnchor caller() const {
    if (CompiledMethod* code = compiled()) return {anchor_.returnSlot + 1 + code->frameSize / sizeof(Value)};
    if (InterpreterFrame* frame = interpreted()) return {frame->returnSlot()};
    return *reinterpret_cast<const FrameAnchor*>(slots());
  }

  // For compiled frames.

  const SafepointInfo& safepoint() const { return compiled()->safepointAt(pc_); }
  SavedRegisters* registers() const { return anchor_.registers; }
  /// Not for a virtual object.
  Value read(const ValueLocation& location) const;
  bool awaitsDeoptimization() const { return *anchor_.returnSlot == stubs.deoptimizeOnReturn; }
  /// Has the frame deoptimised as soon as its callee returns or throws.
  void deoptimizeLater() const;

 private:
  FrameAnchor anchor_;
  const void* pc_;
  CodeBlob* blob_;
};

/// The thread's interpreted, native and compiled frames, innermost first, until `action` returns false.
template <typename Action>
void forEachPhysicalFrame(Thread& thread, Action action) {
  for (FrameAnchor anchor = thread.anchor; anchor.returnSlot != nullptr;) {
    PhysicalFrame frame(anchor);
    if (!frame.isEntry() && !action(frame)) return;
    anchor = frame.caller();
  }
}

}  // namespace siphon
