#include "vm/jit/policy.h"

#include <algorithm>
#include <cstdio>

#include "vm/base/assert.h"
#include "vm/base/flags.h"
#include "vm/base/statistics.h"
#include "vm/code/code_registry.h"
#include "vm/jit/compile_queue.h"
#include "vm/jit/jit.h"
#include "vm/jit/x64/lower.h"
#include "vm/runtime/compiler_interface.h"

// When to compile, and when to compile again.
//
// A trap costs microseconds and a compilation milliseconds, so code is kept until its traps add up. Meanwhile the
// interpreter profiles what they lead to, and one compilation takes in all of it.
namespace siphon::jit {
namespace {

constexpr uint32_t kTrapsBeforeRecompiling = 32;
/// The allowance doubles each time, up to this many times.
constexpr uint32_t kMaxDoublings = 16;
/// After this many, nothing is left to the interpreter.
constexpr uint32_t kRecompilationsWithSpeculation = 10;
/// How soon the interpreter asks again while a method waits for the compiler.
constexpr int32_t kCountdownWhileQueued = 4096;

constexpr const char* kTrapNames[] = {"none",      "unreached", "exception", "class check",
                                      "intrinsic", "predicate", "stress"};

int32_t fullCountdown() { return static_cast<int32_t>(flags.CompileThreshold) * MethodProfile::kCallWeight; }

bool isExcluded(const Method& method) {
  if (flags.CompileOnly.empty()) return false;
  std::string name = method.qualifiedName();
  return !anyListed(flags.CompileOnly, [&](std::string_view part) { return name.find(part) != std::string::npos; });
}

void retire(CompiledMethod& code) {
  if (!CodeRegistry::retire(code)) return;
  notesOf(*code.method).recompilations++;
  // A short spell in the interpreter completes the profile.
  code.method->profile->countdown = flags.CompileAtFirstCall ? -1 : fullCountdown() / 8;
}

class Policy final : public CompilerInterface {
 public:
  void firstCall(Thread& thread, Method& method) override {
    method.profile->countdown = fullCountdown();
    if (flags.CompileAtFirstCall) request(thread, {&method});
  }

  void methodIsHot(Thread& thread, Method& method) override {
    method.profile->countdown = std::min(kCountdownWhileQueued, fullCountdown());
    if (method.compiled == nullptr) request(thread, {&method});
  }

  CompiledMethod* loopIsHot(Thread& thread, const InterpreterFrame& frame) override {
    Method& method = *frame.method;
    auto lockCount = static_cast<int>(frame.lockCount);
    // A method that is called often is worth compiling whole, and its loop only if it goes on for long.
    bool isCalledOften = method.profile->calls > kCallsToCompileWhole;
    bool hasWaited = method.compiled != nullptr || notesOf(method).heat > kHeatToCompileLoop;
    method.profile->countdown = std::min(kCountdownWhileQueued, fullCountdown());
    if (isCalledOften && method.compiled == nullptr) request(thread, {&method});
    if (!flags.UseOnStackReplacement || frame.slotCount() != method.maxLocals) return nullptr;

    CompiledMethod* code = CodeRegistry::findOsr(method, frame.bci());
    if (code == nullptr && (!isCalledOften || hasWaited)) {
      request(thread, {&method, frame.bci(), lockCount});
      code = CodeRegistry::findOsr(method, frame.bci());
    }
    return code != nullptr && code->osrLockCount == lockCount ? code : nullptr;
  }

  void trapped(CompiledMethod& code, Method& method, int bci, TrapReason reason) override {
    if (reason == TrapReason::kStress) return;
    if (flags.PrintCompilation && !method.profile->hasTrapped(bci, reason)) {
      fmt::print("{:7} {:5} trap: {} at {} @ {}\n", statistics.uptimeNanos() / kNanosPerMilli, code.id,
                 kTrapNames[static_cast<int>(reason)], method.qualifiedName(), bci);
      std::fflush(stdout);
    }
    recordTrap(method, bci, reason);
    // Each of these leaves a whole loop to the interpreter.
    if (reason == TrapReason::kPredicate) return retire(code);
    noteSlowPath(code);
  }

 private:
  static constexpr uint32_t kCallsToCompileWhole = 2;
  static constexpr uint32_t kHeatToCompileLoop = 64;

  static void request(Thread& thread, Request request) {
    Method& method = *request.method;
    MethodNotes& notes = notesOf(method);
    if (isExcluded(method) || (notes.isDeclined[0] && notes.isDeclined[1])) {
      method.profile->countdown = INT32_MAX;
      return;
    }
    request.speculates = notes.recompilations < kRecompilationsWithSpeculation &&
                         !(flags.CompileAtFirstCall && notes.recompilations == 0);
    submit(thread, request);
  }
};

constinit Policy policy;

}  // namespace

void noteSlowPath(CompiledMethod& code) {
  uint32_t allowance = kTrapsBeforeRecompiling << std::min(notesOf(*code.method).recompilations.load(), kMaxDoublings);
  if (++code.trapCount >= allowance) retire(code);
}

void initialize() {
  if (!processorRunsCompiledCode()) {
    std::fputs("Siphon: this processor lacks AVX2, BMI2 or FMA, so all code is interpreted\n", stderr);
    return;
  }
  if (flags.CompileAtFirstCall) flags.BackgroundCompilation = false;
  compiler = &policy;
}

}  // namespace siphon::jit
