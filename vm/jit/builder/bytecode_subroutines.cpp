// Gives each `jsr` a copy of its subroutine, so that every `ret` has one successor.
//
// Which call a `ret` ends is a guess from the shape that compilers give subroutines. The builder sees the return
// address itself, and declines the method if the guess was wrong.
#include <algorithm>

#include "vm/jit/builder/bytecode_graph.h"
#include "vm/object/return_addresses.h"

namespace siphon::jit {
namespace {

/// A `jsr` whose subroutine is running. The first one stands for the method itself.
struct Context {
  int caller;
  int jsrBci;
  /// By the bci of the original.
  Vector<BytecodeBlock*> copies;
};

class SubroutineCopier {
 public:
  SubroutineCopier(const Method& method, const Vector<BytecodeBlock*>& blockAt)
      : method_(method), blockAt_(blockAt), returnAddresses_(method) {
    contexts_.push_back({0, -1, Vector<BytecodeBlock*>(method.codeLength)});
  }

  int contextCount() const { return static_cast<int>(contexts_.size()); }

  /// The new entry block, or null if there would be too many copies.
  BytecodeBlock* run() {
    constexpr size_t kMaxBytes = 1 << 19;
    BytecodeBlock* entry = copyOf(0, 0);
    while (!unlinked_.empty()) {
      if (contexts_.size() * method_.codeLength > kMaxBytes) return nullptr;
      BytecodeBlock* block = unlinked_.back();
      unlinked_.pop_back();
      link(*block);
    }
    return entry;
  }

 private:
  Instruction jsrOf(int context) const { return {method_.code(), contexts_[context].jsrBci}; }

  /// The innermost running subroutine whose `jsr` passes the test, or 0.
  template <typename Test>
  int findRunning(int context, Test test) const {
    while (context != 0 && !test(jsrOf(context))) context = contexts_[context].caller;
    return context;
  }

  /// Where the subroutine puts its return address at once, or -1.
  int localOf(const Instruction& jsr) const {
    Instruction first(method_.code(), jsr.branchTarget());
    return first.has(classfile::kStoresLocal) ? first.localIndex() : -1;
  }

  /// The subroutines that can no longer return from there have been left.
  BytecodeBlock* copyOf(int bci, int context) {
    context = findRunning(context, [&](const Instruction& jsr) {
      return bci == jsr.branchTarget() || localOf(jsr) < 0 || returnAddresses_.isNeeded(bci, localOf(jsr));
    });
    BytecodeBlock*& copy = contexts_[context].copies[bci];
    if (copy == nullptr) {
      copy = unlinked_.emplace_back(make<BytecodeBlock>(*blockAt_[bci]));
      copy->context = context;
    }
    return copy;
  }

  /// No subroutine calls itself, so one that seems to be running has been left by a jump.
  int contextOfCall(const Instruction& jsr, int caller) {
    auto callsTheSame = [&](const Instruction& other) { return other.branchTarget() == jsr.branchTarget(); };
    if (int left = findRunning(caller, callsTheSame)) caller = contexts_[left].caller;
    for (int i = 1; i < contextCount(); i++) {
      if (contexts_[i].caller == caller && contexts_[i].jsrBci == jsr.bci()) return i;
    }
    contexts_.push_back({caller, jsr.bci(), Vector<BytecodeBlock*>(method_.codeLength)});
    return contextCount() - 1;
  }

  int contextEndedBy(const Instruction& ret, int context) const {
    int found = findRunning(context, [&](const Instruction& jsr) { return localOf(jsr) == ret.localIndex(); });
    return found != 0 ? found : context;
  }

  void link(BytecodeBlock& block) {
    for (BytecodeBlock*& handler : block.handlers) handler = copyOf(handler->start, block.context);
    Instruction last(method_.code(), block.lastBci);
    if (last.callsSubroutine()) {
      block.successors = {copyOf(last.branchTarget(), contextOfCall(last, block.context))};
    } else if (last.opcode() != Opcode::kRet) {
      for (BytecodeBlock*& successor : block.successors) successor = copyOf(successor->start, block.context);
    } else if (int ended = contextEndedBy(last, block.context)) {
      // A `jsr` that ends the code has nowhere to return to.
      if (jsrOf(ended).nextBci() < method_.codeLength)
        block.successors = {copyOf(jsrOf(ended).nextBci(), contexts_[ended].caller)};
    }
  }

  const Method& method_;
  const Vector<BytecodeBlock*>& blockAt_;
  const ReturnAddresses returnAddresses_;
  Vector<Context> contexts_;
  Vector<BytecodeBlock*> unlinked_;
};

}  // namespace

BytecodeBlock* BytecodeGraph::copySubroutines(const Vector<BytecodeBlock*>& blockAt) {
  SubroutineCopier copier(method_, blockAt);
  BytecodeBlock* entry = copier.run();
  contextCount_ = copier.contextCount();
  return entry;
}

}  // namespace siphon::jit
