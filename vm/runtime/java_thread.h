#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "vm/base/result.h"
#include "vm/object/known.h"
#include "vm/thread/thread.h"

// The life of a java.lang.Thread, and of the VM as threads see it.
namespace siphon {

/// Given to every thread that has a Java object. natives/ supplies it.
inline constinit const void* jniFunctionTable = nullptr;

/// What the threads that have ended allocated. Changes with the thread list locked.
inline constinit uint64_t bytesOfEndedThreads = 0;

/// Makes the "system" and "main" groups, and the calling thread's Java object. A step of the boot.
Result<void> createMainThread(Thread& thread);
/// Gives an attached thread its Java object; a null `group` is "main", and an empty name is "Thread-N".
Result<void> adoptThread(Thread& thread, Handle<> group, std::string_view name, bool daemon);
Handle<> systemThreadGroup();
/// As Thread.start0().
Result<void> startThread(Thread& thread, Handle<> javaThread);
/// Starts a daemon thread in the system group that runs C++ code.
Result<void> startServiceThread(Thread& thread, std::string_view name, void (*body)(Thread&));
/// Reports a pending exception as uncaught, runs Thread.exit(), wakes joiners, and detaches.
void exitThread(Thread& thread);
void waitUntilLastNonDaemon(Thread& thread);

/// The Thread of a java.lang.Thread that is alive, or null. Another thread's is good only until the safepoint ends or
/// the thread list is unlocked.
inline Thread* threadOf(const Object* javaThread) {
  return __atomic_load_n(javaThread->addressAt<Thread*>(offsets.Thread_eetop), __ATOMIC_ACQUIRE);
}
/// Calls `action`, which must not block, if the java.lang.Thread is alive.
void withLiveThread(const Object* javaThread, FunctionRef<void(Thread&)> action);
/// The java.lang.Thread of each live thread.
std::vector<Handle<>> liveJavaThreads(Thread& thread);
/// Shows the calling thread's Java name in `top` and debuggers, unless the thread belongs to the host program.
void publishThreadName(Thread& thread);

/// Makes `memory` the stack of the calling thread's fault handlers, so that they can report an overflow of its own.
inline constexpr size_t kSignalStackSize = 128 * kKB;
void useSignalStack(std::span<uint8_t, kSignalStackSize> memory);

/// Has `action` run once when the VM ends, by haltVm() or DestroyJavaVM. It must not touch the heap.
void atVmExit(void (*action)());
void runVmExitActions();
/// The same for one action that is left out after a crash or a fatal error.
void atOrderlyExit(void (*action)());
/// Runs that, and then the others.
void runOrderlyExitActions();
/// Ends the process without running shutdown hooks.
[[noreturn]] void haltVm(int exitCode);

}  // namespace siphon
