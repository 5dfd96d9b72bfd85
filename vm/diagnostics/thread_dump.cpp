// The layout is HotSpot's to the character, because analysers and people's habits depend on it.
#include "vm/diagnostics/thread_dump.h"

#include <map>
#include <vector>

#include "vm/base/clock.h"
#include "vm/base/flags.h"
#include "vm/diagnostics/class_histogram.h"
#include "vm/diagnostics/console.h"
#include "vm/diagnostics/heap_reports.h"
#include "vm/diagnostics/names.h"
#include "vm/diagnostics/vm_reports.h"
#include "vm/heap/heap.h"
#include "vm/object/java_string.h"
#include "vm/object/mirror.h"
#include "vm/runtime/thread_inspection.h"
#include "vm/runtime/vm_options.h"
#include "vm/thread/safepoint.h"
#include "vm/thread/stack_walker.h"

namespace siphon {
namespace {

constexpr int kMaxDepth = 1024;

struct StatusText {
  std::string_view activity;
  std::string_view state;
};

StatusText describeStatus(ThreadStatus status) {
  switch (status) {
    case ThreadStatus::kNew:
      return {"allocated", "NEW"};
    case ThreadStatus::kRunnable:
      return {"runnable", "RUNNABLE"};
    case ThreadStatus::kSleeping:
      return {"waiting on condition", "TIMED_WAITING (sleeping)"};
    case ThreadStatus::kWaiting:
      return {"in Object.wait()", "WAITING (on object monitor)"};
    case ThreadStatus::kTimedWaiting:
      return {"in Object.wait()", "TIMED_WAITING (on object monitor)"};
    case ThreadStatus::kParked:
      return {"waiting on condition", "WAITING (parking)"};
    case ThreadStatus::kTimedParked:
      return {"waiting on condition", "TIMED_WAITING (parking)"};
    case ThreadStatus::kBlockedOnMonitor:
      return {"waiting for monitor entry", "BLOCKED (on object monitor)"};
    case ThreadStatus::kTerminated:
      break;
  }
  return {"zombie", "TERMINATED"};
}

std::string nameOf(const Object* javaThread) {
  const auto* name = javaThread->getObject<String>(offsets.Thread_name);
  return name != nullptr ? name->toUtf8() : "<no name>";  // A thread that is attaching has none yet.
}

std::string describeLock(const Object* lock) {
  const Class* mirrored = lock->type()->objectKind == ObjectKind::kMirror ? classOfMirror(lock) : nullptr;
  return fmt::format("<{}> (a {}{})", addressText(lock), printableName(*lock->type()),
                     mirrored != nullptr ? " for " + printableName(*mirrored) : "");
}

std::string frameLine(const JavaFrame& frame) {
  const Method& method = *frame.method;
  std::string place(method.isNative() ? "Native Method" : method.holder->sourceFile());
  if (place.empty()) {
    place = "Unknown Source";
  } else if (const int line = method.isNative() ? -1 : method.lineNumber(frame.bci); line >= 0) {
    place += fmt::format(":{}", line);
  }
  const std::string module = moduleLabel(*method.holder);
  return fmt::format("\tat {}.{}({}{}{})\n", printableName(*method.holder), classfile::toStandardUtf8(method.name()),
                     module, module.empty() ? "" : "/", classfile::toStandardUtf8(place));
}

/// What holds the thread up, under its innermost frame.
std::string waitLine(const Thread& target) {
  const Object* lock = lockWaitOf(target).lock;
  if (lock == nullptr) return "";
  const bool isWaiting = !target.waitingOn.isNull();
  const std::string_view action = target.blockedOn.isNull()
                                      ? (isWaiting ? "waiting on" : "parking to wait for ")
                                      : (isWaiting ? "waiting to re-lock in wait()" : "waiting to lock");
  return fmt::format("\t- {} {}\n", action, describeLock(lock));
}

std::string describeStack(Thread& target) {
  const Object* wanted = target.waitingOn.isNull() ? target.blockedOn.get() : nullptr;
  std::map<int, std::string> lockLines;
  forEachHeldLock(target, [&](int depth, Object* lock) {
    if (lock != nullptr && lock != wanted) lockLines[depth] += fmt::format("\t- locked {}\n", describeLock(lock));
  });
  std::string text;
  int depth = 0;
  forEachJavaFrame(target, [&](const JavaFrame& frame) {
    text += frameLine(frame) + (depth == 0 ? waitLine(target) : "") + lockLines[depth];
    return ++depth < kMaxDepth;
  });
  return text;
}

std::string describeThread(Thread& target) {
  const Object* javaThread = target.javaThread.get();
  const StatusText status = describeStatus(javaThread->get<ThreadStatus>(offsets.Thread_threadStatus));
  return fmt::format(
      "\"{}\" #{} {}prio={} os_prio=0 cpu={:.2f}ms tid={} nid={:#x} {}  [{}]\n   java.lang.Thread.State: {}\n{}\n",
      nameOf(javaThread), javaThread->get<int64_t>(offsets.Thread_tid),
      javaThread->get<bool>(offsets.Thread_daemon) ? "daemon " : "", javaThread->get<int32_t>(offsets.Thread_priority),
      static_cast<double>(cpuTimeOf(target, true)) / 1e6, addressText(&target), target.osThreadId, status.activity,
      addressText(target.anchor.returnSlot), status.state, describeStack(target));
}

/// By java.lang.Thread.
std::map<const Object*, std::string> synchronizerLines() {
  std::map<const Object*, std::string> lines;
  Heap::forEachObject([&](Object* object) {
    if (const Object* owner = synchronizerOwner(object)) lines[owner] += fmt::format("\t- {}\n", describeLock(object));
  });
  return lines;
}

std::string describeDeadlock(const std::vector<Thread*>& cycle) {
  std::string text = "\nFound one Java-level deadlock:\n=============================\n";
  for (const Thread* member : cycle) {
    const auto [lock, owner] = lockWaitOf(*member);
    const std::string type = printableName(*lock->type());
    text += fmt::format("\"{}\":\n  waiting {},\n  which is held by \"{}\"\n\n", nameOf(member->javaThread.get()),
                        member->blockedOn.isNull()
                            ? fmt::format("for ownable synchronizer {}, (a {})", addressText(lock), type)
                            : fmt::format("to lock monitor {0} (object {0}, a {1})", addressText(lock), type),
                        nameOf(owner));
  }
  text += "Java stack information for the threads listed above:\n===================================================\n";
  for (Thread* member : cycle)
    text += fmt::format("\"{}\":\n{}", nameOf(member->javaThread.get()), describeStack(*member));
  return text;
}

/// Analysers take this line for the end of the threads.
std::string globalReferenceLine() {
  size_t strong = 0;
  size_t weak = 0;
  GlobalHandles::visitStrong([&](Ref* /*slot*/) { strong++; });
  GlobalHandles::sweepWeak([&](Ref* /*slot*/) {
    weak++;
    return true;
  });
  return fmt::format("JNI global refs: {}, weak refs: {}\n\n", strong, weak);
}

std::string heading() {
  const VmOptions& options = vmOptions();
  return fmt::format("{}\nFull thread dump {} ({} {}):\n\n", formatLocalTime(wallClockMillis(), "%F %T"),
                     options.property("java.vm.name"), options.property("java.vm.version"),
                     options.property("java.vm.info"));
}

}  // namespace

std::string describeThreads(Thread& thread, bool withSynchronizers) {
  std::string text = heading();
  SafepointScope safepoint(thread, "PrintThreads");
  std::map<const Object*, std::string> synchronizers;
  if (withSynchronizers) synchronizers = synchronizerLines();
  forEachThread([&](Thread& target) {
    if (target.javaThread.isNull()) return;
    text += describeThread(target);
    if (!withSynchronizers) return;
    const std::string& held = synchronizers[target.javaThread.get()];
    text += fmt::format("   Locked ownable synchronizers:\n{}\n", held.empty() ? "\t- None\n" : held);
  });
  text += globalReferenceLine();
  const std::vector<std::vector<Thread*>> deadlocks = findDeadlocks(false);
  for (const std::vector<Thread*>& cycle : deadlocks) text += describeDeadlock(cycle);
  if (!deadlocks.empty())
    text += fmt::format("\nFound {} deadlock{}.\n\n", deadlocks.size(), deadlocks.size() == 1 ? "" : "s");
  return text;
}

void printQuitReport(Thread& thread) {
  const std::string threads = describeThreads(thread, flags.PrintConcurrentLocks);
  const std::string histogram = flags.PrintClassHistogram ? describeClassHistogram(thread, true) : "";
  printToConsole(thread, fmt::format("{}Heap\n{}\n{}", threads, describeHeap(), histogram));
}

}  // namespace siphon
