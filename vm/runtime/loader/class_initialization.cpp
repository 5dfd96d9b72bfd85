// Initialisation, by the steps of JVMS 5.5. One lock and one condition stand for those of all classes.
#include "vm/object/java_string.h"
#include "vm/runtime/deferred_messages.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/loader/link_state.h"
#include "vm/runtime/strings.h"
#include "vm/thread/vm_mutex.h"

namespace siphon {
namespace {

constinit std::mutex stateMutex;

/// Never destroyed: a daemon thread may wait on it while the process exits.
std::condition_variable& stateChanged() {
  static auto* condition = new std::condition_variable();
  return *condition;
}

enum class Claim : uint8_t { kOurs, kNothingToDo, kFailedBefore };

Claim claim(Thread& thread, Class& type) {
  VmLock lock(thread, stateMutex);
  while (type.state == ClassState::kInitializing && type.linkState->initializer != &thread) lock.wait(stateChanged());
  if (type.state == ClassState::kFailed) return Claim::kFailedBefore;
  if (type.state != ClassState::kLinked) return Claim::kNothingToDo;
  type.linkState->initializer = &thread;
  type.state = ClassState::kInitializing;
  return Claim::kOurs;
}

void finish(Thread& thread, Class& type, ClassState outcome) {
  const VmLock lock(thread, stateMutex);
  type.state = outcome;
  type.linkState->initializer = nullptr;
  stateChanged().notify_all();
}

Result<Value> constantValueOf(Thread& thread, const Field& field) {
  const classfile::ConstantPoolView& pool = field.holder->constants;
  const auto index = classfile::findAttribute<uint16_t>(field.holder->attributesOf(field), pool,
                                                        classfile::AttributeKind::kConstantValue);
  if (field.type == BasicType::kReference) return Value::ofObject(SIPHON_TRY(internString(thread, pool.string(index))));
  // A float or double has the bits of an int or long.
  return classfile::slotCount(field.type) == 2 ? Value::ofLong(pool.longValue(index))
                                               : Value::ofInt(pool.intValue(index));
}

Result<void> storeConstantValues(Thread& thread, const Class& type) {
  for (const Field& field : type.fields) {
    if (!field.hasConstantValue) continue;
    const Value value = SIPHON_TRY(constantValueOf(thread, field));
    type.mirror()->setValue(field.offset, field.type, value);
  }
  return {};
}

Result<void> initializeInterfacesWithDefaults(Thread& thread, const Class& type) {
  for (Class* interface : type.interfaces) {
    if (!interface->linkState->hasDefaultMethods) continue;
    SIPHON_TRY(initializeInterfacesWithDefaults(thread, *interface));
    if (interface->linkState->declaresDefaultMethods) SIPHON_TRY(initializeClass(thread, *interface));
  }
  return {};
}

Result<void> runInitializers(Thread& thread, const Class& type) {
  SIPHON_TRY(storeConstantValues(thread, type));
  if (type.super != nullptr && !type.isInterface()) {
    SIPHON_TRY(initializeClass(thread, *type.super));
    SIPHON_TRY(initializeInterfacesWithDefaults(thread, type));
  }
  if (Method* initializer = type.findMethod("<clinit>", "()V")) SIPHON_TRY(callMethod(thread, *initializer, {}));
  return {};
}

std::string describeFailure(const Thread& thread, const Object* exception) {
  const Object* javaThread = thread.javaThread.get();
  const auto* threadName = javaThread != nullptr ? javaThread->getObject<String>(offsets.Thread_name) : nullptr;
  return fmt::format("Exception {} [in thread \"{}\"]", deferred_messages::describe(exception),
                     threadName != nullptr ? threadName->toModifiedUtf8() : "main");
}

/// What later uses of the class are told. It has the exception's text and frames, but keeps none of its objects alive.
Result<Object*> summarizeFailure(Thread& thread, Handle<> exception) {
  const Handle<> text = thread.handle(SIPHON_TRY(newString(thread, describeFailure(thread, exception.get()))));
  Class* type = SIPHON_TRY(loadKnown(thread, KnownClass::kExceptionInInitializerError));
  const Handle<> summary = thread.handle(SIPHON_TRY(construct(thread, *type, "(Ljava/lang/String;)V", {text})));
  const Value frames = SIPHON_TRY(callVirtual(thread, exception, "getStackTrace", "()[Ljava/lang/StackTraceElement;"));
  summary->setObject(offsets.Throwable_stackTrace, frames.asObject());
  summary->setObject(offsets.Throwable_backtrace, nullptr);
  return summary.get();
}

Thrown fail(Thread& thread, Class& type) {
  const bool isError = pendingExceptionIs(thread, KnownClass::kError);
  const Handle<> exception = thread.handle(thread.takeException());
  if (const Object* summary = summarizeFailure(thread, exception).valueOrDefault()) {
    type.linkState->initializationError = type.unit->addRoot(summary);
  }
  thread.takeException();
  finish(thread, type, ClassState::kFailed);
  if (isError) return throwObject(thread, exception.get());
  Class* wrapper = SIPHON_TRY(loadKnown(thread, KnownClass::kExceptionInInitializerError));
  return throwObject(thread, SIPHON_TRY(construct(thread, *wrapper, "(Ljava/lang/Throwable;)V", {exception})));
}

}  // namespace

Result<void> initializeSlowly(Thread& thread, Class& type) {
  if (type.linkState == nullptr || type.linkState->initializer.load(std::memory_order_relaxed) == &thread) return {};
  if (!thread.hasStackRoom()) return throwStackOverflow(thread);
  const HandleScope scope(thread);
  thread.handle(type.mirror());
  SIPHON_TRY(linkClass(thread, type));
  const Claim outcome = claim(thread, type);
  if (outcome == Claim::kNothingToDo) return {};
  if (outcome == Claim::kFailedBefore) {
    return throwWithMessage(thread, KnownClass::kNoClassDefFoundError,
                            "Could not initialize class " + type.externalName(),
                            Handle<>(type.linkState->initializationError));
  }
  if (!runInitializers(thread, type).ok()) return fail(thread, type);
  finish(thread, type, ClassState::kInitialized);
  return {};
}

}  // namespace siphon
