// The mistakes of a JNI library, for tests/vm/test_crashes.py.
#include <jni.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void* storeThroughNull(void* unused) {
  *(volatile int*)16 = 1;
  return NULL;
}

static int recurse(int depth) { return depth < 0 ? 0 : recurse(depth + 1) + 1; }

// The block is too large for the thread's cache, so free() aborts while it holds the lock of its arena.
static void freeTwice(void) {
  void* volatile block = malloc(5000);
  void* volatile neighbour = malloc(5000);
  free(block);
  free(block);
  free(neighbour);
}

static void exitOnFault(int signal) { _exit(42); }

JNIEXPORT void JNICALL Java_Crash_inLibrary(JNIEnv* env, jclass type, jstring text) {
  const char* how = (*env)->GetStringUTFChars(env, text, NULL);
  pthread_t thread;
  if (strcmp(how, "store") == 0) storeThroughNull(NULL);
  if (strcmp(how, "handler") == 0) signal(SIGSEGV, exitOnFault);
  if (strcmp(how, "recurse") == 0) recurse(0);
  if (strcmp(how, "free") == 0) freeTwice();
  if (strcmp(how, "thread") == 0 && pthread_create(&thread, NULL, storeThroughNull, NULL) == 0) {
    pthread_join(thread, NULL);
  }
}
