#pragma once

#include <string_view>

#include "vm/base/result.h"
#include "vm/thread/thread.h"

// The life of a java.lang.Thread, and of the VM as threads see it.
namespace siphon {

/// Given to every thread that has a Java object. natives/ supplies it.
inline constinit const void* jniFunctionTable = nullptr;

/// Makes the "system" and "main" groups, and the calling thread's Java object. A step of the boot.
Result<void> createMainThread(Thread& thread);
/// Gives an attached thread its Java object; a null `group` is "main".
Result<void> adoptThread(Thread& thread, Handle<> group, std::string_view name, bool daemon);
Handle<> systemThreadGroup();
/// As Thread.start0().
Result<void> startThread(Thread& thread, Handle<> javaThread);
/// Starts a daemon thread in the system group that runs C++ code.
Result<void> startServiceThread(Thread& thread, std::string_view name, void (*body)(Thread&));
/// Reports a pending exception as uncaught, runs Thread.exit(), wakes joiners, and detaches.
void exitThread(Thread& thread);
void waitUntilLastNonDaemon(Thread& thread);

/// Has `action` run once when the VM ends, by haltVm() or DestroyJavaVM. It must not touch the heap.
void atVmExit(void (*action)());
void runVmExitActions();
/// Ends the process without running shutdown hooks.
[[noreturn]] void haltVm(int exitCode);

}  // namespace siphon
