#include <ranges>

#include "vm/base/flags.h"
#include "vm/jit/builder/parser.h"
#include "vm/object/mirror.h"
#include "vm/runtime/resolution.h"
#include "vm/runtime/resolution/known_links.h"

// A site that is not linked has never run, and is a trap. If that is not allowed, the code links it when it gets
// there, and works with whatever it finds.
namespace siphon::jit {
namespace {

/// The object was made in this block and has been given to nothing since, so no other thread can see it. One that sees
/// it later sees all that was stored before, since stores stay in order.
bool isUnpublished(const Node* object, const Block& block) {
  if (object->op != Op::kNewInstance || object->block != &block) return false;
  for (auto user = block.nodes.rbegin(); *user != object; ++user) {
    bool accessesField = (*user)->op == Op::kLoadField || (*user)->op == Op::kStoreField;
    if (std::ranges::count((*user)->inputs.subspan(accessesField ? 1 : 0), object) > 0) return false;
  }
  return true;
}

bool makesFewArrays(Arguments lengths) {
  constexpr int32_t kMaxInnermost = 8;
  constexpr size_t kMaxDimensions = 8;
  int64_t innermost = 1;
  for (const Node* length : lengths.first(lengths.size() - 1)) {
    if (!length->isConstant() || length->immediate <= 0) return false;
    innermost *= length->immediate;
    if (innermost > kMaxInnermost) return false;
  }
  return lengths.size() <= kMaxDimensions;
}

}  // namespace

bool Parser::reachSite() {
  if (linkedSite<uint32_t>() != nullptr || !mayLeaveUnreached()) return true;
  trap(TrapReason::kUnreached, stateBefore());
  return false;
}

Node* Parser::linkAtRunTime(RuntimeFunction link, Node* operand) {
  return callRuntime(link, Type::kInt,
                     {graph_.addressConstant(&method_), graph_.intConstant(bci_),
                      operand != nullptr ? operand : graph_.intConstant(1)});
}

void Parser::loadConstant(const Instruction& instruction) {
  if (!reachSite()) return;
  BasicType type = classfile::stackType(typeOfConstant(*method_.holder, instruction.poolIndex()));
  push(linkedSite<ConstantSite>() != nullptr ? graph_.valueConstant(type, valueOfSite(method_, bci_).second)
                                             : out_.loadMetadata(linkAtRunTime(runtime::linkSite), 0, type));
}

void Parser::accessField(const Instruction& instruction) {
  if (!reachSite()) return;
  Opcode opcode = instruction.opcode();
  bool isStatic = opcode <= Opcode::kPutstatic;
  BasicType type = classfile::basicTypeOf(method_.holder->constants.descriptorOf(instruction.poolIndex()));
  Node* stored = opcode == Opcode::kPutstatic || opcode == Opcode::kPutfield ? popTyped(typeOf(type)) : nullptr;
  if (type == BasicType::kBoolean && stored != nullptr) stored = out_.narrow(stored, type);
  Node* object = isStatic ? nullptr : pop();

  Node* loaded = nullptr;
  if (const auto* site = linkedSite<FieldSite>()) {
    const Field& field = *site->field;
    if (isStatic) {
      ensureInitialized(*field.holder);
      object = graph_.objectConstant(field.holder->mirror());
    }
    checkNotNull(object);
    loaded = accessField(field, object, stored, field.isVolatile());
  } else {
    Node* field = linkAtRunTime(runtime::linkField);
    if (isStatic) {
      object =
          out_.add(Op::kLoadMirror, Type::kRef, {out_.loadMetadata(field, offsetof(Field, holder), BasicType::kInt)});
    }
    checkNotNull(object);
    Node* offset = out_.convert(out_.loadMetadata(field, offsetof(Field, offset), BasicType::kInt), Type::kLong);
    loaded = accessRaw(type, object, offset, stored, true);
  }
  if (stored == nullptr) push(loaded);
}

Node* Parser::accessField(const Field& field, Node* object, Node* stored, bool isVolatile) {
  Node* node = stored != nullptr ? graph_.newNode(Op::kStoreField, Type::kVoid, {object, stored})
                                 : graph_.newNode(Op::kLoadField, typeOf(field.type), {object});
  node->setField(field);
  // The collector clears a referent, which a loop may be waiting for.
  bool isReferent = field.holder == known(KnownClass::kReference) && field.offset == offsets.Reference_referent;
  node->isVolatile = stored == nullptr && (isVolatile || isReferent);
  if (node->type == Type::kRef) node->refType = graph_.queries.declaredType(*field.holder, field.descriptor());
  Node* value = out_.add(node);
  if (stored != nullptr && isVolatile && !isUnpublished(object, *out_.block()))
    out_.add(Op::kFence, Type::kVoid)->immediate = 1;
  return value;
}

Node* Parser::accessRaw(BasicType type, Node* object, Node* offset, Node* stored, bool isVolatile) {
  Node* node = stored != nullptr ? graph_.newNode(Op::kStoreRaw, Type::kVoid, {object, offset, stored})
                                 : graph_.newNode(Op::kLoadRaw, typeOf(type), {object, offset});
  node->access = type;
  node->isVolatile = stored == nullptr && isVolatile;
  if (object->isNull() || out_.typeOf(object).bound == &primitiveArrayClass(BasicType::kByte)) {
    node->alias = aliasOfElements(BasicType::kByte);
  }
  out_.add(node);
  if (stored != nullptr && isVolatile) out_.add(Op::kFence, Type::kVoid)->immediate = 1;
  return node;
}

Node* Parser::loadChangingMetadata(Node* address, size_t offset, BasicType type, bool isVolatile) {
  Node* value = accessRaw(type, graph_.nullConstant(),
                          out_.binary(Op::kAnd, out_.convert(address, Type::kLong), UINT32_MAX), nullptr, isVolatile);
  value->immediate = static_cast<int64_t>(offset);
  return value;
}

void Parser::ensureInitialized(Class& type) {
  // A static method runs only once its class is initialised, or in the thread that is at it.
  if ((method_.isStatic() && method_.holder == &type) || graph_.queries.isInitialized(type)) return;
  Node* state = loadChangingMetadata(graph_.classConstant(type), offsetof(Class, state), BasicType::kByte, true);
  auto [ready, notReady] =
      out_.branch({Cond::kEqual, state, graph_.intConstant(static_cast<int>(ClassState::kInitialized))}, 0.999F);
  out_.enter(ready);
  out_.enter(notReady);
  callRuntime(runtime::initializeClass, Type::kVoid, {graph_.classConstant(type)});
  join({{ready, nullptr}, {out_.block(), nullptr}});
}

Node* Parser::classOperand(Node* tested) {
  const auto* site = linkedSite<ClassSite>();
  return site != nullptr ? graph_.classConstant(*site->type) : linkAtRunTime(runtime::linkClass, tested);
}

Node* Parser::allocate(Node* type, BasicType element, Node* length) {
  Node* node = length != nullptr ? graph_.newNode(Op::kNewArray, Type::kRef, {type, length})
                                 : graph_.newNode(Op::kNewInstance, Type::kRef, {type});
  node->access = element;
  node->state = stateBefore();
  return out_.add(node);
}

void Parser::newInstance() {
  if (!reachSite()) return;
  Node* type = classOperand();
  if (type->isConstant()) {
    ensureInitialized(type->asClass());
  } else {
    callRuntime(runtime::initializeClass, Type::kVoid, {type});
  }
  push(allocate(type));
}

void Parser::checkLength(Node* length) {
  check({Cond::kGreaterOrEqual, length, graph_.intConstant(0)}, Failure::kNegativeLength, length);
}

void Parser::newArray(Node* arrayClass, BasicType element) {
  Node* length = pop();
  checkLength(length);
  push(allocate(arrayClass, element, length));
}

Node* Parser::allocateNested(Class& type, Arguments lengths) {
  Node* array = allocate(graph_.classConstant(type), type.elementType, lengths[0]);
  for (int i = 0; lengths.size() > 1 && i < lengths[0]->immediate; i++) {
    out_.storeElement(BasicType::kReference, array, graph_.intConstant(i),
                      allocateNested(*type.component, lengths.subspan(1)));
  }
  return array;
}

void Parser::newMultiArray(int dimensions) {
  if (!reachSite()) return;
  Node* type = classOperand();
  Vector<Node*> lengths(dimensions);
  for (Node*& length : std::views::reverse(lengths)) length = pop();
  if (type->isConstant() && makesFewArrays(lengths)) {
    for (Node* length : lengths) checkLength(length);
    return push(allocateNested(type->asClass(), lengths));
  }
  Node* list = allocate(graph_.classConstant(primitiveArrayClass(BasicType::kInt)), BasicType::kInt,
                        graph_.intConstant(dimensions));
  for (int i = 0; i < dimensions; i++) out_.storeElement(BasicType::kInt, list, graph_.intConstant(i), lengths[i]);
  Node* array = callRuntime(runtime::newMultiArray, Type::kRef, {type, list});
  array->refType = {type->isConstant() ? &type->asClass() : nullptr, type->isConstant(), true};
  push(array);
}

/// One comparison of the very class is quicker than a test of the type, and settles the tests and calls that follow.
void Parser::assumeSeenClass(Node* object, Node* type) {
  constexpr float kMinFrequency = 0.2F;
  SeenClasses seen = profile_.site<ClassSite>(bci_).seen;
  if (seen.first == 0 || seen.second != 0 || !build_.request.speculates || method_.isLambdaForm) return;
  // Code for the JDK image has to suit every application.
  if (flags.TrainImage || hasTrapped(TrapReason::kClassCheck) || out_.block()->frequency < kMinFrequency) return;
  Condition test{Cond::kNullOrInstance, object, type};
  if (object->isConstant() || out_.evaluate(test) || out_.typeOf(object).isExact) return;
  Class& expected = *Compact<Class>::fromAddress(seen.first);
  // That an object is not of some class is nearly as quick to see, and far more likely to stay true.
  if (!expected.isSubtypeOf(type->asClass()) && !type->asClass().isInterface()) return;
  out_.guard({Cond::kNotEqual, object, graph_.nullConstant()}, stateBefore(), TrapReason::kClassCheck);
  out_.guard({Cond::kEqual, out_.loadClass(object), graph_.classConstant(expected)}, stateBefore(),
             TrapReason::kClassCheck);
}

void Parser::testType(bool isCast) {
  Node* object = pop();
  if (linkedSite<ClassSite>() == nullptr && mayLeaveUnreached()) {
    out_.guard({Cond::kEqual, object, graph_.nullConstant()}, stateBefore(), TrapReason::kUnreached);
    return push(isCast ? graph_.nullConstant() : graph_.intConstant(0));
  }
  Node* type = classOperand(object);
  if (type->isConstant()) assumeSeenClass(object, type);
  if (isCast) check({Cond::kNullOrInstance, object, type}, Failure::kClassCast, object, type);
  push(isCast ? object : out_.materialize({Cond::kInstance, object, type}));
}

}  // namespace siphon::jit
