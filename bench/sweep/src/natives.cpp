// The native methods of ReflectionCases.
#include <jni.h>

extern "C" {

JNIEXPORT jint Java_ReflectionCases_increment(JNIEnv* /*env*/, jclass /*holder*/, jint value) { return value + 1; }

JNIEXPORT jint Java_ReflectionCases_readField(JNIEnv* env, jclass /*holder*/, jobject target) {
  static jfieldID number = env->GetFieldID(env->GetObjectClass(target), "number", "I");
  return env->GetIntField(target, number);
}

JNIEXPORT jint Java_ReflectionCases_callBack(JNIEnv* env, jclass /*holder*/, jobject target) {
  static jmethodID name = env->GetMethodID(env->GetObjectClass(target), "name", "()Ljava/lang/String;");
  return env->CallObjectMethod(target, name) != nullptr ? 1 : 0;
}

JNIEXPORT jint Java_ReflectionCases_lookUp(JNIEnv* env, jclass /*holder*/, jobject /*target*/) {
  return env->GetMethodID(env->FindClass("java/lang/String"), "length", "()I") != nullptr ? 1 : 0;
}

JNIEXPORT jint Java_ReflectionCases_readArray(JNIEnv* env, jclass /*holder*/, jintArray values) {
  jint last = 0;
  env->GetIntArrayRegion(values, env->GetArrayLength(values) - 1, 1, &last);
  auto* elements = static_cast<jint*>(env->GetPrimitiveArrayCritical(values, nullptr));
  jint first = elements[0];
  env->ReleasePrimitiveArrayCritical(values, elements, JNI_ABORT);
  return first ^ last;
}

JNIEXPORT jstring Java_ReflectionCases_copyString(JNIEnv* env, jclass /*holder*/, jstring text) {
  const char* chars = env->GetStringUTFChars(text, nullptr);
  jstring copy = env->NewStringUTF(chars);
  env->ReleaseStringUTFChars(text, chars);
  return copy;
}

JNIEXPORT jobject Java_ReflectionCases_keepGlobally(JNIEnv* env, jclass /*holder*/, jobject value) {
  env->DeleteGlobalRef(env->NewGlobalRef(value));
  return value;
}
}
