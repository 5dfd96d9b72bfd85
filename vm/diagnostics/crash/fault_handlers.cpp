#include "vm/diagnostics/crash/fault_handlers.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "vm/code/compiled_method.h"
#include "vm/code/stubs.h"
#include "vm/codegen/instruction_length.h"
#include "vm/diagnostics/crash/crash_report.h"
#include "vm/runtime/java_thread.h"
#include "vm/thread/access_fault.h"
#include "vm/thread/thread.h"

// Where the JDK's libjsig is preloaded, it keeps the handlers that are installed between the first two calls in place,
// and only notes those that libraries ask for later.
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void JVM_begin_signal_setting();
[[gnu::weak, gnu::visibility("default")]] void JVM_end_signal_setting();
[[gnu::weak, gnu::visibility("default")]] struct sigaction* JVM_get_signal_action(int signal);
}

namespace siphon {
namespace {

constexpr int kOtherFaultSignals[] = {SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};

constinit struct sigaction hostHandlers[NSIG] = {};

/// A program that embeds the VM, or a library, may expect faults of its own.
bool passToHost(int signal, siginfo_t* info, void* context) {
  const bool isNoted = signal == SIGSEGV && JVM_get_signal_action != nullptr;
  const struct sigaction& host = isNoted ? *JVM_get_signal_action(signal) : hostHandlers[signal];
  if (host.sa_handler == SIG_DFL || host.sa_handler == SIG_IGN) return false;
  if ((host.sa_flags & SA_SIGINFO) != 0) {
    host.sa_sigaction(signal, info, context);
  } else {
    host.sa_handler(signal);
  }
  return true;
}

/// In compiled code, only an access of Unsafe can reach a mapping of a file.
bool skipMappedAccess(const Fault& fault) {
  if (fault.signal != SIGBUS || fault.info.si_code != BUS_ADRERR) return false;
  if (CompiledMethod::containing(fault.pc()) == nullptr) return false;
  fault.registers[REG_RIP] += static_cast<greg_t>(memoryInstructionLength(fault.pc()));
  accessFaultIsPending = true;
  Thread::current()->stackLimit = Thread::kPoisonedLimit;
  return true;
}

/// Compiled code leaves some checks for null to the access that follows. The trap is a call from inside that.
bool trapOnNull(const Fault& fault) {
  if (fault.signal != SIGSEGV || fault.info.si_code <= 0) return false;
  if (reinterpret_cast<uintptr_t>(fault.info.si_addr) >= CompiledMethod::kNullPageSize) return false;
  const CompiledMethod* code = CompiledMethod::containing(fault.pc());
  if (code == nullptr || !code->isNullCheck(fault.pc())) return false;
  fault.registers[REG_RSP] -= sizeof(void*);
  *fault.sp() = fault.pc() + CompiledMethod::kNullTrapOffset;
  fault.registers[REG_RIP] = reinterpret_cast<greg_t>(stubs.deoptimize);
  return true;
}

void onFault(int signal, siginfo_t* info, void* context) {
  FaultRecovery* recovery = faultRecovery;
  if (recovery != nullptr && (recovery->anySignal || signal == SIGBUS)) __builtin_longjmp(recovery->resume, 1);
  const Fault fault{signal, *info, static_cast<ucontext_t*>(context)->uc_mcontext.gregs};
  if (trapOnNull(fault) || skipMappedAccess(fault)) return;
  const Thread* thread = Thread::current();
  const bool inVm = thread != nullptr && thread->state == ThreadState::kRunning;
  if (inVm || !passToHost(signal, info, context)) reportAndAbort(fault);
}

/// The launcher makes its thread without a guard page. Native code that overflowed it would run on into the mapping
/// below, which is often the stack of another thread.
void guardOwnStack() {
  pthread_attr_t attributes;
  if (gettid() == getpid() || pthread_getattr_np(pthread_self(), &attributes) != 0) return;
  void* end = nullptr;
  size_t size = 0;
  size_t guardSize = 0;
  pthread_attr_getstack(&attributes, &end, &size);
  pthread_attr_getguardsize(&attributes, &guardSize);
  pthread_attr_destroy(&attributes);
  if (guardSize == 0) mprotect(end, kPageSize, PROT_NONE);
}

}  // namespace

void installFaultHandlers() {
  static uint8_t firstThreadStack[kSignalStackSize];
  useSignalStack(firstThreadStack);
  guardOwnStack();
  struct sigaction action{};
  action.sa_sigaction = onFault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  for (const int signal : kOtherFaultSignals) sigaction(signal, &action, &hostHandlers[signal]);
  // Compiled code cannot do without this one.
  if (JVM_begin_signal_setting != nullptr) JVM_begin_signal_setting();
  sigaction(SIGSEGV, &action, &hostHandlers[SIGSEGV]);
  if (JVM_end_signal_setting != nullptr) JVM_end_signal_setting();
}

}  // namespace siphon
