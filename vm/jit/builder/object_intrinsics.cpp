#include <array>

#include "vm/base/clock.h"
#include "vm/base/flags.h"
#include "vm/jit/builder/intrinsics.h"
#include "vm/jit/routines/arrays.h"
#include "vm/object/mirror.h"
#include "vm/runtime/deferred_messages.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/null_pointer_message.h"
#include "vm/runtime/strings.h"
#include "vm/thread/monitor.h"

namespace siphon::jit {
namespace {

constexpr std::string_view kObject = "java/lang/Object";
constexpr std::string_view kSystem = "java/lang/System";
constexpr std::string_view kHandleImpl = "java/lang/invoke/MethodHandleImpl";

/// Of the receiver. The runtime registers an object that has one. This is all that Object.<init> does.
bool requireNoFinalizer(IntrinsicCall& call) {
  Node* flag =
      call.out.loadMetadata(call.out.loadClass(call.argument(0)), offsetof(Class, hasFinalizer), BasicType::kBoolean);
  call.require({Cond::kEqual, flag, call.graph.intConstant(0)});
  return true;
}

/// Field by field, so that a copy which does not escape needs no memory. Expects no subclass of the receiver's bound.
Node* cloneFields(IntrinsicCall& call, Class& type) {
  Node* original = call.argument(0);
  call.require({Cond::kEqual, call.out.loadClass(original), call.graph.classConstant(type)});
  Node* copy = call.allocate(call.graph.classConstant(type));
  for (const Class* holder = &type; holder != nullptr; holder = holder->super) {
    for (const Field& field : holder->fields) {
      if (!field.isStatic()) call.accessField(field, copy, call.accessField(field, original, nullptr, false), false);
    }
  }
  return copy;
}

bool cloneInstance(IntrinsicCall& call, Class& type) {
  constexpr uint32_t kMaxSizeByFields = 96;
  const Class* cloneable = known(KnownClass::kCloneable);
  if (type.objectKind != ObjectKind::kInstance || type.isInterface() || type.hasFinalizer || cloneable == nullptr ||
      !type.isSubtypeOf(*cloneable))
    return false;
  Node* original = call.argument(0);
  bool isOfBound = call.out.typeOf(original).isExact || (!type.isAbstract() && !call.hasFailed());
  if (isOfBound && type.instanceSize <= kMaxSizeByFields) return call.returns(cloneFields(call, type));

  requireNoFinalizer(call);
  Node* copy = call.allocate(call.out.loadClass(original));
  call.out.callLeaf(Op::kCallLeaf, routines::copyFields, Type::kInt, std::array{original, copy});
  copy->refType = copy->refType.intersect(call.out.typeOf(original));
  return call.returns(copy);
}

bool clone(IntrinsicCall& call) {
  Class* type = call.out.typeOf(call.argument(0)).bound;
  return type != nullptr && (type->isArray() ? cloneArray(call, *type) : cloneInstance(call, *type));
}

bool getClass(IntrinsicCall& call) {
  return call.returns(call.out.add(Op::kLoadMirror, Type::kRef, {call.out.loadClass(call.argument(0))}));
}

int32_t assignHash(Object* object) { return siphon::identityHash(*Thread::current(), object); }

bool identityHash(IntrinsicCall& call) {
  call.requireNotNull(call.argument(0));
  Node* word = call.accessRaw(BasicType::kInt, call.argument(0), call.graph.longConstant(Object::kMarkOffset));
  Node* hash = call.out.binary(Op::kUshr, word, mark::kHashShift);
  auto assign = [&] { return call.out.callLeaf(Op::kCallLeaf, assignHash, Type::kInt, call.arguments()); };
  return call.returnsIf({Cond::kEqual, hash, call.graph.intConstant(0)}, 0.005F, assign) || call.returns(hash);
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
  return call.returns(call.out.callLeaf(Op::kCallLeaf, kClock, Type::kLong, {}));
}

/// Every kind of reference does the same, behind a virtual call whose profile all of them share.
bool refersTo(IntrinsicCall& call) {
  Node* referent =
      call.accessRaw(BasicType::kReference, call.argument(0), call.graph.longConstant(offsets.Reference_referent));
  return call.returnsWhether({Cond::kEqual, referent, call.argument(1)});
}

/// valueOf() of an integer of any size, once its cache exists.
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

bool boxBoolean(IntrinsicCall& call) {
  Class& type = *findLoadedClass(bootLoader(), call.row.className);
  auto named = [&](std::string_view name) {
    return call.graph.queries.constantValue(type.mirror(), *type.findField(name, "Ljava/lang/Boolean;"));
  };
  std::optional<Value> ifTrue = named("TRUE");
  std::optional<Value> ifFalse = named("FALSE");
  return ifTrue && ifFalse &&
         call.returns(call.out.select({Cond::kNotEqual, call.argument(0), call.graph.intConstant(0)},
                                      call.graph.objectConstant(ifTrue->asObject()),
                                      call.graph.objectConstant(ifFalse->asObject())));
}

int32_t completeMessage(Object* exception) {
  return deferred_messages::completeQuickly(*Thread::current(), exception) ? 1 : 0;
}

bool throwableMessage(IntrinsicCall& call) {
  constexpr float kNewMessageProbability = 0.1F;
  const Field& field = *known(KnownClass::kThrowable)->findField("detailMessage", "Ljava/lang/String;");
  auto load = [&] { return call.accessField(field, call.argument(0), nullptr, false); };
  Class& deferring = *known(KnownClass::kArrayIndexOutOfBoundsException);
  call.graph.queries.use(deferring);
  if (call.returnsIf({Cond::kNotInstance, call.argument(0), call.graph.classConstant(deferring)}, 0.99F, load))
    return true;
  Node* isComplete = call.out.callLeaf(Op::kCallLeaf, completeMessage, Type::kInt, call.arguments());
  call.require({Cond::kNotEqual, isComplete, call.graph.intConstant(0)}, kNewMessageProbability);
  return call.returns(load());
}

/// A handler that only wants the message of a failed null check has no need of the exception.
bool nullPointerMessage(IntrinsicCall& call) {
  const Node* exception = call.argument(0);
  if (exception->op != Op::kNewException || exception->state->method->isHidden) return false;
  std::string text = describeNullPointer(*exception->state->method, exception->state->bci);
  Object* message = !text.empty() ? findInternedString(text) : nullptr;
  if (message == nullptr) return false;
  // The flag can change while the program runs.
  auto showsDetails = +[]() -> int32_t { return flags.ShowCodeDetailsInExceptionMessages ? 1 : 0; };
  Node* isShown = call.out.callLeaf(Op::kCallPure, showsDetails, Type::kInt, {});
  return call.returns(call.out.select({Cond::kNotEqual, isShown, call.graph.intConstant(0)},
                                      call.graph.objectConstant(message), call.graph.nullConstant()));
}

bool firstArgument(IntrinsicCall& call) { return call.returns(call.argument(0)); }

bool isCompileConstant(IntrinsicCall& call) {
  return call.returns(call.graph.intConstant(call.argument(0)->isConstant() ? 1 : 0));
}

}  // namespace

void addObjectIntrinsics(IntrinsicTable& table) {
  table.insert(table.end(),
               {
                   {kObject, "<init>", "()V", requireNoFinalizer},
                   {kObject, "getClass", "()Ljava/lang/Class;", getClass},
                   {kObject, "clone", "()Ljava/lang/Object;", clone},
                   {kObject, "hashCode", "()I", identityHash},
                   {kSystem, "identityHashCode", "(Ljava/lang/Object;)I", identityHash},
                   {kSystem, "nanoTime", "()J", readClock<monotonicNanos>},
                   {kSystem, "currentTimeMillis", "()J", readClock<wallClockMillis>},
                   {"java/lang/Thread", "currentThread", "()Ljava/lang/Thread;", currentThread},
                   {"java/lang/Thread", "onSpinWait", "()V", spinWait},
                   {"java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;", box},
                   {"java/lang/Short", "valueOf", "(S)Ljava/lang/Short;", box},
                   {"java/lang/Byte", "valueOf", "(B)Ljava/lang/Byte;", box},
                   {"java/lang/Character", "valueOf", "(C)Ljava/lang/Character;", box},
                   {"java/lang/Boolean", "valueOf", "(Z)Ljava/lang/Boolean;", boxBoolean},
                   {"java/lang/Long", "valueOf", "(J)Ljava/lang/Long;", box},
                   {"java/lang/ref/Reference", "refersTo", "(Ljava/lang/Object;)Z", refersTo},
                   {"java/lang/Throwable", "getMessage", "()Ljava/lang/String;", throwableMessage},
                   {"java/lang/NullPointerException", "getMessage", "()Ljava/lang/String;", nullPointerMessage},
                   {kHandleImpl, "profileBoolean", "(Z[I)Z", firstArgument},
                   {kHandleImpl, "isCompileConstant", "(Ljava/lang/Object;)Z", isCompileConstant},
               });
}

}  // namespace siphon::jit
