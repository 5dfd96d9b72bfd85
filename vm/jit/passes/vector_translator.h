#pragma once

#include "vm/jit/ir/vector_program.h"
#include "vm/jit/passes/vector_accesses.h"

namespace siphon::jit {

/// Turns the nodes of a loop's body into the steps of a vector program, and gives their values registers.
class VectorTranslator {
 public:
  VectorTranslator(Graph& graph, const Loop& loop, const CountedLoop& counted, const VectorAccesses& accesses,
                   VectorProgram& program)
      : graph_(graph), loop_(loop), counted_(counted), accesses_(accesses), program_(program) {}

  /// Those inputs of a node that are needed in lanes.
  Vector<Node*> operandsOf(const Node* node) const;
  /// Counts a use of the value.
  void need(Node* value);
  bool needs(const Node* value) const { return std::ranges::count(needed_, value, &Lanes::value) > 0; }
  template <typename Test>
  bool needsAnyOfType(Test test) const {
    return std::ranges::any_of(needed_, [&](const Lanes& lanes) { return test(lanes.value->type); });
  }

  /// `accumulators` are the phis of the program's totals. False if registers or inputs run out.
  bool translate(std::span<Node* const> work, std::span<Node* const> accumulators);
  /// For the VectorLoop node, but for the addresses.
  Vector<Node*> writeInputs(Preheader& ahead, Node* elementCount) const;

 private:
  struct Lanes {
    Node* value;
    int remainingUses = 0;
    int vectorRegister = -1;
    /// For an invariant value.
    int input = 0;
  };

  struct Input {
    Node* value;
    /// For the count of a shift, the bits of it that count; otherwise 0.
    int32_t mask = 0;
  };

  Lanes& find(const Node* value) { return *std::ranges::find(needed_, value, &Lanes::value); }
  int addInput(Input input);
  int takeRegister();
  int pin(Lanes& lanes);
  static VectorProgram::Step broadcast(const Lanes& lanes);
  void addStep(Node* node);

  Graph& graph_;
  const Loop& loop_;
  const CountedLoop& counted_;
  const VectorAccesses& accesses_;
  VectorProgram& program_;
  Vector<Lanes> needed_;
  Vector<Input> inputs_;
  uint32_t busyRegisters_ = 0;
  bool fits_ = true;
};

/// Taking an operand in twice changes nothing.
constexpr bool isIdempotent(Op op) { return op == Op::kAnd || op == Op::kOr || op == Op::kMin || op == Op::kMax; }

}  // namespace siphon::jit
