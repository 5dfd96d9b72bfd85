#include "vm/jit/builder/parser.h"

#include <algorithm>

namespace siphon::jit {

Parser::Parser(Build& build, Method& method, const BytecodeGraph& bytecodes, Parser* caller, State* callerState)
    : build_(build),
      out_(build.out),
      graph_(build.out.graph),
      method_(method),
      profile_(*method.profile),
      bytecodes_(bytecodes),
      caller_(caller),
      callerState_(callerState),
      entries_(bytecodes.blocks().size()),
      block_(bytecodes.blocks()[0]) {
  graph_.queries.parse(method);
  frame_.slots.resize(method.maxLocals + method.maxStack);
  frame_.top = method.maxLocals;
}

void Parser::parse(Arguments arguments) {
  int local = 0;
  for (Node* argument : arguments) {
    setLocal(local, argument);
    local += isWide(argument->type) ? 2 : 1;
  }
  if (method_.isSynchronized())
    lock(method_.isStatic() ? graph_.objectConstant(method_.holder->mirror()) : arguments[0], 0);
  parseBlocks();
}

void Parser::parseFromLoop(Node* buffer) {
  auto loadSlot = [&](BasicType type, int slot) {
    Node* value = accessRaw(type, graph_.nullConstant(), buffer, nullptr, false);
    value->immediate = static_cast<int64_t>(slot * sizeof(Value));
    return value;
  };
  for (int local = 0; local < method_.maxLocals; local++) {
    if (bytecodes_.isLive(*block_, build_.request.osrBci, local))
      setLocal(local, loadSlot(bytecodes_.typeAtEntry(local), local));
  }
  for (int i = 0; i < build_.request.osrLockCount; i++) {
    frame_.locks.emplace_back(loadSlot(BasicType::kReference, method_.maxLocals + i))->refType.isNonNull = true;
  }
  parseBlocks();
}

void Parser::push(Node* value) {
  frame_.slots[frame_.top++] = value;
  if (isWide(value->type)) frame_.slots[frame_.top++] = nullptr;
}

Node* Parser::pop() { return frame_.slots[--frame_.top]; }

void Parser::setLocal(int local, Node* value) {
  frame_.slots[local] = value;
  if (isWide(value->type)) frame_.slots[local + 1] = nullptr;
}

State* Parser::captureState(const BytecodeBlock& block, int bci, size_t top) {
  size_t size = top + frame_.locks.size();
  std::span<Node*> values(ArenaAllocator<Node*>().allocate(size), size);
  std::copy(frame_.locks.begin(), frame_.locks.end(), std::copy_n(frame_.slots.begin(), top, values.begin()));
  for (int local = 0; local < method_.maxLocals; local++) {
    if (!bytecodes_.isLive(block, bci, local)) values[local] = nullptr;
  }
  bool catches = !frame_.locks.empty() || (callerState_ != nullptr && callerState_->catches);
  for (int i = 0; i < method_.handlerCount && !catches; i++) {
    catches = bci >= method_.handler(i).startBci && bci < method_.handler(i).endBci;
  }
  return make<State>(&method_, bci, callerState_, static_cast<uint16_t>(top - method_.maxLocals),
                     static_cast<uint16_t>(frame_.locks.size()), catches, values, frame_.skippedLocks);
}

State* Parser::stateBefore() {
  if (stateBefore_ == nullptr) stateBefore_ = captureState(bci_, topBefore_);
  return stateBefore_;
}

Node* Parser::join(const Paths& paths) {
  if (paths.size() <= 1) {
    out_.resume(paths.empty() ? nullptr : paths[0].block);
    return paths.empty() ? nullptr : paths[0].value;
  }
  Block* merge = graph_.newBlock(0);
  Vector<Node*> values;
  for (const Path& path : paths) {
    merge->frequency += path.block->frequency;
    out_.resume(path.block);
    out_.jump(merge);
    values.push_back(path.value);
  }
  out_.enter(merge);
  return out_.merge(values);
}

}  // namespace siphon::jit
