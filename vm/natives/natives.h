#pragma once

#include <jni.h>

#include <string>

#include "vm/base/result.h"
#include "vm/thread/thread.h"

namespace siphon {

/// Sets bindNativeMethod and jniFunctionTable, and opens the JDK's libjava. Needs the options, and no heap.
/// Returns HotSpot's message if that fails, or else nothing.
std::string initializeNatives();
/// The JavaVM whose table serves GetEnv, AttachCurrentThread, DetachCurrentThread and DestroyJavaVM.
JavaVM* javaVm();
/// Whether DestroyJavaVM has ended the VM.
bool isVmDestroyed();
/// From 1.1 to kJniVersion.
bool isSupportedJniVersion(jint version);

/// Installs the handlers for faults, SIGPIPE and SIGQUIT. Before the counter file appears.
void installSignalHandlers();
/// Starts the thread that hands signals to Signal.dispatch(), and calls `onQuit` on that thread for each SIGQUIT.
Result<void> startSignalDispatch(Thread& thread, void (*onQuit)(Thread&));

}  // namespace siphon
