#include "vm/jit/x64/generator.h"

#include <algorithm>

#include "vm/base/flags.h"
#include "vm/code/stubs.h"
#include "vm/jit/x64/vector_loop.h"

namespace siphon::jit {
namespace {

/// Does not fit a byte, so the instruction gets a 32-bit immediate.
constexpr int32_t kObjectPlaceholder = INT32_MAX;

uint32_t interpreterBytes(const State* state) {
  uint32_t bytes = 0;
  for (; state != nullptr; state = state->caller) bytes += state->method->profile->frameSize + sizeof(void*);
  return bytes;
}

}  // namespace

void generateCode(Graph& graph, const Request& request, FunctionRef<void(const MachineCode&)> use) {
  Generator(graph, request).generate(use);
}

Generator::Generator(Graph& graph, const Request& request)
    : graph_(graph),
      request_(request),
      allocation_(graph),
      states_(allocation_, safepoints_, objects_),
      labels_(graph.blockCount()) {}

void Generator::generate(FunctionRef<void(const MachineCode&)> use) {
  asmjit::FileLogger logger(stdout);
  if (flags.PrintAssembly) setLogger(&logger);
  Vector<const Block*> emitted;
  for (const Block* block : graph_.blocks) {
    if (block != graph_.entry() && destinationOf(block) != block) continue;
    labels_[block->id] = newLabel();
    emitted.push_back(block);
  }
  planFrame();
  emitEntry();
  for (size_t i = 0; i < emitted.size(); i++) {
    nextBlock_ = i + 1 < emitted.size() ? emitted[i + 1] : nullptr;
    emitBlock(emitted[i]);
  }
  emitTypeSearches();
  emitSlowPaths();
  emitFailureExits();
  emitGuardExits();
  emitData();
  resetLogger();

  for (auto [info, landing] : recorded_) {
    if (landing != nullptr) info.landingOffset = offsetOf(labelOf(landing));
    safepoints_.add(info);
  }
  use({{bytes(), relocations()},
       safepoints_.infos(),
       {safepoints_.data(), safepoints_.relocations()},
       objects_,
       frameSize_,
       stackNeeded_});
}

void Generator::planFrame() {
  bool needsFrame = allocation_.slotCount() > 1;
  for (const Block* block : graph_.blocks) {
    for (const Node* node : block->nodes) {
      needsFrame |= node->state != nullptr || node->has(kCalls) || node->op == Op::kUnlock;
      checksStack_ |= node->has(kCalls) && node->has(kSafepoint);
      tracksPath_ |= node->op == Op::kNewException;
      stackNeeded_ = std::max(stackNeeded_, interpreterBytes(node->state));
    }
  }
  tracksPath_ |= request_.tracksPath && needsFrame;
  frameSize_ = needsFrame ? (allocation_.slotCount() | 1) * sizeof(Value) : 0;
  stackNeeded_ = std::max(stackNeeded_, frameSize_);
  // A small frame that calls no method fits in the stack's reserve. The runtime checks before it calls one.
  checksStack_ = !request_.isOsr() && (checksStack_ || stackNeeded_ > kSmallFrameSize);
}

/// Some processors predict an indirect call from the low bits of the addresses of the jumps before it. Small overriding
/// methods and lambda forms are often alike, and would all return from the same place in their cache line.
void Generator::staggerSmallMethod() {
  constexpr size_t kMaxBlocks = 4;
  constexpr uint32_t kLongestInstruction = 15;
  const Method& method = *request_.method;
  const bool isSelected = method.vtableIndex != Method::kNoVtableIndex || method.isLambdaForm;
  if (request_.isOsr() || !isSelected || graph_.blocks.size() > kMaxBlocks) return;
  uint32_t length = std::hash<std::string_view>()(method.holder->name) % (kLongestInstruction + 1);
  if (length == 0) return;
  constexpr uint8_t kSizePrefix = 0x66;
  embedUInt8(kSizePrefix, length - 1);
  nop();
}

void Generator::emitEntry() {
  staggerSmallMethod();
  if (checksStack_) {
    entryCheckFailed_ = newLabel();
    if (stackNeeded_ <= kSmallFrameSize) {
      jumpIfPollNeeded(entryCheckFailed_);
    } else {
      lea(x86::r10, x86::ptr(x86::rsp, -static_cast<int32_t>(stackNeeded_)));
      cmp(x86::r10, threadField(offsetof(Thread, stackLimit), 8));
      jb(entryCheckFailed_);
    }
  }
  if (frameSize_ != 0) sub(x86::rsp, frameSize_);
  if (tracksPath_) inheritCallPath();
  Vector<Move> parameters;
  for (Node* parameter : graph_.entry()->phis) {
    parameters.push_back({0, parameter, Location::ofArgument(static_cast<int>(parameter->immediate)),
                          allocation_.locationOf(parameter, 0)});
  }
  emitMoves(parameters);
}

void Generator::emitBlock(const Block* block) {
  alignLoop(block);
  bind(labels_[block->id]);
  if (flags.PrintAssembly) commentf("; B%u", block->id);
  int start = allocation_.lifetimes().extentOf(block).from;
  emitMovesAt(start);
  emitMovesAt(start + kAtInputs);
  for (auto entry = block->nodes.begin(); entry != block->nodes.end(); ++entry) {
    const Node* node = *entry;
    select(node);
    emitMovesAt(position_);
    emitMovesAt(position_ + kAtInputs);
    if (node->op == Op::kJump) emitMovesAt(position_ + kAtResult);
    if (node->op == Op::kGuard && faultsOnNull(node, entry[1])) {
      recordNullTrap();
    } else {
      emitNode(node);
    }
    if (!node->has(kEndsBlock)) emitMovesAt(position_ + kAtResult);
  }
}

void Generator::select(const Node* node) {
  node_ = node;
  position_ = allocation_.lifetimes().positionOf(node);
}

void Generator::emitNode(const Node* node) {
  x86::Mem pendingException = threadField(offsetof(Thread, pendingException), 4);
  switch (node->op) {
    case Op::kCopy:
      return moveConstant(node->input(0), result());
    case Op::kConvert:
      return emitConvert();
    case Op::kBitcast:
      return move(node, input(0), result());
    case Op::kCompare:
      return emitThreeWayCompare();
    case Op::kSelect:
      return emitSelect();

    case Op::kCurrentThread:
    case Op::kArrayLength:
    case Op::kLoadClass:
    case Op::kClassOfMirror:
    case Op::kLoadMirror:
    case Op::kLoadMetadata:
    case Op::kLoadField:
    case Op::kLoadElement:
    case Op::kLoadRaw:
      return emitLoad(addressOfAccess());
    case Op::kAddress:
      lea(resultGp(), objectField(input(0).gpr(), 0, 0));
      return;
    case Op::kStoreField:
    case Op::kStoreElement:
    case Op::kStoreRaw:
      return emitStore();
    case Op::kCompareAndSwap:
    case Op::kAtomicAdd:
    case Op::kAtomicSwap:
      return emitAtomic();
    case Op::kSpinWait:
      pause();
      return;
    case Op::kFence:
      // Quicker than mfence. It is aimed below the frame, where no load waits for it.
      if (node->immediate != 0) MacroAssembler::lock().add(x86::dword_ptr(x86::rsp, -64), 0);
      return;

    case Op::kNewInstance:
    case Op::kNewArray:
      return emitAllocation();
    case Op::kBox:
      return emitBox();
    case Op::kLock:
    case Op::kUnlock:
    case Op::kPoll: {
      Label done = newLabel();
      if (node->op == Op::kLock) lockObject(input(0).gpr(), slowPath(done));
      if (node->op == Op::kUnlock) unlockObject(input(0).gpr(), slowPath(done));
      if (node->op == Op::kPoll) jumpIfPollNeeded(slowPath(done));
      bind(done);
      return;
    }
    case Op::kGuard:
      return jumpIf(false, slowPath());

    case Op::kCall:
    case Op::kCallVirtual:
    case Op::kCallTarget:
    case Op::kCallRuntime:
      return emitJavaCall();
    case Op::kNewException:
      return emitNewException();
    case Op::kCallLeaf:
    case Op::kCallPure:
      return emitLeafCall();
    case Op::kVectorLoop:
      passInThread();
      return emitVectorLoop(*this, node->subjectAs<VectorProgram>());
    case Op::kVectorResult:
      return move(node, Location::ofThreadArgument(static_cast<int>(node->immediate)), result());
    case Op::kTakeException:
      mov(resultGp(), pendingException);
      mov(pendingException, 0);
      return;

    case Op::kJump:
      return emitJump();
    case Op::kBranch:
      return emitBranch();
    case Op::kSwitch:
      return emitSwitch();
    case Op::kCatch:
      return jumpTo(node->block->successors[0]);
    case Op::kReturn:
      if (!node->inputs.empty()) move(node->input(0), input(0), kResultRegister);
      leaveFrame();
      ret();
      return;
    case Op::kThrow:
      mov(pendingException, inputGp(0));
      leaveFrame();
      return jumpToStub(stubs.unwind);
    case Op::kTrap:
      if (!node->inputs.empty()) mov(pendingException, inputGp(0));
      return emitTrap();
    default:
      return isFloating(node->type) ? emitFloating() : emitInteger();
  }
}

void Generator::leaveFrame() {
  if (frameSize_ != 0) add(x86::rsp, frameSize_);
}

Label Generator::slowPath(Label resume) {
  return slowPaths_.emplace_back(SlowPath{node_, newLabel(), resume, {}}).entry;
}

void Generator::emitSlowPaths() {
  for (const SlowPath& path : slowPaths_) {
    select(path.node);
    if (node_->op == Op::kGuard) continue;
    if (node_->op == Op::kSwitch) align(asmjit::AlignMode::kZero, sizeof(int32_t));
    bind(path.entry);
    switch (node_->op) {
      case Op::kSwitch:
        emitTableEntries(path.entry);
        continue;
      case Op::kCallVirtual:
        emitWith(x86::Inst::kIdMov, reg32(kScratchRegister), stubs.invokeInterface, Relocation::Kind::kStubAddress);
        break;
      case Op::kConvert:
        emitConversionOverflow();
        break;
      case Op::kMin:
      case Op::kMax:
        emitExtremeOfNaN();
        break;
      case Op::kDiv:
      case Op::kRem:
        emitDivisionByMinusOne();
        break;
      case Op::kNewInstance:
      case Op::kNewArray:
      case Op::kBox:
        emitSlowAllocation(path.retry);
        break;
      case Op::kLock:
        lockAgain(input(0).gpr(), path.resume);
        emitRuntimeCall(runtime::lock);
        break;
      case Op::kUnlock:
        unlockRepeated(input(0).gpr(), path.resume);
        emitRuntimeCall(runtime::unlock);
        break;
      default:
        emitRuntimeCall(runtime::poll);
    }
    jmp(path.resume);
  }
  if (checksStack_) {
    bind(entryCheckFailed_);
    if (stackNeeded_ <= kSmallFrameSize) mov(x86::r10, x86::rsp);
    jumpToStub(stubs.entryCheckFailed);
  }
}

void Generator::emitData() {
  align(asmjit::AlignMode::kZero, sizeof(int64_t));
  for (const Literal& entry : literals_) {
    bind(entry.label);
    embedInt64(entry.bits);
  }
}

asmjit::Operand Generator::operand(size_t index) {
  const Node* value = node_->input(index);
  SIPHON_CHECK(!value->isAddress());
  if (isFloating(value->type)) return value->isConstant() ? asmjit::Operand(literal(value)) : xmm(input(index));
  return value->isConstant() ? asmjit::Operand(asmjit::Imm(value->immediate)) : inputGp(index);
}

x86::Mem Generator::literal(const Node* constant) {
  auto found = std::find_if(literals_.begin(), literals_.end(),
                            [=](const Literal& entry) { return entry.bits == constant->immediate; });
  Label label =
      found != literals_.end() ? found->label : literals_.emplace_back(Literal{constant->immediate, newLabel()}).label;
  return x86::ptr(label, 0, isWide(constant->type) ? 8 : 4);
}

ClassOperand Generator::classOperand(size_t index) const {
  const Node* type = node_->input(index);
  return type->isConstant() ? ClassOperand(type->asClass()) : ClassOperand(input(index).gpr());
}

void Generator::emitWithSymbol(asmjit::InstId instruction, const asmjit::Operand& first, const Node* constant) {
  if (constant->isAddress()) return emitWith(instruction, first, constant->subject);
  emit(instruction, first, asmjit::Imm(kObjectPlaceholder));
  objects_.addImmediate(constant->immediate, size() - sizeof(Ref));
}

}  // namespace siphon::jit
