#pragma once

#include <cstdint>
#include <string>

#include "vm/base/result.h"
#include "vm/object/class.h"
#include "vm/object/known.h"
#include "vm/thread/thread.h"

namespace siphon {

/// A check of a bytecode that can fail, and its operands. A class is given by operandFor().
enum class Failure : uint8_t {
  kNullPointer,
  kDivisionByZero,
  kIndexOutOfBounds,  // index, length
  kNegativeLength,    // length
  kClassCast,         // the object's class, the wanted class
  kArrayStore         // the object's class
};

struct FailedCheck {
  Failure failure;
  int32_t first = 0;
  int32_t second = 0;
};

inline int32_t operandFor(const Class& type) { return static_cast<int32_t>(compactAddress(&type)); }

KnownClass exceptionClassOf(Failure failure);
/// While the VM starts, since the compiler cannot load a class.
Result<void> loadExceptionsOfChecks(Thread& thread);
/// HotSpot's, in modified UTF-8. Empty for a null check, whose exception works out its own.
std::string messageOf(const FailedCheck& check);
Thrown throwFailure(Thread& thread, const FailedCheck& check);

}  // namespace siphon
