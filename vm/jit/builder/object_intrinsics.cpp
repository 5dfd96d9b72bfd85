#include "vm/base/clock.h"
#include "vm/jit/builder/intrinsics.h"
#include "vm/object/mirror.h"
#include "vm/runtime/loader/class_loading.h"

namespace siphon::jit {
namespace {

constexpr std::string_view kObject = "java/lang/Object";
constexpr std::string_view kClass = "java/lang/Class";
constexpr std::string_view kSystem = "java/lang/System";
constexpr std::string_view kHandleImpl = "java/lang/invoke/MethodHandleImpl";

Node* classOf(IntrinsicCall& call, size_t argument) {
  return call.out.add(Op::kClassOfMirror, Type::kInt, {call.argument(argument)});
}

bool returnsWhether(IntrinsicCall& call, Cond cond, Node* left, Node* right) {
  return call.returns(call.out.materialize({cond, left, right}));
}

/// The interpreter's Object.<init> registers the object if it has a finalizer.
bool objectConstructor(IntrinsicCall& call) {
  Node* flag =
      call.out.loadMetadata(call.out.loadClass(call.argument(0)), offsetof(Class, hasFinalizer), BasicType::kBoolean);
  call.require({Cond::kEqual, flag, call.graph.intConstant(0)});
  return true;
}

bool getClass(IntrinsicCall& call) {
  return call.returns(call.out.add(Op::kLoadMirror, Type::kRef, {call.out.loadClass(call.argument(0))}));
}

bool identityHash(IntrinsicCall& call) {
  call.requireNotNull(call.argument(0));
  Node* word = call.accessRaw(BasicType::kInt, call.argument(0), call.graph.longConstant(Object::kMarkOffset));
  Node* hash = call.out.binary(Op::kUshr, word, mark::kHashShift);
  call.require({Cond::kNotEqual, hash, call.graph.intConstant(0)}, 0.005F);
  return call.returns(hash);
}

bool currentThread(IntrinsicCall& call) {
  Node* thread = call.out.add(Op::kCurrentThread, Type::kRef);
  thread->refType = {known(KnownClass::kThread), false, true};
  return call.returns(thread);
}

bool spinWait(IntrinsicCall& call) {
  call.out.add(Op::kSpinWait, Type::kVoid);
  return true;
}

template <int64_t (*kClock)()>
bool readClock(IntrinsicCall& call) {
  return call.returns(call.callLeaf(Op::kCallLeaf, kClock, Type::kLong, {}));
}

bool isInstance(IntrinsicCall& call) {
  return returnsWhether(call, Cond::kInstance, call.argument(1), classOf(call, 0));
}

bool cast(IntrinsicCall& call) {
  call.require({Cond::kNullOrInstance, call.argument(1), classOf(call, 0)});
  return call.returns(call.argument(1));
}

bool isAssignableFrom(IntrinsicCall& call) {
  call.requireNotNull(call.argument(1));
  return returnsWhether(call, Cond::kSubtype, classOf(call, 1), classOf(call, 0));
}

bool isArray(IntrinsicCall& call) {
  Node* component = call.out.loadMetadata(classOf(call, 0), offsetof(Class, component), BasicType::kInt);
  return returnsWhether(call, Cond::kNotEqual, component, call.graph.intConstant(0));
}

bool isInterface(IntrinsicCall& call) {
  Node* flags = call.out.loadMetadata(classOf(call, 0), offsetof(Class, accessFlags), BasicType::kChar);
  return returnsWhether(call, Cond::kNotEqual, call.out.binary(Op::kAnd, flags, classfile::kAccInterface),
                        call.graph.intConstant(0));
}

bool isPrimitive(IntrinsicCall& call) {
  Node* flag = call.out.loadMetadata(classOf(call, 0), offsetof(Class, isPrimitive), BasicType::kBoolean);
  return returnsWhether(call, Cond::kNotEqual, flag, call.graph.intConstant(0));
}

bool getCallerClass(IntrinsicCall& call) {
  // Reflection's and method handles' frames are skipped, so they are left to the real method.
  const Method* caller = call.caller(1);
  if (caller == nullptr || !call.caller(0)->isCallerSensitive || caller->isLambdaForm) return false;
  const Class* accessor = known(KnownClass::kMagicAccessorImpl);
  if (caller->holder == known(KnownClass::kReflectMethod) ||
      (accessor != nullptr && caller->holder->isSubtypeOf(*accessor))) {
    return false;
  }
  return call.returns(call.graph.objectConstant(caller->holder->mirror()));
}

bool refersTo(IntrinsicCall& call) {
  Node* referent =
      call.accessRaw(BasicType::kReference, call.argument(0), call.graph.longConstant(offsets.Reference_referent));
  return returnsWhether(call, Cond::kEqual, referent, call.argument(1));
}

/// Integer.valueOf() and Long.valueOf(), once their cache exists.
bool box(IntrinsicCall& call) {
  std::string name(call.row.className);
  Class* holder = findLoadedClass(bootLoader(), name + "$" + name.substr(name.rfind('/') + 1) + "Cache");
  const Field* field = holder != nullptr ? holder->findField("cache", "[L" + name + ";") : nullptr;
  std::optional<Value> cache =
      field != nullptr ? call.graph.queries.constantValue(holder->mirror(), *field) : std::nullopt;
  if (!cache) return false;
  auto* boxes = static_cast<ObjectArray*>(cache->asObject());
  Class& type = *boxes->type()->component;
  Node* node = call.graph.newNode(Op::kBox, Type::kRef,
                                  {call.graph.classConstant(type), call.argument(0), call.graph.objectConstant(boxes)});
  node->subject = type.findField("value", call.row.descriptor.substr(1, 1));
  node->immediate = boxes->length();
  node->state = call.stateBefore();
  node->refType = {&type, true, true};
  return call.returns(call.out.add(node));
}

bool firstArgument(IntrinsicCall& call) { return call.returns(call.argument(0)); }

bool isCompileConstant(IntrinsicCall& call) {
  return call.returns(call.graph.intConstant(call.argument(0)->isConstant() ? 1 : 0));
}

}  // namespace

void addObjectIntrinsics(IntrinsicTable& table) {
  table.insert(table.end(),
               {
                   {kObject, "<init>", "()V", objectConstructor},
                   {kObject, "getClass", "()Ljava/lang/Class;", getClass},
                   {kObject, "hashCode", "()I", identityHash},
                   {kSystem, "identityHashCode", "(Ljava/lang/Object;)I", identityHash},
                   {kSystem, "nanoTime", "()J", readClock<monotonicNanos>},
                   {kSystem, "currentTimeMillis", "()J", readClock<wallClockMillis>},
                   {"java/lang/Thread", "currentThread", "()Ljava/lang/Thread;", currentThread},
                   {"java/lang/Thread", "onSpinWait", "()V", spinWait},
                   {"java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;", box},
                   {"java/lang/Long", "valueOf", "(J)Ljava/lang/Long;", box},
                   {kClass, "isInstance", "(Ljava/lang/Object;)Z", isInstance},
                   {kClass, "cast", "(Ljava/lang/Object;)Ljava/lang/Object;", cast},
                   {kClass, "isAssignableFrom", "(Ljava/lang/Class;)Z", isAssignableFrom},
                   {kClass, "isArray", "()Z", isArray},
                   {kClass, "isInterface", "()Z", isInterface},
                   {kClass, "isPrimitive", "()Z", isPrimitive},
                   {"jdk/internal/reflect/Reflection", "getCallerClass", "()Ljava/lang/Class;", getCallerClass},
                   {"java/lang/ref/Reference", "refersTo0", "(Ljava/lang/Object;)Z", refersTo},
                   {kHandleImpl, "profileBoolean", "(Z[I)Z", firstArgument},
                   {kHandleImpl, "isCompileConstant", "(Ljava/lang/Object;)Z", isCompileConstant},
               });
}

}  // namespace siphon::jit
