#include <algorithm>
#include <array>

#include "vm/jit/passes/byte_runs.h"
#include "vm/jit/passes/passes.h"

// A number that is put together from neighbouring elements of a byte array is loaded at once.
namespace siphon::jit {
namespace {

/// What one byte of a value is: zero, the element that a load gives, or copies of that element's sign.
struct Origin {
  Node* load = nullptr;
  bool isSign = false;

  bool operator==(const Origin&) const = default;
};

/// The lowest first. Those beyond the value's type are zero.
using Origins = std::array<Origin, sizeof(int64_t)>;

bool joins(const Node* value) { return value->op == Op::kOr || value->op == Op::kAdd || value->op == Op::kXor; }

Origin signOf(Origin byte) { return {byte.load, byte.load != nullptr}; }

/// `budget` bounds the nodes that it looks at.
std::optional<Origins> originsOf(Node* value, int& budget) {
  const size_t size = sizeOf(value->type);
  if (isByteAccess(value, Op::kLoadElement)) return Origins{{{value}, {value, true}, {value, true}, {value, true}}};
  const bool usesConstant = (value->op == Op::kAnd || value->op == Op::kShl) && value->input(1)->isConstant();
  const bool widens = value->op == Op::kConvert && value->type == Type::kLong;
  if (!(joins(value) || usesConstant || widens) || --budget < 0) return std::nullopt;
  std::optional<Origins> found = originsOf(value->input(0), budget);
  if (!found) return std::nullopt;
  Origins& bytes = *found;

  if (widens) {
    std::fill(bytes.begin() + sizeof(int32_t), bytes.end(), signOf(bytes[sizeof(int32_t) - 1]));
  } else if (joins(value)) {
    const std::optional<Origins> other = originsOf(value->input(1), budget);
    if (!other) return std::nullopt;
    for (size_t i = 0; i < size; i++) {
      if (bytes[i].load != nullptr && (*other)[i].load != nullptr) return std::nullopt;
      if (bytes[i].load == nullptr) bytes[i] = (*other)[i];
    }
  } else if (value->op == Op::kShl) {
    const std::optional<size_t> distance = bytesShiftedBy(value);
    if (!distance) return std::nullopt;
    std::fill(bytes.begin(), std::shift_right(bytes.begin(), bytes.begin() + size, *distance), Origin{});
  } else {
    for (size_t i = 0; i < size; i++) {
      const uint8_t mask = byteOf(value->input(1), i);
      if (mask != 0 && mask != UINT8_MAX) return std::nullopt;
      if (mask == 0) bytes[i] = {};
    }
  }
  return found;
}

/// Where the last of the loads is, if all are in the block just ahead of `end`, and nothing writes in between.
std::optional<size_t> placeOfLast(const Block& block, size_t end, std::span<Node* const> loads) {
  constexpr size_t kMaxDistance = 96;
  std::optional<size_t> last;
  size_t missing = loads.size();
  for (size_t i = end; i-- > end - std::min(end, kMaxDistance);) {
    const Node* node = block.nodes[i];
    if (last && (node->writes() >> loads[0]->alias & 1) != 0) break;
    if (std::ranges::count(loads, node) == 0) continue;
    last = last.value_or(i);
    if (--missing == 0) return last;
  }
  return std::nullopt;
}

bool merge(Graph& graph, Block& block, Node* value) {
  constexpr int kMaxNodes = 48;
  int budget = kMaxNodes;
  const std::optional<Origins> bytes = originsOf(value, budget);
  if (!bytes) return false;
  Vector<Node*> loads;
  for (const Origin byte : *bytes) {
    if (byte.load == nullptr || byte.isSign) break;
    loads.push_back(byte.load);
  }
  const std::optional<ByteRun> run = ByteRun::of(loads);
  if (!run) return false;
  const std::span rest = std::span(*bytes).first(sizeOf(value->type)).subspan(loads.size());
  const bool isSigned = rest.empty() || rest[0].isSign;
  if (std::ranges::count(rest, isSigned ? Origin{loads.back(), true} : Origin{}) != std::ssize(rest)) return false;
  const std::optional<size_t> last =
      placeOfLast(block, std::ranges::find(block.nodes, value) - block.nodes.begin(), loads);
  if (!last) return false;

  NodeInserter out(graph, block, *last + 1);
  Node* number = out.place(run->newAccess(graph, nullptr));
  const bool isShort = loads.size() == sizeof(int16_t);
  if (isShort && !isSigned) number->access = BasicType::kChar;
  if (run->isBigEndian) number = out.add(Op::kByteSwap, number->type, {number});
  if (run->isBigEndian && isShort)
    number = out.add(isSigned ? Op::kShr : Op::kUshr, Type::kInt, {number, graph.intConstant(16)});
  if (number->type != value->type) {
    number = out.add(Op::kConvert, Type::kLong, {number});
    if (!isSigned && !isShort) number = out.add(Op::kAnd, Type::kLong, {number, graph.longConstant(UINT32_MAX)});
  }
  number->range = value->range;
  value->replacement = number;
  return true;
}

}  // namespace

bool mergeByteLoads(Graph& graph) {
  bool changed = false;
  for (Block* block : graph.blocks) {
    if (std::ranges::none_of(block->nodes, [](const Node* node) { return isByteAccess(node, Op::kLoadElement); }))
      continue;
    Vector<Node*> values;
    std::ranges::copy_if(block->nodes, std::back_inserter(values), joins);
    // The parts of a number are merged too, and then dropped if nothing else needs them.
    for (Node* value : values) changed |= merge(graph, *block, value);
  }
  if (changed) graph.applyReplacements();
  return changed;
}

}  // namespace siphon::jit
