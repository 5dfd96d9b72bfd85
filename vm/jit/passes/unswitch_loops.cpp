#include <algorithm>

#include "vm/jit/passes/duplicator.h"
#include "vm/jit/passes/passes.h"

// A branch on values that a loop does not change, such as the coder of a string or the class of a receiver, is taken
// once, between two versions of the loop. What was behind it then runs in every iteration, so its checks can move out.
namespace siphon::jit {
namespace {

constexpr int64_t kMaxNodes = 200;
constexpr float kMinTripCount = 4;
/// Of the header's runs.
constexpr float kMinShare = 0.4F;

/// The block that ends in the most frequent such branch, or null.
Block* findInvariantBranch(const Loop& loop) {
  const Block* header = loop.header;
  if (!loop.isInnermost || header->frequency < std::max(1.F, kMinTripCount * loop.preheader()->frequency))
    return nullptr;
  Block* best = nullptr;
  for (Block* block : loop.blocks) {
    if (block->frequency < kMinShare * header->frequency) continue;
    // Beside a call, a branch costs little, and no load can move.
    if (std::any_of(block->nodes.begin(), block->nodes.end(), [](const Node* node) { return node->has(kCalls); }))
      return nullptr;
    const Node* end = block->terminator();
    if (end->op != Op::kBranch || loop.defines(end->input(0)) || loop.defines(end->input(1))) continue;
    if (best == nullptr || block->frequency > best->frequency) best = block;
  }
  return loop.nodeCount() <= kMaxNodes ? best : nullptr;
}

void unswitch(Graph& graph, const Loop& loop, Block* tester, Duplicator& duplicator) {
  Block* header = loop.header;
  Block* preheader = loop.preheader();
  const Node* loopEntry = loop.entry();
  preheader->nodes.resize(preheader->nodes.size() - 2);
  preheader->nodes.emplace_back(graph.newTest(Op::kBranch, tester->terminator()->condition()))->block = preheader;
  preheader->successors.resize(2);

  const Block* arms[] = {tester->successors[0], tester->successors[1]};
  float shareIfTrue = arms[0]->frequency / (arms[0]->frequency + arms[1]->frequency);

  const Duplicator::Blocks versions[] = {loop.blocks, duplicator.copy(loop.blocks)};
  for (size_t outcome = 0; outcome < 2; outcome++) {
    Duplicator::Blocks blocks = versions[outcome];
    float share = outcome == 0 ? shareIfTrue : 1 - shareIfTrue;
    Block* entry = duplicator.divert(preheader, outcome, share * preheader->frequency);
    Node* node = graph.newNode(Op::kLoopEntry, Type::kVoid);
    node->state = loopEntry->state;
    node->virtuals = loopEntry->virtuals;
    entry->insertBeforeTerminator(node);
    if (outcome == 0) {
      entry->successors.push_back(header);
      header->predecessors[0] = entry;
    } else {
      blocks[0]->isLoopHeader = true;
      Duplicator::connect(entry, blocks[0], header, 0);
      Duplicator::connectLatches(loop, blocks, blocks[0]);
    }
    graph.decide(blocks[loop.indexOf(tester)], outcome);
    for (size_t i = 0; i < blocks.size(); i++) {
      if (!arms[outcome]->dominates(loop.blocks[i])) blocks[i]->frequency *= share;
    }
  }
}

bool unswitchOnce(Graph& graph) {
  Duplicator duplicator(graph);
  for (const Loop* loop : graph.loops) {
    if (Block* tester = findInvariantBranch(*loop)) unswitch(graph, *loop, tester, duplicator);
  }
  return duplicator.finish();
}

}  // namespace

bool unswitchLoops(Graph& graph) {
  constexpr int kMaxRounds = 2;
  int rounds = 0;
  for (; rounds < kMaxRounds && unswitchOnce(graph); rounds++) optimizeLoops(graph);
  return rounds > 0;
}

}  // namespace siphon::jit
