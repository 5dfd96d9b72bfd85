#pragma once

#include <cstdint>

#include "vm/object/class.h"
#include "vm/thread/thread.h"

// The slow paths of a call that is under way: the caller has let go of the arguments, and the callee has no frame yet.
//
// Each is given the method register and the scratch register, and has all argument slots in Thread::arguments, where it
// leaves them up to date. It returns the method to go on to, unless it throws.
namespace siphon::interpreter {

Method* prepareFirstCall(Thread& thread, Method& method);
Method* checkEntry(Thread& thread, Method& method, uintptr_t lowestAddress);
/// Initialises the holder of a kStatic target; selects the method of any other, whose receiver may be null.
Method* dispatchTarget(Thread& thread, const CallTarget& target);
/// All that Object.<init> does. Goes on to no method.
Method* registerReceiverFinalizer(Thread& thread);
/// For Throwable.getMessage(), which then starts again.
Method* completeReceiverMessage(Thread& thread, Method& method);

}  // namespace siphon::interpreter
