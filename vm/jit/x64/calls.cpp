#include <optional>

#include "vm/code/compiled_method.h"
#include "vm/code/stubs.h"
#include "vm/jit/x64/generator.h"
#include "vm/thread/call_path.h"

namespace siphon::jit {
namespace {

constexpr Gpr kCArguments[] = {Gpr::kRdi, Gpr::kRsi, Gpr::kRdx, Gpr::kRcx, Gpr::kR8, Gpr::kR9};

}  // namespace

void Generator::passArguments(FunctionRef<Location(const Node*, size_t index)> placeOf) {
  Vector<Move> moves;
  moves.reserve(node_->inputs.size());
  for (size_t i = 0; i < node_->inputs.size(); i++)
    moves.push_back({0, node_->input(i), input(i), placeOf(node_->input(i), i)});
  emitMoves(moves);
}

void Generator::passInThread() {
  passArguments([](const Node*, size_t index) { return Location::ofThreadArgument(static_cast<int>(index)); });
}

void Generator::passRuntimeArguments(RuntimeFunction function) {
  passInThread();
  moveFunction(kScratchRegister, reinterpret_cast<const void*>(function));
}

void Generator::emitJavaCall() {
  bool callsRuntime = node_->op == Op::kCallRuntime;
  if (callsRuntime) {
    passRuntimeArguments(reinterpret_cast<RuntimeFunction>(const_cast<void*>(node_->subject)));
  } else {
    int slot = 0;
    passArguments([&](const Node* argument, size_t index) {
      if (node_->op == Op::kCallTarget && index == node_->inputs.size() - 1) return Location(kMethodRegister);
      return Location::ofArgument(std::exchange(slot, slot + (isWide(argument->type) ? 2 : 1)));
    });
  }

  if (callsRuntime || node_->op == Op::kCallTarget) {
    callStub(node_->op == Op::kCallTarget ? stubs.invokeTarget : stubs.callRuntimeClobbering);
  } else if (node_->op == Op::kCall) {
    emitWith(x86::Inst::kIdMov, reg32(kMethodRegister), node_->subject);
    callMethod();
  } else if (const auto& target = node_->subjectAs<CallTarget>(); target.kind == CallTarget::Kind::kVirtual) {
    selectVirtual(target.index);
    callMethod();
  } else {
    // A miss comes back with the stub as the entry, so there is one return address.
    Label selected = newLabel();
    selectInterface(target, slowPath(selected));
    mov(x86::r10, x86::qword_ptr(reg64(kMethodRegister), offsetof(Method, entry)));
    bind(selected);
    call(x86::r10);
  }
  recordSafepoint(states_.encode(node_));
  if (tracksPath_) embedUInt32(call_path::kMarker);
  const Block* block = node_->block;
  if (block->terminator()->op == Op::kCatch && block->nodes.end()[-2] == node_)
    recorded_.back().second = block->successors[1];
  if (node_->type != Type::kVoid) move(node_, kResultRegister, result());
}

void Generator::emitLeafCall() {
  size_t general = 0;
  int floating = 0;
  Vector<Gpr> references;
  passArguments([&](const Node* argument, size_t) {
    if (isFloating(argument->type)) return Location::ofFloatRegister(floating++);
    if (argument->type == Type::kRef) references.push_back(kCArguments[general]);
    return Location(kCArguments[general++]);
  });
  for (Gpr reference : references) shl(reg64(reference), kRefShift);
  callC(node_->subject);
  if (isFloating(node_->type)) {
    move(node_, Location::ofFloatRegister(0), result());
  } else {
    mov(resultGp(), gp(Gpr::kRax, node_->type));  // C leaves the upper half of an int unspecified.
  }
}

void Generator::emitRuntimeCall(RuntimeFunction function) {
  passRuntimeArguments(function);
  callStub(stubs.callRuntime);
  if (node_->has(kSafepoint)) recordSafepoint(states_.encode(node_));
}

void Generator::recordSafepoint(SafepointInfo info) {
  info.pcOffset = size();
  recorded_.emplace_back(info, nullptr);
}

/// Whether the guard is of an object that the very next instruction reaches into, within the page at address 0.
bool Generator::faultsOnNull(const Node* guard, const Node* next) const {
  if (!trapsNullByFault_ || guard->cond != Cond::kNotEqual || !guard->input(1)->isNull() || guard->loadsLeft)
    return false;
  if (next->inputs.empty() || next->immediate >= CompiledMethod::kNullPageSize) return false;
  bool accesses = next->op == Op::kLoadField || next->op == Op::kStoreField || next->op == Op::kArrayLength ||
                  next->op == Op::kLoadClass || next->loadsLeft || next->loadsRight;
  if (next->has(kTests) && next->cond >= Cond::kInstance && next->cond < Cond::kSubtype) accesses = next->skipsNullTest;
  return accesses && next->input(next->loadsRight ? 1 : 0) == guard->input(0) &&
         allocation_.movesIn({position_ + kAtResult, position_ + kPositionsPerNode + kAtInputs + 1}).empty();
}

/// The fault handler makes it look as if the next instruction had called the stub.
void Generator::recordNullTrap() {
  recordSafepoint(states_.encode(node_));
  recorded_.back().first.pcOffset += CompiledMethod::kNullTrapOffset;
}

void Generator::emitTrap() {
  callStub(stubs.deoptimize);
  recordSafepoint(states_.encode(node_));
}

/// The checks of one instruction often find everything in the same place, and then share an exit.
void Generator::emitGuardExits() {
  std::optional<SafepointInfo> open;
  auto close = [&] {
    if (!open) return;
    callStub(stubs.deoptimize);
    recordSafepoint(*open);
  };
  for (const SlowPath& path : slowPaths_) {
    if (path.node->op != Op::kGuard) continue;
    SafepointInfo info = states_.encode(path.node);
    if (open != info) {
      close();
      open = info;
    }
    bind(path.entry);
  }
  close();
}

}  // namespace siphon::jit
