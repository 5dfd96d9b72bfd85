#include "vm/interpreter/call_paths.h"

#include <utility>

#include <algorithm>

#include "vm/code/interpreter_frame.h"
#include "vm/code/stubs.h"
#include "vm/interpreter/entries.h"
#include "vm/runtime/allocation.h"
#include "vm/runtime/compiler_interface.h"
#include "vm/runtime/deferred_messages.h"
#include "vm/runtime/elementary_functions.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/native_binding.h"
#include "vm/runtime/resolution.h"
#include "vm/runtime/thread_control.h"
#include "vm/thread/access_fault.h"
#include "vm/thread/root_maps.h"

namespace siphon::interpreter {
namespace {

/// Keeps the slots in Thread::arguments across collections and other calls, and puts them back when it ends.
class ArgumentsInFlight {
 public:
  ArgumentsInFlight(Thread& thread, const Method& callee)
      : thread_(thread), scope_(thread), count_(callee.argumentSlots) {
    for (int i = 0; i < count_; i++) slots_[i] = {thread.arguments[i].bits, nullptr};
    forEachReferenceArgument(callee,
                             [&](uint32_t i) { slots_[i].root = thread.handles.push(thread.arguments[i].asObject()); });
  }
  ArgumentsInFlight(const ArgumentsInFlight&) = delete;
  ~ArgumentsInFlight() {
    for (int i = 0; i < count_; i++) {
      thread_.arguments[i].bits = slots_[i].root != nullptr ? slots_[i].root->bits : slots_[i].bits;
    }
  }

 private:
  struct Slot {
    uint64_t bits;
    Ref* root;
  };

  Thread& thread_;
  HandleScope scope_;
  int count_;
  Slot slots_[kMaxArgumentSlots];
};

/// False if another thread has given the method its entry meanwhile.
bool setFirstEntry(Method& method, const void* entry) {
  const void* expected = stubs.firstCall;
  return method.entry.compare_exchange_strong(expected, entry);
}

void prepareBytecodes(Thread& thread, Method& method) {
  // getMessage() and the elementary functions get no profile, so their bytecodes are never inlined either.
  if (method.holder == known(KnownClass::kThrowable) && method.name() == "getMessage") {
    setFirstEntry(method, entries.throwableMessage);
    return;
  }
  if (void* function = elementaryFunctionOf(method)) {
    method.jniFunction = function;
    setFirstEntry(method, entries.elementaryFunction);
    return;
  }
  MethodProfile& profile = InterpreterFrame::prepare(method);
  if (method.holder == known(KnownClass::kObject) && method.isConstructor()) {
    setFirstEntry(method, entries.objectConstructor);
  } else if (compiler == nullptr) {
    profile.countdown = INT32_MAX;
    setFirstEntry(method, stubs.interpreterEntry);
  } else if (setFirstEntry(method, stubs.interpreterEntry)) {
    ArgumentsInFlight arguments(thread, method);
    compiler->firstCall(thread, method);
  }
}

Result<void> prepareNative(Thread& thread, Method& method) {
  ArgumentsInFlight arguments(thread, method);
  SIPHON_TRY(bindNativeMethod(thread, method));
  const bool isHashCode = method.holder == known(KnownClass::kObject) && method.name() == "hashCode";
  setFirstEntry(method, isHashCode ? entries.objectHashCode : entries.native);
  return {};
}

Result<Method*> selectCallee(Thread& thread, const CallTarget& target) {
  if (target.kind == CallTarget::Kind::kStatic) {
    SIPHON_TRY(initializeClass(thread, *target.method->holder));
    return target.method.get();
  }
  Object* receiver = thread.arguments[0].asObject();
  if (receiver == nullptr) return throwNullPointer(thread);
  return selectMethod(thread, target, *receiver->type());
}

}  // namespace

Method* prepareFirstCall(Thread& thread, Method& method) {
  HandleScope scope(thread);
  switch (method.kind) {
    case MethodKind::kBytecode:
      prepareBytecodes(thread, method);
      break;
    case MethodKind::kNative:
      (void)prepareNative(thread, method);
      break;
    case MethodKind::kAbstract:
      (void)throwAbstractCall(thread, method, *thread.arguments[0].asObject()->type());
      break;
    case MethodKind::kInvokeBasic:
      setFirstEntry(method, entries.invokeBasic);
      break;
    case MethodKind::kLinkToStatic:
      setFirstEntry(method, entries.linkToStatic);
      break;
    case MethodKind::kLinkToSpecial:
      setFirstEntry(method, entries.linkToSpecial);
      break;
    case MethodKind::kLinkToVirtual:
    case MethodKind::kLinkToInterface:
      setFirstEntry(method, entries.linkToSelected);
      break;
  }
  return &method;
}

Method* checkEntry(Thread& thread, Method& method, uintptr_t lowestAddress) {
  ArgumentsInFlight arguments(thread, method);
  const bool overflows = lowestAddress <= thread.realStackLimit();
  const bool hasFaulted = !overflows && std::exchange(accessFaultIsPending, false);
  thread.poll();
  if (overflows) (void)throwStackOverflow(thread);
  if (hasFaulted) (void)throwWithMessage(thread, KnownClass::kInternalError, kAccessFaultMessage);
  (void)obeyRequests(thread);
  return &method;
}

Method* dispatchTarget(Thread& thread, const CallTarget& target) {
  ArgumentsInFlight arguments(thread, *target.method);
  return selectCallee(thread, target).valueOrDefault();
}

Method* registerReceiverFinalizer(Thread& thread) {
  HandleScope scope(thread);
  (void)registerFinalizer(thread, thread.handle(thread.arguments[0].asObject()));
  return nullptr;
}

Method* completeReceiverMessage(Thread& thread, Method& method) {
  ArgumentsInFlight arguments(thread, method);
  (void)deferred_messages::complete(thread, thread.handle(thread.arguments[0].asObject()));
  return &method;
}

}  // namespace siphon::interpreter
