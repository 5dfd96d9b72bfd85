#include "vm/runtime/reflection.h"

#include <cstring>

#include "vm/object/mirror.h"
#include "vm/runtime/allocation.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/library_access.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/strings.h"

namespace siphon {
namespace {

using classfile::AttributeKind;
using classfile::Attributes;

/// What Method, Constructor and Field objects have in common. `slot` is the index among the holder's members.
struct MemberLayout {
  constexpr explicit MemberLayout(std::string_view owner)
      : type(owner),
        clazz(owner, "clazz"),
        slot(owner, "slot"),
        name(owner, "name"),
        modifiers(owner, "modifiers"),
        signature(owner, "signature"),
        annotations(owner, "annotations") {}

  LibraryClass type;
  LibraryField clazz, slot, name, modifiers, signature, annotations;
};

struct ExecutableLayout : MemberLayout {
  constexpr explicit ExecutableLayout(std::string_view owner)
      : MemberLayout(owner),
        parameterTypes(owner, "parameterTypes"),
        exceptionTypes(owner, "exceptionTypes"),
        parameterAnnotations(owner, "parameterAnnotations") {}

  LibraryField parameterTypes, exceptionTypes, parameterAnnotations;
};

constexpr std::string_view kMethodClass = "java/lang/reflect/Method";
constexpr std::string_view kFieldClass = "java/lang/reflect/Field";

constinit ExecutableLayout constructorLayout("java/lang/reflect/Constructor");
constinit ExecutableLayout methodLayout(kMethodClass);
constinit LibraryField methodReturnType(kMethodClass, "returnType");
constinit LibraryField methodAnnotationDefault(kMethodClass, "annotationDefault");
constinit MemberLayout fieldLayout(kFieldClass);
constinit LibraryField fieldType(kFieldClass, "type");
constinit LibraryField fieldTrustedFinal(kFieldClass, "trustedFinal");

ExecutableLayout& layoutOf(const Object* executable) {
  return executable->type() == known(KnownClass::kReflectMethod) ? methodLayout : constructorLayout;
}

Result<Handle<>> newMemberObject(Thread& thread, MemberLayout& layout, const Member& member,
                                 const Attributes& attributes, ptrdiff_t slot, uint16_t flagMask) {
  const Class& holder = *member.holder;
  Handle<> object = thread.handle(SIPHON_TRY(layout.type.allocate(thread)));
  layout.clazz.setObject(object, holder.mirror());
  layout.slot.set<int32_t>(object.get(), static_cast<int32_t>(slot));
  layout.modifiers.set<int32_t>(object.get(), member.accessFlags & flagMask);
  // The library compares member names by identity.
  if (&layout != &constructorLayout) layout.name.setObject(object, SIPHON_TRY(internString(thread, member.name())));
  layout.signature.setObject(object, SIPHON_TRY(genericSignature(thread, holder, attributes)));
  layout.annotations.setObject(
      object, SIPHON_TRY(attributeBytes(thread, holder, attributes, AttributeKind::kRuntimeVisibleAnnotations)));
  return object;
}

Result<Object*> parameterTypesOf(Thread& thread, const Method& method) {
  const classfile::MethodDescriptor descriptor(method.descriptor());
  auto next = descriptor.begin();
  return makeClassArray(thread, descriptor.parameterCount(), [&](size_t) {
    const std::string_view text = (*next).text;
    ++next;
    return loadDescriptorClass(thread, *method.holder->loader(), text);
  });
}

Result<Object*> exceptionTypesOf(Thread& thread, Class& holder, const Attributes& attributes) {
  const auto thrown = findAttribute<classfile::IndexTable>(attributes, holder.constants, AttributeKind::kExceptions);
  return makeClassArray(thread, thrown.size(), [&](size_t i) {
    return loadClass(thread, *holder.loader(), holder.constants.className(thrown[i]));
  });
}

}  // namespace

Method& methodOfReflected(const Object* executable) {
  MemberLayout& layout = layoutOf(executable);
  return classOfMirror(layout.clazz.getObject(executable))->methods[layout.slot.get<int32_t>(executable)];
}

ObjectArray* parameterTypesOfReflected(const Object* executable) {
  return layoutOf(executable).parameterTypes.getObject<ObjectArray>(executable);
}

Field& fieldOfReflected(const Object* field) {
  return classOfMirror(fieldLayout.clazz.getObject(field))->fields[fieldLayout.slot.get<int32_t>(field)];
}

Result<Object*> reflectMethod(Thread& thread, Method& method) {
  HandleScope scope(thread);
  Class& holder = *method.holder;
  const Attributes attributes = method.holder->attributesOf(method);
  auto bytesOf = [&](AttributeKind kind) { return attributeBytes(thread, holder, attributes, kind); };
  ExecutableLayout& layout = method.isConstructor() ? constructorLayout : methodLayout;
  Handle<> object = SIPHON_TRY(
      newMemberObject(thread, layout, method, attributes, &method - holder.methods.data(), classfile::kMethodFlagMask));

  layout.parameterTypes.setObject(object, SIPHON_TRY(parameterTypesOf(thread, method)));
  if (!method.isConstructor()) {
    const std::string_view result = classfile::MethodDescriptor(method.descriptor()).result().text;
    methodReturnType.setObject(object, SIPHON_TRY(loadDescriptorClass(thread, *holder.loader(), result))->mirror());
    methodAnnotationDefault.setObject(object, SIPHON_TRY(bytesOf(AttributeKind::kAnnotationDefault)));
  }
  layout.exceptionTypes.setObject(object, SIPHON_TRY(exceptionTypesOf(thread, holder, attributes)));
  layout.parameterAnnotations.setObject(object,
                                        SIPHON_TRY(bytesOf(AttributeKind::kRuntimeVisibleParameterAnnotations)));
  return object.get();
}

Result<Object*> reflectField(Thread& thread, Field& field) {
  HandleScope scope(thread);
  Class& holder = *field.holder;
  Handle<> object = SIPHON_TRY(newMemberObject(thread, fieldLayout, field, field.holder->attributesOf(field),
                                               &field - holder.fields.data(), classfile::kFieldFlagMask));
  fieldType.setObject(object, SIPHON_TRY(loadDescriptorClass(thread, *holder.loader(), field.descriptor()))->mirror());
  fieldTrustedFinal.set<bool>(object.get(), isTrustedFinal(field));
  return object.get();
}

bool isTrustedFinal(const Field& field) {
  return field.isFinal() && (field.isStatic() || field.holder->isHidden || field.holder->isRecord);
}

Result<Object*> attributeBytes(Thread& thread, const Class& owner, const Attributes& attributes, AttributeKind kind) {
  const std::optional<classfile::Attribute> attribute = findAttribute(attributes, owner.constants, kind);
  if (!attribute) return nullptr;
  const classfile::Bytes data = attribute->data;
  Array* array = SIPHON_TRY(newPrimitiveArray(thread, BasicType::kByte, static_cast<int32_t>(data.size())));
  std::memcpy(array->data<uint8_t>(), data.data(), data.size());
  return array;
}

Result<Object*> genericSignature(Thread& thread, const Class& owner, const Attributes& attributes) {
  // The format check leaves the attribute alone in class files from before generics.
  const auto index = findAttribute<uint16_t>(attributes, owner.constants, AttributeKind::kSignature);
  if (owner.constants.tag(index) != classfile::Tag::kUtf8) return nullptr;
  return SIPHON_TRY(newString(thread, owner.constants.utf8(index)));
}

Result<Object*> makeObjectArray(Thread& thread, Class& element, size_t length,
                                FunctionRef<Result<Object*>(size_t)> make) {
  HandleScope scope(thread);
  Handle<ObjectArray> array = thread.handle(SIPHON_TRY(newObjectArray(thread, element, static_cast<int32_t>(length))));
  for (size_t i = 0; i < length; i++) {
    HandleScope elementScope(thread);
    Object* value = SIPHON_TRY(make(i));
    array->put(static_cast<int32_t>(i), value);
  }
  return array.get();
}

Result<Object*> makeClassArray(Thread& thread, size_t length, FunctionRef<Result<Class*>(size_t)> make) {
  return makeObjectArray(thread, *known(KnownClass::kClass), length,
                         [&](size_t i) -> Result<Object*> { return SIPHON_TRY(make(i))->mirror(); });
}

Result<Object*> makeStringArray(Thread& thread, std::span<const std::string_view> texts) {
  return makeObjectArray(thread, *known(KnownClass::kString), texts.size(),
                         [&](size_t i) -> Result<Object*> { return SIPHON_TRY(newString(thread, texts[i])); });
}

Result<Object*> allocateReflectively(Thread& thread, Class& type) {
  if (type.isPrimitive) return throwNew(thread, KnownClass::kInstantiationException);
  if (type.isArray() || type.isInterface() || type.isAbstract()) {
    return throwWithMessage(thread, KnownClass::kInstantiationException, type.externalName());
  }
  if (type.objectKind == ObjectKind::kMirror) {
    return throwWithMessage(thread, KnownClass::kIllegalAccessException, type.externalName());
  }
  SIPHON_TRY(initializeClass(thread, type));
  return newInstance(thread, type);
}

}  // namespace siphon
