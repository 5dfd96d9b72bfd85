// The native methods of ReflectionCases and RuntimeCases.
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

JNIEXPORT jint Java_RuntimeCases_touchLargeArray(JNIEnv* env, jclass /*holder*/, jbyteArray bytes) {
  auto* elements = static_cast<unsigned char*>(env->GetPrimitiveArrayCritical(bytes, nullptr));
  jint first = elements[0];
  env->ReleasePrimitiveArrayCritical(bytes, elements, 0);
  return first;
}

JNIEXPORT jint Java_RuntimeCases_readElements(JNIEnv* env, jclass /*holder*/, jobjectArray values) {
  jint total = 0;
  for (jsize i = 0; i < env->GetArrayLength(values); i++) {
    jobject element = env->GetObjectArrayElement(values, i);
    total += env->GetStringLength(static_cast<jstring>(element));
    env->DeleteLocalRef(element);
  }
  return total;
}

JNIEXPORT void Java_RuntimeCases_throwFromC(JNIEnv* env, jclass /*holder*/) {
  env->ThrowNew(env->FindClass("java/io/IOException"), "message");
}

JNIEXPORT jobject Java_RuntimeCases_makeObjects(JNIEnv* env, jclass /*holder*/) {
  jclass type = env->FindClass("java/util/ArrayList");
  jmethodID constructor = env->GetMethodID(type, "<init>", "()V");
  jobject last = nullptr;
  for (int i = 0; i < 100; i++) {
    env->PushLocalFrame(2);
    env->NewByteArray(i);
    last = env->PopLocalFrame(env->NewObject(type, constructor));
  }
  return last;
}
}
