#include "vm/jit/builder/intrinsics.h"
#include "vm/object/mirror.h"

// What java.lang.Class and reflection ask about a class.
namespace siphon::jit {
namespace {

constexpr std::string_view kClass = "java/lang/Class";
constexpr std::string_view kReflection = "jdk/internal/reflect/Reflection";

Node* classOf(IntrinsicCall& call, size_t argument) {
  return call.out.add(Op::kClassOfMirror, Type::kInt, {call.argument(argument)});
}

Node* accessFlagsOf(IntrinsicCall& call, Node* type) {
  return call.out.loadMetadata(type, offsetof(Class, accessFlags), BasicType::kChar);
}

Node* interfaceFlagOf(IntrinsicCall& call, Node* type) {
  return call.out.binary(Op::kAnd, accessFlagsOf(call, type), classfile::kAccInterface);
}

bool isInstance(IntrinsicCall& call) {
  return call.returnsWhether({Cond::kInstance, call.argument(1), classOf(call, 0)});
}

bool cast(IntrinsicCall& call) {
  call.require({Cond::kNullOrInstance, call.argument(1), classOf(call, 0)});
  return call.returns(call.argument(1));
}

bool isAssignableFrom(IntrinsicCall& call) {
  call.requireNotNull(call.argument(1));
  return call.returnsWhether({Cond::kSubtype, classOf(call, 1), classOf(call, 0)});
}

/// Whether the member of Class that the row's variant and type describe is not zero.
bool hasMember(IntrinsicCall& call) {
  Node* member = call.out.loadMetadata(classOf(call, 0), call.row.variant, call.row.type);
  return call.returnsWhether({Cond::kNotEqual, member, call.graph.intConstant(0)});
}

bool isInterface(IntrinsicCall& call) {
  return call.returnsWhether({Cond::kNotEqual, interfaceFlagOf(call, classOf(call, 0)), call.graph.intConstant(0)});
}

bool getClassAccessFlags(IntrinsicCall& call) {
  call.requireNotNull(call.argument(0));
  return call.returns(accessFlagsOf(call, classOf(call, 0)));
}

bool getModifiers(IntrinsicCall& call) {
  Node* type = classOf(call, 0);
  if (type->isAddress()) return call.returns(call.graph.intConstant(type->asClass().modifiers()));
  Node* kept = call.loadChangingMetadata(type, offsetof(Class, keptModifiers), BasicType::kChar);
  call.require({Cond::kNotEqual, kept, call.graph.intConstant(0)}, 0.005F);
  return call.returns(call.out.binary(Op::kXor, kept, Class::kModifiersAreKept));
}

bool getSuperclass(IntrinsicCall& call) {
  Node* type = classOf(call, 0);
  Node* super = call.out.loadMetadata(type, offsetof(Class, super), BasicType::kInt);
  Node* zero = call.graph.intConstant(0);
  auto none = [&] { return call.graph.nullConstant(); };
  return call.returnsIf({Cond::kEqual, super, zero}, 0.1F, none) ||
         call.returnsIf({Cond::kNotEqual, interfaceFlagOf(call, type), zero}, 0.1F, none) ||
         call.returns(call.out.add(Op::kLoadMirror, Type::kRef, {super}));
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

}  // namespace

void addClassIntrinsics(IntrinsicTable& table) {
  table.insert(table.end(),
               {
                   {kClass, "isInstance", "(Ljava/lang/Object;)Z", isInstance},
                   {kClass, "cast", "(Ljava/lang/Object;)Ljava/lang/Object;", cast},
                   {kClass, "isAssignableFrom", "(Ljava/lang/Class;)Z", isAssignableFrom},
                   {kClass, "isArray", "()Z", hasMember, offsetof(Class, component), BasicType::kInt},
                   {kClass, "isPrimitive", "()Z", hasMember, offsetof(Class, isPrimitive), BasicType::kBoolean},
                   {kClass, "isHidden", "()Z", hasMember, offsetof(Class, isHidden), BasicType::kBoolean},
                   {kClass, "isInterface", "()Z", isInterface},
                   {kClass, "getModifiers", "()I", getModifiers},
                   {kClass, "getSuperclass", "()Ljava/lang/Class;", getSuperclass},
                   {kReflection, "getClassAccessFlags", "(Ljava/lang/Class;)I", getClassAccessFlags},
                   {kReflection, "getCallerClass", "()Ljava/lang/Class;", getCallerClass},
               });
}

}  // namespace siphon::jit
