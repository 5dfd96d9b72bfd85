#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "vm/jit/ir/node.h"
#include "vm/thread/thread.h"

namespace siphon::jit {

/// The compiler's view of what can change or move in the VM. It records each answer that the code relies on.
///
/// The compiler thread is running while it asks, so a raw Object* is good until the next poll().
class Queries {
 public:
  explicit Queries(Thread& thread) : thread_(thread) {}

  /// Lets a safepoint that has been asked for go ahead.
  void poll() { thread_.poll(); }

  /// Numbers objects from 1.
  uint32_t indexOf(Object* object);
  Object* objectAt(uint32_t index) const { return index == 0 ? nullptr : objects_[index - 1].get(); }
  Object* objectOf(const Node* constant) const { return objectAt(constant->immediate); }

  /// The class stays loaded until the compilation ends, and the code does not outlive it.
  void keepAlive(const Class& type);
  /// The objects that do that.
  std::span<const uint32_t> unitHolders() const { return unitHolders_; }

  /// What a value of this field descriptor in `context` is certain to be. Loads nothing.
  RefType declaredType(const Class& context, std::string_view descriptor) const;
  /// The field's value, if it can never change. `object` is a mirror for a static field.
  static std::optional<Value> constantValue(const Object& object, const Field& field);

  // Each of these is true until the code is invalidated.
  bool assumeNotOverridden(const Method& method);
  Object* assumeCallSiteTarget(Object* callSite);

  Vector<uintptr_t> dependencyKeys() const;
  bool assumptionsHold() const;

 private:
  struct CallSiteTarget {
    uint32_t callSite;
    uint32_t target;
    int32_t hash;
  };

  Thread& thread_;
  Vector<Handle<>> objects_;
  Vector<uint32_t> unitHolders_;
  Vector<const Method*> notOverridden_;
  Vector<CallSiteTarget> callSiteTargets_;
};

}  // namespace siphon::jit
