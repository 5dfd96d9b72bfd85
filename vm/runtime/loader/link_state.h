#pragma once

#include <atomic>
#include <cstdint>

#include "vm/object/class.h"

namespace siphon {

class Thread;
struct ResolvedConstants;

/// What linking and initialising leave with a class. Every class and interface has one; arrays and primitives do not.
struct LinkState {
  /// Resolution's table for the constant pool; null until it makes one.
  std::atomic<ResolvedConstants*> constants;
  /// The thread that runs its initialiser, while the state is kInitializing.
  std::atomic<Thread*> initializer;
  /// Why its claim to a nest failed, as the end of an IllegalAccessError's message; null if it did not.
  const char* nestHostError;
  /// Null until nestHostOf() has found it.
  Compact<Class> nestHost;
  /// A root for the cause of later NoClassDefFoundErrors, once the state is kFailed. May be null.
  Compact<Ref> initializationError;
  /// The constant that names the class itself. No loader could find a hidden class by that name.
  uint16_t thisClassIndex;
  /// Its own or a superinterface's methods include one that is neither abstract nor static.
  bool hasDefaultMethods;
  /// The same, for its own methods alone. Set only for interfaces.
  bool declaresDefaultMethods;
  bool needsVerification;
};

}  // namespace siphon
