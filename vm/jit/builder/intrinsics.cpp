#include "vm/jit/builder/intrinsics.h"

#include <unordered_map>

#include "vm/runtime/loader/class_loading.h"

namespace siphon::jit {
namespace {

const Intrinsic* findIntrinsic(const Method& method) {
  static const auto& rowsByHash = *[] {
    auto* rows = new std::unordered_multimap<uint32_t, const Intrinsic*>;
    for (const Intrinsic& row : intrinsicTable()) rows->emplace(memberHash(row.name, row.descriptor), &row);
    return rows;
  }();
  if (method.holder->loader() != &bootLoader()) return nullptr;
  for (auto [entry, end] = rowsByHash.equal_range(method.hash); entry != end; ++entry) {
    const Intrinsic& row = *entry->second;
    if (row.className == method.holder->name && row.name == method.name() && row.descriptor == method.descriptor()) {
      return &row;
    }
  }
  return nullptr;
}

}  // namespace

const IntrinsicTable& intrinsicTable() {
  static const IntrinsicTable& table = *[] {
    auto* rows = new IntrinsicTable;  // Never destroyed: threads compile while the process exits.
    addMathIntrinsics(*rows);
    addObjectIntrinsics(*rows);
    addClassIntrinsics(*rows);
    addArrayIntrinsics(*rows);
    addRoutineIntrinsics(*rows);
    addUnsafeIntrinsics(*rows);
    return rows;
  }();
  return table;
}

bool IntrinsicCall::apply(Parser& parser, Method& callee, Arguments arguments, Paths& results) {
  const Intrinsic* row = findIntrinsic(callee);
  if (row == nullptr || (!callee.isConstructor() && isDisabled("intrinsics"))) return false;
  IntrinsicCall call(*row, parser, arguments);
  if (!row->body(call)) return false;
  results.push_back({call.out.block(), parser.result_.type != BasicType::kVoid ? call.result_ : nullptr});
  results.insert(results.end(), call.earlyReturns_.begin(), call.earlyReturns_.end());
  if (!call.failures_.empty()) {
    parser.join(call.failures_);
    parser.emitCall(Op::kCall, &callee, arguments, results);
  }
  return true;
}

bool IntrinsicCall::returnsIf(Condition condition, float probability, FunctionRef<Node*()> value) {
  if (std::optional<bool> outcome = out.evaluate(condition)) return *outcome && returns(value());
  auto [holds, fails] = out.branch(condition, probability);
  out.enter(holds);
  Node* result = value();
  earlyReturns_.push_back({out.block(), result});
  out.enter(fails);
  return false;
}

void IntrinsicCall::require(const Condition& condition, float failureProbability) {
  constexpr float kSeenToFail = 0.005F;
  Condition simplified = condition;
  if (out.evaluate(simplified).value_or(false)) return;
  if (failureProbability == 0 && !hasFailed()) {
    return out.guard(simplified, parser_.stateBefore(), TrapReason::kIntrinsic);
  }
  auto [passed, failed] = out.branch(simplified, 1 - std::max(failureProbability, kSeenToFail));
  out.enter(failed);
  failures_.push_back({failed, nullptr});
  out.enter(passed);
}

const Method* IntrinsicCall::caller(int depth) const {
  const Parser* parser = &parser_;
  for (; parser != nullptr && depth > 0; depth--) parser = parser->caller_;
  return parser != nullptr ? &parser->method_ : nullptr;
}

}  // namespace siphon::jit
