#include "vm/interpreter/deoptimizer.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "formats/classfile/bytecode.h"
#include "vm/base/statistics.h"
#include "vm/heap/heap.h"
#include "vm/heap/reserve.h"
#include "vm/interpreter/entries.h"
#include "vm/runtime/compiler_interface.h"
#include "vm/runtime/exceptions.h"
#include "vm/thread/monitor.h"
#include "vm/thread/physical_frame.h"

namespace siphon::interpreter {
namespace {

classfile::Instruction instructionOf(const Scope& scope) { return {scope.method->code(), scope.bci}; }

BasicType invokeResultType(const Scope& scope) {
  std::string_view descriptor = scope.method->holder->constants.descriptorOf(instructionOf(scope).poolIndex());
  return classfile::MethodDescriptor(descriptor).returnType();
}

const void* afterInvoke(const Scope& scope) {
  return instructionOf(scope).length() == 3 ? entries.afterShortInvoke : entries.afterLongInvoke;
}

/// The compiled frame stays on the stack to the end, so collections keep its values up to date.
class Deoptimizer {
 public:
  explicit Deoptimizer(Thread& thread)
      : thread_(thread),
        handles_(thread),
        frame_(thread.anchor),
        info_(frame_.safepoint()),
        state_(decodeFrameState(frame_.compiled()->safepointData(), info_)) {}

  /// Uses `words` only once nothing else can run on this thread.
  StackImage run(std::vector<uint64_t>& words) {
    reportTrap();
    Handle<> exception = thread_.handle(thread_.takeException());
    const Scope& innermost = state_.scopes.back();
    bool hasResult = exception.isNull() && info_.resume == Resume::kAfterCall;
    Value result{frame_.registers()->gprs[static_cast<int>(kResultRegister)]};
    bool resultIsObject = hasResult && invokeResultType(innermost) == BasicType::kReference;
    Handle<> resultObject = resultIsObject ? thread_.handle(result.asObject()) : Handle<>();

    bool madeObjects = makeVirtualObjects().ok();
    words.clear();
    if (!madeObjects) {
      // Handlers cannot run without their objects, so the OutOfMemoryError passes all scopes by, as on HotSpot.
      releaseLocks();
      return imageOf(words, stubs.unwind, {});
    }
    if (!exception.isNull()) {
      thread_.pendingException = Ref::to(exception.get());
      words.push_back(reinterpret_cast<uintptr_t>(entries.resume));
    }
    appendFrames(words, hasResult);
    if (!exception.isNull()) return imageOf(words, stubs.unwind, {});
    if (!hasResult) return imageOf(words, entries.resume, {});
    return imageOf(words, afterInvoke(innermost), resultIsObject ? Value::ofObject(resultObject.get()) : result);
  }

 private:
  void reportTrap() {
    statistics.deoptimizations++;
    TrapReason reason = thread_.hasException() ? TrapReason::kException : info_.trapReason;
    if (reason == TrapReason::kNone || frame_.awaitsDeoptimization()) return;
    const Scope& innermost = state_.scopes.back();
    compiler->trapped(*frame_.compiled(), *innermost.method, innermost.bci, reason);
  }

  Value read(const ValueLocation& location) const {
    if (location.kind == ValueLocation::Kind::kVirtual) return Value::ofObject(objects_[location.payload].get());
    return frame_.read(location);
  }

  /// Storing its own value in it again does no harm.
  Object* sharedBox(const VirtualObject& object) const {
    const auto* cache = static_cast<ObjectArray*>(read(object.boxCache).asObject());
    if (cache == nullptr) return nullptr;
    int64_t number = 0;
    for (const VirtualObject::Store& store : object.stores) {
      number = store.type == BasicType::kLong ? read(store.value).asLong() : read(store.value).asInt();
    }
    uint64_t index = number - VirtualObject::firstCachedBox(object.type->name);
    return index < static_cast<uint64_t>(cache->length()) ? cache->at(static_cast<int32_t>(index)) : nullptr;
  }

  /// The program believes that the object exists already, so a full heap is no reason to fail.
  Object* allocate(const VirtualObject& object) {
    Class& type = *object.type;
    size_t bytes = type.isArray() ? Array::sizeFor(object.length, type.elementShift) : type.instanceSize;
    Object* made = heapIsFull_ ? nullptr : Heap::allocate(thread_, type, bytes);
    heapIsFull_ = made == nullptr;
    if (heapIsFull_) made = allocateFromReserve(type, bytes);
    if (made != nullptr && type.isArray()) made->set(Array::kLengthOffset, int32_t{object.length});
    return made;
  }

  /// Takes out the store that names an original. If there is one, it needs no other stores either.
  std::optional<Object*> takeOriginal(VirtualObject& object) const {
    auto note = std::find_if(object.stores.begin(), object.stores.end(), [](const VirtualObject::Store& store) {
      return store.offset == VirtualObject::kOriginalOffset;
    });
    if (note == object.stores.end()) return std::nullopt;
    Object* original = read(note->value).asObject();
    object.stores.erase(note);
    if (original == object.type->mirror()) return std::nullopt;
    object.stores.clear();
    return original;
  }

  Result<void> makeVirtualObjects() {
    for (VirtualObject& object : state_.objects) {
      if (std::optional<Object*> original = takeOriginal(object)) {
        objects_.push_back(thread_.handle(*original));
        continue;
      }
      Object* made = sharedBox(object);
      if (made == nullptr) made = allocate(object);
      if (made == nullptr) return throwOutOfMemory(thread_, Exhausted::kHeap);
      objects_.push_back(thread_.handle(made));
    }
    for (size_t i = 0; i < objects_.size(); i++) {
      for (const VirtualObject::Store& store : state_.objects[i].stores) {
        objects_[i]->setValue(store.offset, store.type, read(store.value));
      }
    }
    for (const Scope& scope : state_.scopes) {
      for (size_t i = 0; i < scope.locks.size(); i++) {
        if (!scope.hasTaken(i)) monitorEnter(thread_, thread_.handle(read(scope.locks[i]).asObject()));
      }
    }
    return {};
  }

  void releaseLocks() {
    for (const Scope& scope : state_.scopes) {
      for (size_t i = 0; i < scope.locks.size(); i++) {
        if (scope.hasTaken(i)) monitorExit(thread_, read(scope.locks[i]).asObject());
      }
    }
  }

  void appendFrames(std::vector<uint64_t>& words, bool innermostIsInCall) const {
    appendFrame(words, state_.scopes.back(), innermostIsInCall);
    for (auto scope = state_.scopes.rbegin() + 1; scope != state_.scopes.rend(); ++scope) {
      words.push_back(reinterpret_cast<uintptr_t>(afterInvoke(*scope)));
      appendFrame(words, *scope, true);
    }
  }

  void appendFrame(std::vector<uint64_t>& words, const Scope& scope, bool isInCall) const {
    Method& method = *scope.method;
    MethodProfile& profile = InterpreterFrame::prepare(method);
    SIPHON_ASSERT(scope.locals.size() <= method.maxLocals && scope.stack.size() <= method.maxStack);
    SIPHON_ASSERT(scope.locks.size() <= profile.maxLocks);
    size_t start = words.size();
    words.resize(start + profile.frameSize / sizeof(uint64_t));

    auto& frame = *reinterpret_cast<InterpreterFrame*>(&words[start]);
    frame.method = &method;
    frame.setBci(scope.bci);
    frame.siteBase = reinterpret_cast<uintptr_t>(&profile + 1) - sizeof(uint32_t) * method.bytecodes.address();
    frame.size = profile.frameSize;
    frame.setSlotCount(method.maxLocals + scope.stack.size());
    if (isInCall) frame.resultSlots = classfile::slotCount(invokeResultType(scope));
    for (size_t i = 0; i < scope.locals.size(); i++) frame.slots()[i] = read(scope.locals[i]);
    for (size_t i = 0; i < scope.stack.size(); i++) frame.slots()[method.maxLocals + i] = read(scope.stack[i]);
    for (const ValueLocation& lock : scope.locks) frame.lock(frame.lockCount++) = *read(lock).refSlot();
  }

  StackImage imageOf(const std::vector<uint64_t>& words, const void* pc, Value result) const {
    auto* end = reinterpret_cast<uint64_t*>(frame_.caller().returnSlot);
    return {words.data(), words.size(), end - words.size(), pc, result};
  }

  Thread& thread_;
  HandleScope handles_;
  PhysicalFrame frame_;
  const SafepointInfo& info_;
  FrameState state_;
  std::vector<Handle<>> objects_;
  bool heapIsFull_ = false;
};

}  // namespace

const StackImage* deoptimizeFrame(Thread& thread) {
  thread_local std::vector<uint64_t> words;
  thread_local StackImage image;
  image = Deoptimizer(thread).run(words);
  return &image;
}

}  // namespace siphon::interpreter
