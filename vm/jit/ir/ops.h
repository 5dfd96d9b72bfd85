#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace siphon::jit {

/// The machine type of a value. An address below 4 GB, such as a class, is a kInt.
enum class Type : uint8_t { kVoid, kInt, kLong, kFloat, kDouble, kRef };

constexpr bool isFloating(Type type) { return type == Type::kFloat || type == Type::kDouble; }
constexpr bool isWide(Type type) { return type == Type::kLong || type == Type::kDouble; }

// What passes may ask of an op, so that none keeps a list of its own.

/// A function of its inputs alone: equal nodes are merged, and unused ones dropped.
inline constexpr uint16_t kPure = 1 << 0;
inline constexpr uint16_t kCommutative = 1 << 1;
/// Safe only after the checks that precede it.
inline constexpr uint16_t kNeedsChecks = 1 << 2;
/// Reads memory that can change. Dropped if unused, unless it is volatile.
inline constexpr uint16_t kReads = 1 << 3;
/// Writes the memory of its `alias`.
inline constexpr uint16_t kWrites = 1 << 4;
/// May write anything, or let other threads' writes be seen.
inline constexpr uint16_t kWritesAll = 1 << 5;
/// The collector can run in it, so its frame must be described.
inline constexpr uint16_t kSafepoint = 1 << 6;
/// No register survives it; its inputs may be anywhere.
inline constexpr uint16_t kCalls = 1 << 7;
inline constexpr uint16_t kEndsBlock = 1 << 8;
/// Its first two inputs and its `cond` are a Condition.
inline constexpr uint16_t kTests = 1 << 9;
/// Has no place in a block, and no register.
inline constexpr uint16_t kFloating = 1 << 10;
/// Dropped if unused, though it is not pure.
inline constexpr uint16_t kDroppable = 1 << 11;

// clang-format off
#define SIPHON_IR_OPS(X)                                                                                               \
  X(Constant, kFloating)            /* `immediate`: its bits, an int's sign-extended; a Ref's index in Queries */     \
  X(VirtualObject, kFloating)       /* A removed allocation, as frame states name it; `subject` is its Shape */       \
  X(Offset, kFloating)              /* An Add of a small constant to an integer, which only states name */             \
  X(Parameter, kDroppable)          /* `immediate`: its slot. Stands among the entry block's phis */                  \
  X(Phi, kDroppable)                                                                                                   \
  X(Copy, kDroppable)               /* Puts a constant in a register */                                               \
                                                                                                                       \
  X(Add, kPure | kCommutative)                                                                                         \
  X(Sub, kPure)                                                                                                        \
  X(Mul, kPure | kCommutative)                                                                                         \
  X(MulHigh, kPure | kCommutative)                                                                                     \
  X(Div, kPure | kNeedsChecks)                                                                                         \
  X(Rem, kPure | kNeedsChecks)                                                                                        \
  X(Min, kPure | kCommutative)      /* As Math.min(); lowering makes a Select of one of integers */                    \
  X(Max, kPure | kCommutative)                                                                                         \
  X(Neg, kPure)                                                                                                        \
  X(And, kPure | kCommutative)                                                                                         \
  X(Or, kPure | kCommutative)                                                                                          \
  X(Xor, kPure | kCommutative)                                                                                         \
  X(Shl, kPure)                     /* The count is an int, taken modulo the width */                                 \
  X(Shr, kPure)                                                                                                        \
  X(Ushr, kPure)                                                                                                       \
  X(RotateLeft, kPure)              /* By `immediate` */                                                              \
  X(BitCount, kPure)                                                                                                   \
  X(LeadingZeros, kPure)                                                                                               \
  X(TrailingZeros, kPure)                                                                                              \
  X(ByteSwap, kPure)                                                                                                   \
  X(Abs, kPure)                                                                                                       \
  X(Sqrt, kPure)                                                                                                       \
  X(Round, kPure)                   /* `immediate`: a Rounding */                                                     \
  X(MultiplyAdd, kPure)                                                                                                \
  X(Convert, kPure)                 /* As the bytecodes do; after lowering, unsigned if `immediate` is 1 */           \
  X(Narrow, kPure)                  /* An int to the range of `access` */                                             \
  X(Bitcast, kPure)                                                                                                    \
  X(Compare, kPure)                 /* -1, 0 or 1; `immediate` if a NaN is involved */                                \
  X(Select, kPure | kTests)         /* left, right, value if true, value if false */                                  \
                                                                                                                       \
  X(AndNot, kPure)                  /* `~a & b`. These three come after all folding */                                 \
  X(LowestBit, kPure)               /* `a & -a` */                                                                     \
  X(WithoutLowestBit, kPure)        /* `a & (a - 1)` */                                                                \
                                                                                                                       \
  X(CurrentThread, kPure)                                                                                              \
  X(ArrayLength, kPure | kNeedsChecks)                                                                                 \
  X(LoadClass, kPure | kNeedsChecks)                                                                                   \
  X(ClassOfMirror, kPure | kNeedsChecks)                                                                               \
  X(LoadMirror, kPure | kNeedsChecks)                                                                                  \
  X(LoadMetadata, kPure | kNeedsChecks)   /* address; `access` at offset `immediate`, which never changes */          \
  X(Address, kDroppable)                  /* Of an object, as a long: never live at a safepoint, so never moved */     \
  X(LoadField, kReads | kNeedsChecks)     /* object; `access` at offset `immediate`; `subject` is the Field */        \
  X(StoreField, kWrites)                  /* object, value */                                                         \
  X(LoadElement, kReads | kNeedsChecks)   /* array, or after lowering its Address; index; plus `immediate` bytes */   \
  X(StoreElement, kWrites)                /* array, index, value */                                                   \
  X(LoadRaw, kReads)                      /* object, null or (late) a long; offset or index; plus `immediate` */      \
  X(StoreRaw, kWritesAll)                 /* object or null, offset, value */                                         \
  X(CompareAndSwap, kWritesAll)           /* object or null, offset, expected, new; gives what was there */           \
  X(AtomicAdd, kWritesAll)                /* object or null, offset, addend; gives what was there */                  \
  X(AtomicSwap, kWritesAll)                                                                                            \
  X(Fence, kWritesAll)                    /* Orders stores before loads too if `immediate` is 1 */                    \
  X(SpinWait, kWritesAll)                                                                                              \
                                                                                                                       \
  X(NewInstance, kSafepoint | kDroppable) /* class */                                                                 \
  X(NewArray, kSafepoint | kDroppable)    /* class, length >= 0, [how many a copy fills]; `access` is the element */  \
  X(Box, kSafepoint | kDroppable)         /* class, number, cache of `immediate` boxes; `subject` is the Field */      \
  X(NewException, kSafepoint | kDroppable)   /* the operands of the Failure that is its `immediate` */                \
  X(Lock, kSafepoint | kWritesAll)        /* Its state is that after the lock is taken */                             \
  X(Unlock, 0)                                                                                                         \
  X(Poll, kSafepoint)                                                                                                  \
  X(Guard, kTests)                        /* Deoptimises unless the condition holds */                                \
  X(LoopEntry, 0)                         /* Keeps the state for guards that move ahead of the loop */                \
                                                                                                                       \
  X(Call, kCalls | kSafepoint | kWritesAll)          /* arguments; `subject` is the Method */                         \
  X(CallVirtual, kCalls | kSafepoint | kWritesAll)   /* arguments; `subject` is the CallTarget */                     \
  X(CallTarget, kCalls | kSafepoint | kWritesAll)    /* arguments, then the address of any CallTarget */              \
  X(CallRuntime, kCalls | kSafepoint | kWritesAll)   /* up to four arguments; `subject` is the function */            \
  X(CallLeaf, kCalls | kWritesAll)        /* A C function that neither collects nor throws; it gets raw pointers */   \
  X(CallPure, kCalls | kDroppable)        /* The same, for one that writes nothing */                                 \
  X(VectorLoop, kCalls | kWritesAll)      /* `subject` is the VectorProgram */                                         \
  X(VectorResult, kDroppable)             /* What the VectorLoop just ahead left in place of its input `immediate` */  \
  X(TakeException, 0)                                                                                                  \
                                                                                                                       \
  X(Jump, kEndsBlock)                                                                                                  \
  X(Branch, kEndsBlock | kTests)          /* To the first successor if the condition holds */                         \
  X(Switch, kEndsBlock)                   /* key; `subject` is the SwitchTable */                                     \
  X(Catch, kEndsBlock)                    /* Follows a call: the second successor is reached if that throws */        \
  X(Return, kEndsBlock)                                                                                                \
  X(Throw, kEndsBlock)                    /* Out of the compiled method */                                            \
  X(Trap, kEndsBlock)                     /* Deoptimises; with an input, the interpreter throws that */
// clang-format on

enum class Op : uint8_t {
#define SIPHON_OP_ENUM(name, traits) k##name,
  SIPHON_IR_OPS(SIPHON_OP_ENUM)
#undef SIPHON_OP_ENUM
};

inline constexpr uint16_t kOpTraits[] = {
#define SIPHON_OP_TRAITS(name, traits) traits,
    SIPHON_IR_OPS(SIPHON_OP_TRAITS)
#undef SIPHON_OP_TRAITS
};

constexpr bool isShift(Op op) { return op == Op::kShl || op == Op::kShr || op == Op::kUshr; }

enum class Rounding : uint8_t { kNearestEven, kDown, kUp };

// Each is next to its negation. The float ones that are not negations are false for NaN. The right side of a type
// test is a class; its left side is an object, or for Subtype a class too.
#define SIPHON_IR_CONDITIONS(X)                  \
  X(Equal, NotEqual)                             \
  X(Less, GreaterOrEqual)                        \
  X(Greater, LessOrEqual)                        \
  X(Below, AboveOrEqual)                         \
  X(Above, BelowOrEqual)                         \
  X(NoBitsInCommon, BitsInCommon)                \
  X(SumFits, SumOverflows)                       \
  X(DifferenceFits, DifferenceOverflows)         \
  X(ProductFits, ProductOverflows)               \
  X(FloatEqual, FloatNotEqual)                   \
  X(FloatGreater, FloatNotGreater)               \
  X(FloatGreaterOrEqual, FloatNotGreaterOrEqual) \
  X(Instance, NotInstance)                       \
  X(NullOrInstance, NeitherNullNorInstance)      \
  X(Subtype, NotSubtype)

enum class Cond : uint8_t {
#define SIPHON_COND_ENUM(name, negation) k##name, k##negation,
  SIPHON_IR_CONDITIONS(SIPHON_COND_ENUM)
#undef SIPHON_COND_ENUM
};

constexpr Cond negate(Cond cond) { return static_cast<Cond>(static_cast<int>(cond) ^ 1); }
constexpr bool isNegation(Cond cond) { return (static_cast<int>(cond) & 1) != 0; }
/// Of two integers or references, by order or equality.
constexpr bool isComparison(Cond cond) { return cond <= Cond::kBelowOrEqual; }
constexpr bool isTypeTest(Cond cond) { return cond >= Cond::kInstance; }
/// The op whose overflow the condition is about, if any.
constexpr std::optional<Op> checkedOp(Cond cond) {
  if (cond < Cond::kSumFits || cond > Cond::kProductOverflows) return std::nullopt;
  constexpr Op kOfPair[] = {Op::kAdd, Op::kSub, Op::kMul};
  return kOfPair[(static_cast<int>(cond) - static_cast<int>(Cond::kSumFits)) / 2];
}

/// The comparison that holds with the sides exchanged.
constexpr Cond mirrored(Cond cond) {
  if (cond <= Cond::kNotEqual) return cond;
  int group = cond <= Cond::kLessOrEqual ? static_cast<int>(Cond::kLess) : static_cast<int>(Cond::kBelow);
  return static_cast<Cond>(group + ((static_cast<int>(cond) - group) ^ 2));
}

}  // namespace siphon::jit
