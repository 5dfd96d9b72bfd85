#include "vm/jit/cached/refresh.h"

#include <algorithm>
#include <ranges>

#include "vm/base/background_thread.h"
#include "vm/base/clock.h"
#include "vm/base/flags.h"
#include "vm/base/log.h"
#include "vm/code/code_registry.h"
#include "vm/jit/cached/profile_hints.h"
#include "vm/jit/compile_queue.h"
#include "vm/jit/policy.h"
#include "vm/runtime/loader/class_loading.h"

namespace siphon::jit {
namespace {

/// About what the compiler can redo in the pause between two rounds.
constexpr uint32_t kMethodsPerRound = 32;
constexpr int64_t kNanosBetweenRounds = 50 * kNanosPerMilli;

/// Every program uses some of the image's code, and the shortest ones should need no thread for that.
constexpr uint32_t kMethodsOfShortProgram = 500;

constinit std::atomic<uint32_t> notedMethods = 0;
constinit std::atomic<bool> hasBegun = false;

/// Warming up again takes about a quarter of a millisecond for each method, so this keeps it under 5 % of the run.
int64_t processorNanosLeft() {
  constexpr int64_t kNanosPerMethod = 5 * kNanosPerMilli;
  int64_t lifetime =
      std::min(kNanosPerSecond + notedMethods * kNanosPerMethod, flags.CachedCodeLifetime * kNanosPerSecond);
  return lifetime - readClockNanos(CLOCK_PROCESS_CPUTIME_ID);
}

/// In the order of their notes. The thread's handles keep them loaded.
std::vector<Method*> findNotedMethods(Thread& thread) {
  std::vector<Method*> methods;
  forEachLoadedClass([&](const Class& type) {
    size_t before = methods.size();
    for (Method& method : type.methods) {
      bool hasNotes = method.profile != nullptr && method.profile->compilerState != nullptr;
      if (hasNotes && notesOf(method).cachedOrder != 0) methods.push_back(&method);
    }
    if (methods.size() > before && type.isUnloadable) thread.handle(type.mirror());
  });
  std::ranges::sort(methods, {}, [](Method* method) { return notesOf(*method).cachedOrder.load(); });
  return methods;
}

void forget(Method& method) {
  MethodNotes& notes = notesOf(method);
  notes.recompilations = 0;
  notes.wrongGuesses = 0;
  clearHints(method);
  method.profile->countdown = fullCountdown();
  CodeRegistry::retireAll(method);
}

void* refresh(void* /*unused*/) {
  pthread_setname_np(pthread_self(), "Refresh");
  do {
    sleepNanos(std::max(processorNanosLeft() / 2, kNanosPerSecond / 4));
  } while (processorNanosLeft() > 0);
  hasBegun = true;
  log(LogTag::kCds, "compiling afresh what is still hot of {} methods", notedMethods.load());

  Thread& thread = Thread::attach();
  {
    HandleScope handles(thread);
    uint32_t done = 0;
    for (Method* method : findNotedMethods(thread)) {
      forget(*method);
      if (++done % kMethodsPerRound != 0) continue;
      StateScope blocked(thread, ThreadState::kBlocked);
      sleepNanos(kNanosBetweenRounds);
    }
  }
  thread.detach();
  return nullptr;
}

void note(Method& method, bool startsThread) {
  MethodNotes& notes = notesOf(method);
  if (notes.cachedOrder == 0 && !hasBegun) notes.cachedOrder = ++notedMethods;
  static constinit std::atomic<bool> hasThread = false;
  if ((startsThread || notedMethods > kMethodsOfShortProgram) && !hasThread.exchange(true)) {
    startBackgroundThread(refresh, nullptr);
  }
}

}  // namespace

void noteCachedHints(std::span<Method* const> methods, cache::Layer layer) {
  // A method is forgotten after those that it inlines, so that it is compiled with their new profiles.
  for (Method* method : std::views::reverse(methods)) {
    note(*method, layer == cache::Layer::kApplication);
    // Deoptimisation can run it before its first call has.
    if (method->profile->countdown == 0) method->profile->countdown = fullCountdown();
  }
}

void noteCompiled(Method& method) {
  if (notedMethods > 0) note(method, false);
}

bool hasRefreshBegun() { return hasBegun; }

}  // namespace siphon::jit
