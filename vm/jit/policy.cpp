#include "vm/jit/policy.h"

#include <algorithm>
#include <cstdio>

#include "vm/base/assert.h"
#include "vm/base/flags.h"
#include "vm/base/print.h"
#include "vm/base/statistics.h"
#include "vm/code/code_registry.h"
#include "vm/jit/cached/adoption.h"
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
/// A wrong guess about a loop often means only that its profile has changed, which the next compilation will know. So
/// the first ones of a method are not held against the loop, and after the last no more are made.
constexpr uint32_t kForgivenGuesses = 2;
constexpr uint32_t kMaxWrongGuesses = 4;
/// How soon the interpreter asks again while a method waits for the compiler.
constexpr int32_t kCountdownWhileQueued = 4096;

/// A method with code in the application's cache was hot in an earlier run. One with code in the JDK's may never be, so
/// it is interpreted for about as long as it takes to install that.
constexpr int32_t kCallsBeforeUsingImage = 24;

constexpr const char* kTrapNames[] = {"none",      "unreached", "exception", "class check", "intrinsic",
                                      "predicate", "long loop", "guess",     "stress"};

/// Interprets the method for `spell` more, out of what is left of its first countdown. False if nothing is.
bool defer(Method& method, int32_t spell) {
  std::atomic<int32_t>& deferred = notesOf(method).deferredCountdown;
  int32_t left = deferred;
  if (left <= 0) return false;
  method.profile->countdown = std::min(spell, left);
  deferred = left - std::min(spell, left);
  return true;
}

/// Cached code that does not fit yet is tried again each time that the method has run twice as much.
bool waitsForCachedCode(Method& method) {
  return defer(method, std::max(fullCountdown() - notesOf(method).deferredCountdown, MethodProfile::kCallWeight));
}

bool isExcluded(const Method& method) {
  if (flags.CompileOnly.empty()) return false;
  std::string name = method.qualifiedName();
  return !anyListed(flags.CompileOnly, [&](std::string_view part) { return name.find(part) != std::string::npos; });
}

void retire(CompiledMethod& code) {
  if (!CodeRegistry::retire(code)) return;
  notesOf(*code.method).recompilations++;
  notesOf(*code.method).deferredCountdown = 0;
  // A short spell in the interpreter completes the profile.
  code.method->profile->countdown = flags.CompileAtFirstCall ? -1 : fullCountdown() / 8;
}

class Policy final : public CompilerInterface {
 public:
  void firstCall(Thread& thread, Method& method) override {
    method.profile->countdown = fullCountdown();
    cache::Layer layer = layerWithCodeFor(method);
    if (layer == cache::Layer::kApplication && adoptCachedCode(thread, {&method})) return;
    if (flags.CompileAtFirstCall) return request(thread, {&method});
    if (layer == cache::Layer::kNone) return;
    notesOf(method).deferredCountdown = fullCountdown();
    defer(method, (layer == cache::Layer::kJdk ? kCallsBeforeUsingImage : 1) * MethodProfile::kCallWeight);
  }

  void methodIsHot(Thread& thread, Method& method) override {
    method.profile->countdown = std::min(kCountdownWhileQueued, fullCountdown());
    if (method.compiled != nullptr || adoptCachedCode(thread, {&method})) return;
    if (!waitsForCachedCode(method)) request(thread, {&method});
  }

  CompiledMethod* loopIsHot(Thread& thread, const InterpreterFrame& frame) override {
    Method& method = *frame.method;
    auto lockCount = static_cast<int>(frame.lockCount);
    // A method that is called often is worth compiling whole, and its loop only if it goes on for long.
    bool isCalledOften = method.profile->calls > kCallsToCompileWhole;
    bool hasWaited = method.compiled != nullptr || notesOf(method).heat > kHeatToCompileLoop;
    method.profile->countdown = std::min(kCountdownWhileQueued, fullCountdown());
    if (method.compiled == nullptr) adoptCachedCode(thread, {&method});
    bool isHot = !waitsForCachedCode(method);
    if (isHot && isCalledOften && method.compiled == nullptr) request(thread, {&method});
    if (!flags.UseOnStackReplacement || frame.slotCount() != method.maxLocals) return nullptr;

    CompiledMethod* code = CodeRegistry::findOsr(method, frame.bci());
    if (code == nullptr) {
      Request loop{&method, frame.bci(), lockCount};
      if (!adoptCachedCode(thread, loop) && isHot && (!isCalledOften || hasWaited)) request(thread, loop);
      code = CodeRegistry::findOsr(method, frame.bci());
    }
    return code != nullptr && code->osrLockCount == lockCount ? code : nullptr;
  }

  void trapped(CompiledMethod& code, Method& method, int bci, TrapReason reason) override {
    if (reason == TrapReason::kStress) return;
    if (flags.PrintCompilation && !method.profile->hasTrapped(bci, reason)) {
      printTo(stdout, "{:7} {:5} trap: {} at {} @ {}\n", statistics.uptimeNanos() / kNanosPerMilli, code.id,
              kTrapNames[static_cast<int>(reason)], method.qualifiedName(), bci);
      std::fflush(stdout);
    }
    if (reason != TrapReason::kGuess || ++notesOf(*code.method).wrongGuesses > kForgivenGuesses)
      recordTrap(method, bci, reason);
    // Each of these leaves a whole loop to the interpreter.
    if (reason == TrapReason::kPredicate || reason == TrapReason::kLongLoop || reason == TrapReason::kGuess)
      return retire(code);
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
    request.guesses = request.speculates && notes.wrongGuesses < kMaxWrongGuesses;
    request.tracksPath = notes.leadsToFailures;
    submit(thread, request);
  }
};

constinit Policy policy;

}  // namespace

int32_t fullCountdown() { return static_cast<int32_t>(flags.CompileThreshold) * MethodProfile::kCallWeight; }

void noteSlowPath(CompiledMethod& code) {
  uint32_t allowance = kTrapsBeforeRecompiling << std::min(notesOf(*code.method).recompilations.load(), kMaxDoublings);
  if (++code.trapCount >= allowance) retire(code);
}

void requireCallPath(CompiledMethod& code) {
  notesOf(*code.method).leadsToFailures = true;
  retire(code);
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
