#include "vm/jit/ir/graph.h"

#include <algorithm>

#include "vm/jit/queries.h"

namespace siphon::jit {
namespace {

/// The place of a constant in an open-addressed table.
Node*& slotOfConstant(Vector<Node*>& table, Type type, int64_t bits, const void* subject) {
  for (uint64_t hash = (bits + static_cast<uint64_t>(type)) * 0x9E3779B97F4A7C15 >> 40;; hash++) {
    Node*& slot = table[hash & (table.size() - 1)];
    if (slot == nullptr || (slot->type == type && slot->immediate == bits && slot->subject == subject)) return slot;
  }
}

}  // namespace

size_t Block::indexOfPredecessor(const Block* predecessor) const {
  return std::find(predecessors.begin(), predecessors.end(), predecessor) - predecessors.begin();
}

void Block::removePredecessor(const Block* predecessor) {
  size_t index = indexOfPredecessor(predecessor);
  predecessors.erase(predecessors.begin() + index);
  for (Node* phi : phis) phi->removeInput(index);
}

void Block::insertBeforeTerminator(Node* node) {
  node->block = this;
  nodes.insert(nodes.end() - 1, node);
}

void Block::findDominator() {
  if (predecessors.empty()) {
    dominatorSkip = this;
    return;
  }
  dominator = predecessors[0];
  for (size_t i = 1; i < predecessors.size() && !isLoopHeader; i++) {
    while (!dominator->dominates(predecessors[i])) dominator = dominator->dominator;
  }
  dominatorDepth = dominator->dominatorDepth + 1;
  Block* skip = dominator->dominatorSkip;
  bool equalSpans =
      dominator->dominatorDepth - skip->dominatorDepth == skip->dominatorDepth - skip->dominatorSkip->dominatorDepth;
  dominatorSkip = equalSpans ? skip->dominatorSkip : dominator;
}

int64_t Loop::nodeCount() const {
  int64_t count = 0;
  for (const Block* block : blocks) count += std::ssize(block->nodes);
  return count;
}

Block* Graph::newBlock(float frequency) {
  auto* block = make<Block>();
  block->id = blockCount_++;
  block->frequency = frequency;
  blocks.push_back(block);
  return block;
}

Node* Graph::newNode(Op op, Type type, std::span<Node* const> inputs) {
  Node* node = make<Node>(op, type);
  node->id = nodeCount_++;
  node->inputs = copyNodes(inputs);
  return node;
}

Node* Graph::newTest(Op op, const Condition& condition) {
  Node* node = newNode(op, Type::kVoid, {condition.left, condition.right});
  node->cond = condition.cond;
  return node;
}

Node* Graph::newPhi(Block* block, Type type, std::span<Node* const> inputs) {
  Node* phi = newNode(Op::kPhi, type, inputs);
  phi->block = block;
  block->phis.push_back(phi);
  return phi;
}

void Graph::addEdge(Block* from, Block* to) {
  from->successors.push_back(to);
  to->predecessors.push_back(from);
}

Node* Graph::constant(Type type, int64_t bits, const void* subject) {
  if (!isWide(type)) bits = static_cast<int32_t>(bits);
  if (2 * constantCount_ >= constants_.size()) {
    Vector<Node*> larger(4 * constants_.size());
    for (Node* node : constants_) {
      if (node != nullptr) slotOfConstant(larger, node->type, node->immediate, node->subject) = node;
    }
    constants_ = std::move(larger);
  }
  Node*& node = slotOfConstant(constants_, type, bits, subject);
  if (node == nullptr) {
    constantCount_++;
    node = newNode(Op::kConstant, type);
    node->immediate = bits;
    node->subject = subject;
    if (type == Type::kInt) node->range = IntRange::between(bits, bits);
  }
  return node;
}

Node* Graph::classConstant(Class& type) {
  queries.use(type);
  return addressConstant(&type);
}

Node* Graph::objectConstant(Object* object) {
  if (object == nullptr) return nullConstant();
  Node* node = constant(Type::kRef, queries.indexOf(object));
  node->refType = {object->type(), true, true};
  return node;
}

Node* Graph::valueConstant(BasicType type, Value value) {
  return type == BasicType::kReference ? objectConstant(value.asObject()) : constant(typeOf(type), value.asLong());
}

void Graph::decide(Block* block, size_t successor) {
  Node* end = block->terminator();
  if (end->op == Op::kBranch) {
    end->setCondition({successor == 0 ? Cond::kEqual : Cond::kNotEqual, intConstant(0), intConstant(0)});
    return;
  }
  auto* table = make<SwitchTable>();
  table->cases.push_back({0, static_cast<uint32_t>(successor)});
  end->subject = table;
  end->inputs[0] = intConstant(0);
}

void Graph::analyze() {
  orderBlocks();
  for (Block* block : blocks) {
    block->isLoopHeader &= block->predecessors.size() > 1;
    block->loop = nullptr;
    block->findDominator();
  }
  findLoops();
}

void Graph::orderBlocks() {
  BitSet reached(blockCount_);
  Vector<Block*> postOrder;
  postOrder.reserve(blocks.size());
  Vector<std::pair<Block*, size_t>> path{{entry(), entry()->successors.size()}};
  reached.add(entry()->id);
  while (!path.empty()) {
    auto& [block, remaining] = path.back();
    if (remaining == 0) {
      postOrder.push_back(block);
      path.pop_back();
    } else if (Block* next = block->successors[--remaining]; !reached.has(next->id)) {
      reached.add(next->id);
      path.emplace_back(next, next->successors.size());
    }
  }
  for (Block* block : blocks) {
    if (reached.has(block->id)) continue;
    for (Block* successor : block->successors) {
      if (reached.has(successor->id)) successor->removePredecessor(block);
    }
  }
  blocks.assign(postOrder.rbegin(), postOrder.rend());
}

void Graph::findLoops() {
  loops.clear();
  Vector<Block*> work;
  for (auto header = blocks.rbegin(); header != blocks.rend(); ++header) {
    if (!(*header)->isLoopHeader) continue;
    Loop* loop = make<Loop>(*header);
    loops.push_back(loop);
    (*header)->loop = loop;
    work.assign((*header)->predecessors.begin() + 1, (*header)->predecessors.end());
    while (!work.empty()) {
      Block* block = work.back();
      work.pop_back();
      if (block->loop == nullptr) {
        block->loop = loop;
        work.insert(work.end(), block->predecessors.begin(), block->predecessors.end());
        continue;
      }
      Loop* inner = block->loop;
      while (inner->parent != nullptr) inner = inner->parent;
      if (inner == loop) continue;
      inner->parent = loop;
      loop->isInnermost = false;
      work.push_back(inner->preheader());
    }
  }
  for (auto loop = loops.rbegin(); loop != loops.rend(); ++loop) {
    if ((*loop)->parent != nullptr) (*loop)->depth = (*loop)->parent->depth + 1;
  }
  for (Block* block : blocks) {
    if (block->loop == nullptr) continue;
    uint64_t writes = 0;
    for (const Node* node : block->nodes) writes |= node->writes();
    for (Loop* loop = block->loop; loop != nullptr; loop = loop->parent) {
      loop->blocks.push_back(block);
      loop->writes |= writes;
    }
  }
}

void Graph::applyReplacements() {
  uint32_t visit = newVisit();
  auto update = [](Node*& use) { use = resolve(use); };
  for (Block* block : blocks) {
    for (Vector<Node*>* list : {&block->phis, &block->nodes}) {
      std::erase_if(*list, [](const Node* node) { return node->replacement != nullptr; });
      for (Node* node : *list) {
        std::for_each(node->inputs.begin(), node->inputs.end(), update);
        node->forEachStateValue(update, visit);
      }
    }
  }
}

}  // namespace siphon::jit
