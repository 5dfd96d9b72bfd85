#pragma once

#include <span>

#include "vm/base/result.h"
#include "vm/object/class.h"
#include "vm/thread/thread.h"

namespace siphon {

/// Knows which classes passed the format check and the verifier in earlier runs.
class VerificationMemory {
 public:
  virtual ~VerificationMemory() = default;

  /// `hash` is of the bytes, and of all else that the format check is given.
  virtual bool isWellFormed(uint64_t hash) = 0;
  virtual void noteWellFormed(uint64_t hash, size_t size) = 0;

  /// Loads the classes that the verifier would load, in its order. True if they are the ones that the class passed
  /// with.
  virtual Result<bool> hasPassed(Thread& thread, Class& type) = 0;
  /// `loaded` are the classes that the verifier asked for.
  virtual void notePassed(const Class& type, std::span<Class* const> loaded) = 0;
};

/// Null if nothing is kept between runs.
inline constinit VerificationMemory* verificationMemory = nullptr;

}  // namespace siphon
