#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "vm/jit/ir/node.h"
#include "vm/thread/thread.h"

namespace siphon::jit {

class Recorder;

/// The compiler's view of all that can change or move in the VM, or differ in another run. It notes each answer that
/// the code relies on: for invalidation in this run and, through a Recorder, for the application cache.
///
/// What follows from the identities of the classes in use, such as layouts and subtypes, is read directly. So are the
/// counts and seen classes of profiles, which are only hints. All else that code relies on must be asked here.
///
/// The thread is running while it asks, so a raw Object* is good until the next poll().
class Queries {
 public:
  /// With no recorder, the code is for this run only.
  explicit Queries(Thread& thread, Recorder* recorder = nullptr) : thread_(thread), recorder_(recorder) {}

  /// Lets a safepoint that has been asked for go ahead.
  void poll() { thread_.poll(); }

  /// Numbers objects from 1. One that is neither a mirror nor an answer from here keeps the code out of the cache.
  uint32_t indexOf(Object* object);
  Object* objectAt(uint32_t index) const { return index == 0 ? nullptr : objects_[index - 1].get(); }
  Object* objectOf(const Node* constant) const { return objectAt(constant->immediate); }

  /// The class stays loaded until the compilation ends, and the code does not outlive it.
  void use(const Class& type);
  void use(const Method& method);
  /// The method's bytecodes become part of the code.
  void parse(Method& method);
  /// The code is shaped by the receivers that the interpreter has seen at that invoke.
  void followReceivers(Method& method, int bci, SeenClasses receivers);
  /// The indices of the objects that keep the classes in use loaded. Once all is asked.
  std::vector<uint32_t> unitHolders();

  // What is true stays so; what is false or null may change.

  bool isLinked(const Class& type);
  bool isInitialized(const Class& type);
  /// Whether the instruction's site is linked. Its call target, appendix or constant counts as an answer.
  bool isLinked(Method& method, int bci);
  /// The class of that entry of the constant pool, if it has been resolved.
  Class* resolvedClass(const Class& from, uint16_t index);
  /// What a value of this field descriptor in `context` is certain to be. Loads nothing.
  RefType declaredType(const Class& context, std::string_view descriptor);
  /// The field's value, if it can never change. `object` is a mirror for a static field.
  std::optional<Value> constantValue(Object* object, const Field& field);
  /// An element of an array whose elements never change once they are set.
  std::optional<Value> stableElement(Array* array, int64_t index);
  /// Where invokeBasic leads for a MethodHandle, and the linkTo methods for a MemberName.
  Method* entryOfHandle(Object* methodHandle);
  const CallTarget& targetOfMember(Object* memberName);
  /// Whether the library or instructions that a routine needs are there. Asking loads the library.
  bool isAvailable(bool (*probe)());

  // Each of these is true until the code is invalidated.

  bool assumeNotOverridden(const Method& method);
  Object* assumeCallSiteTarget(Object* callSite);

  std::vector<uintptr_t> dependencyKeys() const;
  bool assumptionsHold() const;

 private:
  struct CallSiteTarget {
    uint32_t callSite;
    uint32_t target;
    uintptr_t key;
  };

  uint32_t number(Object* object);
  /// The value as a Recorder takes it.
  struct Answer answer(BasicType type, Value value);

  Thread& thread_;
  Recorder* recorder_;
  std::vector<Handle<>> objects_;
  std::vector<Handle<>> unitHolders_;
  std::vector<const Method*> notOverridden_;
  std::vector<const Field*> staticFinals_;
  std::vector<CallSiteTarget> callSiteTargets_;
};

}  // namespace siphon::jit
