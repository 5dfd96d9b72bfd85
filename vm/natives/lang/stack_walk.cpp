// java.lang.StackWalker. The library asks for frames in batches, from code that runs on top of the frames in question.

#include "vm/natives/invoke/member_name.h"
#include "vm/natives/jni_entry.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/java_call.h"
#include "vm/runtime/library_access.h"
#include "vm/runtime/method_handles.h"
#include "vm/runtime/stack_trace.h"

namespace siphon {
namespace {

// The modes of StackStreamFactory.
constexpr int64_t kClassesOnly = 0x2;
constexpr int64_t kFindsCaller = 0x4;
constexpr int64_t kShowsHidden = 0x20;
constexpr int64_t kLiveFrames = 0x100;

constexpr std::string_view kWalkerBase = "java/lang/StackStreamFactory$AbstractStackWalker";

constinit LibraryField memberNameField("java/lang/StackFrameInfo", "memberName");
constinit LibraryField bciField("java/lang/StackFrameInfo", "bci");

bool startsWalk(const Method& method) { return method.name() == "callStackWalk" && method.holder->name == kWalkerBase; }

bool isWalkerCode(const Class& type) {
  return type.name == "java/lang/StackWalker" || type.name == kWalkerBase ||
         (type.super != nullptr && type.super->name == kWalkerBase);
}

/// One call of callStackWalk(). Its address is the anchor that the library passes back.
class StackWalk {
 public:
  StackWalk(Thread& thread, int64_t mode, int skippedFrames) : thread_(thread), mode_(mode), level_(++activeWalks_) {
    while (hasNext() && isWalkerCode(*frames_[next_].method->holder)) next_++;
    for (int i = 0; i < skippedFrames && hasNext(); i++) next_++;
  }
  StackWalk(const StackWalk&) = delete;
  ~StackWalk() { activeWalks_--; }

  /// Returns the index after the last that it has filled.
  Result<int32_t> fill(Handle<ObjectArray> buffer, int32_t start, int32_t count) {
    int32_t end = start;
    while (end - start < count && end < buffer->length() && hasNext()) {
      const JavaFrame frame = frames_[next_++];
      if (frame.method->isHidden && (mode_ & kShowsHidden) == 0) continue;
      if ((mode_ & kFindsCaller) != 0 && end == start && frame.method->isCallerSensitive) {
        return throwNew(thread_, KnownClass::kUnsupportedOperationException,
                        "StackWalker::getCallerClass called from @CallerSensitive '{}' method",
                        frame.method->externalName());
      }
      store(frame, buffer.get(), end++);
    }
    return end;
  }

 private:
  static constexpr size_t kFirstLimit = 16;

  void store(const JavaFrame& frame, ObjectArray* buffer, int32_t index) const {
    if ((mode_ & kClassesOnly) != 0) {
      buffer->put(index, frame.method->holder->mirror());
    } else {
      setMemberNameMethod(memberNameField.getObject(buffer->at(index)), *frame.method);
      bciField.set<int32_t>(buffer->at(index), frame.bci);
    }
  }

  /// Most walks end after a few frames, so the stack is read in ever longer prefixes.
  bool hasNext() {
    if (next_ == frames_.size() && frames_.size() == limit_) readFrames(std::max(kFirstLimit, 4 * limit_));
    return next_ < frames_.size();
  }

  void readFrames(size_t limit) {
    limit_ = limit;
    frames_.clear();
    int startsAbove = activeWalks_ - level_ + 1;
    forEachJavaFrame(thread_, [&](const JavaFrame& frame) {
      if (startsAbove == 0) {
        frames_.push_back(frame);
      } else if (frame.method->isNative() && startsWalk(*frame.method)) {
        startsAbove--;
      }
      return frames_.size() < limit;
    });
  }

  static inline thread_local int activeWalks_ = 0;

  Thread& thread_;
  int64_t mode_;
  int level_;
  std::vector<JavaFrame> frames_;
  size_t limit_ = 0;
  size_t next_ = 0;
};

}  // namespace

SIPHON_EXPORT jobject JVM_CallStackWalk(JNIEnv* env, jobject walker, jlong mode, jint skippedFrames, jint batchSize,
                                        jint start, jobjectArray buffer) {
  return enterVm<jobject>(env, [&](Thread& thread) -> Result<Object*> {
    if ((mode & kLiveFrames) != 0) {
      return throwNew(thread, KnownClass::kUnsupportedOperationException,
                      "Siphon does not show the locals and operands of stack frames");
    }
    StackWalk walk(thread, mode, skippedFrames);
    const int32_t end = SIPHON_TRY(walk.fill(handleOf<ObjectArray>(buffer), start, batchSize));
    return SIPHON_TRY(callVirtual(thread, handleOf(walker), "doStackWalk", "(JIIII)Ljava/lang/Object;",
                                  {reinterpret_cast<int64_t>(&walk), skippedFrames, batchSize, start, end}))
        .asObject();
  });
}

SIPHON_EXPORT jint JVM_MoreStackWalk(JNIEnv* env, jobject /*walker*/, jlong /*mode*/, jlong anchor, jint batchSize,
                                     jint start, jobjectArray buffer) {
  return enterVm<jint>(env, [&](Thread& /*thread*/) {
    return reinterpret_cast<StackWalk*>(anchor)->fill(handleOf<ObjectArray>(buffer), start, batchSize);
  });
}

SIPHON_EXPORT void JVM_InitStackTraceElement(JNIEnv* env, jobject element, jobject frameInfo) {
  enterVm(env, [&](Thread& thread) {
    const Object* info = handleOf(frameInfo).get();
    const JavaFrame frame{targetOfMemberName(memberNameField.getObject(info))->method, bciField.get<int32_t>(info)};
    return initializeStackTraceElement(thread, handleOf(element), frame);
  });
}

}  // namespace siphon
