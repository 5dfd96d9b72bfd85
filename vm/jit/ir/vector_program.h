#pragma once

#include <array>
#include <optional>

#include "vm/jit/ir/node.h"

namespace siphon::jit {

/// What a VectorLoop node does for each group of elements. The node's first input is the number of elements, and the
/// others are the addresses and invariant values that the steps name. It leaves its results in place of some inputs.
///
/// No vector is ever a value of the graph, so none meets the register allocator or a safepoint.
struct VectorProgram {
  static constexpr int kRegisterCount = 14;
  static constexpr int kMaxInputs = 64;

  /// A scalar op, done in each lane. A Parameter repeats an input in all lanes. A LoadElement or StoreElement starts at
  /// an address plus `immediate` bytes.
  struct Step {
    Op op;
    Type type;
    /// Of the first operand.
    Type operandType = Type::kVoid;
    Cond cond = Cond::kEqual;
    BasicType access = BasicType::kInvalid;
    int64_t immediate = 0;
    /// The input of a Parameter, or that which all lanes shift by; the number of an address, for an access.
    int input = 0;
    // Vector registers. A shift by `immediate` or by an input has no second operand.
    int result = -1;
    std::array<int, 4> operands = {-1, -1, -1, -1};
  };

  /// A register that starts with an input in each lane, and takes the value of `next` after each group. In the end its
  /// lanes, combined by `reduction`, replace that input.
  struct Total {
    Op reduction;
    Type type;
    int input = 0;
    int accumulator = -1;
    int next = -1;
  };

  /// A register with each lane's own value of the loop's counter, which starts as an input.
  struct Counter {
    int vectorRegister;
    int input;
    int32_t step;
  };

  /// As many of the widest value as a register holds.
  int lanes = 0;
  /// The bytes that a lane has for an int. With 1 or 2, all values are ints, and their other bits cannot matter.
  int intSize = 4;
  /// With AVX-512 a group can be partly filled, so any number of elements can be done. Without, only whole groups.
  bool usesMasks = false;
  /// Each element lies below the one before. Never with masks.
  bool descends = false;
  /// It ends early for a safepoint, and then lessens its first input to the number of elements that it did.
  bool polls = false;
  /// The inputs of the node that are addresses.
  Vector<int> addresses = {};
  /// Parameters only; done once.
  Vector<Step> setup = {};
  Vector<Step> body = {};
  std::optional<Counter> counter = {};
  Vector<Total> totals = {};
};

}  // namespace siphon::jit
