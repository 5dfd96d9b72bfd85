// The process is broken while this runs, so each part of the report may fault in turn: that ends only the part.
#include "vm/natives/misc/crash_report.h"

#include <backtrace.h>
#include <cxxabi.h>
#include <dlfcn.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csetjmp>
#include <cstdlib>
#include <cstring>

#include "vm/base/flags.h"
#include "vm/code/compiled_method.h"
#include "vm/codegen/instruction_length.h"
#include "vm/object/class.h"
#include "vm/object/java_string.h"
#include "vm/runtime/java_thread.h"
#include "vm/thread/access_fault.h"
#include "vm/thread/stack_walker.h"

namespace siphon {
namespace {

constexpr int kFaultSignals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
constexpr int kMaxFrames = 60;
constexpr int kStackWords = 16;
constexpr int kCodeBytes = 24;
constexpr unsigned kReportSeconds = 60;

struct RegisterName {
  const char* name;
  int index;
};
constexpr RegisterName kRegisters[] = {{"rax", REG_RAX}, {"rbx", REG_RBX}, {"rcx", REG_RCX}, {"rdx", REG_RDX},
                                       {"rsp", REG_RSP}, {"rbp", REG_RBP}, {"rsi", REG_RSI}, {"rdi", REG_RDI},
                                       {"r8", REG_R8},   {"r9", REG_R9},   {"r10", REG_R10}, {"r11", REG_R11},
                                       {"r12", REG_R12}, {"r13", REG_R13}, {"r14", REG_R14}, {"r15", REG_R15}};

/// Where a fault goes on, if it is one of those expected.
struct Recovery {
  sigjmp_buf resume;
  bool anySignal;
};
constinit thread_local Recovery* recovery = nullptr;
constinit std::atomic<bool> reporting = false;
constinit struct sigaction hostHandlers[NSIG] = {};

bool runRecovering(bool anySignal, FunctionRef<void()> action) {
  Recovery point;
  point.anySignal = anySignal;
  // The handlers do not block their signal, so there is no mask to save.
  if (sigsetjmp(point.resume, 0) != 0) {
    recovery = nullptr;
    return false;
  }
  recovery = &point;
  action();
  recovery = nullptr;
  return true;
}

template <typename... Args>
void say(fmt::format_string<Args...> format, Args&&... args) {
  char line[1024];
  const size_t length = fmt::format_to_n(line, sizeof line, format, static_cast<Args&&>(args)...).size;
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, line, std::min(length, sizeof line));
}

struct Fault {
  int signal;
  const siginfo_t& info;
  greg_t* registers;

  const uint8_t* pc() const { return reinterpret_cast<const uint8_t*>(registers[REG_RIP]); }
  const void** sp() const { return reinterpret_cast<const void**>(registers[REG_RSP]); }
};

void sayPlace(const uint8_t* pc) {
  Dl_info library{};
  if (const CompiledMethod* code = CompiledMethod::containing(pc)) {
    say("compiled code {}{} of {} +{:#x}", code->id, code->osrBci != CompiledMethod::kNotOsr ? " (OSR)" : "",
        code->method->qualifiedName(), pc - code->code());
  } else if (const CodeBlob* blob = CodeCache::find(pc)) {
    say("{} +{:#x}", blob->kind == CodeBlob::Kind::kInterpreter ? "interpreter" : "stubs",
        pc - reinterpret_cast<const uint8_t*>(blob));
  } else if (dladdr(pc, &library) != 0) {
    say("{}+{:#x} {}", basename(library.dli_fname), pc - static_cast<const uint8_t*>(library.dli_fbase),
        library.dli_sname != nullptr ? library.dli_sname : "");
  } else {
    say("no known code");
  }
}

void saySummary(const Fault& fault) {
  say("\nSiphon has crashed: SIG{} in process {}, thread {}\n", sigabbrev_np(fault.signal), getpid(), gettid());
  if (fault.info.si_code > 0) say("  address {}\n", fault.info.si_addr);
  say("  pc      {} in ", static_cast<const void*>(fault.pc()));
  sayPlace(fault.pc());
  say("\n");
}

void sayThread(const Fault& /*fault*/) {
  const Thread* thread = Thread::current();
  if (thread == nullptr) return;
  constexpr const char* kStates[] = {"running", "in native code", "blocked"};
  say("  thread  {}, stack {:#x} to {:#x}", kStates[static_cast<int>(thread->state.load())], thread->stackEnd,
      thread->stackBase);
  if (const Object* self = thread->javaThread.get()) {
    if (const auto* name = self->getObject<String>(offsets.Thread_name)) say(", \"{}\"", name->toUtf8());
  }
  if (thread->hasException()) say(", with {} pending", thread->pendingException.get()->type()->name);
  say("\n");
}

void sayMachineState(const Fault& fault) {
  say("\nRegisters:");
  int column = 0;
  for (const auto [name, index] : kRegisters) {
    say("{}{:>5} {:016x}", column++ % 4 == 0 ? "\n" : "", name, static_cast<uint64_t>(fault.registers[index]));
  }
  say("\nTop of the stack:");
  for (int i = 0; i < kStackWords; i++) {
    say("{}  {:016x}", i % 4 == 0 ? "\n" : "", reinterpret_cast<uintptr_t>(fault.sp()[i]));
  }
  say("\nCode around pc:\n ");
  for (int i = -kCodeBytes; i < kCodeBytes; i++) say("{}{:02x}", i == 0 ? " >" : " ", fault.pc()[i]);
  say("\n");
}

/// Generated code has set no anchor. This makes one that is right unless the frame is half built.
void guessAnchor(Thread& thread, const Fault& fault) {
  const CodeBlob* blob = CodeCache::find(fault.pc());
  if (blob == nullptr) {
    if (CodeCache::find(*fault.sp()) != nullptr && thread.anchor.returnSlot == nullptr) thread.anchor = {fault.sp()};
  } else if (blob->kind == CodeBlob::Kind::kCompiled) {
    const auto& code = *static_cast<const CompiledMethod*>(blob);
    say("  at {} (compiled, with what it inlines)\n", code.method->qualifiedName());
    thread.anchor = {fault.sp() + code.frameSize / sizeof(void*)};
  } else if (blob->kind == CodeBlob::Kind::kInterpreter) {
    fault.sp()[-1] = fault.pc();
    thread.anchor = {fault.sp() - 1};
  } else {
    thread.anchor = {fault.sp()};
  }
}

void sayJavaFrames(const Fault& fault) {
  Thread* thread = Thread::current();
  if (thread == nullptr) return;
  say("\nJava frames:\n");
  guessAnchor(*thread, fault);
  int count = 0;
  forEachJavaFrame(*thread, [&](const JavaFrame& frame) {
    say("  at {} bci {} ({}:{})\n", frame.method->qualifiedName(), frame.bci, frame.method->holder->sourceFile(),
        frame.method->lineNumber(frame.bci));
    return ++count < kMaxFrames;
  });
}

struct NativeTrace {
  uintptr_t faultPc;
  bool reachedFault = false;
  int count = 0;
};

int sayNativeFrame(void* data, uintptr_t pc, const char* file, int line, const char* function) {
  auto& trace = *static_cast<NativeTrace*>(data);
  trace.reachedFault |= pc == trace.faultPc;
  if (!trace.reachedFault || pc == UINTPTR_MAX) return 0;
  if (function != nullptr && file != nullptr) {
    const char* readable = abi::__cxa_demangle(function, nullptr, nullptr, nullptr);
    say("  {:.160} ({}:{})\n", readable != nullptr ? readable : function, basename(file), line);
  } else {
    say("  ");
    sayPlace(reinterpret_cast<const uint8_t*>(pc));
    say("\n");
  }
  return ++trace.count < kMaxFrames ? 0 : 1;
}

void sayNativeFrames(const Fault& fault) {
  say("\nNative frames:\n");
  auto ignoreError = [](void* /*data*/, const char* /*message*/, int /*error*/) {};
  NativeTrace trace{reinterpret_cast<uintptr_t>(fault.pc())};
  backtrace_full(backtrace_create_state(nullptr, 0, ignoreError, nullptr), 0, sayNativeFrame, ignoreError, &trace);
}

[[noreturn]] void reportAndAbort(const Fault& fault) {
  while (reporting.exchange(true)) pause();
  // Ends a report that waits for a lock which the broken code holds.
  std::signal(SIGALRM, SIG_DFL);
  alarm(kReportSeconds);
  for (auto* part : {saySummary, sayThread, sayMachineState, sayJavaFrames, sayNativeFrames}) {
    if (!runRecovering(/*anySignal=*/true, [&] { part(fault); })) say("  (the rest cannot be read)\n");
  }
  runRecovering(/*anySignal=*/true, [] { runVmExitActions(); });
  if (!flags.CreateCoredumpOnCrash) _exit(1);
  std::signal(SIGABRT, SIG_DFL);
  std::abort();
}

/// A program that embeds the VM may expect faults of its own.
bool passToHost(int signal, siginfo_t* info, void* context) {
  const struct sigaction& host = hostHandlers[signal];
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

void onFault(int signal, siginfo_t* info, void* context) {
  if (recovery != nullptr && (recovery->anySignal || signal == SIGBUS)) siglongjmp(recovery->resume, 1);
  const Fault fault{signal, *info, static_cast<ucontext_t*>(context)->uc_mcontext.gregs};
  if (skipMappedAccess(fault)) return;
  const Thread* thread = Thread::current();
  const bool inVm = thread != nullptr && thread->state == ThreadState::kRunning;
  if (inVm || !passToHost(signal, info, context)) reportAndAbort(fault);
}

}  // namespace

void installFaultHandlers() {
  static uint8_t firstThreadStack[kSignalStackSize];
  useSignalStack(firstThreadStack);
  struct sigaction action{};
  action.sa_sigaction = onFault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  for (const int signal : kFaultSignals) sigaction(signal, &action, &hostHandlers[signal]);
}

bool runCatchingBusError(FunctionRef<void()> access) { return runRecovering(/*anySignal=*/false, access); }

}  // namespace siphon
