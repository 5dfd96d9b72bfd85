// What java.lang.Class asks about a class itself. Its relatives and members are in reflect/.
#include "vm/natives/lang/class_natives.h"

#include "vm/natives/native_table.h"
#include "vm/runtime/allocation.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/reflection.h"
#include "vm/runtime/strings.h"

namespace siphon {
namespace {

using classfile::AttributeKind;

bool isInterfaceType(const Class& type) { return type.isInterface(); }
bool isArrayType(const Class& type) { return type.isArray(); }
bool isPrimitiveType(const Class& type) { return type.isPrimitive; }
bool isHiddenType(const Class& type) { return type.isHidden; }
int32_t modifiersOf(const Class& type) { return type.modifiers(); }
int32_t accessFlagsOf(const Class& type) { return type.accessFlags; }

/// A property of a class, as a builtin and as the body of an exported function.
template <auto kProperty>
auto ofMirror(Thread& /*thread*/, Object* mirror) {
  return kProperty(*classOfMirror(mirror));
}

template <auto kProperty>
auto ofReference(JNIEnv* env, jclass type) {
  const RunningScope running(env);
  return kProperty(classOf(type));
}

bool isInstanceOf(Thread& /*thread*/, Object* mirror, Object* object) {
  return object != nullptr && isAssignable(*object->type(), *classOfMirror(mirror));
}

Result<bool> isAssignableFrom(Thread& thread, Object* mirror, Object* other) {
  if (other == nullptr) return throwNullPointer(thread);
  return isAssignable(*classOfMirror(other), *classOfMirror(mirror));
}

Object* getSuperclass(Thread& /*thread*/, Object* mirror) {
  const Class* super = visibleSuperclass(*classOfMirror(mirror));
  return super != nullptr ? super->mirror() : nullptr;
}

constexpr BuiltinNative kClass[] = {
    {"isInstance", "(Ljava/lang/Object;)Z", builtin<isInstanceOf>},
    {"isAssignableFrom", "(Ljava/lang/Class;)Z", builtin<isAssignableFrom>},
    {"getSuperclass", "()Ljava/lang/Class;", builtin<getSuperclass>},
    {"isInterface", "()Z", builtin<ofMirror<isInterfaceType>>},
    {"isArray", "()Z", builtin<ofMirror<isArrayType>>},
    {"isPrimitive", "()Z", builtin<ofMirror<isPrimitiveType>>},
    {"isHidden", "()Z", builtin<ofMirror<isHiddenType>>},
    {"getModifiers", "()I", builtin<ofMirror<modifiersOf>>},
};
constexpr BuiltinNative kReflection[] = {
    {"getClassAccessFlags", "(Ljava/lang/Class;)I", builtin<ofMirror<accessFlagsOf>>},
};
constexpr BuiltinClass kClasses[] = {{"java/lang/Class", kClass}, {"jdk/internal/reflect/Reflection", kReflection}};

jbyteArray classAttributeBytes(JNIEnv* env, jclass mirror, AttributeKind kind) {
  return enterVm<jbyteArray>(
      env, [&](Thread& thread) { return attributeBytes(thread, classOf(mirror), classOf(mirror).attributes(), kind); });
}

}  // namespace

std::span<const BuiltinClass> classesBuiltins() { return kClasses; }

SIPHON_EXPORT jboolean JVM_IsInterface(JNIEnv* env, jclass type) { return ofReference<isInterfaceType>(env, type); }
SIPHON_EXPORT jboolean JVM_IsArrayClass(JNIEnv* env, jclass type) { return ofReference<isArrayType>(env, type); }
SIPHON_EXPORT jboolean JVM_IsPrimitiveClass(JNIEnv* env, jclass type) {
  return ofReference<isPrimitiveType>(env, type);
}
SIPHON_EXPORT jboolean JVM_IsHiddenClass(JNIEnv* env, jclass type) { return ofReference<isHiddenType>(env, type); }
SIPHON_EXPORT jint JVM_GetClassModifiers(JNIEnv* env, jclass type) { return ofReference<modifiersOf>(env, type); }
SIPHON_EXPORT jint JVM_GetClassAccessFlags(JNIEnv* env, jclass type) { return ofReference<accessFlagsOf>(env, type); }

SIPHON_EXPORT jboolean JVM_IsRecord(JNIEnv* env, jclass type) {
  const RunningScope running(env);
  return classOf(type).isRecord;
}

SIPHON_EXPORT jstring JVM_InitClassName(JNIEnv* env, jclass type) {
  return enterVm<jstring>(env, [&](Thread& thread) -> Result<Object*> {
    String* name = SIPHON_TRY(internString(thread, classOf(type).externalName()));
    handleOf(type)->setObject(offsets.Class_name, name);
    return name;
  });
}

SIPHON_EXPORT jclass JVM_FindPrimitiveClass(JNIEnv* env, const char* name) {
  return enterVm<jclass>(env, [&](Thread& thread) -> Result<Class*> {
    for (Class* type : primitiveClasses) {
      if (type != nullptr && type->name == name) return type;
    }
    return throwWithMessage(thread, KnownClass::kClassNotFoundException, name);
  });
}

SIPHON_EXPORT jobjectArray JVM_GetClassInterfaces(JNIEnv* env, jclass mirror) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) {
    const std::span<Compact<Class>> interfaces = classOf(mirror).interfaces;
    return makeClassArray(thread, interfaces.size(), [&](size_t i) { return interfaces[i].get(); });
  });
}

SIPHON_EXPORT jobjectArray JVM_GetClassSigners(JNIEnv* env, jclass type) {
  return enterVm<jobjectArray>(env, [&](Thread& thread) -> Result<Object*> {
    Handle<> signers = thread.handle(handleOf(type)->getObject(offsets.Class_signers));
    return signers.isNull() ? nullptr : SIPHON_TRY(cloneObject(thread, signers));
  });
}

SIPHON_EXPORT void JVM_SetClassSigners(JNIEnv* env, jclass type, jobjectArray signers) {
  const RunningScope running(env);
  if (classOf(type).isPrimitive || classOf(type).isArray()) return;
  handleOf(type)->setObject(offsets.Class_signers, handleOf(signers).get());
}

SIPHON_EXPORT jobject JVM_GetProtectionDomain(JNIEnv* env, jclass type) {
  return enterVm<jobject>(env, [&](Thread&) { return handleOf(type)->getObject(offsets.Class_protectionDomain); });
}

SIPHON_EXPORT jstring JVM_GetClassSignature(JNIEnv* env, jclass type) {
  return enterVm<jstring>(
      env, [&](Thread& thread) { return genericSignature(thread, classOf(type), classOf(type).attributes()); });
}

SIPHON_EXPORT jbyteArray JVM_GetClassAnnotations(JNIEnv* env, jclass type) {
  return classAttributeBytes(env, type, AttributeKind::kRuntimeVisibleAnnotations);
}

SIPHON_EXPORT jbyteArray JVM_GetClassTypeAnnotations(JNIEnv* env, jclass type) {
  return classAttributeBytes(env, type, AttributeKind::kRuntimeVisibleTypeAnnotations);
}

}  // namespace siphon
