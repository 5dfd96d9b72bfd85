#pragma once

#include "vm/jit/builder/bytecode_graph.h"
#include "vm/jit/ir/writer.h"
#include "vm/jit/queries.h"
#include "vm/jit/request.h"
#include "vm/jit/runtime_calls.h"
#include "vm/runtime/failed_check.h"

namespace siphon::jit {

/// What the parsers of one compilation share.
struct Build {
  Build(Graph& graph, const Request& wanted) : out(graph), request(wanted) {}

  const BytecodeGraph& bytecodesOf(Method& method);

  Writer out;
  const Request& request;
  /// Why the compilation is given up, or null.
  const char* obstacle = nullptr;

 private:
  Vector<std::pair<const Method*, const BytecodeGraph*>> analysed_;
};

/// A block that has not ended, and the value, if any, that control brings with it.
struct Path {
  Block* block;
  Node* value;
};

using Paths = Vector<Path>;

/// One node an argument, whatever its slots.
using Arguments = std::span<Node* const>;

/// Runs one activation of a method on nodes in place of values, and writes down what it does. An inlined call runs
/// another Parser to its end.
///
/// An instruction makes all its checks before it pushes anything, so what it has popped is still there for their state.
class Parser {
 public:
  /// `callerState` is that of the invoke, with the arguments gone.
  Parser(Build& build, Method& method, const BytecodeGraph& bytecodes, Parser* caller, State* callerState);

  // Each starts in the writer's current block, and leaves the ways out in `returns` and `throws`.
  void parse(Arguments arguments);
  void parseFromLoop(Node* buffer);

  /// Ends the paths in one block, which becomes the current one, and gives their value. With no paths there is none.
  Node* join(const Paths& paths);

  Paths returns;
  Paths throws;

 private:
  friend class IntrinsicCall;

  struct Frame {
    /// Locals, then the operand stack. The second slot of a long or double is null.
    Vector<Node*> slots;
    size_t top = 0;
    Vector<Node*> locks;
    /// As Scope::skippedLocks.
    uint32_t skippedLocks = 0;
  };

  struct Edge {
    Block* block;
    Frame frame;
  };

  /// The edges into a bytecode block. Once a loop header has started, one edge stands for the header itself.
  using Entry = Vector<Edge>;

  // parser.cpp: frames and states.
  void push(Node* value);
  Node* pop();
  Node* popWide() { return pop(), pop(); }
  Node* popTyped(Type type) { return isWide(type) ? popWide() : pop(); }
  void setLocal(int local, Node* value);
  State* captureState(int bci, size_t top) { return captureState(*block_, bci, top); }
  State* captureState(const BytecodeBlock& block, int bci, size_t top);
  State* stateBefore();
  bool hasTrapped(TrapReason reason) const { return profile_.hasTrapped(bci_, reason); }
  bool mayLeaveUnreached() const { return build_.request.speculates && !hasTrapped(TrapReason::kUnreached); }
  /// The site of the current instruction, or null while it is not linked.
  template <typename Site>
  const Site* linkedSite() {
    return graph_.queries.isLinked(method_, bci_) ? &profile_.site<Site>(bci_) : nullptr;
  }

  // control.cpp: blocks, branches and returns.
  void parseBlocks();
  /// Returns the bci that follows.
  int parseAt(int bci);
  void mergeEdges(Entry& edges);
  void enterLoop(Entry& entry);
  void closeLoop(const BytecodeBlock& header);
  void goTo(int bci);
  void addEdge(const BytecodeBlock& target, const Frame& frame);
  void branch(const Instruction& instruction);
  float probabilityOfTaking(const Instruction& instruction, BranchSite counts) const;
  State* stateBeforeUntaken(const Instruction& instruction, bool taken);
  void switchOn(const Instruction& instruction);
  void returnFromSubroutine(const Instruction& instruction);
  void returnFromMethod();
  void continueAfterCall(const Paths& results);
  void trap(TrapReason reason, State* state, Node* exception = nullptr);
  void maybeDeoptimizeForStress();

  // exceptions.cpp: checks, throwing and locks.
  void check(const Condition& condition, Failure failure, Node* first = nullptr, Node* second = nullptr);
  Node* newException(Failure failure, Node* first, Node* second);
  void checkNotNull(Node* reference);
  void raise(Node* exception);
  Node* addCall(Node* call, State* state, Resume resume);
  Node* callRuntime(RuntimeFunction function, Type result, std::initializer_list<Node*> arguments);
  bool holdsLock(const Node* object) const;
  void lock(Node* object, int nextBci);
  void unlock(Node* object);
  void leaveMethod(Paths& exits, Node* value);

  // instructions.cpp: the stack, arithmetic and arrays.
  void parseInstruction(const Instruction& instruction);
  void shuffleStack(Opcode opcode);
  void arithmetic(Opcode opcode);
  void convert(Opcode opcode);
  void compare(Type type, int nanResult);
  void accessElement(BasicType element, bool isStore);
  void checkArrayStore(Node* array, Node* value);

  // objects.cpp: instructions that name a constant.
  /// False, after a trap, if the instruction has never run and is left to the interpreter.
  bool reachSite();
  Node* linkAtRunTime(RuntimeFunction link, Node* operand = nullptr);
  void loadConstant(const Instruction& instruction);
  void accessField(const Instruction& instruction);
  Node* accessField(const Field& field, Node* object, Node* stored, bool isVolatile);
  Node* accessRaw(BasicType type, Node* object, Node* offset, Node* stored, bool isVolatile);
  Node* loadChangingMetadata(Node* address, size_t offset, BasicType type, bool isVolatile);
  void ensureInitialized(Class& type);
  Node* classOperand(Node* tested = nullptr);
  void newInstance();
  void checkLength(Node* length);
  void newArray(Node* arrayClass, BasicType element);
  Node* allocate(Node* type, BasicType element = BasicType::kInvalid, Node* length = nullptr);
  /// All lengths but the last are constants.
  Node* allocateNested(Class& type, Arguments lengths);
  void newMultiArray(int dimensions);
  void assumeSeenClass(Node* object, Node* type);
  void testType(bool isCast);

  // concatenation.cpp: chains of calls that join strings.
  struct Piece {
    BasicType type;
    Node* value;
    Node* coder = nullptr;
  };
  std::optional<int> growthByOperand(const Instruction& instruction, int depth);
  int endOfConcatenation(const Instruction& start);
  void concatenate(const Instruction& start, int end);
  Node* joinPieces(std::span<Piece> pieces);

  // calls.cpp: invokes and inlining.
  void invoke(const Instruction& instruction);
  void dispatch(const CallTarget& target, Arguments arguments, SeenClasses receivers, Paths& results);
  Method* provenCallee(const CallTarget& target, Node* receiver);
  void dispatchByProfile(const CallTarget& target, Arguments arguments, SeenClasses receivers, Paths& results);
  void callKnown(Method& callee, Arguments arguments, Paths& results);
  bool callThroughHandle(const Method& callee, Arguments arguments, Paths& results);
  void inlineOrCall(Method& callee, Arguments arguments, Paths& results);
  bool shouldInline(Method& callee, Arguments arguments);
  void emitCall(Op op, const void* subject, Arguments arguments, Paths& results);

  Build& build_;
  Writer& out_;
  Graph& graph_;
  Method& method_;
  MethodProfile& profile_;
  const BytecodeGraph& bytecodes_;
  Parser* caller_;
  State* callerState_;

  Vector<Entry> entries_;
  const BytecodeBlock* block_;
  Frame frame_;
  int bci_ = 0;
  /// Of the stack before the current instruction.
  size_t topBefore_ = 0;
  State* stateBefore_ = nullptr;
  /// Inside a concatenation no check may throw, whatever another thread adds to the profile meanwhile.
  bool isInChain_ = false;
  /// Of the current invoke.
  classfile::TypeDescriptor result_;
};

}  // namespace siphon::jit
