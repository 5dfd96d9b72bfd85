#include "vm/runtime/exceptions.h"

#include "vm/jit/builder/parser.h"

// An instruction that has never thrown has no exception edge: if it does throw, the frame is deoptimised, the
// interpreter records that, and the next compilation has the edge.
namespace siphon::jit {
namespace {

constexpr float kThrowProbability = 0.001F;

}  // namespace

void Parser::check(const Condition& condition, Failure failure, Node* first, Node* second) {
  Condition simplified = condition;
  if (out_.evaluate(simplified).value_or(false)) return;
  if (isInChain_ || !hasTrapped(TrapReason::kException))
    return out_.guard(simplified, stateBefore(), TrapReason::kException);

  auto [passed, failed] = out_.branch(simplified, 1 - kThrowProbability);
  out_.enter(failed);
  Object* shared = sharedException(exceptionClassOf(failure));
  raise(shared != nullptr ? graph_.objectConstant(shared) : newException(failure, first, second));
  out_.enter(passed);
}

Node* Parser::newException(Failure failure, Node* first, Node* second) {
  Node* exception = graph_.newNode(Op::kNewException, Type::kRef, {});
  for (Node* operand : {first, second}) {
    if (operand != nullptr) exception->appendInput(operand->type == Type::kRef ? out_.loadClass(operand) : operand);
  }
  exception->immediate = static_cast<int>(failure);
  exception->state = stateBefore();
  // With its class known, a handler that ignores it has no use for it, and it is never made.
  Class* type = known(exceptionClassOf(failure));
  graph_.queries.use(*type);
  exception->refType = {type, true, true};
  return out_.add(exception);
}

void Parser::checkNotNull(Node* reference) {
  check({Cond::kNotEqual, reference, graph_.nullConstant()}, Failure::kNullPointer);
}

/// Ends the current block, and leaves the frame as it is.
void Parser::raise(Node* exception) {
  for (int i = 0; i < method_.handlerCount; i++) {
    ExceptionHandler handler = method_.handler(i);
    if (bci_ < handler.startBci || bci_ >= handler.endBci) continue;
    Class* caught = handler.catchType == 0 ? known(KnownClass::kObject)
                                           : graph_.queries.resolvedClass(*method_.holder, handler.catchType);
    const BytecodeBlock& target = *block_->handlerAt(handler.handlerBci);
    if (caught == nullptr || target.order <= block_->order) {
      return trap(TrapReason::kException, captureState(bci_, method_.maxLocals), exception);
    }
    Condition matches{Cond::kInstance, exception, graph_.classConstant(*caught)};
    std::optional<bool> outcome = out_.evaluate(matches);
    if (!outcome.value_or(true)) continue;

    Frame atHandler = frame_;
    atHandler.slots[method_.maxLocals] = exception;
    atHandler.top = method_.maxLocals + 1;
    if (outcome) return addEdge(target, atHandler);
    auto [matched, unmatched] = out_.branch(matches, 0.5F);
    out_.enter(matched);
    addEdge(target, atHandler);
    out_.enter(unmatched);
  }
  if (frame_.locks.size() != (method_.isSynchronized() ? 1 : 0)) {
    return trap(TrapReason::kException, captureState(bci_, method_.maxLocals), exception);
  }
  leaveMethod(throws, exception);
}

Node* Parser::addCall(Node* call, State* state, Resume resume) {
  call->state = state;
  call->resume = resume;
  out_.add(call);
  if (state->catches && (hasTrapped(TrapReason::kException) || !build_.request.speculates)) {
    Block* from = out_.block();
    out_.add(Op::kCatch, Type::kVoid);
    Graph::addEdge(from, graph_.newBlock(from->frequency));
    Graph::addEdge(from, graph_.newBlock(from->frequency * kThrowProbability));
    out_.enter(from->successors[1]);
    Node* exception = out_.add(Op::kTakeException, Type::kRef);
    exception->refType = {known(KnownClass::kThrowable), false, true};
    raise(exception);
    out_.enter(from->successors[0]);
  }
  return call->type != Type::kVoid ? call : nullptr;
}

Node* Parser::callRuntime(RuntimeFunction function, Type result, std::initializer_list<Node*> arguments) {
  Node* call = graph_.newNode(Op::kCallRuntime, result, arguments);
  call->subject = reinterpret_cast<const void*>(function);
  return addCall(call, stateBefore(), Resume::kReexecute);
}

bool Parser::holdsLock(const Node* object) const {
  return std::ranges::count(frame_.locks, object) > 0 || (caller_ != nullptr && caller_->holdsLock(object));
}

void Parser::lock(Node* object, int nextBci) {
  // Paths from the entry of a replaced loop, whose locks are all taken, can meet those that take them again.
  bool isTakenAtEntry = caller_ == nullptr && std::ssize(frame_.locks) < build_.request.osrLockCount;
  uint32_t skipped = holdsLock(object) && !isTakenAtEntry ? Scope::bitOf(frame_.locks.size()) : 0;
  frame_.locks.push_back(object);
  frame_.skippedLocks |= skipped;
  if (skipped != 0) return;
  const BytecodeBlock& next = nextBci == block_->end ? *block_->next(nextBci) : *block_;
  out_.add(Op::kLock, Type::kVoid, {object})->state = captureState(next, nextBci, frame_.top);
}

void Parser::unlock(Node* object) {
  size_t ownLocks = method_.isSynchronized() ? 1 : 0;
  if (frame_.locks.size() <= ownLocks || hasTrapped(TrapReason::kClassCheck)) {
    build_.obstacle = "unbalanced locks";
    return;
  }
  out_.guard({Cond::kEqual, object, frame_.locks.back()}, stateBefore(), TrapReason::kClassCheck);
  uint32_t bit = Scope::bitOf(frame_.locks.size() - 1);
  if ((frame_.skippedLocks & bit) == 0) out_.add(Op::kUnlock, Type::kVoid, {frame_.locks.back()});
  frame_.skippedLocks &= ~bit;
  frame_.locks.pop_back();
}

void Parser::leaveMethod(Paths& exits, Node* value) {
  if (method_.isSynchronized() && (frame_.skippedLocks & Scope::bitOf(0)) == 0)
    out_.add(Op::kUnlock, Type::kVoid, {frame_.locks[0]});
  exits.push_back({out_.block(), value});
  out_.resume(nullptr);
}

}  // namespace siphon::jit
