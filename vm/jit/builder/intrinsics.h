#pragma once

#include <string>

#include "vm/base/function_ref.h"
#include "vm/jit/builder/parser.h"
#include "vm/jit/routines/routine.h"

// Library methods that the builder writes itself. Each file of them adds its rows to the one table.
namespace siphon::jit {

class IntrinsicCall;

/// Returns false, having written nothing, to leave this call to the method itself.
using IntrinsicBody = bool (*)(IntrinsicCall& call);

struct Intrinsic {
  std::string_view className;
  std::string name;
  std::string descriptor;
  IntrinsicBody body;
  /// For a body that serves several rows.
  int64_t variant = 0;
  BasicType type = BasicType::kInvalid;
};

using IntrinsicTable = std::vector<Intrinsic>;

void addMathIntrinsics(IntrinsicTable& table);
void addObjectIntrinsics(IntrinsicTable& table);
void addClassIntrinsics(IntrinsicTable& table);
void addArrayIntrinsics(IntrinsicTable& table);
void addRoutineIntrinsics(IntrinsicTable& table);
void addUnsafeIntrinsics(IntrinsicTable& table);
const IntrinsicTable& intrinsicTable();

/// Object.clone() of an array that is known to be a `type`.
bool cloneArray(IntrinsicCall& call, const Class& type);

/// One call that an intrinsic replaces.
class IntrinsicCall {
 public:
  /// False if the callee has no intrinsic, or that does not apply.
  static bool apply(Parser& parser, Method& callee, Arguments arguments, Paths& results);

  Node* argument(size_t index) const { return arguments_[index]; }
  Arguments arguments() const { return arguments_; }
  bool returns(Node* value) {
    result_ = value;
    return true;
  }
  bool returnsWhether(const Condition& condition) { return returns(out.materialize(condition)); }
  /// Where the condition holds, returns what `value` writes. True if it always does, so that nothing is left to write.
  bool returnsIf(Condition condition, float probability, FunctionRef<Node*()> value);

  /// Goes on only if the condition holds; otherwise the method itself runs. So nothing may have had an effect yet.
  /// The first failure deoptimises, unless `failureProbability` says that failures are expected.
  void require(const Condition& condition, float failureProbability = 0);
  /// Whether a requirement has failed at this call before.
  bool hasFailed() const { return parser_.hasTrapped(TrapReason::kIntrinsic); }
  void requireNotNull(Node* reference) { require({Cond::kNotEqual, reference, graph.nullConstant()}); }

  /// Calls one of routines/, and requires that it does not refuse.
  template <typename Function>
  Node* callRoutine(Op op, Function* routine, Arguments inputs) {
    Node* result = out.callLeaf(op, routine, Type::kInt, inputs);
    require({Cond::kNotEqual, result, graph.intConstant(routines::kRefused)});
    return result;
  }
  State* stateBefore() { return parser_.stateBefore(); }
  Node* allocate(Node* type, BasicType element = BasicType::kInvalid, Node* length = nullptr) {
    return parser_.allocate(type, element, length);
  }
  Node* accessField(const Field& field, Node* object, Node* stored, bool isVolatile) {
    return parser_.accessField(field, object, stored, isVolatile);
  }
  Node* accessRaw(BasicType type, Node* object, Node* offset, Node* stored = nullptr, bool isVolatile = false) {
    return parser_.accessRaw(type, object, offset, stored, isVolatile);
  }
  /// It need not be volatile if it is zero until it is set for good.
  Node* loadChangingMetadata(Node* address, size_t offset, BasicType type, bool isVolatile = false) {
    return parser_.loadChangingMetadata(address, offset, type, isVolatile);
  }
  /// The method that makes the call, or the one `depth` inlined calls further out; null past the compiled method.
  const Method* caller(int depth) const;

  const Intrinsic& row;
  Writer& out;
  Graph& graph;

 private:
  IntrinsicCall(const Intrinsic& intrinsic, Parser& parser, Arguments arguments)
      : row(intrinsic), out(parser.out_), graph(parser.graph_), parser_(parser), arguments_(arguments) {}

  Parser& parser_;
  Arguments arguments_;
  Node* result_ = nullptr;
  Paths earlyReturns_;
  Paths failures_;
};

}  // namespace siphon::jit
