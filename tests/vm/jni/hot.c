// The native methods of Hot.java.
#include <jni.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)
#define NATIVE(type, name, ...) JNIEXPORT type Java_Hot_##name(JNIEnv* env, jobject self __VA_OPT__(, ) __VA_ARGS__)

// Each leaves more bits in the register than its Java type has.
NATIVE(jlong, asBoolean, jlong bits) { return bits; }
NATIVE(jlong, asInt, jlong bits) { return bits; }

NATIVE(jdouble, mixed, jfloat a, jint b, jdouble c, jlong d) { return a * (jdouble)b + c + (jdouble)d; }
NATIVE(jfloat, half, jfloat x) { return x / 2; }

NATIVE(jobject, second, jobject first, jobject second) {
  if ((first == NULL) == (second == NULL)) JNI(FatalError, "null must be passed as NULL");
  JNI(DeleteLocalRef, first);
  return second;
}

NATIVE(jobject, self) { return self; }
NATIVE(jobject, ownClass) { return self; }

NATIVE(jobject, afterCollecting, jobject text) {
  JNI(CallStaticVoidMethod, self, JNI(GetStaticMethodID, self, "collect", "()V"));
  return text;
}

NATIVE(jobject, withManyReferences, jobject value, jint count) {
  JNI(EnsureLocalCapacity, count);
  for (int i = 0; i < count; i++) value = JNI(NewLocalRef, value);
  return value;
}

NATIVE(jobject, leavingFramesOpen, jobject value) {
  JNI(PushLocalFrame, 4);
  JNI(PushLocalFrame, 4);
  return JNI(PopLocalFrame, value);
}

NATIVE(void, raise, jthrowable exception) { JNI(Throw, exception); }

NATIVE(jobject, messageField, jthrowable exception) {
  return JNI(GetObjectField, exception,
             JNI(GetFieldID, JNI(GetObjectClass, exception), "detailMessage", "Ljava/lang/String;"));
}

NATIVE(jint, recurse, jint depth) {
  if (depth == 0) return 0;
  return 1 + JNI(CallStaticIntMethod, self, JNI(GetStaticMethodID, self, "recurse", "(I)I"), depth - 1);
}

static jint one(JNIEnv* env, jclass holder) { return 1; }
static jint two(JNIEnv* env, jclass holder) { return 2; }

NATIVE(void, register, jint answer) {
  const JNINativeMethod method = {"registered", "()I", answer == 1 ? one : two};
  if (answer == 0) {
    JNI(UnregisterNatives, self);
  } else {
    JNI(RegisterNatives, self, &method, 1);
  }
}
