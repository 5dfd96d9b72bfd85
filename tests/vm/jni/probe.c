// A JNI library that goes through the whole function table but FatalError, and reports what it sees through Probe.
#include <jni.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define JNI(function, ...) (*env)->function(env __VA_OPT__(, ) __VA_ARGS__)
#define NATIVE(type, name, ...) JNIEXPORT type Java_Probe_##name(JNIEnv* env, jobject self __VA_OPT__(, ) __VA_ARGS__)
/// Makes a call that throws, and shows the exception.
#define EXPECT_THROW(...) (JNI(__VA_ARGS__), showPending(env, #__VA_ARGS__))

// X(name in JNI, C type, descriptor, member of jvalue and name in Probe.Base, a value)
#define PRIMITIVES(X)                  \
  X(Boolean, jboolean, "Z", z, 1)      \
  X(Byte, jbyte, "B", b, -100)         \
  X(Char, jchar, "C", c, 60000)        \
  X(Short, jshort, "S", s, -30000)     \
  X(Int, jint, "I", i, -2000000000)    \
  X(Long, jlong, "J", j, -(1LL << 50)) \
  X(Float, jfloat, "F", f, 1.5F)       \
  X(Double, jdouble, "D", d, -2.25)
#define OBJECT "Ljava/lang/Object;"
#define STRING "Ljava/lang/String;"

static JavaVM* vm;
static jclass probe;
static jclass base;

static void say(JNIEnv* env, const char* format, ...) {
  char line[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  JNI(CallStaticVoidMethod, probe, JNI(GetStaticMethodID, probe, "print", "(" STRING ")V"), JNI(NewStringUTF, line));
}

static void show(JNIEnv* env, const char* label, jobject value) {
  jmethodID method = JNI(GetStaticMethodID, probe, "show", "(" STRING OBJECT ")V");
  JNI(CallStaticVoidMethod, probe, method, JNI(NewStringUTF, label), value);
}

static void showPending(JNIEnv* env, const char* label) {
  jthrowable pending = JNI(ExceptionOccurred);
  JNI(ExceptionClear);
  show(env, label, pending);
}

static void collect(JNIEnv* env) {
  jclass system = JNI(FindClass, "java/lang/System");
  JNI(CallStaticVoidMethod, system, JNI(GetStaticMethodID, system, "gc", "()V"));
}

static jboolean holdsLock(JNIEnv* env, jobject object) {
  jclass thread = JNI(FindClass, "java/lang/Thread");
  return JNI(CallStaticBooleanMethod, thread, JNI(GetStaticMethodID, thread, "holdsLock", "(" OBJECT ")Z"), object);
}

static jint one(void) { return 1; }
static jint two(void) { return 2; }

JNIEXPORT jint JNI_OnLoad(JavaVM* given, void* reserved) {
  JNIEnv* env;
  vm = given;
  (*vm)->GetEnv(vm, (void**)&env, JNI_VERSION_1_8);
  probe = JNI(NewGlobalRef, JNI(FindClass, "Probe"));
  base = JNI(NewGlobalRef, JNI(FindClass, "Probe$Base"));
  JNI(RegisterNatives, JNI(FindClass, "Probe$Names"), &(JNINativeMethod){"registeredOnLoad", "()I", two}, 1);
  return JNI_VERSION_10;
}

NATIVE(void, table) {
  int empty = 0;
  for (void* const* slot = &(*env)->reserved3 + 1; slot < (void* const*)(*env + 1); slot++) empty += *slot == NULL;
  JavaVM* found;
  void* other;
  JNI(GetJavaVM, &found);
  say(env, "empty slots %d, version %x, same VM %d", empty, JNI(GetVersion), found == vm);
  say(env, "bad version %d, detach inside a call %d", (*vm)->GetEnv(vm, &other, 0x7F0000),
      (*vm)->DetachCurrentThread(vm));
}

NATIVE(void, classes, jobject loader, jbyteArray definedBytes) {
  jclass derived = JNI(FindClass, "Probe$Derived");
  jclass named = JNI(FindClass, "Probe$Named");
  show(env, "array class", JNI(FindClass, "[[LProbe$Base;"));
  show(env, "superclass", JNI(GetSuperclass, derived));
  show(env, "superclass of an interface", JNI(GetSuperclass, named));
  show(env, "module", JNI(GetModule, JNI(FindClass, "java/sql/Date")));
  jobject object = JNI(AllocObject, derived);
  show(env, "class of object", JNI(GetObjectClass, object));
  say(env, "assignable %d %d, instance %d %d %d", JNI(IsAssignableFrom, derived, named),
      JNI(IsAssignableFrom, base, derived), JNI(IsInstanceOf, object, base), JNI(IsInstanceOf, object, probe),
      JNI(IsInstanceOf, NULL, probe));
  EXPECT_THROW(FindClass, "no/Such");
  EXPECT_THROW(FindClass, "java.lang.String");
  EXPECT_THROW(AllocObject, named);
  EXPECT_THROW(AllocObject, JNI(FindClass, "Probe$Abstract"));
  EXPECT_THROW(GetMethodID, base, "noSuchMethodAnywhere", "()V");
  EXPECT_THROW(GetMethodID, base, "si", "(I)I");
  EXPECT_THROW(GetStaticMethodID, base, "i", "(I)I");
  EXPECT_THROW(GetMethodID, derived, "<init>", "(I" OBJECT ")V");
  EXPECT_THROW(GetFieldID, base, "i", "J");
  EXPECT_THROW(GetFieldID, base, "si", "I");
  EXPECT_THROW(GetStaticFieldID, base, "i", "I");

  const jsize length = JNI(GetArrayLength, definedBytes);
  jbyte* bytes = JNI(GetByteArrayElements, definedBytes, NULL);
  EXPECT_THROW(DefineClass, "Other", loader, bytes, length);
  EXPECT_THROW(DefineClass, NULL, loader, bytes, length / 2);
  show(env, "defined", JNI(DefineClass, NULL, loader, bytes, length));
  JNI(ReleaseByteArrayElements, definedBytes, bytes, JNI_ABORT);
}

// Shows what the virtual, nonvirtual and static calls of one type give, in each of their three forms.
#define DEFINE_CALLS(Name, type, descriptor, member, SHOW)                                           \
  static void call##Name(JNIEnv* env, jobject object, jvalue value, ...) {                           \
    jmethodID method = JNI(GetMethodID, base, #member, descriptor);                                  \
    jmethodID staticMethod = JNI(GetStaticMethodID, base, "s" #member, descriptor);                  \
    va_list lists[3];                                                                                \
    for (int i = 0; i < 3; i++) va_start(lists[i], value);                                           \
    SHOW(#Name, JNI(Call##Name##Method, object, method, value.type));                                \
    SHOW(#Name " A", JNI(Call##Name##MethodA, object, method, &value));                              \
    SHOW(#Name " V", JNI(Call##Name##MethodV, object, method, lists[0]));                            \
    SHOW(#Name " nonvirtual", JNI(CallNonvirtual##Name##Method, object, base, method, value.type));  \
    SHOW(#Name " nonvirtual A", JNI(CallNonvirtual##Name##MethodA, object, base, method, &value));   \
    SHOW(#Name " nonvirtual V", JNI(CallNonvirtual##Name##MethodV, object, base, method, lists[1])); \
    SHOW(#Name " static", JNI(CallStatic##Name##Method, base, staticMethod, value.type));            \
    SHOW(#Name " static A", JNI(CallStatic##Name##MethodA, base, staticMethod, &value));             \
    SHOW(#Name " static V", JNI(CallStatic##Name##MethodV, base, staticMethod, lists[2]));           \
    for (int i = 0; i < 3; i++) va_end(lists[i]);                                                    \
  }
#define SHOW_NUMBER(label, value) say(env, "%s %.2f", label, (double)(value))
#define SHOW_OBJECT(label, value) show(env, label, value)
#define SHOW_NOTHING(label, call) call
#define DEFINE_PRIMITIVE_CALLS(Name, type, descriptor, member, value) \
  DEFINE_CALLS(Name, member, "(" descriptor ")" descriptor, member, SHOW_NUMBER)
PRIMITIVES(DEFINE_PRIMITIVE_CALLS)
DEFINE_CALLS(Object, l, "(" OBJECT ")" OBJECT, l, SHOW_OBJECT)
DEFINE_CALLS(Void, i, "(I)V", v, SHOW_NOTHING)

static jobject construct(JNIEnv* env, jmethodID constructor, ...) {
  va_list list;
  va_start(list, constructor);
  jobject object = JNI(NewObjectV, base, constructor, list);
  va_end(list);
  return object;
}

NATIVE(void, calls, jobject derived) {
#define CALL(Name, type, descriptor, member, value) call##Name(env, derived, (jvalue){.member = value}, value);
  PRIMITIVES(CALL)
  jstring text = JNI(NewStringUTF, "text");
  callObject(env, derived, (jvalue){.l = text}, text);
  callVoid(env, derived, (jvalue){.i = 5}, 5);

  jmethodID constructor = JNI(GetMethodID, base, "<init>", "(I" OBJECT ")V");
  show(env, "new", JNI(NewObject, base, constructor, 1, text));
  show(env, "new A", JNI(NewObjectA, base, constructor, (jvalue[]){{.i = 2}, {.l = NULL}}));
  show(env, "new V", construct(env, constructor, 3, text));
  show(env, "inherited default", JNI(CallObjectMethod, derived, JNI(GetMethodID, base, "name", "()" STRING)));
  jmethodID length = JNI(GetMethodID, JNI(FindClass, "java/lang/CharSequence"), "length", "()I");
  SHOW_NUMBER("interface", JNI(CallIntMethod, text, length));
  EXPECT_THROW(CallIntMethod, NULL, length);
}

NATIVE(void, fields, jobject object) {
#define FIELDS(Name, descriptor, member, value, SHOW)                            \
  {                                                                              \
    jfieldID field = JNI(GetFieldID, base, #member, descriptor);                 \
    jfieldID staticField = JNI(GetStaticFieldID, base, "s" #member, descriptor); \
    JNI(Set##Name##Field, object, field, value);                                 \
    JNI(SetStatic##Name##Field, base, staticField, value);                       \
    SHOW(#Name " field", JNI(Get##Name##Field, object, field));                  \
    SHOW(#Name " static field", JNI(GetStatic##Name##Field, base, staticField)); \
  }
#define PRIMITIVE_FIELDS(Name, type, descriptor, member, value) FIELDS(Name, descriptor, member, value, SHOW_NUMBER)
  PRIMITIVES(PRIMITIVE_FIELDS)
  FIELDS(Object, OBJECT, l, JNI(NewStringUTF, "stored"), SHOW_OBJECT)
  show(env, "as Java sees it", object);
  SHOW_NUMBER("interface constant", JNI(GetStaticIntField, base, JNI(GetStaticFieldID, base, "CONSTANT", "I")));
}

static void readString(JNIEnv* env, jstring string) {
  const jsize length = JNI(GetStringLength, string);
  const char* utf = JNI(GetStringUTFChars, string, NULL);
  say(env, "length %d, UTF length %d %zu", length, JNI(GetStringUTFLength, string), strlen(utf));
  show(env, "from UTF", JNI(NewStringUTF, utf));
  JNI(ReleaseStringUTFChars, string, utf);

  const jchar* units = JNI(GetStringChars, string, NULL);
  show(env, "from UTF-16", JNI(NewString, units, length));
  JNI(ReleaseStringChars, string, units);

  units = JNI(GetStringCritical, string, NULL);
  const jchar last = units[length - 1];
  JNI(ReleaseStringCritical, string, units);

  jchar region[3];
  char utfRegion[16];
  memset(utfRegion, 'x', sizeof utfRegion);
  JNI(GetStringRegion, string, 1, 3, region);
  JNI(GetStringUTFRegion, string, 1, 2, utfRegion);
  say(env, "last %d, region %d %d %d", last, region[0], region[1], region[2]);
  show(env, "UTF region", JNI(NewStringUTF, utfRegion));
  EXPECT_THROW(GetStringRegion, string, length - 1, 2, region);
  EXPECT_THROW(GetStringUTFRegion, string, -1, 1, utfRegion);
}

NATIVE(void, strings, jstring latin1, jstring wide) {
  readString(env, latin1);
  readString(env, wide);
  show(env, "empty", JNI(NewString, NULL, 0));
  show(env, "null", JNI(NewStringUTF, NULL));
}

NATIVE(void, arrays) {
#define ARRAYS(Name, type, descriptor, member, value)               \
  {                                                                 \
    type##Array array = JNI(New##Name##Array, 5);                   \
    type region[2] = {value, 1};                                    \
    JNI(Set##Name##ArrayRegion, array, 3, 2, region);               \
    type* elements = JNI(Get##Name##ArrayElements, array, NULL);    \
    elements[0] = elements[3];                                      \
    JNI(Release##Name##ArrayElements, array, elements, JNI_COMMIT); \
    elements[1] = 1;                                                \
    JNI(Release##Name##ArrayElements, array, elements, JNI_ABORT);  \
    elements = JNI(Get##Name##ArrayElements, array, NULL);          \
    elements[2] = 1;                                                \
    JNI(Release##Name##ArrayElements, array, elements, 0);          \
    JNI(Get##Name##ArrayRegion, array, 2, 2, region);               \
    show(env, #Name " array", array);                               \
    SHOW_NUMBER("region", region[1]);                               \
  }
  PRIMITIVES(ARRAYS)

  jint buffer[4];
  jintArray ints = JNI(NewIntArray, 2);
  EXPECT_THROW(GetIntArrayRegion, ints, 1, 2, buffer);
  EXPECT_THROW(GetIntArrayRegion, ints, 2, 0, NULL);
  EXPECT_THROW(SetIntArrayRegion, ints, 1, 0x7FFFFFFF, buffer);
  EXPECT_THROW(SetIntArrayRegion, ints, 0, -1, buffer);
  EXPECT_THROW(NewIntArray, -1);

  jobjectArray texts = JNI(NewObjectArray, 3, JNI(FindClass, "java/lang/String"), JNI(NewStringUTF, "a"));
  JNI(SetObjectArrayElement, texts, 1, NULL);
  show(env, "object array", texts);
  show(env, "element", JNI(GetObjectArrayElement, texts, 2));
  EXPECT_THROW(GetObjectArrayElement, texts, 3);
  EXPECT_THROW(SetObjectArrayElement, texts, 0, ints);
  EXPECT_THROW(SetObjectArrayElement, JNI(NewObjectArray, 1, JNI(GetObjectClass, ints), NULL), 0, texts);
}

NATIVE(void, increment, jintArray array) {
  const jsize length = JNI(GetArrayLength, array);
  jint* elements = JNI(GetPrimitiveArrayCritical, array, NULL);
  jint* again = JNI(GetPrimitiveArrayCritical, array, NULL);
  JNI(ReleasePrimitiveArrayCritical, array, again, 0);
  for (jsize i = 0; i < length; i++) elements[i]++;
  JNI(ReleasePrimitiveArrayCritical, array, elements, 0);
}

NATIVE(void, references) {
  jobject local = JNI(NewStringUTF, "kept");
  jobject global = JNI(NewGlobalRef, local);
  jweak weak = JNI(NewWeakGlobalRef, local);
  say(env, "types %d %d %d %d %d", JNI(GetObjectRefType, local), JNI(GetObjectRefType, self),
      JNI(GetObjectRefType, global), JNI(GetObjectRefType, weak), JNI(GetObjectRefType, NULL));
  JNI(DeleteLocalRef, local);
  collect(env);
  say(env, "weak while held %d", JNI(IsSameObject, weak, global));
  JNI(DeleteGlobalRef, global);
  collect(env);
  say(env, "weak afterwards %d %d", JNI(IsSameObject, weak, NULL), JNI(NewLocalRef, weak) == NULL);
  JNI(DeleteWeakGlobalRef, weak);

  say(env, "capacity %d %d", JNI(EnsureLocalCapacity, 1000), JNI(EnsureLocalCapacity, -1));
  JNI(PushLocalFrame, 16);
  weak = JNI(NewWeakGlobalRef, JNI(NewStringUTF, "in the frame"));
  JNI(PushLocalFrame, 2000);
  jobject many[2000];
  for (int i = 0; i < 2000; i++) many[i] = JNI(NewIntArray, i % 7);
  collect(env);
  int total = 0;
  for (int i = 0; i < 2000; i++) total += JNI(GetArrayLength, many[i]);
  jobject result = JNI(PopLocalFrame, JNI(PopLocalFrame, many[3]));
  collect(env);
  say(env, "total %d, frame let go %d", total, JNI(IsSameObject, weak, NULL));
  show(env, "result of the frames", result);

  // Far more than the heap holds.
  for (int i = 0; i < 2000; i++) JNI(DeleteLocalRef, JNI(NewByteArray, 100000));
  showPending(env, "after deleting");
  JNI(PushLocalFrame, 1);  // Left open.
}

NATIVE(void, exceptions) {
  jclass type = JNI(FindClass, "java/io/IOException");
  EXPECT_THROW(ThrowNew, type, "message");
  EXPECT_THROW(ThrowNew, type, NULL);
  const jint result = JNI(CallStaticIntMethod, probe, JNI(GetStaticMethodID, probe, "fail", "()I"));
  const jboolean pending = JNI(ExceptionCheck);
  JNI(FindClass, "java/util/zip/Adler32");
  showPending(env, "still pending");
  say(env, "result %d, pending %d %d", result, pending, JNI(ExceptionCheck));
  JNI(ThrowNew, type, "described");
  JNI(ExceptionDescribe);
  showPending(env, "after describing");
}

NATIVE(void, raise, jthrowable exception) { JNI(Throw, exception); }

NATIVE(void, reflection, jobject method, jobject constructor, jobject field) {
  jmethodID methodId = JNI(FromReflectedMethod, method);
  jfieldID fieldId = JNI(FromReflectedField, field);
  say(env, "reflected %d %d", JNI(CallStaticIntMethod, base, methodId, 21), JNI(GetStaticIntField, base, fieldId));
  show(env, "method", JNI(ToReflectedMethod, base, methodId, JNI_TRUE));
  show(env, "constructor", JNI(ToReflectedMethod, base, JNI(FromReflectedMethod, constructor), JNI_FALSE));
  show(env, "field", JNI(ToReflectedField, base, fieldId, JNI_TRUE));
}

NATIVE(void, monitors, jobject lock) {
  for (int i = 0; i < 2; i++) SHOW_NUMBER("enter", JNI(MonitorEnter, lock));
  for (int i = 0; i < 2; i++) {
    SHOW_NUMBER("exit", JNI(MonitorExit, lock));
    SHOW_NUMBER("held", holdsLock(env, lock));
  }
  EXPECT_THROW(MonitorExit, lock);
  EXPECT_THROW(MonitorEnter, NULL);
}

NATIVE(void, hold, jobject lock, jboolean enter) { enter ? JNI(MonitorEnter, lock) : JNI(MonitorExit, lock); }

NATIVE(jboolean, locked) { return holdsLock(env, self); }
NATIVE(jboolean, classLocked) { return holdsLock(env, self); }

NATIVE(void, buffers, jobject direct, jobject heap) {
  static char memory[10];
  jobject made = JNI(NewDirectByteBuffer, memory, sizeof memory);
  show(env, "buffer", made);
  say(env, "made %d, direct %d %d, heap %d %d", JNI(GetDirectBufferAddress, made) == memory,
      ((char*)JNI(GetDirectBufferAddress, direct))[1], (int)JNI(GetDirectBufferCapacity, direct),
      JNI(GetDirectBufferAddress, heap) == NULL, (int)JNI(GetDirectBufferCapacity, heap));
}

NATIVE(void, registration) {
  jclass names = JNI(FindClass, "Probe$Names");
  jmethodID method = JNI(GetStaticMethodID, names, "registered", "()I");
  JNINativeMethod rows[] = {{"registered", "()I", one}, {"registered", "()I", two}, {"registeredOnLoad", "()I", one}};
  SHOW_NUMBER("registered on load",
              JNI(CallStaticIntMethod, names, JNI(GetStaticMethodID, names, rows[2].name, "()I")));
  for (int i = 0; i < 2; i++) {
    JNI(RegisterNatives, names, &rows[i], 1);
    SHOW_NUMBER("registered", JNI(CallStaticIntMethod, names, method));
  }
  JNI(UnregisterNatives, names);
  EXPECT_THROW(CallStaticIntMethod, names, method);
  JNI(RegisterNatives, names, rows, 3);
  EXPECT_THROW(RegisterNatives, names, &(JNINativeMethod){"registered", "()J", one}, 1);
  EXPECT_THROW(RegisterNatives, probe, &(JNINativeMethod){"fail", "()I", one}, 1);
}

static void* attached(void* name) {
  JNIEnv* env;
  const jint before = (*vm)->GetEnv(vm, (void**)&env, JNI_VERSION_1_8);
  if (name == NULL) {
    (*vm)->AttachCurrentThread(vm, (void**)&env, NULL);
  } else {
    (*vm)->AttachCurrentThreadAsDaemon(vm, (void**)&env, &(JavaVMAttachArgs){JNI_VERSION_1_8, name, NULL});
  }
  say(env, "before attaching %d", before);
  jclass found = JNI(FindClass, "Probe");
  show(env, "attached", JNI(CallStaticObjectMethod, found, JNI(GetStaticMethodID, found, "whoAmI", "()" STRING)));
  JNI(MonitorEnter, probe);  // Detaching lets go of it.
  (*vm)->DetachCurrentThread(vm);
  return NULL;
}

NATIVE(void, threads) {
  pthread_t thread;
  pthread_create(&thread, NULL, attached, NULL);
  pthread_join(thread, NULL);
  pthread_create(&thread, NULL, attached, "native daemon");
  pthread_join(thread, NULL);
}

NATIVE(jint, recurse, jint depth) {
  return JNI(CallStaticIntMethod, probe, JNI(GetStaticMethodID, probe, "down", "(I)I"), depth);
}

// These leave other bits above the result, as the C convention allows.
NATIVE(jlong, asBoolean, jlong bits) { return bits; }
NATIVE(jlong, asByte, jlong bits) { return bits; }
NATIVE(jlong, asChar, jlong bits) { return bits; }
NATIVE(jlong, asShort, jlong bits) { return bits; }
NATIVE(jlong, asInt, jlong bits) { return bits; }

NATIVE(jfloat, half, jfloat x) { return x / 2; }

NATIVE(jdouble, few, jbyte b, jchar c, jshort s, jboolean z, jlong j, jint i, jdouble d) {
  return b + 2 * c + 3 * s + 5 * z + 7 * j + 11 * i + d;
}

NATIVE(jobject, many, jint a, jdouble b, jlong c, jfloat d, jobject e, jbyte f, jdouble g, jshort h, jfloat i, jchar j,
       jdouble k, jboolean l, jdouble m, jobject n, jfloat o, jlong p, jdouble q, jint r, jfloat s, jdouble t, jint u,
       jlong v) {
  collect(env);
  jmethodID join = JNI(GetStaticMethodID, probe, "join", "(IDJF" OBJECT "BDSFCDZD" OBJECT "FJDIFDIJ)" STRING);
  return JNI(CallStaticObjectMethod, probe, join, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v);
}

NATIVE(jint, 00024Names_under_1score) { return 1; }
NATIVE(jint, 00024Names_caf_000e9) { return 2; }
NATIVE(jint, 00024Names_overloaded___3ILjava_lang_String_2) { return 3; }
NATIVE(jint, 00024Names_overloaded__J) { return 4; }
