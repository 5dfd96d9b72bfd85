#include <algorithm>
#include <utility>

#include "vm/jit/passes/byte_runs.h"
#include "vm/jit/passes/passes.h"

// The bytes of a number, or constant ones, that go to neighbouring elements one after another are stored at once.
namespace siphon::jit {
namespace {

/// One byte of a number; 0 is its lowest.
struct Part {
  Node* number;
  size_t index;
};

/// The same byte, of the value that it was first taken from.
Part originOf(Part part) {
  const Node* value = part.number;
  if (value->op == Op::kShr || value->op == Op::kUshr) {
    const std::optional<size_t> distance = bytesShiftedBy(value);
    const bool isOfInput = distance && part.index + *distance < sizeOf(value->type);
    return isOfInput ? originOf({value->input(0), part.index + *distance}) : part;
  }
  const bool keepsByte =
      (value->op == Op::kNarrow && std::cmp_less(part.index, classfile::sizeInBytes(value->access))) ||
      (value->op == Op::kConvert && value->input(0)->type == Type::kLong && value->type == Type::kInt) ||
      (value->op == Op::kAnd && value->input(1)->isConstant() && byteOf(value->input(1), part.index) == UINT8_MAX);
  return keepsByte ? originOf({value->input(0), part.index}) : part;
}

Part partStoredBy(const Node* store) { return originOf({store->inputs.back(), 0}); }

/// The number whose lowest bytes the stores have, in their order; or null.
Node* numberIn(Graph& graph, std::span<Node* const> stores) {
  if (std::ranges::all_of(stores, [](const Node* store) { return store->inputs.back()->isConstant(); })) {
    uint64_t bits = 0;
    for (size_t i = 0; i < stores.size(); i++) bits |= uint64_t{byteOf(stores[i]->inputs.back(), 0)} << 8 * i;
    return graph.constant(stores.size() == sizeof(int64_t) ? Type::kLong : Type::kInt, static_cast<int64_t>(bits));
  }
  Node* number = partStoredBy(stores[0]).number;
  for (size_t i = 0; i < stores.size(); i++) {
    const Part part = partStoredBy(stores[i]);
    if (part.number != number || part.index != i) return nullptr;
  }
  return number;
}

/// `stores` are in the order of the block. The merged store takes the place of the last.
bool merge(Graph& graph, Block& block, std::span<Node* const> stores) {
  Vector<Node*> lowestFirst(stores.begin(), stores.end());
  std::optional<ByteRun> run = ByteRun::of(lowestFirst);
  if (!run) return false;
  const bool areConstant = stores[0]->inputs.back()->isConstant();
  if (areConstant ? run->isBigEndian : partStoredBy(stores[0]).index != 0) {
    std::ranges::reverse(lowestFirst);
    run->isBigEndian = !run->isBigEndian;
  }
  Node* number = numberIn(graph, lowestFirst);
  if (number == nullptr) return false;

  NodeInserter out(graph, block, std::ranges::find(block.nodes, stores.back()) - block.nodes.begin());
  if (number->type == Type::kLong && run->size < sizeof(int64_t)) number = out.add(Op::kConvert, Type::kInt, {number});
  if (run->isBigEndian) number = out.add(Op::kByteSwap, number->type, {number});
  if (run->isBigEndian && run->size == sizeof(int16_t))
    number = out.add(Op::kUshr, Type::kInt, {number, graph.intConstant(16)});
  out.place(run->newAccess(graph, number));
  std::erase_if(block.nodes, [=](const Node* node) { return std::ranges::count(stores, node) > 0; });
  return true;
}

bool mergeAll(Graph& graph, Block& block, std::span<Node* const> stores) {
  bool changed = false;
  while (stores.size() > 1) {
    size_t count = std::min(std::bit_floor(stores.size()), sizeof(int64_t));
    while (count > 1 && !merge(graph, block, stores.first(count))) count /= 2;
    changed |= count > 1;
    stores = stores.subspan(count);
  }
  return changed;
}

/// Whether it could tell that a store before it has been put off.
bool needsEarlierStores(const Node* node) {
  const uint8_t bytes = aliasOfElements(BasicType::kByte);
  return node->state != nullptr || node->has(kCalls | kEndsBlock) || node->op == Op::kUnlock ||
         node->op == Op::kLoadRaw || (node->has(kReads) && node->alias == bytes) ||
         (node->writes() >> bytes & 1) != 0 || (node->has(kWrites) && node->inputs.back()->type == Type::kRef);
}

}  // namespace

bool mergeByteStores(Graph& graph) {
  bool changed = false;
  for (Block* block : graph.blocks) {
    Vector<Vector<Node*>> runs;
    bool isInRun = false;
    for (Node* node : block->nodes) {
      if (isByteAccess(node, Op::kStoreElement)) {
        (std::exchange(isInRun, true) ? runs.back() : runs.emplace_back()).push_back(node);
      } else if (isInRun && needsEarlierStores(node)) {
        isInRun = false;
      }
    }
    for (const Vector<Node*>& stores : runs) changed |= mergeAll(graph, *block, stores);
  }
  return changed;
}

}  // namespace siphon::jit
