#pragma once

#include <cstdint>

#include "vm/code/compiled_method.h"

namespace siphon {

/// Which compiled code is in use, what it assumes, and when it can be freed.
///
/// An assumption is a key: the address of a Method that is not overridden, a hash for a CallSite whose target is
/// unchanged, or the rare key of a static final Field. Whoever breaks one first changes the fact, then calls
/// invalidateDependents() of runtime/deoptimization.h. install() checks the facts under the same lock.
class CodeRegistry {
 public:
  /// For what much code assumes and few programs break: it is in no index, so breaking it looks at all code.
  static uintptr_t rareKey(const void* metadata) { return reinterpret_cast<uintptr_t>(metadata) | kRare; }

  /// Makes the code the method's entry, or its OSR entry for that bci, if `stillValid()`. Otherwise frees it.
  static bool install(CompiledMethod& code, FunctionRef<bool()> stillValid);
  /// Sends new calls back to the interpreter. False if that had been done.
  static bool retire(CompiledMethod& code);
  /// The same for the method's code and that of its loops.
  static void retireAll(const Method& method);
  static CompiledMethod* findOsr(const Method& method, int bci);
  /// Retires all code that assumes `key` and marks it invalid. Returns whether there was any.
  static bool invalidate(uintptr_t key);
  /// Oldest first. It takes no lock, so it is for a crash report alone.
  static std::span<CompiledMethod* const> installed();

  // For the collector, at a safepoint.

  /// Visits the object slots of the code that may have young ones. `visit` returns whether the object is still young.
  static void visitYoungObjects(FunctionRef<bool(Ref*)> visit);
  /// Sets seenOnStack, until one of the next two.
  static void noteOnStack(CompiledMethod& code);
  /// After a full collection has marked: frees the code that is not seenOnStack and is retired or has a dead object.
  static void freeDeadCode(FunctionRef<bool(const Object*)> isAlive);
  /// After a young collection has walked all stacks: frees retired code that is not seenOnStack.
  static void freeRetiredCode();
  /// Visits every object slot, and has the next young collection look at them all.
  static void visitAllObjects(RootVisitor visit);

 private:
  static constexpr uintptr_t kRare = uintptr_t{1} << 63;
};

}  // namespace siphon
