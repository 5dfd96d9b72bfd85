// The fields, methods, constructors, parameters and record components that reflection lists.
#include <vector>

#include "vm/natives/jni_entry.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/library_access.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/reflection.h"
#include "vm/runtime/resolution.h"
#include "vm/runtime/strings.h"

namespace siphon {
namespace {

using classfile::AttributeKind;

constinit LibraryClass fieldClass("java/lang/reflect/Field");
constinit LibraryClass methodClass("java/lang/reflect/Method");
constinit LibraryClass constructorClass("java/lang/reflect/Constructor");

constexpr std::string_view kParameter = "java/lang/reflect/Parameter";
constinit LibraryClass parameterClass(kParameter);
constinit LibraryField parameterName(kParameter, "name");
constinit LibraryField parameterModifiers(kParameter, "modifiers");
constinit LibraryField parameterExecutable(kParameter, "executable");
constinit LibraryField parameterIndex(kParameter, "index");

constexpr std::string_view kComponent = "java/lang/reflect/RecordComponent";
constinit LibraryClass componentClass(kComponent);
constinit LibraryField componentRecord(kComponent, "clazz");
constinit LibraryField componentName(kComponent, "name");
constinit LibraryField componentType(kComponent, "type");
constinit LibraryField componentAccessor(kComponent, "accessor");
constinit LibraryField componentSignature(kComponent, "signature");
constinit LibraryField componentAnnotations(kComponent, "annotations");
constinit LibraryField componentTypeAnnotations(kComponent, "typeAnnotations");

Result<Object*> reflect(Thread& thread, Field& field) { return reflectField(thread, field); }
Result<Object*> reflect(Thread& thread, Method& method) { return reflectMethod(thread, method); }

template <typename T>
jobjectArray listMembers(JNIEnv* env, jclass mirror, std::span<T> Class::* members, LibraryClass& reflectedClass,
                         bool publicOnly, bool (*isListed)(const T&)) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) -> Result<Object*> {
    Class& type = classOf(mirror);
    if (!type.isPrimitive && !type.isArray()) SIPHON_TRY(linkClass(thread, type));
    std::vector<T*> listed;
    for (T& member : type.*members) {
      if (isListed(member) && (!publicOnly || member.isPublic())) listed.push_back(&member);
    }
    Class* element = SIPHON_TRY(reflectedClass.load(thread));
    return makeObjectArray(thread, *element, listed.size(), [&](size_t i) { return reflect(thread, *listed[i]); });
  });
}

Result<Object*> typeAnnotationsOf(Thread& thread, const Member& member) {
  return attributeBytes(thread, *member.holder, member.holder->attributesOf(member),
                        AttributeKind::kRuntimeVisibleTypeAnnotations);
}

Result<Object*> reflectParameter(Thread& thread, Handle<> executable, classfile::MethodParameter parameter,
                                 size_t index) {
  const classfile::ConstantPoolView& pool = methodOfReflected(executable.get()).holder->constants;
  Handle<> object = thread.handle(SIPHON_TRY(parameterClass.allocate(thread)));
  if (parameter.nameIndex != 0) {
    // No format check covers this index. The library turns the exception into MalformedParametersException.
    if (pool.tag(parameter.nameIndex) != classfile::Tag::kUtf8) {
      return throwWithMessage(thread, KnownClass::kIllegalArgumentException,
                              parameter.nameIndex < pool.count() ? "Wrong type at constant pool index"
                                                                 : "Constant pool index out of bounds");
    }
    parameterName.setObject(object, SIPHON_TRY(newString(thread, pool.utf8(parameter.nameIndex))));
  }
  parameterModifiers.set<int32_t>(object.get(), parameter.flags.bits);
  parameterExecutable.setObject(object, executable.get());
  parameterIndex.set<int32_t>(object.get(), static_cast<int32_t>(index));
  return object.get();
}

Result<Object*> reflectComponent(Thread& thread, Class& record, const classfile::RecordComponent& component) {
  const std::string_view name = record.constants.utf8(component.nameIndex);
  const std::string_view descriptor = record.constants.utf8(component.descriptorIndex);
  auto bytesOf = [&](AttributeKind kind) { return attributeBytes(thread, record, component.attributes, kind); };

  Handle<> object = thread.handle(SIPHON_TRY(componentClass.allocate(thread)));
  componentRecord.setObject(object, record.mirror());
  componentName.setObject(object, SIPHON_TRY(internString(thread, name)));
  componentType.setObject(object, SIPHON_TRY(loadDescriptorClass(thread, *record.loader(), descriptor))->mirror());
  if (Method* accessor = lookUpMethod(record, name, fmt::format("(){}", descriptor))) {
    componentAccessor.setObject(object, SIPHON_TRY(reflectMethod(thread, *accessor)));
  }
  componentSignature.setObject(object, SIPHON_TRY(genericSignature(thread, record, component.attributes)));
  componentAnnotations.setObject(object, SIPHON_TRY(bytesOf(AttributeKind::kRuntimeVisibleAnnotations)));
  componentTypeAnnotations.setObject(object, SIPHON_TRY(bytesOf(AttributeKind::kRuntimeVisibleTypeAnnotations)));
  return object.get();
}

}  // namespace

SIPHON_EXPORT jobjectArray JVM_GetClassDeclaredFields(JNIEnv* env, jclass type, jboolean publicOnly) {
  return listMembers<Field>(env, type, &Class::fields, fieldClass, publicOnly,
                            [](const Field& field) { return !field.isInjected; });
}

SIPHON_EXPORT jobjectArray JVM_GetClassDeclaredMethods(JNIEnv* env, jclass type, jboolean publicOnly) {
  return listMembers<Method>(env, type, &Class::methods, methodClass, publicOnly, [](const Method& method) {
    return !method.name().starts_with('<') && !method.isInjected;
  });
}

SIPHON_EXPORT jobjectArray JVM_GetClassDeclaredConstructors(JNIEnv* env, jclass type, jboolean publicOnly) {
  return listMembers<Method>(env, type, &Class::methods, constructorClass, publicOnly,
                             [](const Method& method) { return method.isConstructor(); });
}

SIPHON_EXPORT jbyteArray JVM_GetFieldTypeAnnotations(JNIEnv* env, jobject field) {
  return enterVm<jbyteArray>(
      env, [&](Thread& thread) { return typeAnnotationsOf(thread, fieldOfReflected(handleOf(field).get())); });
}

SIPHON_EXPORT jbyteArray JVM_GetMethodTypeAnnotations(JNIEnv* env, jobject executable) {
  return enterVm<jbyteArray>(
      env, [&](Thread& thread) { return typeAnnotationsOf(thread, methodOfReflected(handleOf(executable).get())); });
}

SIPHON_EXPORT jobjectArray JVM_GetMethodParameters(JNIEnv* env, jobject executable) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) -> Result<Object*> {
    const Method& method = methodOfReflected(handleOf(executable).get());
    const auto attribute =
        findAttribute(method.holder->attributesOf(method), method.holder->constants, AttributeKind::kMethodParameters);
    if (!attribute) return nullptr;
    const auto parameters = attribute->as<classfile::MethodParameters>();
    Class* element = SIPHON_TRY(parameterClass.load(thread));
    return makeObjectArray(thread, *element, parameters.size(),
                           [&](size_t i) { return reflectParameter(thread, handleOf(executable), parameters[i], i); });
  });
}

SIPHON_EXPORT jobjectArray JVM_GetRecordComponents(JNIEnv* env, jclass mirror) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) -> Result<Object*> {
    Class& type = classOf(mirror);
    if (!type.isRecord) return nullptr;
    SIPHON_TRY(linkClass(thread, type));
    const auto components =
        findAttribute<classfile::RecordComponents>(type.attributes(), type.constants, AttributeKind::kRecord);
    Class* element = SIPHON_TRY(componentClass.load(thread));
    return makeObjectArray(thread, *element, components.size(),
                           [&](size_t i) { return reflectComponent(thread, type, components[i]); });
  });
}

}  // namespace siphon
