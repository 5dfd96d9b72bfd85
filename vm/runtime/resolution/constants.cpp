// Classes and other loadable constants (JVMS 5.4.3.1, 5.4.3.5, 5.4.3.6).

#include "vm/runtime/access.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/loader/class_loader.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/method_handles.h"
#include "vm/runtime/resolution.h"
#include "vm/runtime/resolution/constant_table.h"
#include "vm/runtime/strings.h"

namespace siphon {
namespace {

using classfile::Tag;

Result<Class*> loadNamedClass(Thread& thread, Class& from, uint16_t index) {
  if (index == from.linkState->thisClassIndex) return &from;
  Class* type = SIPHON_TRY(loadClass(thread, *from.loader(), from.constants.className(index)));
  SIPHON_TRY(checkPackageAccess(thread, from, *from.loader(), *type));
  SIPHON_TRY(checkClassAccess(thread, from, *type));
  return type;
}

const void* keepPrimitive(Class& from, Value value) { return &(*from.unit->make<Value>() = value); }

Result<const void*> evaluate(Thread& thread, Class& from, uint16_t index) {
  const classfile::ConstantPoolView& pool = from.constants;
  const Tag tag = pool.tag(index);
  if (tag == Tag::kInteger || tag == Tag::kFloat) return keepPrimitive(from, Value::ofInt(pool.intValue(index)));
  if (tag == Tag::kLong || tag == Tag::kDouble) return keepPrimitive(from, Value::ofLong(pool.longValue(index)));
  if (tag == Tag::kString) return from.unit->addRoot(SIPHON_TRY(internString(thread, pool.string(index))));

  // A dynamic constant may be among its own arguments.
  if (!thread.hasStackRoom()) return throwStackOverflow(thread);
  const HandleScope scope(thread);
  const Value value = SIPHON_TRY(evaluateInvokeConstant(thread, from, index));
  if (tag == Tag::kDynamic && classfile::isPrimitive(classfile::basicTypeOf(pool.descriptorOf(index)))) {
    return keepPrimitive(from, value);
  }
  return from.unit->addRoot(value.asObject());
}

}  // namespace

BasicType typeOfConstant(const Class& from, uint16_t index) {
  switch (from.constants.tag(index)) {
    case Tag::kInteger:
      return BasicType::kInt;
    case Tag::kFloat:
      return BasicType::kFloat;
    case Tag::kLong:
      return BasicType::kLong;
    case Tag::kDouble:
      return BasicType::kDouble;
    case Tag::kDynamic:
      return classfile::basicTypeOf(from.constants.descriptorOf(index));
    default:
      return BasicType::kReference;
  }
}

Result<Class*> resolveClass(Thread& thread, Class& from, uint16_t index) {
  return ResolvedConstants::of(from).outcome(index).resolve<Class>(thread, *from.unit,
                                                                   [&] { return loadNamedClass(thread, from, index); });
}

Class* resolvedClassOrNull(const Class& from, uint16_t index) {
  ResolvedConstants* table = from.linkState->constants.load(std::memory_order_acquire);
  return table != nullptr ? table->outcome(index).valueOrNull<Class>() : nullptr;
}

Result<const void*> resolveConstant(Thread& thread, Class& from, uint16_t index) {
  if (from.constants.tag(index) == Tag::kClass) return SIPHON_TRY(resolveClass(thread, from, index))->mirrorSlot.get();
  return ResolvedConstants::of(from).outcome(index).resolve<const void>(thread, *from.unit,
                                                                        [&] { return evaluate(thread, from, index); });
}

}  // namespace siphon
