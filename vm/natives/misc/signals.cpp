// jdk.internal.misc.Signal. A handler only counts its signal; the dispatch thread hands it to Java.
#include <semaphore.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <string_view>

#include "vm/base/flags.h"
#include "vm/base/print.h"
#include "vm/diagnostics/crash/fault_handlers.h"
#include "vm/natives/jni_entry.h"
#include "vm/natives/natives.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/java_thread.h"

namespace siphon {
namespace {

using SignalHandler = void (*)(int);

// Signal.handle0 names handlers by number: 0 and 1 are SIG_DFL and SIG_IGN.
constexpr intptr_t kDispatchToJava = 2;
constexpr intptr_t kRefused = -1;

constinit std::atomic<int> pendingSignals[NSIG] = {};
sem_t anyPending;
void (*quitAction)(Thread&) = nullptr;

void queueSignal(int signal) {
  const int savedErrno = errno;
  pendingSignals[signal]++;
  sem_post(&anyPending);
  errno = savedErrno;
}

/// Unlike SIG_IGN, it is not inherited by child processes.
void dropSignal(int /*signal*/) {}

SignalHandler handlerOf(int signal) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  return action.sa_handler;
}

bool isShutdownSignal(int signal) { return signal == SIGHUP || signal == SIGINT || signal == SIGTERM; }

void dispatch(Thread& thread, int signal) {
  HandleScope scope(thread);
  if (signal == SIGQUIT) {
    quitAction(thread);
  } else if (!callStatic(thread, "jdk/internal/misc/Signal", "dispatch", "(I)V", {signal}).ok()) {
    printTo(stderr, "Siphon warning: {} occurred dispatching signal {} to its handler\n",
            thread.pendingException.get()->type()->externalName(), signal);
  }
  thread.takeException();
}

void dispatchSignals(Thread& thread) {
  // The process may have inherited a mask; one thread that takes them is enough.
  sigset_t wanted;
  sigemptyset(&wanted);
  for (const int signal : {SIGHUP, SIGINT, SIGTERM, SIGQUIT}) sigaddset(&wanted, signal);
  if (!flags.ReduceSignalUsage) pthread_sigmask(SIG_UNBLOCK, &wanted, nullptr);

  for (;;) {
    {
      StateScope blocked(thread, ThreadState::kBlocked);
      sem_wait(&anyPending);
    }
    for (int signal = 1; signal < NSIG; signal++) {
      for (int count = pendingSignals[signal].exchange(0); count > 0; count--) dispatch(thread, signal);
    }
  }
}

}  // namespace

void installSignalHandlers() {
  sem_init(&anyPending, 0, 0);
  installFaultHandlers();
  for (const int signal : {SIGPIPE, SIGXFSZ}) {
    if (const SignalHandler host = std::signal(signal, dropSignal); host != SIG_DFL && host != SIG_IGN) {
      std::signal(signal, host);
    }
  }
  if (!flags.ReduceSignalUsage) std::signal(SIGQUIT, queueSignal);
}

Result<void> startSignalDispatch(Thread& thread, void (*onQuit)(Thread&)) {
  quitAction = onQuit;
  return startServiceThread(thread, "Signal Dispatcher", dispatchSignals);
}

SIPHON_EXPORT intptr_t JVM_RegisterSignal(jint signal, intptr_t handler) {
  if (signal == SIGSEGV || signal == SIGILL || signal == SIGFPE || signal == SIGQUIT) return kRefused;
  if (isShutdownSignal(signal)) {
    if (flags.ReduceSignalUsage) return kRefused;
    // As under nohup.
    if (handlerOf(signal) == SIG_IGN) return reinterpret_cast<intptr_t>(SIG_IGN);
  }
  const SignalHandler old =
      std::signal(signal, handler == kDispatchToJava ? queueSignal : reinterpret_cast<SignalHandler>(handler));
  return old == queueSignal ? kDispatchToJava : reinterpret_cast<intptr_t>(old);
}

SIPHON_EXPORT jboolean JVM_RaiseSignal(jint signal) {
  if (flags.ReduceSignalUsage && (isShutdownSignal(signal) || signal == SIGQUIT)) return JNI_FALSE;
  if (isShutdownSignal(signal) && handlerOf(signal) == SIG_IGN) return JNI_FALSE;
  std::raise(signal);
  return JNI_TRUE;
}

SIPHON_EXPORT jint JVM_FindSignal(const char* name) {
  std::string_view wanted = name;
  if (wanted.starts_with("SIG")) wanted.remove_prefix(3);
  if (wanted == "IO") return SIGIO;
  if (wanted == "IOT") return SIGIOT;
  if (wanted == "CLD") return SIGCHLD;
  for (int signal = 1; signal < NSIG; signal++) {
    if (const char* abbreviation = sigabbrev_np(signal); abbreviation != nullptr && wanted == abbreviation) {
      return signal;
    }
  }
  return -1;
}

}  // namespace siphon
