#pragma once

#include <concepts>
#include <cstdint>

#include "vm/thread/physical_frame.h"
#include "vm/thread/thread.h"

// The one stack walker. It walks the calling thread, or any thread during a safepoint.
namespace siphon {

/// One activation of a Java method, inlined or not.
struct JavaFrame {
  Method* method;
  int bci;  // 0 for a native method.
};

/// Innermost first, through calls from C++ too, until `action` returns false.
template <std::predicate<const JavaFrame&> Action>
void forEachJavaFrame(Thread& thread, Action action) {
  forEachPhysicalFrame(thread, [&](const PhysicalFrame& frame) {
    if (InterpreterFrame* interpreted = frame.interpreted())
      return action(JavaFrame{interpreted->method, interpreted->bci()});
    InlineFrame scope = innermostFrame(frame.compiled()->safepointData(), frame.safepoint());
    do {
      if (!action(JavaFrame{scope.method(), scope.bci()})) return false;
    } while (scope.moveToCaller());
    return true;
  });
}

/// The objects that each frame has locked, for thread dumps. `depth` counts frames as forEachJavaFrame() does.
void forEachHeldLock(Thread& thread, FunctionRef<void(int depth, Object* object)> action);

/// The object in a live local of the frame at `depth`, for access control. Null if the compiler has removed it.
Object* referenceInLocal(Thread& thread, int depth, int local);

/// Visits each reference slot of the thread's frames once, and sets seenOnStack in the compiled code that they run.
/// So that a full collection can keep them alive, also reports what each physical frame runs: its method, and its
/// compiled code or null. Touches no object and takes no lock that a stopped thread can hold.
void visitFrameRoots(Thread& thread, RootVisitor visit, FunctionRef<void(Method&, CompiledMethod*)> running);

}  // namespace siphon
