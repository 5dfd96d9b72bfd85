#include <fmt/core.h>

#include "vm/jit/ir/graph.h"

namespace siphon::jit {
namespace {

constexpr std::string_view kOpNames[] = {
#define SIPHON_OP_NAME(name, traits) #name,
    SIPHON_IR_OPS(SIPHON_OP_NAME)
#undef SIPHON_OP_NAME
};

constexpr std::string_view kCondNames[] = {
#define SIPHON_COND_NAME(name, negation) #name, #negation,
    SIPHON_IR_CONDITIONS(SIPHON_COND_NAME)
#undef SIPHON_COND_NAME
};

std::string nameOf(const Node* node) {
  if (node == nullptr) return "-";
  if (!node->isConstant()) return fmt::format("{}{}", "vilfdr"[static_cast<int>(node->type)], node -> id);
  switch (node->type) {
    case Type::kFloat:
      return fmt::format("{}f", std::bit_cast<float>(static_cast<int32_t>(node->immediate)));
    case Type::kDouble:
      return fmt::format("{}d", std::bit_cast<double>(node->immediate));
    case Type::kRef:
      return node->isNull() ? "null" : fmt::format("<{}#{}>", node->refType.bound->name, node->immediate);
    default:
      return fmt::format("{}", node->immediate);
  }
}

std::string listOf(std::span<Node* const> nodes) {
  std::string text;
  for (const Node* node : nodes) text += " " + nameOf(node);
  return text;
}

std::string subjectOf(const Node& node) {
  switch (node.op) {
    case Op::kLoadField:
    case Op::kStoreField:
      return fmt::format(" .{}{}", node.subjectAs<Field>().name(), node.skipsBarrier ? " unmarked" : "");
    case Op::kCall:
      return " " + node.subjectAs<Method>().qualifiedName();
    case Op::kCallVirtual:
      return " " + node.subjectAs<CallTarget>().method->qualifiedName();
    case Op::kNewInstance:
    case Op::kNewArray:
      return (node.input(0)->isConstant() ? fmt::format(" {}", node.input(0)->asClass().name) : "") +
             (node.isFilledArray() ? " filled" : "");
    default:
      return node.immediate != 0 ? fmt::format(" #{}", node.immediate) : "";
  }
}

std::string lineOf(const Node& node) {
  std::string text = "  ";
  if (node.type != Type::kVoid) text += nameOf(&node) + " = ";
  text += kOpNames[static_cast<int>(node.op)];
  if (node.has(kTests)) text += fmt::format(" {}", kCondNames[static_cast<int>(node.cond)]);
  text += listOf(node.inputs) + subjectOf(node);
  if (node.has(kEndsBlock)) {
    for (const Block* successor : node.block->successors) text += fmt::format(" B{}", successor->id);
  }
  if (const State* state = node.state) {
    text += fmt::format("  ; {}@{}{}", state->method->name(), state->bci, listOf(state->values));
  }
  for (const VirtualState* object = node.virtuals; object != nullptr; object = object->next) {
    text += fmt::format(" {}={{{} }}", nameOf(object->object), listOf(object->values));
  }
  return text + "\n";
}

}  // namespace

std::string printGraph(Graph& graph) {
  std::string text;
  for (const Block* block : graph.blocks) {
    text += fmt::format("B{}{} x{:.3g} <-", block->id, block->isLoopHeader ? " loop" : "", block->frequency);
    for (const Block* predecessor : block->predecessors) text += fmt::format(" B{}", predecessor->id);
    text += "\n";
    for (const Node* phi : block->phis) text += lineOf(*phi);
    for (const Node* node : block->nodes) text += lineOf(*node);
  }
  return text;
}

}  // namespace siphon::jit
