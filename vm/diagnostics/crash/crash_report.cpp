// The process is broken while this runs, so each part of the report may fault or hang in turn: that ends only the part.
// The parts avoid malloc, which aborts with its lock held when it finds that a library has damaged its heap.
#include "vm/diagnostics/crash/crash_report.h"

#include <backtrace.h>
#include <cxxabi.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <ranges>

#include "vm/base/crash_notes.h"
#include "vm/base/flags.h"
#include "vm/base/statistics.h"
#include "vm/code/code_registry.h"
#include "vm/diagnostics/pid_pattern.h"
#include "vm/diagnostics/user_commands.h"
#include "vm/object/class.h"
#include "vm/object/java_string.h"
#include "vm/runtime/java_thread.h"
#include "vm/runtime/vm_options.h"
#include "vm/thread/access_fault.h"
#include "vm/thread/stack_walker.h"

namespace siphon {
namespace {

constexpr int kMaxFrames = 60;
constexpr int kStackWords = 16;
constexpr int kCodeBytes = 24;
constexpr size_t kCompilations = 20;
constexpr unsigned kSecondsPerPart = 10;
constexpr std::string_view kFileInTmp = "/tmp/hs_err_pid%p.log";

struct RegisterName {
  const char* name;
  int index;
};
constexpr RegisterName kRegisters[] = {{"rax", REG_RAX}, {"rbx", REG_RBX}, {"rcx", REG_RCX}, {"rdx", REG_RDX},
                                       {"rsp", REG_RSP}, {"rbp", REG_RBP}, {"rsi", REG_RSI}, {"rdi", REG_RDI},
                                       {"r8", REG_R8},   {"r9", REG_R9},   {"r10", REG_R10}, {"r11", REG_R11},
                                       {"r12", REG_R12}, {"r13", REG_R13}, {"r14", REG_R14}, {"r15", REG_R15}};

constinit std::atomic<pid_t> reportingThread = 0;
/// The file, and stderr. Each is -1 while it takes no output.
constinit int outputs[] = {-1, STDERR_FILENO};

void emit(std::string_view text) {
  for (const int output : outputs) {
    [[maybe_unused]] const ssize_t written = write(output, text.data(), text.size());
  }
}

template <typename... Args>
void say(fmt::format_string<Args...> format, Args&&... args) {
  char line[1024];
  emit({line, std::min(fmt::format_to_n(line, sizeof line, format, static_cast<Args&&>(args)...).size, sizeof line)});
}

/// The program chooses its names, and they may go to a terminal.
char printable(char16_t unit) { return unit >= ' ' && unit <= '~' ? static_cast<char>(unit) : '?'; }

void sayMethod(const Method& method) {
  char name[512];
  char* end =
      fmt::format_to_n(name, sizeof name, "{}.{}{}", method.holder->name, method.name(), method.descriptor()).out;
  std::replace(name, std::min(name + method.holder->name.size(), end), '/', '.');
  std::transform(name, end, name, printable);
  emit({name, end});
}

void sayCode(const CompiledMethod& code) {
  say("{}{} of ", code.id, code.osrBci != CompiledMethod::kNotOsr ? " (OSR)" : "");
  sayMethod(*code.method);
}

void sayPlace(const uint8_t* pc) {
  Dl_info library{};
  if (const CompiledMethod* code = CompiledMethod::containing(pc)) {
    say("compiled code ");
    sayCode(*code);
    say(" +{:#x}", pc - code->code());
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
  if (!fatalMessage.empty()) say("  cause   {}\n", fatalMessage);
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
    const auto* name = self->getObject<String>(offsets.Thread_name);
    char text[128];
    const int length = name != nullptr ? std::min<int>(name->length(), sizeof text) : 0;
    for (int i = 0; i < length; i++) text[i] = printable(name->charAt(i));
    say(", \"{}\"", std::string_view(text, length));
  }
  if (thread->hasException()) say(", with {} pending", thread->pendingException.get()->type()->name);
  if (methodBeingCompiled != nullptr) {
    say(", compiling ");
    sayMethod(*methodBeingCompiled);
  }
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
    say("  at ");
    sayMethod(*code.method);
    say(" (compiled, with what it inlines)\n");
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
    say("  at ");
    sayMethod(*frame.method);
    say(" bci {} ({}:{})\n", frame.bci, frame.method->holder->sourceFile(), frame.method->lineNumber(frame.bci));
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
    const bool isMangled = std::string_view(function).starts_with("_Z");
    const char* readable = isMangled ? abi::__cxa_demangle(function, nullptr, nullptr, nullptr) : nullptr;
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

void sayCompilations(const Fault& /*fault*/) {
  constexpr const char* kStates[] = {"", ", retired", ", invalid"};
  say("\nRecent compilations, the latest first:\n");
  for (const CompiledMethod* code : CodeRegistry::installed() | std::views::reverse | std::views::take(kCompilations)) {
    say("  {} ", static_cast<const void*>(code->code()));
    sayCode(*code);
    say("{}\n", kStates[static_cast<int>(code->state.load())]);
  }
}

void sayFlags(const Fault& /*fault*/) {
  const VmOptions& options = vmOptions();
  say("\nSiphon {} in {}, up for {} ms\nFlags:", options.property("java.vm.version"), options.javaHome,
      statistics.uptimeNanos() / kNanosPerMilli);
  for (const std::string& argument : options.inputArguments) {
    if (argument.starts_with("-X")) say(" {}", argument);
  }
  say("\n");
}

void sayCommandLine(const Fault& /*fault*/) {
  say("\nCommand line:\n");
  for (const std::string& argument : vmOptions().inputArguments) say("  {}\n", argument);
  say("  {}\n", vmOptions().javaCommand);
}

void sayMappings(const Fault& /*fault*/) {
  say("\nMappings:\n");
  const int mappings = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
  char text[1024];
  for (ssize_t size = 0; (size = read(mappings, text, sizeof text)) > 0;) emit({text, static_cast<size_t>(size)});
}

/// Returns its path. No file is replaced, and no link followed, unless the user has named it.
fmt::memory_buffer createFile() {
  for (const std::string_view pattern : {flags.ErrorFile, kFileInTmp}) {
    fmt::memory_buffer path = expandPid(pattern);
    path.push_back('\0');
    const bool isNamed = pattern == flags.ErrorFile && isSetByUser(&flags.ErrorFile);
    outputs[0] = open(path.data(), O_WRONLY | O_CREAT | O_CLOEXEC | O_APPEND | (isNamed ? 0 : O_EXCL), 0600);
    if (outputs[0] >= 0) return path;
  }
  return fmt::memory_buffer();
}

/// A part may wait for a lock that the broken code holds.
bool runPart(FunctionRef<void()> part) {
  std::signal(SIGALRM, [](int /*signal*/) { tgkill(getpid(), reportingThread, SIGTRAP); });
  alarm(kSecondsPerPart);
  const bool isWhole = runCatchingFaults(part);
  alarm(0);
  return isWhole;
}

void sayParts(const Fault& fault, std::initializer_list<void (*)(const Fault&)> parts) {
  for (auto* part : parts) {
    if (!runPart([&] { part(fault); })) runPart([] { say("  (the rest cannot be read)\n"); });
  }
}

}  // namespace

void reportAndAbort(const Fault& fault) {
  for (pid_t none = 0; !reportingThread.compare_exchange_strong(none, gettid()); none = 0) pause();
  const fmt::memory_buffer path = createFile();
  sayParts(fault, {saySummary, sayThread, sayMachineState, sayJavaFrames, sayNativeFrames, sayCompilations, sayFlags});
  // Properties and arguments may hold secrets, so they go only into the file, which is private.
  outputs[1] = -1;
  sayParts(fault, {sayCommandLine, sayMappings});
  const bool isSaved = write(outputs[0], "END\n", 4) == 4;
  outputs[0] = STDERR_FILENO;
  if (isSaved) runPart([&] { say("\nThis report is also in {}\n", path.data()); });

  // A command may be a debugger, and take any time.
  runCatchingFaults([] { runUserCommands(flags.OnError, [](std::string_view text) { emit(text); }); });
  runPart([] { runVmExitActions(); });
  if (!flags.CreateCoredumpOnCrash) _exit(1);
  std::signal(SIGABRT, SIG_DFL);
  std::abort();
}

}  // namespace siphon
