#pragma once

#include <cstdint>

#include "vm/cache/cache.h"
#include "vm/object/class.h"

// A compilation as the cache keeps it. All are numbers of a NumberWriter, unless they are marked whole.
//
//   record:       count, identity (whole)...; step..., kEnd; code; hints
//   code:         locks at the loop, frame size, stack needed; instructions; safepoints; their data; object slots
//   instructions: block of bytes; count, (kind, offset, what it refers to)...
//   hints:        see profile_hints.h
//
// The steps are the questions that the compiler asked, with their answers. The code is right for any run in which the
// classes are loaded and each question has the same answer.
//
//   class:    its position among the identities
//   member:   class, position in its fields or methods
//   symbol:   the position of a method or call target among those that the steps have defined
//   target:   kind; interface + 1; the method's symbol + 1, or for a frameless one 0 and its hash. Defines a symbol for
//             a frameless method, and then one for the target.
//   object:   its index in Queries. A new one is followed by its class, and by its length or the class that it mirrors.
//   value:    the bits of a primitive, or an object
namespace siphon::jit {

enum class Step : uint8_t {
  kEnd,
  kMethod,          // member. Defines a symbol. The first is the compiled method.
  kParsed,          // symbol
  kLinked,          // class
  kInitialized,     // class
  kName,            // class whose loader is asked, class
  kClassConstant,   // class, index in its constant pool, class
  kSite,            // symbol, bci, named class + 1; a member for a field or a target for a call; value
  kMirror,          // class, object
  kField,           // object, member, value
  kElement,         // object, index, value
  kHandleEntry,     // object, symbol
  kMemberTarget,    // object, target
  kReceivers,       // symbol, bci, class + 1, class + 1; or two zeros for many
  kAvailable,       // function
  kNotOverridden,   // symbol
  kCallSiteTarget,  // object, object
};

inline uint64_t subjectOf(const Method& method) {
  return checksum(&method - method.holder->methods.data(), method.holder->identity);
}

/// `osrBci` is -1 for the code of the whole method.
inline cache::Key keyOf(const Method& method, int osrBci) {
  return {subjectOf(method), static_cast<uint32_t>(osrBci + 1)};
}

inline bool isFrameless(const Method& method) { return method.kind >= MethodKind::kInvokeBasic; }

}  // namespace siphon::jit
