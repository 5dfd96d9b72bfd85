// Runs the JDK's libverify, and exports the functions through which it reads a class. It checks each index and tag
// before it asks for an entry.
#include "vm/natives/misc/libverify.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "vm/natives/jni_entry.h"
#include "vm/natives/libraries.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/reflection.h"

namespace siphon {
namespace {

enum class Verdict : uint8_t { kVerifyError, kGood, kOutOfMemory, kFormatError };
using VerifyFunction = Verdict (*)(JNIEnv* env, jclass type, char* message, jint capacity, jint majorVersion);

/// Loading a class for it can verify another.
thread_local VerifierInquiry* currentInquiry = nullptr;

/// Null unless that class is being verified.
VerifierInquiry* inquiryOf(const Class& type) {
  return currentInquiry != nullptr && &currentInquiry->type == &type ? currentInquiry : nullptr;
}

/// Metadata does not move, so the thread runs only to look at the mirror.
Class& typeOf(JNIEnv* env, jclass mirror) {
  const RunningScope running(env);
  return classOf(mirror);
}

const Method& methodAt(JNIEnv* env, jclass type, jint index) { return typeOf(env, type).methods[index]; }

classfile::MemberRef memberAt(JNIEnv* env, jclass type, jint index) {
  return typeOf(env, type).constants.memberRef(index);
}

classfile::IndexTable exceptionsOf(const Method& method) {
  return findAttribute<classfile::IndexTable>(method.holder->attributesOf(method), method.holder->constants,
                                              classfile::AttributeKind::kExceptions);
}

/// Freed by JVM_ReleaseUTF.
const char* copyOf(std::string_view text) { return strndup(text.data(), text.size()); }

}  // namespace

Result<void> runLibverify(Thread& thread, VerifierInquiry& inquiry) {
  const Class& type = inquiry.type;
  static constinit std::atomic<void*> entry = nullptr;
  if (entry == nullptr) entry = findInJdkLibrary(thread, "verify", "VerifyClassForMajorVersion");
  if (entry == nullptr) return throwNew(thread, KnownClass::kVerifyError, "Could not link verifier");

  HandleScope scope(thread);
  auto* mirror = newLocalRef<jclass>(thread, type.mirror());
  std::string message(type.name.size() + kKB, '\0');
  Verdict verdict{};
  {
    StateScope inNative(thread, ThreadState::kInNative);
    VerifierInquiry* outer = std::exchange(currentInquiry, &inquiry);
    verdict = reinterpret_cast<VerifyFunction>(entry.load())(jniEnvOf(thread), mirror, message.data(),
                                                             static_cast<jint>(message.size()), type.majorVersion);
    currentInquiry = outer;
  }
  if (thread.hasException()) return Thrown{};
  if (verdict == Verdict::kGood) return {};
  const KnownClass error = verdict == Verdict::kOutOfMemory   ? KnownClass::kOutOfMemoryError
                           : verdict == Verdict::kFormatError ? KnownClass::kClassFormatError
                                                              : KnownClass::kVerifyError;
  return throwWithMessage(thread, error, message.substr(0, message.find('\0')));
}

SIPHON_EXPORT void JVM_ReleaseUTF(const char* text) { std::free(const_cast<char*>(text)); }

// The class.

SIPHON_EXPORT const char* JVM_GetClassNameUTF(JNIEnv* env, jclass type) { return copyOf(typeOf(env, type).name); }

SIPHON_EXPORT jboolean JVM_IsSameClassPackage(JNIEnv* env, jclass first, jclass second) {
  const RunningScope running(env);
  if (VerifierInquiry* inquiry = inquiryOf(classOf(first))) return inquiry->isInItsPackage(classOf(second));
  if (VerifierInquiry* inquiry = inquiryOf(classOf(second))) return inquiry->isInItsPackage(classOf(first));
  return inSameRuntimePackage(classOf(first), classOf(second));
}

SIPHON_EXPORT jclass JVM_FindClassFromClass(JNIEnv* env, const char* name, jboolean initialize, jclass from) {
  return enterVm<jclass>(env, [&](Thread& thread) -> Result<Object*> {
    VerifierInquiry* inquiry = from != nullptr ? inquiryOf(classOf(from)) : nullptr;
    ClassLoader& loader = from != nullptr ? *classOf(from).loader() : bootLoader();
    Class* type = SIPHON_TRY(inquiry != nullptr ? inquiry->load(thread, name) : loadClass(thread, loader, name));
    if (initialize != JNI_FALSE) SIPHON_TRY(initializeClass(thread, *type));
    return type->mirror();
  });
}

SIPHON_EXPORT jint JVM_GetClassFieldsCount(JNIEnv* env, jclass type) {
  const std::span<Field> fields = typeOf(env, type).fields;
  return static_cast<jint>(std::count_if(fields.begin(), fields.end(), [](auto& field) { return !field.isInjected; }));
}

SIPHON_EXPORT jint JVM_GetFieldIxModifiers(JNIEnv* env, jclass type, jint index) {
  return typeOf(env, type).fields[index].accessFlags & classfile::kFieldFlagMask;
}

SIPHON_EXPORT jint JVM_GetClassMethodsCount(JNIEnv* env, jclass type) {
  return static_cast<jint>(typeOf(env, type).methods.size());
}

// Its methods.

#define SIPHON_METHOD_PROPERTY(result, name, ...)                   \
  SIPHON_EXPORT result name(JNIEnv* env, jclass type, jint index) { \
    const Method& method = methodAt(env, type, index);              \
    return __VA_ARGS__;                                             \
  }
SIPHON_METHOD_PROPERTY(const char*, JVM_GetMethodIxNameUTF, copyOf(method.name()))
SIPHON_METHOD_PROPERTY(const char*, JVM_GetMethodIxSignatureUTF, copyOf(method.descriptor()))
SIPHON_METHOD_PROPERTY(jint, JVM_GetMethodIxModifiers, (method.accessFlags & classfile::kMethodFlagMask))
SIPHON_METHOD_PROPERTY(jint, JVM_GetMethodIxArgsSize, method.argumentSlots)
SIPHON_METHOD_PROPERTY(jint, JVM_GetMethodIxLocalsCount, method.maxLocals)
SIPHON_METHOD_PROPERTY(jint, JVM_GetMethodIxMaxStack, method.maxStack)
SIPHON_METHOD_PROPERTY(jint, JVM_GetMethodIxByteCodeLength, method.codeLength)
SIPHON_METHOD_PROPERTY(jint, JVM_GetMethodIxExceptionTableLength, method.handlerCount)
SIPHON_METHOD_PROPERTY(jint, JVM_GetMethodIxExceptionsCount, static_cast<jint>(exceptionsOf(method).size()))
SIPHON_METHOD_PROPERTY(jboolean, JVM_IsConstructorIx, method.isConstructor())
SIPHON_METHOD_PROPERTY(jboolean, JVM_IsVMGeneratedMethodIx, method.infoOffset == 0)
#undef SIPHON_METHOD_PROPERTY

SIPHON_EXPORT void JVM_GetMethodIxByteCode(JNIEnv* env, jclass type, jint index, unsigned char* out) {
  const std::span<const uint8_t> code = methodAt(env, type, index).code();
  std::copy(code.begin(), code.end(), out);
}

SIPHON_EXPORT void JVM_GetMethodIxExceptionIndexes(JNIEnv* env, jclass type, jint index, unsigned short* out) {
  for (const uint16_t thrown : exceptionsOf(methodAt(env, type, index))) *out++ = thrown;
}

SIPHON_EXPORT void JVM_GetMethodIxExceptionTableEntry(JNIEnv* env, jclass type, jint index, jint entry, jint out[4]) {
  const ExceptionHandler handler = methodAt(env, type, index).handler(entry);
  out[0] = handler.startBci;
  out[1] = handler.endBci;
  out[2] = handler.handlerBci;
  out[3] = handler.catchType;
}

// Its constants.

SIPHON_EXPORT jint JVM_GetClassCPEntriesCount(JNIEnv* env, jclass type) {
  return static_cast<jint>(typeOf(env, type).constants.count());
}

SIPHON_EXPORT void JVM_GetClassCPTypes(JNIEnv* env, jclass type, unsigned char* out) {
  const classfile::ConstantPoolView& pool = typeOf(env, type).constants;
  for (uint32_t index = 0; index < pool.count(); index++) out[index] = static_cast<unsigned char>(pool.tag(index));
}

SIPHON_EXPORT const char* JVM_GetCPClassNameUTF(JNIEnv* env, jclass type, jint index) {
  return copyOf(typeOf(env, type).constants.className(index));
}

#define SIPHON_MEMBER_TEXT(function, part)                                   \
  SIPHON_EXPORT const char* function(JNIEnv* env, jclass type, jint index) { \
    return copyOf(memberAt(env, type, index).part);                          \
  }
SIPHON_MEMBER_TEXT(JVM_GetCPFieldClassNameUTF, className)
SIPHON_MEMBER_TEXT(JVM_GetCPFieldSignatureUTF, descriptor)
SIPHON_MEMBER_TEXT(JVM_GetCPMethodClassNameUTF, className)
SIPHON_MEMBER_TEXT(JVM_GetCPMethodNameUTF, name)
SIPHON_MEMBER_TEXT(JVM_GetCPMethodSignatureUTF, descriptor)
#undef SIPHON_MEMBER_TEXT

/// This and the next give -1 unless `declaring` itself declares the member.
SIPHON_EXPORT jint JVM_GetCPFieldModifiers(JNIEnv* env, jclass type, jint index, jclass declaring) {
  const classfile::MemberRef reference = memberAt(env, type, index);
  const Field* field = typeOf(env, declaring).findField(reference.name, reference.descriptor);
  return field != nullptr ? field->accessFlags & classfile::kFieldFlagMask : -1;
}

SIPHON_EXPORT jint JVM_GetCPMethodModifiers(JNIEnv* env, jclass type, jint index, jclass declaring) {
  const classfile::MemberRef reference = memberAt(env, type, index);
  const Method* method = typeOf(env, declaring).findMethod(reference.name, reference.descriptor);
  return method != nullptr ? method->accessFlags & classfile::kMethodFlagMask : -1;
}

}  // namespace siphon
