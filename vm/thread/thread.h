#pragma once

#include <atomic>
#include <cstdint>

#include "vm/base/assert.h"
#include "vm/code/calling_convention.h"
#include "vm/object/handle.h"
#include "vm/thread/futex.h"
#include "vm/thread/lock_stack.h"
#include "vm/thread/recent_exceptions.h"

namespace siphon {

struct LocalFrame;

/// A running thread may touch the heap, and a safepoint waits for it to poll. One in the other states does not touch
/// the heap, its stack can be walked, and it waits for a safepoint to end before it runs again.
enum class ThreadState : uint32_t { kRunning, kInNative, kBlocked };

/// The values of java.lang.Thread.threadStatus.
enum class ThreadStatus : int32_t {
  kNew = 0,
  kRunnable = 0x5,
  kSleeping = 0xE1,
  kWaiting = 0x191,
  kTimedWaiting = 0x1A1,
  kParked = 0x291,
  kTimedParked = 0x2A1,
  kBlockedOnMonitor = 0x401,
  kTerminated = 0x2,
};

/// Where the Java frames of a thread start while it runs C++ code. Set by every stub that leaves generated code.
struct FrameAnchor {
  /// The slot that holds the return address into the innermost Java frame; null if there is none.
  const void** returnSlot = nullptr;
  /// That frame's registers, if the stub saved them.
  SavedRegisters* registers = nullptr;
};

/// A thread's private part of the heap, from `begin` to `limit`, zeroed as far as `end`. The bounds are in the form of
/// a Ref, so an allocation of n words is `ref = top; top += n`, if that does not pass `end`.
struct AllocationBuffer {
  /// `end` moves on by this many words at a time, and the next step is fetched into the cache while the program runs.
  /// What is left to zero is a whole number of steps, and starts at a cache line.
  static constexpr uint32_t kZeroingStep = 128;

  uint32_t top = 0;
  uint32_t end = 0;
  uint32_t limit = 0;
  uint32_t begin = 0;
};

/// How often and how long a thread has been held up in one way. Written by that thread alone.
struct StallTotals {
  std::atomic<int64_t> count = 0;
  std::atomic<int64_t> nanos = 0;
};

/// A thread that may touch the heap: a Java thread, an attached native thread, or a compiler thread.
class Thread {
 public:
  /// Stack kept below the limit for native code and for throwing.
  static constexpr size_t kStackReserve = 96 * kKB;
  static constexpr uintptr_t kPoisonedLimit = UINTPTR_MAX;

  /// Null on a thread that is not attached.
  static Thread* current() { return current_; }
  /// Makes the calling OS thread a running Thread, after any safepoint has ended. It has no Java object yet.
  static Thread& attach();
  /// The two halves of attach(), so that whoever starts a thread need not wait for it. create() is for a caller that is
  /// not running, and makes a blocked Thread. adopt() makes that the calling OS thread's.
  static Thread& create(int osThreadId);
  void adopt();
  /// Releases the monitors that the calling thread still holds, and ends and deletes its Thread.
  void detach();

  // Generated code reads these by offset.

  /// Frames end above it. Poisoned to make the thread poll.
  std::atomic<uintptr_t> stackLimit;
  AllocationBuffer allocation;
  Ref pendingException;
  /// The java.lang.Thread; null for the VM's own threads.
  Ref javaThread;
  FrameAnchor anchor;
  LockStack lockStack;
  std::atomic<ThreadState> state;
  /// A JNIEnv* is the address of this member.
  const void* jniFunctions = nullptr;
  RecentExceptions recentExceptions;
  /// Argument slots on their way to a callee. Not roots: nothing may collect while they are in use.
  Value arguments[kMaxArgumentSlots + kArgumentRegisterCount];

  static Thread& fromJniEnv(void* env) {
    return *reinterpret_cast<Thread*>(static_cast<char*>(env) - offsetof(Thread, jniFunctions));
  }

  bool hasException() const { return !pendingException.isNull(); }
  /// Clears the pending exception and returns it.
  Object* takeException() {
    Object* exception = pendingException.get();
    pendingException = {};
    return exception;
  }

  /// Good until the innermost HandleScope ends.
  template <typename T>
  Handle<T> handle(T* object) {
    return object != nullptr ? Handle<T>(handles.push(object)) : Handle<T>();
  }

  /// Stops here if a safepoint has been asked for. Objects may move.
  void poll() {
    if (stackLimit.load(std::memory_order_relaxed) == kPoisonedLimit) [[unlikely]]
      stopAtSafepoint();
  }
  /// Leaves the running state, and comes back to it. See StateScope.
  void leaveRunning(ThreadState next) {
    // Without a fence this can miss a request made at this instant; the requester's wait is timed for that reason.
    state.store(next, std::memory_order_release);
    if (stackLimit.load(std::memory_order_relaxed) == kPoisonedLimit) [[unlikely]]
      reportStopped();
  }
  void resumeRunning() {
    state.store(ThreadState::kRunning, std::memory_order_seq_cst);
    if (stackLimit.load(std::memory_order_seq_cst) == kPoisonedLimit) [[unlikely]]
      stopAtSafepoint();
  }
  /// As resumeRunning(), for a thread in native code. The fence would be half the cost of a JNI call, so whoever asks
  /// for a safepoint has the kernel run it instead.
  void resumeFromNative() {
    SIPHON_ASSERT(state == ThreadState::kInNative);
    if (!isFencedRemotely_) [[unlikely]]
      return resumeRunning();
    state.store(ThreadState::kRunning, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (stackLimit.load(std::memory_order_acquire) == kPoisonedLimit) [[unlikely]]
      stopAtSafepoint();
  }
  /// Has every other thread pass a fence, unless they all have their own.
  static void fenceRemotely();
  static bool isFencedRemotely() { return isFencedRemotely_; }
  /// Writes java.lang.Thread.threadStatus, if there is a Java object. For any running thread.
  void setStatus(ThreadStatus status) const;
  /// Whether the Java object's interrupt is set; takeInterrupt() also clears it. The thread is running.
  bool isInterrupted() const;
  bool takeInterrupt() const;

  /// What stackLimit is when it is not poisoned.
  uintptr_t realStackLimit() const { return realStackLimit_; }
  /// Moves the limit, so that the code that throws StackOverflowError can use part of the reserve.
  void setRealStackLimit(uintptr_t limit);
  /// For VM code that recurses.
  bool hasStackRoom() const { return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) > realStackLimit_; }

  /// Visits the roots of the thread but for those in its frames; see visitFrameRoots() in stack_walker.h.
  void visitRoots(RootVisitor visit);

  HandleArea handles;
  /// The innermost of those that C code has opened in the current JNI call.
  LocalFrame* localFrames = nullptr;
  /// Never reused, and never 0.
  uint64_t id = 0;
  /// The kernel's.
  int osThreadId = 0;
  /// The lowest and the highest address of the stack.
  uintptr_t stackEnd = 0;
  uintptr_t stackBase = 0;

  // For thread dumps and management; see also monitorOwner().

  /// The object whose monitor it is trying to enter, also after a notify; or null.
  Ref blockedOn;
  /// The object that it is in Object.wait() on, until it has the monitor again; or null.
  Ref waitingOn;
  /// Blocked on a monitor; in wait, park or sleep.
  StallTotals blocked, waited;
  /// Bytes that it has allocated.
  uint64_t allocatedBytes() const {
    return claimedBytes.load(std::memory_order_relaxed) - (uint64_t{allocation.limit - allocation.top} << kRefShift);
  }

  // Requests of other threads; see runtime/thread_control.h.

  /// What Thread.stop() has left for it to throw. Accessed atomically.
  Ref stopException;
  std::atomic<bool> isSuspended = false;
  bool hasRequests() { return std::atomic_ref(stopException.bits) != 0 || isSuspended; }

  // Of monitors and parking.

  WakeSignal parkPermit;
  /// Ends a wait or a sleep.
  WakeSignal wakeUp;
  uint32_t hashSeed = 0;

  // The heap's.

  /// Bytes taken from the heap, with all of the current buffer.
  std::atomic<uint64_t> claimedBytes = 0;
  uint32_t criticalDepth = 0;

 private:
  void stopAtSafepoint();
  static void reportStopped();

  static inline thread_local Thread* current_ = nullptr;
  static const bool isFencedRemotely_;

  uintptr_t realStackLimit_ = 0;
};

/// Frees the handles that are made while it exists.
class HandleScope {
 public:
  explicit HandleScope(Thread& thread) : area_(thread.handles), saved_(area_.position()) {}
  HandleScope(const HandleScope&) = delete;
  ~HandleScope() { area_.restore(saved_); }

 private:
  HandleArea& area_;
  HandleArea::Position saved_;
};

/// Lets safepoints go ahead while the thread waits or runs foreign code. Objects may move.
class StateScope {
 public:
  StateScope(Thread& thread, ThreadState state) : thread_(thread) { thread.leaveRunning(state); }
  StateScope(const StateScope&) = delete;
  ~StateScope() { thread_.resumeRunning(); }

 private:
  Thread& thread_;
};

}  // namespace siphon
