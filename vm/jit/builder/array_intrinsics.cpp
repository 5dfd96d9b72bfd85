#include <array>

#include "vm/jit/builder/intrinsics.h"
#include "vm/jit/routines/arrays.h"
#include "vm/jit/routines/strings.h"
#include "vm/object/mirror.h"

namespace siphon::jit {
namespace {

constexpr std::string_view kUtf16 = "java/lang/StringUTF16";

/// The class of the array, if its elements' type is known.
Class* arrayTypeOf(const IntrinsicCall& call, const Node* array) {
  Class* type = call.out.typeOf(array).bound;
  return type != nullptr && type->isArray() ? type : nullptr;
}

/// Up to this many, elements are copied one by one: a call costs more, and makes both arrays escape.
constexpr int kFewElements = 8;
/// Those of a constant string need no loads.
constexpr int kFewConstants = 16;

bool isFew(const Node* source, const Node* length) {
  return length->isConstant() && length->range.isWithin({0, source->stableDepth > 0 ? kFewConstants : kFewElements});
}

/// Reads all before it writes any, since the ranges may overlap.
void copyFewElements(IntrinsicCall& call, BasicType element, Arguments arguments) {
  Node* values[kFewConstants];
  for (int i = 0; i < arguments[4]->immediate; i++) {
    values[i] = call.out.loadElement(element, arguments[0], call.out.binary(Op::kAdd, arguments[1], i));
  }
  for (int i = 0; i < arguments[4]->immediate; i++) {
    call.out.storeElement(element, arguments[2], call.out.binary(Op::kAdd, arguments[3], i), values[i]);
  }
}

/// `element` is that of both arrays if no element needs a store check, and otherwise kInvalid.
void copyByRoutine(IntrinsicCall& call, BasicType element, Arguments arguments) {
  call.callRoutine(Op::kCallLeaf, routines::copyRoutineFor(element), arguments);
}

/// The target is a new array of the source's class.
void fillCopy(IntrinsicCall& call, BasicType element, Arguments arguments) {
  (isFew(arguments[0], arguments[4]) ? copyFewElements : copyByRoutine)(call, element, arguments);
  RefType& type = arguments[2]->refType;
  type = type.intersect(call.out.typeOf(arguments[0]));
}

/// `length` is not negative.
void requireRange(IntrinsicCall& call, Node* array, Node* index, Node* length) {
  call.requireNotNull(array);
  call.require({Cond::kGreaterOrEqual, index, call.graph.intConstant(0)});
  call.require({Cond::kLessOrEqual, index, call.out.binary(Op::kSub, call.out.arrayLength(array), length)});
}

bool arrayCopy(IntrinsicCall& call) {
  Arguments given = call.arguments();
  const Class* from = arrayTypeOf(call, given[0]);
  const Class* to = arrayTypeOf(call, given[2]);
  bool needsNoStoreCheck =
      from != nullptr && to != nullptr && from->isSubtypeOf(*to) &&
      (given[0] == given[2] || to->objectKind == ObjectKind::kPrimitiveArray || call.out.typeOf(given[2]).isExact);
  if (needsNoStoreCheck && isFew(given[0], given[4])) {
    requireRange(call, given[0], given[1], given[4]);
    requireRange(call, given[2], given[3], given[4]);
    copyFewElements(call, from->elementType, given);
  } else {
    copyByRoutine(call, needsNoStoreCheck ? from->elementType : BasicType::kInvalid, given);
  }
  return true;
}

/// Its elements need no store check, which the library's way by reflection hides.
bool copyOfRange(IntrinsicCall& call, Node* from, Node* to) {
  Writer& out = call.out;
  Node* array = call.argument(0);
  Node* zero = call.graph.intConstant(0);
  call.requireNotNull(array);
  call.require({Cond::kBelowOrEqual, from, out.arrayLength(array)});
  call.require({Cond::kGreaterOrEqual, to, from});
  Node* length = out.binary(Op::kSub, to, from);
  Node* copy = call.allocate(out.loadClass(array), BasicType::kReference, length);
  Node* count = out.binary(Op::kMin, out.binary(Op::kSub, out.arrayLength(array), from), length);
  fillCopy(call, BasicType::kReference, std::array{array, from, copy, zero, count});
  return call.returns(copy);
}

bool getLength(IntrinsicCall& call) {
  Node* array = call.argument(0);
  call.requireNotNull(array);
  Node* component = call.out.loadMetadata(call.out.loadClass(array), offsetof(Class, component), BasicType::kInt);
  call.require({Cond::kNotEqual, component, call.graph.intConstant(0)});
  return call.returns(call.out.arrayLength(array));
}

/// Most strings differ in length, or are at most two words long. An array is padded with zeros to whole words.
bool bytesEqual(IntrinsicCall& call) {
  constexpr int kWord = sizeof(int64_t);
  Writer& out = call.out;
  Node* first = call.argument(0);
  Node* second = call.argument(1);
  call.requireNotNull(first);
  call.requireNotNull(second);
  Node* length = out.arrayLength(first);
  Node* otherLength = out.arrayLength(second);
  if (call.returnsIf({Cond::kNotEqual, length, otherLength}, 0.4F, [&] { return call.graph.intConstant(0); }))
    return true;

  auto differenceAt = [&](Node* index) {
    Node* offset = out.convert(out.binary(Op::kAdd, index, Array::kDataOffset), Type::kLong);
    Node* word = call.accessRaw(BasicType::kLong, first, offset);
    return out.binary(Op::kXor, word, call.accessRaw(BasicType::kLong, second, offset));
  };
  Node* lastIndex = out.binary(Op::kAdd, otherLength->isConstant() ? otherLength : length, -1);
  auto wordsEqual = [&] {
    Node* lastWord = out.binary(Op::kAnd, lastIndex, kWord);
    Node* difference = differenceAt(lastWord);
    if (!lastWord->isConstant(0)) difference = out.binary(Op::kOr, difference, differenceAt(call.graph.intConstant(0)));
    return out.materialize({Cond::kEqual, difference, call.graph.longConstant(0)});
  };
  return call.returnsIf({Cond::kBelow, lastIndex, call.graph.intConstant(2 * kWord)}, 0.8F, wordsEqual) ||
         call.returns(out.narrow(call.out.callLeaf(Op::kCallPure, routines::bytesEqual, Type::kInt, call.arguments()),
                                 BasicType::kBoolean));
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

bool cloneArray(IntrinsicCall& call, const Class& type) {
  Node* array = call.argument(0);
  Node* length = call.out.arrayLength(array);
  Node* copy = call.allocate(call.out.loadClass(array), type.elementType, length);
  Node* zero = call.graph.intConstant(0);
  fillCopy(call, type.elementType, std::array{array, zero, copy, zero, length});
  return call.returns(copy);
}

void addArrayIntrinsics(IntrinsicTable& table) {
  constexpr std::string_view kPreconditions = "jdk/internal/util/Preconditions";
  table.insert(table.end(),
               {
                   {"java/lang/System", "arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V", arrayCopy},
                   {"java/util/Arrays", "copyOf", "([Ljava/lang/Object;I)[Ljava/lang/Object;",
                    [](IntrinsicCall& call) { return copyOfRange(call, call.graph.intConstant(0), call.argument(1)); }},
                   {"java/util/Arrays", "copyOfRange", "([Ljava/lang/Object;II)[Ljava/lang/Object;",
                    [](IntrinsicCall& call) { return copyOfRange(call, call.argument(1), call.argument(2)); }},
                   {"java/lang/reflect/Array", "getLength", "(Ljava/lang/Object;)I", getLength},
                   {"java/lang/reflect/Array", "newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;", newArray},
                   {kPreconditions, "checkIndex", "(IILjava/util/function/BiFunction;)I", checkIndex},
                   {kPreconditions, "checkIndex", "(JJLjava/util/function/BiFunction;)J", checkIndex},
                   {"java/lang/StringLatin1", "equals", "([B[B)Z", bytesEqual},
                   {kUtf16, "getChar", "([BI)C", accessChar},
                   {kUtf16, "putChar", "([BII)V", accessChar},
               });
}

}  // namespace siphon::jit
