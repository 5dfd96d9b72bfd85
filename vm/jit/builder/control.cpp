#include <algorithm>

#include "vm/base/flags.h"
#include "vm/jit/builder/parser.h"

namespace siphon::jit {
namespace {

/// A way out that has never been taken is cut off only once the others have been taken this often.
constexpr uint64_t kMinRunsToCutOff = 16;
constexpr uint32_t kMaxNodes = 80'000;

/// The comparison of an if instruction, other than ifnull and ifnonnull.
Cond condOf(Opcode opcode) {
  constexpr Cond kInOpcodeOrder[] = {Cond::kEqual,          Cond::kNotEqual, Cond::kLess,
                                     Cond::kGreaterOrEqual, Cond::kGreater,  Cond::kLessOrEqual};
  return kInOpcodeOrder[(static_cast<int>(opcode) - static_cast<int>(Opcode::kIfeq)) % 6];
}

bool testsNull(Opcode opcode) { return opcode == Opcode::kIfnull || opcode == Opcode::kIfnonnull; }

/// Never 0, so that what follows a way that is kept is not all equally cold.
float shareOf(uint64_t count, uint64_t total, size_t ways) {
  constexpr float kPrior = 0.25F;
  return (static_cast<float>(count) + kPrior) / (static_cast<float>(total) + kPrior * static_cast<float>(ways));
}

}  // namespace

void Parser::parseBlocks() {
  addEdge(*bytecodes_.blocks()[0], frame_);
  for (const BytecodeBlock* block : bytecodes_.blocks()) {
    if (graph_.nodeCount() > kMaxNodes) build_.obstacle = "too large";
    if (build_.obstacle != nullptr) break;
    Entry& entry = entries_[block->order];
    if (entry.empty()) continue;
    graph_.queries.poll();
    block_ = block;
    mergeEdges(entry);
    if (block->isLoopHeader) enterLoop(entry);
    maybeDeoptimizeForStress();
    for (int bci = block->start; out_.block() != nullptr;) {
      if (build_.obstacle != nullptr) break;
      if (bci == block->end) {
        goTo(bci);
      } else {
        bci = parseAt(bci);
      }
    }
  }
  out_.resume(nullptr);
}

int Parser::parseAt(int bci) {
  bci_ = bci;
  topBefore_ = frame_.top;
  stateBefore_ = nullptr;
  Instruction instruction(method_.code(), bci);
  if (int end = instruction.opcode() == Opcode::kNew ? endOfConcatenation(instruction) : 0) {
    concatenate(instruction, end);
    return end;
  }
  parseInstruction(instruction);
  return instruction.nextBci();
}

void Parser::mergeEdges(Entry& edges) {
  Paths paths;
  for (const Edge& edge : edges) {
    paths.push_back({edge.block, nullptr});
    if (edge.frame.locks.size() != edges[0].frame.locks.size() ||
        edge.frame.skippedLocks != edges[0].frame.skippedLocks)
      build_.obstacle = "unbalanced locks";
  }
  join(paths);
  frame_ = edges[0].frame;
  if (edges.size() == 1 || build_.obstacle != nullptr) return;

  Vector<Node*> values(edges.size());
  auto merge = [&](Vector<Node*> Frame::* part, size_t index) {
    std::transform(edges.begin(), edges.end(), values.begin(),
                   [=](const Edge& edge) { return (edge.frame.*part)[index]; });
    (frame_.*part)[index] = out_.merge(values);
  };
  for (size_t slot = 0; slot < frame_.top; slot++) {
    if (slot >= method_.maxLocals || bytecodes_.isLive(*block_, block_->start, static_cast<int>(slot)))
      merge(&Frame::slots, slot);
  }
  for (size_t i = 0; i < frame_.locks.size(); i++) merge(&Frame::locks, i);
}

void Parser::enterLoop(Entry& entry) {
  out_.add(Op::kLoopEntry, Type::kVoid)->state = captureState(block_->start, frame_.top);
  Block* header = graph_.newBlock(out_.block()->frequency * block_->tripCount);
  header->isLoopHeader = true;
  out_.jump(header);
  out_.enter(header);
  for (size_t slot = 0; slot < frame_.top; slot++) {
    Node*& value = frame_.slots[slot];
    if (slot < method_.maxLocals && !bytecodes_.isLive(*block_, block_->start, static_cast<int>(slot))) value = nullptr;
    if (value != nullptr && (slot >= method_.maxLocals || block_->assignedInLoop.has(slot))) {
      value = graph_.newPhi(header, value->type, std::span(&value, 1));
    }
  }
  entry = {{header, frame_}};
}

void Parser::closeLoop(const BytecodeBlock& header) {
  const Edge& start = entries_[header.order][0];
  if (frame_.locks != start.frame.locks || frame_.skippedLocks != start.frame.skippedLocks)
    build_.obstacle = "unbalanced locks";
  out_.add(Op::kPoll, Type::kVoid)->state = captureState(header, header.start, frame_.top);
  for (size_t slot = 0; slot < start.frame.top; slot++) {
    Node* phi = start.frame.slots[slot];
    if (phi != nullptr && phi->op == Op::kPhi && phi->block == start.block) phi->appendInput(frame_.slots[slot]);
  }
  out_.jump(start.block);
  out_.resume(nullptr);
}

void Parser::addEdge(const BytecodeBlock& target, const Frame& frame) {
  entries_[target.order].push_back({out_.block(), frame});
  out_.resume(nullptr);
}

void Parser::goTo(int bci) {
  const BytecodeBlock& target = *block_->next(bci);
  if (Instruction(method_.code(), bci).has(classfile::kReturns)) {
    // Returning from here keeps a constant result apart from the others, for the caller to test.
    size_t top = frame_.top;
    returnFromMethod();
    frame_.top = top;
  } else if (target.order <= block_->order) {
    closeLoop(target);
  } else {
    addEdge(target, frame_);
  }
}

void Parser::branch(const Instruction& instruction) {
  Opcode opcode = instruction.opcode();
  Condition condition{};
  if (testsNull(opcode)) {
    condition = {opcode == Opcode::kIfnull ? Cond::kEqual : Cond::kNotEqual, pop(), graph_.nullConstant()};
  } else {
    Node* right = opcode < Opcode::kIfIcmpeq ? graph_.intConstant(0) : pop();
    condition = {condOf(opcode), pop(), right};
  }
  auto target = [&](bool taken) { return taken ? instruction.branchTarget() : instruction.nextBci(); };
  if (std::optional<bool> outcome = out_.evaluate(condition)) return goTo(target(*outcome));

  BranchSite counts = profile_.site<BranchSite>(bci_);
  uint64_t total = uint64_t{counts.taken} + counts.notTaken;
  // A loop's own test ends it sooner or later, and a lambda form's counts are those of all its users.
  if (mayLeaveUnreached() && total >= kMinRunsToCutOff && (counts.taken == 0 || counts.notTaken == 0) &&
      !method_.isLambdaForm) {
    bool taken = counts.notTaken == 0;
    if (!block_->isLoopHeader || block_->loopBlocks.has(block_->next(target(!taken))->order)) {
      out_.guard(taken ? condition : condition.negated(), stateBeforeUntaken(instruction, !taken),
                 TrapReason::kUnreached);
      return goTo(target(taken));
    }
  }
  auto [ifTaken, ifNotTaken] = out_.branch(condition, probabilityOfTaking(instruction, counts));
  out_.enter(ifTaken);
  goTo(target(true));
  out_.enter(ifNotTaken);
  goTo(target(false));
}

/// What follows a loop runs as often as that is entered, even if the interpreter has not got that far.
float Parser::probabilityOfTaking(const Instruction& instruction, BranchSite counts) const {
  constexpr float kTripsOfUnfinishedLoop = 30;
  if (block_->isLoopHeader && block_->tripCount > kTripsOfUnfinishedLoop) {
    auto leaves = [this](int bci) { return !block_->loopBlocks.has(block_->next(bci)->order); };
    if (counts.taken <= 1 && leaves(instruction.branchTarget())) return 1 / block_->tripCount;
    if (counts.notTaken <= 1 && leaves(instruction.nextBci())) return 1 - 1 / block_->tripCount;
  }
  return shareOf(counts.taken, uint64_t{counts.taken} + counts.notTaken, 2);
}

/// Int operands are replaced by constants that lead the same way, so the state keeps no comparison alive.
State* Parser::stateBeforeUntaken(const Instruction& instruction, bool taken) {
  State* state = captureState(bci_, topBefore_);
  if (instruction.opcode() > Opcode::kIfIcmple) return state;
  Cond cond = taken ? condOf(instruction.opcode()) : negate(condOf(instruction.opcode()));
  int left = cond == Cond::kLess ? -1 : cond == Cond::kGreater || cond == Cond::kNotEqual ? 1 : 0;
  state->values[topBefore_ - 1] = graph_.intConstant(0);
  state->values[frame_.top] = graph_.intConstant(left);
  return state;
}

void Parser::switchOn(const Instruction& instruction) {
  constexpr int kUnreached = -1;
  Node* key = pop();
  int cases = instruction.switchCount();
  uint64_t total = 0;
  for (int i = -1; i < cases; i++) total += switchCaseCount(profile_, instruction, i);
  auto targetOf = [&](int index) { return index < 0 ? instruction.switchDefault() : instruction.switchTarget(index); };
  if (key->isConstant()) {
    int index = cases - 1;
    while (index >= 0 && instruction.switchKey(index) != key->immediate) index--;
    return goTo(targetOf(index));
  }

  bool cutsOff = mayLeaveUnreached() && total >= kMinRunsToCutOff && !method_.isLambdaForm;
  Vector<int> targets;
  auto* table = make<SwitchTable>();
  Block* from = out_.block();
  for (int i = -1; i < cases; i++) {
    uint32_t count = switchCaseCount(profile_, instruction, i);
    // A table lists its gaps as cases that lead to the default.
    bool isGap = i >= 0 && targetOf(i) == targetOf(-1) && targets[0] != kUnreached;
    int target = cutsOff && count == 0 && !isGap ? kUnreached : targetOf(i);
    auto successor = static_cast<uint32_t>(std::find(targets.begin(), targets.end(), target) - targets.begin());
    if (successor == targets.size()) {
      targets.push_back(target);
      Graph::addEdge(from, graph_.newBlock(0));
    }
    if (target != kUnreached)
      from->successors[successor]->frequency += from->frequency * shareOf(count, total, cases + 1);
    if (successor != 0) table->cases.push_back({instruction.switchKey(i), successor});
  }
  out_.add(Op::kSwitch, Type::kVoid, {key})->subject = table;
  for (size_t i = 0; i < targets.size(); i++) {
    out_.enter(from->successors[i]);
    if (targets[i] == kUnreached) {
      trap(TrapReason::kUnreached, stateBefore());
    } else {
      goTo(targets[i]);
    }
  }
}

/// A return address is a bci, as in the interpreter.
void Parser::returnFromSubroutine(const Instruction& instruction) {
  const Node* address = frame_.slots[instruction.localIndex()];
  if (!block_->successors.empty() && address != nullptr && address->isConstant(block_->successors[0]->start)) {
    return goTo(block_->successors[0]->start);
  }
  build_.obstacle = "a subroutine returns to an unexpected place";
}

void Parser::returnFromMethod() {
  BasicType type = method_.returnType;
  if (frame_.locks.size() != (method_.isSynchronized() ? 1 : 0)) build_.obstacle = "unbalanced locks";
  leaveMethod(returns, type == BasicType::kVoid ? nullptr : out_.narrow(popTyped(typeOf(type)), type));
}

/// Where some of the results are constants and the next instruction tests or returns them, each goes its own way.
void Parser::continueAfterCall(const Paths& results) {
  Instruction next(method_.code(), Instruction(method_.code(), bci_).nextBci());
  bool decides = next.opcode() == Opcode::kIfeq || next.opcode() == Opcode::kIfne || testsNull(next.opcode()) ||
                 next.has(classfile::kReturns);
  decides &= result_.type != BasicType::kVoid && next.bci() < block_->end && results.size() > 1;
  Paths others;
  size_t top = frame_.top;
  for (const Path& result : results) {
    if (decides && result.value->isConstant()) {
      out_.resume(result.block);
      push(result.value);
      parseAt(next.bci());
      frame_.top = top;
    } else {
      others.push_back(result);
    }
  }
  if (Node* value = join(others)) push(value);
}

void Parser::trap(TrapReason reason, State* state, Node* exception) {
  Node* node = graph_.newNode(Op::kTrap, Type::kVoid, std::span(&exception, exception != nullptr ? 1 : 0));
  node->state = state;
  node->reason = reason;
  out_.append(node);
  out_.resume(nullptr);
}

void Parser::maybeDeoptimizeForStress() {
  static int32_t blocksRun = 0;
  if (flags.DeoptimizeEvery == 0) return;
  Node* address = graph_.longConstant(reinterpret_cast<int64_t>(&blocksRun));
  Node* count = out_.binary(Op::kAdd, accessRaw(BasicType::kInt, graph_.nullConstant(), address, nullptr, false), 1);
  count = out_.binary(Op::kRem, count, flags.DeoptimizeEvery);
  accessRaw(BasicType::kInt, graph_.nullConstant(), address, count, false);
  out_.guard({Cond::kNotEqual, count, graph_.intConstant(0)}, captureState(block_->start, frame_.top),
             TrapReason::kStress);
}

}  // namespace siphon::jit
