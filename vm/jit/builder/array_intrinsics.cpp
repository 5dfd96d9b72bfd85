#include <array>

#include "vm/jit/builder/intrinsics.h"
#include "vm/jit/routines/arrays.h"
#include "vm/object/mirror.h"

namespace siphon::jit {
namespace {

constexpr std::string_view kUtf16 = "java/lang/StringUTF16";

/// The class of the array, if its elements' type is known.
Class* arrayTypeOf(const IntrinsicCall& call, const Node* array) {
  Class* type = call.out.typeOf(array).bound;
  return type != nullptr && type->isArray() ? type : nullptr;
}

void copyElements(IntrinsicCall& call, Arguments arguments) {
  const Class* from = arrayTypeOf(call, arguments[0]);
  bool areSamePrimitive =
      from != nullptr && from->objectKind == ObjectKind::kPrimitiveArray && from == arrayTypeOf(call, arguments[2]);
  call.callRoutine(Op::kCallLeaf, areSamePrimitive ? routines::primitiveCopy(from->elementShift) : routines::copyArray,
                   arguments);
}

bool arrayCopy(IntrinsicCall& call) {
  copyElements(call, call.arguments());
  return true;
}

bool cloneArray(IntrinsicCall& call) {
  Node* array = call.argument(0);
  const Class* type = arrayTypeOf(call, array);
  if (type == nullptr) return false;
  Node* length = call.out.arrayLength(array);
  Node* copy = call.allocate(call.out.loadClass(array), type->elementType, length);
  Node* zero = call.graph.intConstant(0);
  copyElements(call, std::array{array, zero, copy, zero, length});
  copy->refType = copy->refType.intersect(call.out.typeOf(array));
  return call.returns(copy);
}

bool newArray(IntrinsicCall& call) {
  Writer& out = call.out;
  Node* zero = call.graph.intConstant(0);
  call.requireNotNull(call.argument(0));
  call.require({Cond::kGreaterOrEqual, call.argument(1), zero});
  Node* component = out.add(Op::kClassOfMirror, Type::kInt, {call.argument(0)});
  if (Class* type = component->isConstant() ? component->asClass().arrayClass.get() : nullptr) {
    return call.returns(call.allocate(call.graph.classConstant(*type), type->elementType, call.argument(1)));
  }
  call.require({Cond::kEqual, out.loadMetadata(component, offsetof(Class, isPrimitive), BasicType::kBoolean), zero});
  // It is made on first use, so it is no constant of the component.
  Node* type = call.loadChangingMetadata(component, offsetof(Class, arrayClass), BasicType::kInt);
  call.require({Cond::kNotEqual, type, zero});
  return call.returns(call.allocate(type, BasicType::kReference, call.argument(1)));
}

bool checkIndex(IntrinsicCall& call) {
  call.require({Cond::kGreaterOrEqual, call.argument(1), call.graph.constant(call.argument(1)->type, 0)});
  call.require({Cond::kBelow, call.argument(0), call.argument(1)});
  return call.returns(call.argument(0));
}

/// A char of a byte array. The library checks the index before it calls.
bool accessChar(IntrinsicCall& call) {
  bool isStore = call.arguments().size() == 3;
  call.requireNotNull(call.argument(0));
  Node* chars = call.out.binary(Op::kUshr, call.out.arrayLength(call.argument(0)), 1);
  call.require({Cond::kBelow, call.argument(1), chars});
  Node* node = call.graph.newNode(isStore ? Op::kStoreElement : Op::kLoadElement, isStore ? Type::kVoid : Type::kInt,
                                  call.arguments());
  node->access = BasicType::kChar;
  node->alias = aliasOfElements(BasicType::kByte);
  return call.returns(call.out.add(node));
}

}  // namespace

void addArrayIntrinsics(IntrinsicTable& table) {
  constexpr std::string_view kPreconditions = "jdk/internal/util/Preconditions";
  table.insert(table.end(),
               {
                   {"java/lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V", arrayCopy},
                   {"java/lang/Object", "clone", "()Ljava/lang/Object;", cloneArray},
                   {"java/lang/reflect/Array", "newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;", newArray},
                   {kPreconditions, "checkIndex", "(IILjava/util/function/BiFunction;)I", checkIndex},
                   {kPreconditions, "checkIndex", "(JJLjava/util/function/BiFunction;)J", checkIndex},
                   {kUtf16, "getChar", "([BI)C", accessChar},
                   {kUtf16, "putChar", "([BII)V", accessChar},
               });
}

}  // namespace siphon::jit
