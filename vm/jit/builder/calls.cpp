#include <algorithm>

#include "vm/base/flags.h"
#include "vm/jit/builder/intrinsics.h"
#include "vm/jit/builder/parser.h"
#include "vm/object/mirror.h"
#include "vm/runtime/resolution.h"

namespace siphon::jit {
namespace {

/// Reflection makes the first few calls of a member through such an object, and then replaces it for good. A path
/// for it would make the array of arguments escape.
bool isFirstAccessor(const Class& type) {
  return type.name == "jdk/internal/reflect/NativeMethodAccessorImpl" ||
         type.name == "jdk/internal/reflect/NativeConstructorAccessorImpl";
}

bool makesCalls(const Method& method) {
  if (method.kind != MethodKind::kBytecode) return true;
  for (const Instruction& instruction : classfile::Instructions(method.code())) {
    if (instruction.has(classfile::kInvoke)) return true;
  }
  return false;
}

}  // namespace

void Parser::invoke(const Instruction& instruction) {
  if (!reachSite()) return;
  classfile::MethodDescriptor descriptor(method_.holder->constants.descriptorOf(instruction.poolIndex()));
  result_ = descriptor.result();
  bool hasReceiver = instruction.opcode() != Opcode::kInvokestatic && instruction.opcode() != Opcode::kInvokedynamic;
  frame_.top -= descriptor.parameterSlots() + (hasReceiver ? 1 : 0);
  Vector<Node*> arguments;
  arguments.reserve(topBefore_ - frame_.top + 1);
  std::copy_if(frame_.slots.begin() + frame_.top, frame_.slots.begin() + topBefore_, std::back_inserter(arguments),
               [](const Node* slot) { return slot != nullptr; });

  Paths results;
  if (const auto* site = linkedSite<CallSite>()) {
    const CallTarget& target = *site->target;
    if (target.appendix != nullptr) arguments.push_back(graph_.objectConstant(target.appendix->get()));
    if (target.kind == CallTarget::Kind::kStatic) ensureInitialized(*target.method->holder);
    dispatch(target, arguments, site->receivers, results);
  } else {
    arguments.push_back(linkAtRunTime(runtime::linkSite));
    emitCall(Op::kCallTarget, nullptr, arguments, results);
  }
  if (build_.obstacle == nullptr) continueAfterCall(results);
}

void Parser::dispatch(const CallTarget& target, Arguments arguments, SeenClasses receivers, Paths& results) {
  graph_.queries.use(*target.method);
  if (target.kind == CallTarget::Kind::kStatic) return callKnown(*target.method, arguments, results);
  Node* receiver = arguments[0];
  checkNotNull(receiver);
  Node* interface = target.interface != nullptr ? graph_.classConstant(*target.interface) : nullptr;
  if (interface != nullptr && target.kind != CallTarget::Kind::kInterface) {
    if (hasTrapped(TrapReason::kException)) {
      Vector<Node*> withTarget(arguments.begin(), arguments.end());
      withTarget.push_back(graph_.addressConstant(&target));
      return emitCall(Op::kCallTarget, nullptr, withTarget, results);
    }
    out_.guard({Cond::kInstance, receiver, interface}, stateBefore(), TrapReason::kException);
  }
  if (Method* callee = provenCallee(target, receiver)) return callKnown(*callee, arguments, results);
  dispatchByProfile(target, arguments, receivers, results);
}

/// The method that the call must reach, by the receiver's type and the classes that are loaded; or null.
Method* Parser::provenCallee(const CallTarget& target, Node* receiver) {
  if (target.kind == CallTarget::Kind::kDirect) return target.method;
  RefType type = out_.typeOf(receiver);
  Class* holder = target.method->holder;
  if (target.kind == CallTarget::Kind::kVirtual) type = type.intersect({holder});
  if (type.bound == nullptr || type.bound->isInterface() || !graph_.queries.isLinked(*type.bound)) return nullptr;
  if (!type.bound->isSubtypeOf(*holder)) return nullptr;
  Method* callee = selectMethodOrNull(target, *type.bound);
  if (callee == nullptr || callee->isAbstract()) return nullptr;
  if (type.isExact || type.bound->isArray() || callee->isFinal()) return callee;
  return !callee->holder->isInterface() && graph_.queries.assumeNotOverridden(*callee) ? callee : nullptr;
}

/// Tests for each class that the interpreter has seen here, and any other one traps. Of many, it tests for one that has
/// most of the calls.
void Parser::dispatchByProfile(const CallTarget& target, Arguments arguments, SeenClasses receivers, Paths& results) {
  // More than the traps before a recompilation can give to a rare class.
  constexpr uint32_t kVotesOfDominantClass = 40;
  graph_.queries.followReceivers(method_, bci_, receivers);
  Vector<std::pair<Node*, Method*>> cases;
  bool isComplete = build_.request.speculates && receivers.first != 0 && !receivers.areMany();
  if (receivers.areMany()) receivers = {receivers.second >= kVotesOfDominantClass ? receivers.first : 0, 0};
  for (uint32_t address : {receivers.first, receivers.second}) {
    if (address == 0 || method_.isLambdaForm) continue;
    Class& type = *Compact<Class>::fromAddress(address);
    bool isReplaced = address == receivers.first && receivers.second != 0 && isFirstAccessor(type);
    if (isReplaced && !hasTrapped(TrapReason::kClassCheck)) continue;
    if (Method* callee = selectMethodOrNull(target, type)) {
      cases.emplace_back(graph_.classConstant(type), callee);
    } else {
      isComplete = false;
    }
  }
  Node* receiverClass = cases.empty() ? nullptr : out_.loadClass(arguments[0]);
  if (cases.size() == 2 && cases[0].second == cases[1].second && !makesCalls(*cases[0].second)) {
    // Knowing the class would gain nothing, and a branch on it may be unpredictable.
    receiverClass = out_.select({Cond::kEqual, receiverClass, cases[0].first}, cases[1].first, receiverClass);
    cases.erase(cases.begin());
  }
  for (auto [type, callee] : cases) {
    Condition matches{Cond::kEqual, receiverClass, type};
    bool isLast = type == cases.back().first;
    if (isLast && isComplete) {
      out_.guard(matches, stateBefore(), TrapReason::kClassCheck);
      return callKnown(*callee, arguments, results);
    }
    if (!out_.evaluate(matches).value_or(true)) continue;
    auto [matched, unmatched] = out_.branch(matches, isLast ? 0.9F : 0.6F);
    out_.enter(matched);
    callKnown(*callee, arguments, results);
    out_.enter(unmatched);
  }
  emitCall(Op::kCallVirtual, &target, arguments, results);
}

void Parser::callKnown(Method& callee, Arguments arguments, Paths& results) {
  graph_.queries.use(callee);
  if (callee.kind >= MethodKind::kInvokeBasic && callThroughHandle(callee, arguments, results)) return;
  if (IntrinsicCall::apply(*this, callee, arguments, results)) return;
  inlineOrCall(callee, arguments, results);
}

/// Follows a frameless method to its target, if the handle or MemberName is a constant.
bool Parser::callThroughHandle(const Method& callee, Arguments arguments, Paths& results) {
  bool isBasic = callee.kind == MethodKind::kInvokeBasic;
  Node* link = isBasic ? arguments.front() : arguments.back();
  Object* object = link->isConstant() ? graph_.queries.objectOf(link) : nullptr;
  if (!isInstance(object, *known(isBasic ? KnownClass::kMethodHandle : KnownClass::kMemberName))) return false;
  if (isBasic) {
    callKnown(*graph_.queries.entryOfHandle(object), arguments, results);
    return true;
  }
  const CallTarget& target = graph_.queries.targetOfMember(object);
  arguments = arguments.first(arguments.size() - 1);
  if (callee.kind == MethodKind::kLinkToVirtual || callee.kind == MethodKind::kLinkToInterface) {
    dispatch(target, arguments, {}, results);
  } else {
    if (callee.kind == MethodKind::kLinkToSpecial) checkNotNull(arguments[0]);
    callKnown(*target.method, arguments, results);
  }
  return true;
}

void Parser::inlineOrCall(Method& callee, Arguments arguments, Paths& results) {
  if (!shouldInline(callee, arguments)) return emitCall(Op::kCall, &callee, arguments, results);
  if (!callee.isStatic() && !callee.holder->isInterface() && !arguments[0]->isConstant()) {
    Condition isOwn{Cond::kInstance, arguments[0], graph_.classConstant(*callee.holder)};
    if (!out_.evaluate(isOwn)) out_.assume(isOwn);
  }
  Parser parser(build_, callee, build_.bytecodesOf(callee), this, captureState(bci_, frame_.top));
  parser.parse(arguments);
  if (build_.obstacle != nullptr) return;
  if (Node* exception = join(parser.throws)) raise(exception);
  // A lambda form can drop the result of its target.
  for (const Path& path : parser.returns) {
    results.push_back({path.block, result_.type != BasicType::kVoid ? path.value : nullptr});
  }
}

bool Parser::shouldInline(Method& callee, Arguments arguments) {
  constexpr int kMaxDepth = 14;
  constexpr int kMaxDirectRecursion = 3;
  constexpr int kMaxForcedDepth = 64;
  constexpr uint32_t kMaxNodesWhenForced = 30'000;
  constexpr int kTrivialSize = 10;
  constexpr int kSmallSize = 35;
  constexpr float kColdFrequency = 0.02F;

  // A method that has never run has no linked site.
  if (callee.kind != MethodKind::kBytecode || callee.dontInline || callee.profile == nullptr) return false;
  if (callee.profile->frameSize == 0 || isDisabled("inlining")) return false;
  int depth = 0;
  int forcedDepth = 0;
  int recursion = 0;
  for (const Parser* parser = this; parser != nullptr; parser = parser->caller_) {
    (parser->method_.forceInline || parser->method_.isLambdaForm ? forcedDepth : depth)++;
    recursion += &parser->method_ == &callee ? 1 : 0;
  }
  if (depth + forcedDepth > kMaxForcedDepth || graph_.nodeCount() > kMaxNodesWhenForced) return false;

  float frequency = out_.block()->frequency;
  auto nodes = static_cast<float>(graph_.nodeCount());
  auto budget = static_cast<float>(flags.InlineNodeBudget);
  // Inlined, a method calls just the lambda that it is given, where its own code has to suit all of them.
  auto isLambda = [](const Node* argument) { return argument->refType.isExact && argument->refType.bound->isHidden; };
  bool getsLambda = std::ranges::any_of(arguments.subspan(callee.isStatic() ? 0 : 1), isLambda);
  bool isWorthIt = false;
  if (callee.isLambdaForm) {
    isWorthIt = true;
  } else if (callee.forceInline || callee.codeLength <= kTrivialSize) {
    isWorthIt = recursion <= 1;
  } else if (depth > kMaxDepth || recursion > (&callee == &method_ ? kMaxDirectRecursion : 1) ||
             frequency < kColdFrequency) {
    isWorthIt = false;
  } else if (callee.codeLength <= kSmallSize) {
    isWorthIt = nodes < 2 * budget;
  } else if (callee.codeLength <= flags.FreqInlineSize * (getsLambda ? 2 : 1) && nodes < budget) {
    // A fresh object as an argument may never need allocating once its uses are in sight.
    bool getsFreshObject = std::any_of(arguments.begin(), arguments.end(),
                                       [](const Node* argument) { return argument->op == Op::kNewInstance; });
    const CompiledMethod* compiled = getsLambda ? nullptr : callee.compiled.get();
    bool isLargeAlready = compiled != nullptr && compiled->codeSize > flags.InlineSmallCode * (getsFreshObject ? 2 : 1);
    isWorthIt = !isLargeAlready && frequency >= 0.1F + nodes / budget;
  }
  return isWorthIt && build_.bytecodesOf(callee).obstacle() == nullptr;
}

void Parser::emitCall(Op op, const void* subject, Arguments arguments, Paths& results) {
  Node* call = graph_.newNode(op, typeOf(result_.type), arguments);
  call->subject = subject;
  if (call->type == Type::kRef) call->refType = graph_.queries.declaredType(*method_.holder, result_.text);
  call->range = result_.type == BasicType::kBoolean ? IntRange{0, 1} : IntRange::of(result_.type);
  Node* value = addCall(call, captureState(bci_, frame_.top), Resume::kAfterCall);
  results.push_back({out_.block(), value});
}

}  // namespace siphon::jit
