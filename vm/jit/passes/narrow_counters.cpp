#include "vm/jit/passes/counted_loop.h"
#include "vm/jit/passes/passes.h"

// A loop that walks memory with a long counter gets an int that counts its distance from the start, so that all which
// is done for counted loops applies. A check ahead of it makes sure that the distance fits.
namespace siphon::jit {
namespace {

constexpr int32_t kMaxDistance = 1 << 30;

bool walksMemory(const Loop& loop, const CountedLoop& counted) {
  return loop.anyNode([&](const Node* node) {
    if (node->op == Op::kConvert && node->type == Type::kInt) return counted.scaleOf(loop, node->input(0)) != 0;
    return node->accessesRawBytes() && counted.scaleOf(loop, node->input(1)) != 0;
  });
}

void narrow(Graph& graph, const Loop& loop, const CountedLoop& counted, Preheader& ahead) {
  bool goesUp = counted.step > 0;
  ahead.addCheck({Cond::kSumFits, counted.limit, ahead.constant(counted.step)}, TrapReason::kLongLoop);
  ahead.addCheck({Cond::kDifferenceFits, counted.limit, counted.start()}, TrapReason::kLongLoop);
  Node* distance = ahead.add(Op::kSub, Type::kLong, {counted.limit, counted.start()});
  int32_t farthest = goesUp ? kMaxDistance : -kMaxDistance;
  ahead.addCheck({goesUp ? Cond::kLess : Cond::kGreater, distance, ahead.constant(farthest)}, TrapReason::kLongLoop);
  // The second bound changes nothing, but shows that the new counter cannot wrap.
  distance = ahead.add(goesUp ? Op::kMax : Op::kMin, Type::kLong, {distance, ahead.constant(goesUp ? -1 : 1)});
  distance = ahead.add(Op::kConvert, Type::kInt, {distance});
  distance = ahead.add(goesUp ? Op::kMin : Op::kMax, Type::kInt, {distance, graph.intConstant(farthest)});

  Block* header = loop.header;
  Node* counter = graph.newPhi(header, Type::kInt, Vector<Node*>(header->predecessors.size(), graph.intConstant(0)));
  for (size_t i = 1; i < counter->inputs.size(); i++) {
    counter->inputs[i] = graph.newNode(Op::kAdd, Type::kInt, {counter, graph.intConstant(counted.step)});
    header->predecessors[i]->insertBeforeTerminator(counter->input(i));
  }
  Node* widened = graph.newNode(Op::kConvert, Type::kLong, {counter});
  Node* original = graph.newNode(Op::kAdd, Type::kLong, {widened, counted.start()});
  widened->block = original->block = header;
  header->nodes.insert(header->nodes.begin(), {widened, original});
  counted.counter->replacement = original;

  counted.setTest({counted.cond, counter, distance});
}

}  // namespace

bool narrowCounters(Graph& graph) {
  bool changed = false;
  for (const Loop* loop : graph.loops) {
    std::optional<CountedLoop> counted = loop->isInnermost ? findLoopWithLongCounter(*loop) : std::nullopt;
    Preheader ahead(graph, *loop);
    if (!counted || counted->cond == Cond::kNotEqual || !ahead.takesChecks(TrapReason::kLongLoop) ||
        !walksMemory(*loop, *counted))
      continue;
    narrow(graph, *loop, *counted, ahead);
    changed = true;
  }
  if (!changed) return false;
  graph.applyReplacements();
  simplify(graph);
  return optimizeLoops(graph);
}

}  // namespace siphon::jit
