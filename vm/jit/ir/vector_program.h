#pragma once

#include <array>

#include "vm/jit/ir/node.h"

namespace siphon::jit {

/// What a VectorLoop node does for each group of iterations. The node's inputs are the first value of the counter, that
/// plus the number of iterations to do, then the addresses and the invariant values that the steps name.
///
/// No vector is ever a value of the graph, so none meets the register allocator or a safepoint.
struct VectorProgram {
  static constexpr int kRegisterCount = 14;
  static constexpr int kMaxAddresses = 7;
  static constexpr int kFirstInput = 2;

  /// A scalar op, done in each lane. A Parameter repeats an input of the node in all lanes. A LoadElement or
  /// StoreElement is at an address plus `immediate` bytes, indexed by the counter.
  struct Step {
    Op op;
    Type type;
    /// Of the first operand.
    Type operandType = Type::kVoid;
    Cond cond = Cond::kEqual;
    BasicType access = BasicType::kInvalid;
    int64_t immediate = 0;
    /// An input of the node, for a Parameter; the number of an address, for an access.
    int input = 0;
    // Vector registers. A shift by `immediate` has no second operand.
    int result = -1;
    std::array<int, 4> operands = {-1, -1, -1, -1};
  };

  /// As many of the widest value as a register holds.
  int lanes = 0;
  /// The bytes that a lane has for an int. With 1 or 2, all values are ints, and their other bits cannot matter.
  int intSize = 4;
  /// With AVX-512 a group can be partly filled, so any number of iterations can be done. Without, only whole groups.
  bool usesMasks = false;
  /// The inputs of the node that are addresses.
  Vector<int> addresses = {};
  /// Parameters only; done once.
  Vector<Step> setup = {};
  Vector<Step> body = {};

  /// The register that holds each lane's own value of the counter, or -1.
  int counter = -1;
  /// A register that starts with the input `accumulatorStart` in each lane and takes the value of `nextAccumulator`
  /// after each group, or -1. The node's result is its lanes, combined by `reduction`.
  int accumulator = -1;
  int accumulatorStart = 0;
  int nextAccumulator = -1;
  Op reduction = Op::kAdd;
};

}  // namespace siphon::jit
