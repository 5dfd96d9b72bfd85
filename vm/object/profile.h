#pragma once

#include <atomic>
#include <cstdint>

#include "vm/object/method.h"

// Class bytes are never rewritten. What an instruction has been linked to, and what the interpreter has seen it do,
// lives in its site: four bytes of the method's profile for each byte of the instruction. So a site's address follows
// from the bci alone. Sites start as zeros, and the first word of one that needs linking is stored last. Counts and
// seen classes are written without synchronisation, and are only hints.
namespace siphon {
namespace classfile {
class Instruction;
}

/// The classes of the non-null objects seen at a site.
///
/// After a third class they vote: each sight of `first` adds a vote, each of another class takes kVotesAgainst, and a
/// class that finds none left becomes `first`. So votes gather only for a class that has three quarters of the sights.
struct SeenClasses {
  static constexpr uint32_t kMany = 1;
  static constexpr uint32_t kMaxVotes = 128;
  static constexpr uint32_t kVotesAgainst = 3;

  uint32_t first;   // A class address, or 0.
  uint32_t second;  // A class address, 0, or from kMany to kMaxVotes for the votes.

  bool areMany() const { return second >= kMany && second <= kMaxVotes; }
};

/// getfield, putfield, getstatic, putstatic.
struct FieldSite {
  static constexpr int kOffsetShift = 8;
  static constexpr uint32_t kTypeMask = 0xF;
  static constexpr uint32_t kVolatile = 0x10;

  uint32_t access;  // offset << kOffsetShift | kVolatile | BasicType
  Compact<Field> field;
  Compact<Class> holder;
};

/// All five invoke instructions.
struct CallSite {
  Compact<const CallTarget> target;
  SeenClasses receivers;  // For kVirtual and kInterface targets.
};

/// new, anewarray, multianewarray (the array's class), checkcast, instanceof.
struct ClassSite {
  Compact<Class> type;
  SeenClasses seen;  // For checkcast and instanceof, which stay unlinked while they see only null. Null makes many.
};

/// ldc, ldc_w, ldc2_w.
struct ConstantSite {
  Compact<const void> value;  // Points at a root for a reference; otherwise at 4 or 8 bytes of the value.
};

/// aastore.
struct ArrayStoreSite {
  uint32_t arrayClass;  // A class address, 0, or SeenClasses::kMany after a second class.
};

/// Conditional branches. Both counts saturate rather than wrap to zero.
struct BranchSite {
  uint32_t taken;
  uint32_t notTaken;
};

// tableswitch and lookupswitch count each way out in the word at the bci of that way's jump offset, the default's too.

/// Why compiled code gave up and went back to the interpreter.
enum class TrapReason : uint8_t {
  kNone,
  kUnreached,   // A branch never taken, or a site never linked or initialised.
  kException,   // The instruction throws, or its callee does. The interpreter records this one too.
  kClassCheck,  // A receiver, operand or array of a class that the profile had not seen.
  kIntrinsic,   // Arguments that an intrinsic leaves to the real method.
  kPredicate,   // A check moved ahead of its loop.
  kLongLoop,    // A loop with no poll would run for too long.
  kGuess,       // A check moved ahead of its loop that rests on the profile, or that some iterations skip.
  kStress,      // -XX:DeoptimizeEvery. Never recorded, so it needs no bit.
};

struct RootMaps;

/// The run-time state of a method with bytecodes.
struct alignas(8) MethodProfile {
  /// What a call takes from the countdown. A loop's back edge takes 1.
  static constexpr int32_t kCallWeight = 16;

  /// When it drops below zero the interpreter asks the compiler, which sets it again.
  int32_t countdown;
  /// Interpreted calls.
  uint32_t calls;
  /// Bytes of its interpreter frame, without the return address.
  uint32_t frameSize;
  /// Lock slots of that frame.
  uint16_t maxLocks;
  /// The compiler's own notes on the method.
  Compact<void> compilerState;
  /// One byte of TrapReason bits for each bci; made on first use.
  Compact<uint8_t> traps;
  Compact<RootMaps> rootMaps;
  // The sites follow.

  template <typename Site>
  Site& site(int bci) {
    return *reinterpret_cast<Site*>(reinterpret_cast<uint32_t*>(this + 1) + bci);
  }
  /// For an instruction that names a constant.
  bool isLinked(int bci) { return __atomic_load_n(&site<uint32_t>(bci), __ATOMIC_ACQUIRE) != 0; }
  bool hasTrapped(int bci, TrapReason reason) const {
    return traps != nullptr && (traps[bci] >> static_cast<int>(reason) & 1) != 0;
  }
};

/// The profile of a method with bytecodes, made now if it has none. Safe for any thread; never collects.
MethodProfile& ensureProfile(Method& method);
void recordTrap(Method& method, int bci, TrapReason reason);
/// The word that counts case `index` of a switch, or its default for -1.
uint32_t& switchCaseCount(MethodProfile& profile, const classfile::Instruction& instruction, int index);
/// Gives each count of a method's profile, and each list of seen classes, of which the last may be votes.
void forEachHint(Method& method, FunctionRef<void(uint32_t& count)> onCount,
                 FunctionRef<void(std::span<uint32_t> seen)> onClasses);
/// Clears the seen classes of a method that belong to unmarked units. At the end of a full collection.
void forgetDeadClasses(Method& method);

}  // namespace siphon
