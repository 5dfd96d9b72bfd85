#include <algorithm>

#include "vm/natives/jni/function_table.h"
#include "vm/natives/lang/class_natives.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/reflection.h"
#include "vm/runtime/resolution.h"
#include "vm/thread/stack_walker.h"

namespace siphon {
namespace {

/// Null, which is the boot loader, until the library has made it.
Object* systemClassLoader() {
  const Class& type = *known(KnownClass::kClassLoader);
  return type.mirror()->getObject(type.findField("scl", "Ljava/lang/ClassLoader;")->offset);
}

/// The loader of the native method that is running, or of the class for which JNI_OnLoad is running.
Result<ClassLoader*> loaderOfCaller(Thread& thread) {
  Class* caller = nullptr;
  forEachJavaFrame(thread, [&](const JavaFrame& frame) {
    caller = frame.method->holder;
    return false;
  });
  if (caller != nullptr && caller->name == "jdk/internal/loader/NativeLibraries") {
    const Object* mirror = SIPHON_TRY(callStatic(thread, *caller, "getFromClass", "()Ljava/lang/Class;")).asObject();
    caller = mirror != nullptr ? classOfMirror(mirror) : nullptr;
  }
  return caller != nullptr ? caller->loader() : &loaderOf(systemClassLoader());
}

jclass findClassForCaller(JNIEnv* env, const char* text) {
  return enterVm<jclass>(env, [&](Thread& thread) -> Result<Class*> {
    if (text == nullptr) return throwNew(thread, KnownClass::kNoClassDefFoundError, "No class name given");
    std::string_view name = text;
    // Libraries pass descriptors too, and HotSpot lets them.
    if (name.starts_with('L') && name.ends_with(';')) name = classfile::classNameOf(name);
    ClassLoader* loader = SIPHON_TRY(loaderOfCaller(thread));
    return initializeIf(thread, true, loadClass(thread, *loader, name));
  });
}

jclass defineFromBytes(JNIEnv* env, const char* name, jobject loader, const jbyte* bytes, jsize length) {
  return JVM_DefineClassWithSource(env, name, loader, bytes, length, nullptr, nullptr);
}

jclass getSuperclass(JNIEnv* env, jclass type) {
  return enterVm<jclass>(env, [&](Thread&) { return visibleSuperclass(classOf(type)); });
}

jboolean isAssignableFrom(JNIEnv* env, jclass from, jclass to) {
  const RunningScope running(env);
  return isAssignable(classOf(from), classOf(to));
}

jobject getModule(JNIEnv* env, jclass type) {
  return enterVm<jobject>(env, [&](Thread& thread) -> Result<Object*> {
    const Object* mirror = handleOf(type).get();
    if (mirror == nullptr) return throwNew(thread, KnownClass::kNullPointerException, "class is null");
    if (mirror->type()->objectKind != ObjectKind::kMirror) {
      return throwNew(thread, KnownClass::kIllegalArgumentException, "Invalid class");
    }
    return mirror->getObject(offsets.Class_module);
  });
}

bool hasMethodNamed(const Class* type, std::string_view name) {
  for (; type != nullptr; type = type->super) {
    if (std::any_of(type->methods.begin(), type->methods.end(), [&](auto& each) { return each.name() == name; })) {
      return true;
    }
  }
  return false;
}

Result<Method*> findMethod(Thread& thread, Class& type, std::string_view name, std::string_view descriptor,
                           bool isStatic) {
  SIPHON_TRY(initializeClass(thread, type));
  Method* method = name.starts_with('<') ? type.findMethod(name, descriptor) : lookUpMethod(type, name, descriptor);
  if (method != nullptr && method->isStatic() == isStatic) return method;
  if (!hasMethodNamed(&type, name)) return throwWithMessage(thread, KnownClass::kNoSuchMethodError, name);
  return throwNew(thread, KnownClass::kNoSuchMethodError, "{}L{};.{}{}", isStatic ? "static " : "", type.name, name,
                  descriptor);
}

template <bool kIsStatic>
jmethodID getMethodId(JNIEnv* env, jclass type, const char* name, const char* descriptor) {
  return reinterpret_cast<jmethodID>(enterVm<Method*>(env, [&](Thread& thread) {
    return findMethod(thread, classOf(type), name != nullptr ? name : "<init>", descriptor, kIsStatic);
  }));
}

template <bool kIsStatic>
jfieldID getFieldId(JNIEnv* env, jclass mirror, const char* name, const char* descriptor) {
  return reinterpret_cast<jfieldID>(enterVm<Field*>(env, [&](Thread& thread) -> Result<Field*> {
    SIPHON_TRY(initializeClass(thread, classOf(mirror)));
    // A field of the other kind does not hide the one that is wanted.
    for (const Class* type = &classOf(mirror); type != nullptr; type = type->super) {
      Field* field = lookUpField(*type, name, descriptor);
      if (field != nullptr && field->isStatic() == kIsStatic) return field;
    }
    if (kIsStatic) return throwWithMessage(thread, KnownClass::kNoSuchFieldError, name);
    return throwNew(thread, KnownClass::kNoSuchFieldError, "{}.{} {}", classOf(mirror).externalName(), name,
                    descriptor);
  }));
}

template <typename Id, auto kMemberOfReflected>
Id fromReflected(JNIEnv* env, jobject reflected) {
  return reinterpret_cast<Id>(enterVm<void*>(env, [&](Thread& thread) -> Result<void*> {
    auto& member = kMemberOfReflected(handleOf(reflected).get());
    SIPHON_TRY(initializeClass(thread, *member.holder));
    return &member;
  }));
}

jobject toReflectedMethod(JNIEnv* env, jclass /*type*/, jmethodID id, jboolean /*isStatic*/) {
  return enterVm<jobject>(env, [&](Thread& thread) { return reflectMethod(thread, methodOf(id)); });
}

jobject toReflectedField(JNIEnv* env, jclass /*type*/, jfieldID id, jboolean /*isStatic*/) {
  return enterVm<jobject>(env, [&](Thread& thread) { return reflectField(thread, fieldOf(id)); });
}

Result<void> registerNative(Thread& thread, const Class& type, const JNINativeMethod& row) {
  Method* method = lookUpMethod(type, row.name, row.signature);
  if (method != nullptr && method->isNative()) {
    __atomic_store_n(&method->jniFunction, row.fnPtr, __ATOMIC_RELEASE);
    return {};
  }
  const std::string name = classfile::isValidMethodDescriptor(row.signature)
                               ? classfile::externalMethodName(type.name, row.name, row.signature)
                               : fmt::format("{}.{}{}", type.externalName(), row.name, row.signature);
  return throwNew(thread, KnownClass::kNoSuchMethodError, "Method '{}' {}", name,
                  method != nullptr ? "is not declared as native" : "name or signature does not match");
}

jint registerNatives(JNIEnv* env, jclass type, const JNINativeMethod* rows, jint count) {
  return enterVm<jint>(env, [&](Thread& thread) {
    for (jint i = 0; i < count; i++) {
      if (!registerNative(thread, classOf(type), rows[i]).ok()) return JNI_ERR;
    }
    return JNI_OK;
  });
}

jint unregisterNatives(JNIEnv* env, jclass type) {
  const RunningScope running(env);
  for (Method& method : classOf(type).methods) {
    if (method.isNative()) __atomic_store_n(&method.jniFunction, nullptr, __ATOMIC_RELEASE);
  }
  return JNI_OK;
}

}  // namespace

void addClassFunctions(JniTable& table) {
  table.DefineClass = defineFromBytes;
  table.FindClass = findClassForCaller;
  table.GetSuperclass = getSuperclass;
  table.IsAssignableFrom = isAssignableFrom;
  table.GetModule = getModule;
  table.GetMethodID = getMethodId<false>;
  table.GetStaticMethodID = getMethodId<true>;
  table.GetFieldID = getFieldId<false>;
  table.GetStaticFieldID = getFieldId<true>;
  table.FromReflectedMethod = fromReflected<jmethodID, methodOfReflected>;
  table.FromReflectedField = fromReflected<jfieldID, fieldOfReflected>;
  table.ToReflectedMethod = toReflectedMethod;
  table.ToReflectedField = toReflectedField;
  table.RegisterNatives = registerNatives;
  table.UnregisterNatives = unregisterNatives;
}

}  // namespace siphon
