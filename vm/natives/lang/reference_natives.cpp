// java.lang.ref.Reference. Collections stop all threads, so a referent is read and cleared as any other field.
#include "vm/heap/heap.h"
#include "vm/natives/jni_entry.h"
#include "vm/natives/native_table.h"

namespace siphon {
namespace {

Object* referentOf(const Object* reference) { return reference->getObject(offsets.Reference_referent); }

bool refersTo(Thread& /*thread*/, Object* reference, Object* object) { return referentOf(reference) == object; }
void clear(Thread& /*thread*/, Object* reference) { reference->setObject(offsets.Reference_referent, nullptr); }
Object* takePending(Thread& /*thread*/) { return PendingReferences::takeAll(); }
bool hasPending(Thread& /*thread*/) { return PendingReferences::any(); }

constexpr BuiltinNative kRefersTo{"refersTo0", "(Ljava/lang/Object;)Z", builtin<refersTo>};
constexpr BuiltinNative kReference[] = {
    kRefersTo,
    {"clear0", "()V", builtin<clear>},
    {"getAndClearReferencePendingList", "()Ljava/lang/ref/Reference;", builtin<takePending>},
    {"hasReferencePendingList", "()Z", builtin<hasPending>},
    {"waitForReferencePendingList", "()V", builtin<PendingReferences::waitForAny>},
};
constexpr BuiltinNative kPhantomReference[] = {kRefersTo};
constexpr BuiltinClass kClasses[] = {
    {"java/lang/ref/Reference", kReference},
    {"java/lang/ref/PhantomReference", kPhantomReference},
};

}  // namespace

std::span<const BuiltinClass> referenceBuiltins() { return kClasses; }

SIPHON_EXPORT jobject JVM_ReferenceGet(JNIEnv* env, jobject reference) {
  return enterVm<jobject>(env, [&](Thread& /*thread*/) { return referentOf(handleOf(reference).get()); });
}

SIPHON_EXPORT jboolean JVM_ReferenceRefersTo(JNIEnv* env, jobject reference, jobject object) {
  return enterVm<jboolean>(
      env, [&](Thread& thread) { return refersTo(thread, handleOf(reference).get(), handleOf(object).get()); });
}

SIPHON_EXPORT jboolean JVM_PhantomReferenceRefersTo(JNIEnv* env, jobject reference, jobject object) {
  return JVM_ReferenceRefersTo(env, reference, object);
}

SIPHON_EXPORT void JVM_ReferenceClear(JNIEnv* env, jobject reference) {
  enterVm(env, [&](Thread& thread) { clear(thread, handleOf(reference).get()); });
}

SIPHON_EXPORT jobject JVM_GetAndClearReferencePendingList(JNIEnv* env) { return enterVm<jobject>(env, takePending); }

SIPHON_EXPORT jboolean JVM_HasReferencePendingList(JNIEnv* env) { return enterVm<jboolean>(env, hasPending); }

SIPHON_EXPORT void JVM_WaitForReferencePendingList(JNIEnv* env) { enterVm(env, PendingReferences::waitForAny); }

}  // namespace siphon
