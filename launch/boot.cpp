// The order in which the VM and the class library come up.
#include "launch/boot.h"

#include <sys/resource.h>

#include <cstdio>

#include "agent/agent.h"
#include "launch/idle_options.h"
#include "vm/base/flags.h"
#include "vm/base/log.h"
#include "vm/base/print.h"
#include "vm/base/statistics.h"
#include "vm/cache/cache.h"
#include "vm/code/code_cache.h"
#include "vm/diagnostics/management_agent.h"
#include "vm/diagnostics/vm_reports.h"
#include "vm/heap/gc_log.h"
#include "vm/image/image.h"
#include "vm/interpreter/interpreter.h"
#include "vm/jit/jit.h"
#include "vm/natives/natives.h"
#include "vm/object/java_string.h"
#include "vm/runtime/deferred_messages.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/failed_check.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/java_thread.h"
#include "vm/runtime/loader/boot_class_path.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/loader/class_unloading.h"
#include "vm/runtime/strings.h"
#include "vm/runtime/vm_options.h"

namespace siphon::launch {
namespace {

constexpr int kFailedStart = 1;

[[noreturn]] void failStart(std::string_view cause) {
  printTo(vmOutput(), "Error occurred during initialization of VM\n{}\n", cause);
  haltVm(kFailedStart);
}

void require(const std::string& failure) {
  if (!failure.empty()) failStart(failure);
}

/// The library may not be able to print yet.
std::string describe(const Object* exception) {
  const Object* cause = exception->getObject(offsets.Throwable_cause);
  return deferred_messages::describe(exception) +
         (cause != nullptr && cause != exception ? "\nCaused by: " + describe(cause) : "");
}

/// Once the heap has chosen its sizes.
void reportOptions() {
  reportIdleOptions();
  if (!flags.PrintCommandLineFlags && !flags.PrintFlagsFinal) return;
  if (flags.PrintCommandLineFlags) printTo(vmOutput(), "{}", describeChangedFlags());
  if (flags.PrintFlagsFinal) printTo(vmOutput(), "{}", describeAllFlags());
  std::fflush(vmOutput());
}

/// Servers count on it: the usual soft limit is 1024.
void raiseFileLimit() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0 || files.rlim_cur == files.rlim_max) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

void startMachinery() {
  if (!initializeMetaspace()) failStart("Could not reserve space for class metadata below 4 GB");
  require(openBootClassPath());
  if (!CodeCache::initialize()) failStart("Could not reserve enough space for code cache");
  require(Heap::initialize(classUnloader()));
  atVmExit(gc_log::vmExiting);
  reportOptions();
  if (flags.MaxFDLimit) raiseFileLimit();
  image::openClasses();
  cache::open();
  generateInterpreter();
  if (flags.UseCompiler) jit::initialize();
  require(initializeNatives());
  installSignalHandlers();
  agent::start();
}

Result<void> initializeKnown(Thread& thread, std::initializer_list<KnownClass> ids) {
  for (const KnownClass id : ids) SIPHON_TRY(initializeClass(thread, *SIPHON_TRY(loadKnown(thread, id))));
  return {};
}

void setStatic(const Class& type, std::string_view name, std::string_view descriptor, int32_t value) {
  const Field* field = type.findField(name, descriptor);
  if (field == nullptr) fatal("{} of this class library has no field {}", type.name, name);
  type.mirror()->setValue(field->offset, field->type, Value::ofInt(value));
}

/// Its initialiser stores zeros, for the VM to replace.
Result<void> describeMachine(Thread& thread) {
  Class& type = *SIPHON_TRY(loadClass(thread, bootLoader(), "jdk/internal/misc/UnsafeConstants"));
  SIPHON_TRY(initializeClass(thread, type));
  setStatic(type, "ADDRESS_SIZE0", "I", sizeof(void*));
  setStatic(type, "PAGE_SIZE", "I", kPageSize);
  setStatic(type, "UNALIGNED_ACCESS", "Z", 1);
  return {};
}

Result<void> startCoreLibrary(Thread& thread) {
  using enum KnownClass;
  SIPHON_TRY(loadCoreClasses(thread));
  // The VM reads the fields of these without asking whether they have been loaded.
  for (const KnownClass id : {kThread, kThrowable, kModule, kSoftReference}) SIPHON_TRY(loadKnown(thread, id));
  SIPHON_TRY(image::loadModuleGraph(thread));
  SIPHON_TRY(initializeKnown(thread, {kString, kSystem, kClass}));
  SIPHON_TRY(deferred_messages::initialize(thread));
  SIPHON_TRY(describeMachine(thread));
  SIPHON_TRY(createMainThread(thread));
  SIPHON_TRY(initializeKnown(thread, {kModule, kReflectMethod, kFinalizer}));
  SIPHON_TRY(callStatic(thread, *known(kSystem), "initPhase1", "()V"));
  SIPHON_TRY(loadExceptionsOfChecks(thread));
  return preallocateErrors(thread);
}

Result<void> startModuleSystem(Thread& thread) {
  Class& system = *known(KnownClass::kSystem);
  // This phase prints its own failure: to standard output, and without a stack trace.
  if (SIPHON_TRY(callStatic(thread, system, "initPhase2", "(ZZ)I", {false, false})).asInt() != 0) haltVm(kFailedStart);
  if (image::finishModuleGraph(thread).ok()) return {};
  const Handle<> exception = thread.handle(thread.takeException());
  const Handle<> text =
      thread.handle(SIPHON_TRY(newString(thread, "Error occurred during initialization of boot layer")));
  SIPHON_TRY(callStatic(thread, system, "logInitException", "(ZZLjava/lang/String;Ljava/lang/Throwable;)V",
                        {false, false, text, exception}));
  haltVm(kFailedStart);
}

/// -Xshare:dump. The classes are the same for all options, so the launchers of tools leave them alone.
Result<void> writeImageAndExit(Thread& thread) {
  require(SIPHON_TRY(image::writeModuleGraph(thread)));
  if (vmOptions().property("jdk.module.main").empty()) require(SIPHON_TRY(image::writeClasses(thread)));
  haltVm(0);
}

Result<void> startLibrary(Thread& thread) {
  SIPHON_TRY(startCoreLibrary(thread));
  SIPHON_TRY(startSignalDispatch(thread, agent::onQuitSignal));
  SIPHON_TRY(startModuleSystem(thread));
  if (vmOptions().sharing >= VmOptions::Sharing::kDump) return writeImageAndExit(thread);
  SIPHON_TRY(callStatic(thread, *known(KnownClass::kSystem), "initPhase3", "()V"));
  return management_agent::startIfAsked(thread);
}

}  // namespace

Thread& bootVm() {
  startMachinery();
  Thread& thread = Thread::attach();
  thread.jniFunctions = jniFunctionTable;
  const HandleScope scope(thread);
  if (!startLibrary(thread).ok()) failStart(describe(thread.takeException()));
  if (!startLimitingMetaspace()) failStart("OutOfMemoryError: Metaspace");
  statistics.bootedWallMillis = wallClockMillis();
  return thread;
}

}  // namespace siphon::launch
