// embedder LIBJVM OPTION...: a C program that hosts a VM on its first thread, from creation to destruction.
#include <dlfcn.h>
#include <jni.h>
#include <pthread.h>
#include <stdio.h>

static JavaVM* vm;

static void add(JNIEnv* env) {
  jclass type = (*env)->FindClass(env, "Embedded");
  jmethodID method = (*env)->GetStaticMethodID(env, type, "add", "(II)I");
  printf("sum %d\n", (*env)->CallStaticIntMethod(env, type, method, 40, 2));
}

static void* addOnOtherThread(void* name) {
  JNIEnv* env;
  (*vm)->AttachCurrentThread(vm, (void**)&env, &(JavaVMAttachArgs){JNI_VERSION_1_8, name, NULL});
  add(env);
  (*vm)->DetachCurrentThread(vm);
  return NULL;
}

static void countVms(void* library) {
  jint (*getCreated)(JavaVM**, jsize, jsize*) = dlsym(library, "JNI_GetCreatedJavaVMs");
  JavaVM* found = NULL;
  jsize count = -1;
  getCreated(&found, 1, &count);
  printf("VMs %d, ours %d\n", count, count > 0 && found == vm);
}

int main(int argc, char** argv) {
  setvbuf(stdout, NULL, _IONBF, 0);
  void* library = dlopen(argv[1], RTLD_NOW);
  if (library == NULL) {
    puts(dlerror());
    return 1;
  }
  jint (*create)(JavaVM**, JNIEnv**, JavaVMInitArgs*) = dlsym(library, "JNI_CreateJavaVM");
  JavaVMOption options[argc];
  for (int i = 2; i < argc; i++) options[i - 2] = (JavaVMOption){argv[i], NULL};
  JavaVMInitArgs arguments = {JNI_VERSION_1_8, argc - 2, options, JNI_FALSE};

  JNIEnv* env;
  countVms(library);
  const jint status = create(&vm, &env, &arguments);
  printf("create %d\n", status);
  if (status != JNI_OK) return 0;
  countVms(library);
  add(env);

  pthread_t thread;
  pthread_create(&thread, NULL, addOnOtherThread, "helper");
  pthread_join(thread, NULL);

  JavaVM* secondVm;
  JNIEnv* secondEnv;
  printf("create again %d\n", create(&secondVm, &secondEnv, &arguments));

  jclass type = (*env)->FindClass(env, "Embedded");
  (*env)->CallStaticVoidMethod(env, type, (*env)->GetStaticMethodID(env, type, "leaveWork", "()V"));
  (*vm)->DetachCurrentThread(vm);
  printf("destroy %d\n", (*vm)->DestroyJavaVM(vm));
  countVms(library);
  return 0;
}
