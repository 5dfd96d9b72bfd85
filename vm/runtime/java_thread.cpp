// A java.lang.Thread is alive while its `eetop` holds its Thread. A thread clears the field before it detaches, so
// whoever reads it with the thread list locked may use what it finds.
#include "vm/runtime/java_thread.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <optional>

#include "vm/base/flags.h"
#include "vm/base/print.h"
#include "vm/base/statistics.h"
#include "vm/heap/heap.h"
#include "vm/runtime/allocation.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/resolution.h"
#include "vm/runtime/strings.h"
#include "vm/thread/monitor.h"
#include "vm/thread/safepoint.h"

namespace siphon {
namespace {

constexpr int32_t kNormalPriority = 5;
constexpr int32_t kServicePriority = 9;
constexpr size_t kDefaultStackSize = 1 * kMB;
constexpr size_t kMinStackSize = 48 * kKB;
constexpr size_t kMaxNativeNameLength = 15;
constexpr std::string_view kGroupAndName = "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V";

constinit Ref* systemGroup = nullptr;
constinit Ref* mainGroup = nullptr;
constinit std::atomic<int> nonDaemonThreads = 0;
constinit thread_local bool startedByVm = false;

constinit std::mutex exitActionsMutex;
void (*exitActions[16])() = {};
constinit size_t exitActionCount = 0;
constinit std::atomic<void (*)()> orderlyExitAction = nullptr;

bool isDaemon(const Object* javaThread) { return javaThread->get<bool>(offsets.Thread_daemon); }

std::string nameOf(const Object* javaThread) { return javaThread->getObject<String>(offsets.Thread_name)->toUtf8(); }

void setLiveThread(Object* javaThread, Thread* thread) {
  __atomic_store_n(javaThread->addressAt<Thread*>(offsets.Thread_eetop), thread, __ATOMIC_RELEASE);
}

void countStart(bool daemon) {
  statistics.startedThreads++;
  const int64_t live = ++statistics.liveThreads;
  for (int64_t peak = statistics.peakThreads; peak < live;) statistics.peakThreads.compare_exchange_weak(peak, live);
  if (daemon) {
    statistics.daemonThreads++;
  } else {
    nonDaemonThreads++;
  }
}

void becomeJavaThread(Thread& thread, Object* javaThread) {
  thread.javaThread = Ref::to(javaThread);
  thread.jniFunctions = jniFunctionTable;
  setLiveThread(javaThread, &thread);
}

/// The constructor asks for the current thread and its priority, so the object is that thread before it runs.
Result<void> constructCurrentThread(Thread& thread, Handle<> group, std::string_view name) {
  Class& type = *SIPHON_TRY(loadKnown(thread, KnownClass::kThread));
  SIPHON_TRY(initializeClass(thread, type));
  Handle<> nameString;
  if (!name.empty()) nameString = thread.handle(SIPHON_TRY(newString(thread, name)));
  Handle<> self = thread.handle(SIPHON_TRY(newInstance(thread, type)));
  self->set(offsets.Thread_priority, kNormalPriority);
  thread.javaThread = Ref::to(self.get());
  thread.jniFunctions = jniFunctionTable;

  // With no name, the null is the Runnable.
  Method& constructor =
      *type.findMethod("<init>", name.empty() ? "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V" : kGroupAndName);
  const Argument arguments[] = {self, group, nameString};
  if (!callMethod(thread, constructor, arguments).ok()) {
    thread.javaThread = {};
    return Thrown{};
  }
  self->set(offsets.Thread_threadStatus, ThreadStatus::kRunnable);
  becomeJavaThread(thread, self.get());
  return {};
}

Result<void> addToGroup(Thread& thread, Handle<> group, Handle<> javaThread) {
  const Argument arguments[] = {group, javaThread};
  SIPHON_TRY(
      callMethod(thread, *known(KnownClass::kThreadGroup)->findMethod("add", "(Ljava/lang/Thread;)V"), arguments));
  return {};
}

/// Calls a private method of the current java.lang.Thread.
Result<Value> callOwn(Thread& thread, std::string_view name, std::string_view descriptor,
                      std::initializer_list<Argument> arguments) {
  return callMethod(thread, *known(KnownClass::kThread)->findMethod(name, descriptor), arguments);
}

void runJavaBody(Thread& thread) {
  if (thread.javaThread.get()->get<bool>(offsets.Thread_stillborn)) return;
  const Argument self[] = {Handle<>(&thread.javaThread)};
  static_cast<void>(callVirtual(thread, *known(KnownClass::kThread)->findMethod("run", "()V"), self));
}

/// What a new thread waits for, and then deletes. Its starter makes it a Java thread, and so need not wait for it.
struct Launch {
  void (*body)(Thread&);
  Thread* thread = nullptr;
  WakeSignal isReady{};
};

/// The kernel names a thread's clock after its id.
int osThreadIdOf(pthread_t thread) {
  clockid_t clock = 0;
  pthread_getcpuclockid(thread, &clock);
  return ~(clock >> 3);
}

void* threadMain(void* argument) {
  uint8_t signalStack[kSignalStackSize];
  useSignalStack(signalStack);
  startedByVm = true;

  auto* launch = static_cast<Launch*>(argument);
  if (!spinUntil([&] { return launch->isReady.take(); })) launch->isReady.await({});
  auto* body = launch->body;
  Thread& thread = *launch->thread;
  delete launch;
  thread.adopt();

  publishThreadName(thread);
  {
    HandleScope scope(thread);
    body(thread);
  }
  exitThread(thread);
  return nullptr;
}

size_t nativeStackSize(const Object* javaThread) {
  const auto requested = javaThread->get<int64_t>(offsets.Thread_stackSize);
  size_t size = requested > 0 ? requested : flags.ThreadStackSize * kKB;
  if (size == 0) size = kDefaultStackSize;
  return alignUp(std::max(size, kMinStackSize) + Thread::kStackReserve + kSignalStackSize, kPageSize);
}

Result<void> launchThread(Thread& thread, Handle<> javaThread, void (*body)(Thread&)) {
  auto* launch = new Launch{body};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  int error = pthread_attr_setstacksize(&attributes, nativeStackSize(javaThread.get()));
  if (error == 0) {
    StateScope blocked(thread, ThreadState::kBlocked);
    pthread_t created{};
    error = pthread_create(&created, &attributes, threadMain, launch);
    if (error == 0) launch->thread = &Thread::create(osThreadIdOf(created));
  }
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    delete launch;
    return throwNew(thread, KnownClass::kOutOfMemoryError,
                    "unable to create native thread: possibly out of memory or process/resource limits reached");
  }
  javaThread->set(offsets.Thread_threadStatus, ThreadStatus::kRunnable);
  countStart(isDaemon(javaThread.get()));
  becomeJavaThread(*launch->thread, javaThread.get());
  launch->isReady.give();
  return {};
}

void reportUncaught(Thread& thread, Handle<> self) {
  Handle<> exception = thread.handle(thread.takeException());
  if (callOwn(thread, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V", {self, exception}).ok()) return;
  const std::string thrown = thread.takeException()->type()->externalName();
  printTo(stderr, "\nException: {} thrown from the UncaughtExceptionHandler in thread \"{}\"\n", thrown,
          nameOf(self.get()));
}

void endJavaThread(Thread& thread) {
  HandleScope scope(thread);
  Handle<> self = thread.handle(thread.javaThread.get());
  // A stop that comes too late must not cut the clearing up short.
  std::atomic_ref(thread.stopException.bits) = 0;
  if (thread.hasException()) reportUncaught(thread, self);
  if (self->getObject(offsets.Thread_group) != nullptr && !callOwn(thread, "exit", "()V", {self}).ok()) {
    thread.takeException();
  }

  // A joiner must find the counts already lowered.
  const bool daemon = isDaemon(self.get());
  statistics.liveThreads--;
  if (daemon) statistics.daemonThreads--;

  monitorEnter(thread, self);
  self->set(offsets.Thread_threadStatus, ThreadStatus::kTerminated);
  setLiveThread(self.get(), nullptr);
  monitorNotify(thread, self.get(), /*all=*/true);
  monitorExit(thread, self.get());

  if (!daemon) {
    nonDaemonThreads--;
    nonDaemonThreads.notify_all();
  }
}

}  // namespace

Result<void> createMainThread(Thread& thread) {
  HandleScope scope(thread);
  Class& groupClass = *SIPHON_TRY(loadKnown(thread, KnownClass::kThreadGroup));
  systemGroup = GlobalHandles::addStrong(SIPHON_TRY(construct(thread, groupClass, "()V")));
  Handle<> name = thread.handle(SIPHON_TRY(internString(thread, "main")));
  mainGroup =
      GlobalHandles::addStrong(SIPHON_TRY(construct(thread, groupClass, kGroupAndName, {systemThreadGroup(), name})));
  // System.initPhase1 adds it to its group.
  SIPHON_TRY(constructCurrentThread(thread, Handle<>(mainGroup), "main"));
  countStart(/*daemon=*/false);
  return {};
}

Result<void> adoptThread(Thread& thread, Handle<> group, std::string_view name, bool daemon) {
  HandleScope scope(thread);
  if (group.isNull()) group = Handle<>(mainGroup);
  SIPHON_TRY(constructCurrentThread(thread, group, name));
  Handle<> self(&thread.javaThread);
  self->set(offsets.Thread_daemon, daemon);
  countStart(daemon);
  return addToGroup(thread, group, self);
}

Handle<> systemThreadGroup() { return Handle<>(systemGroup); }

Result<void> startThread(Thread& thread, Handle<> javaThread) {
  if (threadOf(javaThread.get()) != nullptr) return throwNew(thread, KnownClass::kIllegalThreadStateException);
  return launchThread(thread, javaThread, runJavaBody);
}

Result<void> startServiceThread(Thread& thread, std::string_view name, void (*body)(Thread&)) {
  HandleScope scope(thread);
  Handle<> nameString = thread.handle(SIPHON_TRY(newString(thread, name)));
  Handle<> service = thread.handle(
      SIPHON_TRY(construct(thread, *known(KnownClass::kThread), kGroupAndName, {systemThreadGroup(), nameString})));
  service->set(offsets.Thread_daemon, true);
  service->set(offsets.Thread_priority, kServicePriority);
  SIPHON_TRY(addToGroup(thread, systemThreadGroup(), service));
  return launchThread(thread, service, body);
}

void exitThread(Thread& thread) {
  if (!thread.javaThread.isNull()) endJavaThread(thread);
  Heap::retireBuffer(thread);
  withThreadListLocked([&] { bytesOfEndedThreads += thread.claimedBytes.exchange(0); });
  thread.detach();
}

void waitUntilLastNonDaemon(Thread& thread) {
  const int own = thread.javaThread.isNull() || isDaemon(thread.javaThread.get()) ? 0 : 1;
  StateScope blocked(thread, ThreadState::kBlocked);
  for (int count = nonDaemonThreads; count > own; count = nonDaemonThreads) nonDaemonThreads.wait(count);
}

void withLiveThread(const Object* javaThread, FunctionRef<void(Thread&)> action) {
  withThreadListLocked([&] {
    if (Thread* live = threadOf(javaThread)) action(*live);
  });
}

std::vector<Handle<>> liveJavaThreads(Thread& thread) {
  std::vector<Handle<>> found;
  withThreadListLocked([&] {
    forEachThread([&](Thread& each) {
      Object* javaThread = each.javaThread.get();
      if (javaThread != nullptr && threadOf(javaThread) != nullptr) found.push_back(thread.handle(javaThread));
    });
  });
  return found;
}

void publishThreadName(Thread& thread) {
  if (!startedByVm) return;
  pthread_setname_np(pthread_self(), nameOf(thread.javaThread.get()).substr(0, kMaxNativeNameLength).c_str());
}

void useSignalStack(std::span<uint8_t, kSignalStackSize> memory) {
  const stack_t stack{.ss_sp = memory.data(), .ss_flags = 0, .ss_size = memory.size()};
  sigaltstack(&stack, nullptr);
}

void atVmExit(void (*action)()) {
  const std::lock_guard lock(exitActionsMutex);
  SIPHON_CHECK(exitActionCount < std::size(exitActions));
  exitActions[exitActionCount++] = action;
}

void runVmExitActions() {
  const std::lock_guard lock(exitActionsMutex);
  while (exitActionCount > 0) exitActions[--exitActionCount]();
}

void atOrderlyExit(void (*action)()) { orderlyExitAction = action; }

void runOrderlyExitActions() {
  if (void (*action)() = orderlyExitAction.exchange(nullptr)) action();
  runVmExitActions();
}

void haltVm(int exitCode) {
  runOrderlyExitActions();
  // No Java code may run while exit() takes the C libraries down.
  std::optional<SafepointScope> stopped;
  Thread* thread = Thread::current();
  if (thread != nullptr && thread->state == ThreadState::kRunning) stopped.emplace(*thread, "Exit");
  std::exit(exitCode);
}

}  // namespace siphon
