// Throwable.backtrace is an int[] that holds a Backtrace. If it names classes that could be unloaded, it is an Object[]
// of that int[] and their mirrors. Throwables of one class that are made on one call path share it.

#include "vm/runtime/stack_trace.h"

#include <algorithm>

#include "vm/base/flags.h"
#include "vm/object/mirror.h"
#include "vm/runtime/allocation.h"
#include "vm/runtime/library_access.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/modules/modules.h"
#include "vm/runtime/strings.h"
#include "vm/thread/call_path.h"

namespace siphon {
namespace {

constexpr size_t kReservedDepth = 32;
constexpr size_t kUsualDepth = 96;

struct RecordedFrame {
  Compact<Method> method;
  int32_t bci;
};

/// Its frames follow it.
struct Backtrace {
  uint32_t depth;
  uint32_t originIsHidden;

  static constexpr int32_t arrayLengthFor(size_t depth) {
    return static_cast<int32_t>((sizeof(Backtrace) + depth * sizeof(RecordedFrame)) / sizeof(int32_t));
  }
  static Backtrace* in(const Object* holder) {
    const bool keepsClasses = holder->type()->objectKind == ObjectKind::kObjectArray;
    return (keepsClasses ? static_cast<const ObjectArray*>(holder)->at<Array>(0) : static_cast<const Array*>(holder))
        ->data<Backtrace>();
  }
  static Backtrace* of(const Object* throwable) {
    const Object* holder = throwable->getObject(offsets.Throwable_backtrace);
    return holder != nullptr ? in(holder) : nullptr;
  }
  std::span<RecordedFrame> frames() { return {reinterpret_cast<RecordedFrame*>(this + 1), depth}; }
};

/// The frames that a new throwable's trace shows. The stack keeps their classes alive meanwhile.
class Recording {
 public:
  Recording(Thread& thread, const Class& throwable, size_t maxDepth) : throwable_(throwable) {
    frames_.reserve(kUsualDepth);
    forEachJavaFrame(thread, [&](const JavaFrame& frame) {
      add(frame);
      return frames_.size() < maxDepth;
    });
  }

  size_t depth() const { return frames_.size(); }
  size_t unloadableCount() const { return unloadable_.size(); }

  /// `keeper` is null if there are no classes to keep. Returns the value for Throwable.backtrace.
  Array* store(Array* data, ObjectArray* keeper) const {
    auto* backtrace = data->data<Backtrace>();
    *backtrace = {static_cast<uint32_t>(depth()), originIsHidden_ ? 1U : 0U};
    std::copy(frames_.begin(), frames_.end(), backtrace->frames().begin());
    if (keeper == nullptr) return data;
    int32_t index = 0;
    keeper->put(index++, data);
    for (const Class* type : unloadable_) keeper->put(index++, type->mirror());
    return keeper;
  }

 private:
  /// A trace starts below the throwable's own fillInStackTrace() methods, and then below its constructors.
  enum class Part : uint8_t { kFilling, kConstructing, kShown };

  bool isMakingThrowable(const Method& method) {
    const bool isOwn = throwable_.isSubtypeOf(*method.holder);
    if (part_ == Part::kFilling && isOwn && method.name() == "fillInStackTrace") return true;
    part_ = isOwn && method.isConstructor() ? Part::kConstructing : Part::kShown;
    return part_ != Part::kShown;
  }

  void add(const JavaFrame& frame) {
    if (part_ != Part::kShown && isMakingThrowable(*frame.method)) return;
    if (frame.method->isHidden) {
      originIsHidden_ |= frames_.empty();
      return;
    }
    frames_.emplace_back(frame.method, frame.bci);
    const Class* holder = frame.method->holder;
    if (holder->isUnloadable && (unloadable_.empty() || unloadable_.back()->unit != holder->unit)) {
      unloadable_.push_back(holder);
    }
  }

  const Class& throwable_;
  Part part_ = Part::kFilling;
  bool originIsHidden_ = false;
  std::vector<RecordedFrame> frames_;
  std::vector<const Class*> unloadable_;
};

/// Null if there is no memory for it.
Object* newBacktrace(Thread& thread, const Class& throwable) {
  const Recording recording(thread, throwable,
                            flags.MaxJavaStackTraceDepth == 0 ? SIZE_MAX : flags.MaxJavaStackTraceDepth);
  const HandleScope scope(thread);
  const Handle<Array> data = thread.handle(
      newArrayOrNull(thread, primitiveArrayClass(BasicType::kInt), Backtrace::arrayLengthFor(recording.depth())));
  if (data.isNull()) return nullptr;
  Array* keeper = nullptr;
  if (recording.unloadableCount() > 0) {
    Class& objectArray = *known(KnownClass::kObject)->arrayClass;
    keeper = newArrayOrNull(thread, objectArray, static_cast<int32_t>(1 + recording.unloadableCount()));
    if (keeper == nullptr) return nullptr;
  }
  return recording.store(data.get(), static_cast<ObjectArray*>(keeper));
}

void setBacktrace(Object* throwable, const Object* backtrace) {
  throwable->setObject(offsets.Throwable_backtrace, backtrace);
  throwable->set(offsets.Throwable_depth, backtrace != nullptr ? Backtrace::in(backtrace)->depth : 0);
}

constexpr std::string_view kElement = "java/lang/StackTraceElement";
constinit LibraryClass elementClass(kElement);
constinit LibraryField classObjectField(kElement, "declaringClassObject");
constinit LibraryField classNameField(kElement, "declaringClass");
constinit LibraryField loaderNameField(kElement, "classLoaderName");
constinit LibraryField moduleNameField(kElement, "moduleName");
constinit LibraryField moduleVersionField(kElement, "moduleVersion");
constinit LibraryField methodNameField(kElement, "methodName");
constinit LibraryField fileNameField(kElement, "fileName");
constinit LibraryField lineNumberField(kElement, "lineNumber");
constinit LibraryField nameOfLoaderField("java/lang/ClassLoader", "name");

/// Shares the string that Class.getName() keeps.
Result<Object*> nameOf(Thread& thread, const Class& type) {
  if (Object* name = type.mirror()->getObject(offsets.Class_name)) return name;
  String* name = SIPHON_TRY(internString(thread, type.externalName()));
  type.mirror()->setObject(offsets.Class_name, name);
  return name;
}

}  // namespace

void fillInBacktrace(Thread& thread, Handle<> throwable) {
  throwable->setObject(offsets.Throwable_stackTrace, nullptr);
  if (!flags.StackTraceInThrowable) return;
  const uint64_t key = call_path::extend(call_path::find(thread.anchor), compactAddress(throwable->type()));
  Object* backtrace = thread.recentExceptions.find(key);
  if (backtrace == nullptr) {
    backtrace = newBacktrace(thread, *throwable->type());
    if (backtrace != nullptr) thread.recentExceptions.put(key, backtrace);
  }
  setBacktrace(throwable.get(), backtrace);
}

Result<void> reserveBacktrace(Thread& thread, Handle<> throwable) {
  const HandleScope scope(thread);
  const Handle<Array> data =
      thread.handle(SIPHON_TRY(newPrimitiveArray(thread, BasicType::kInt, Backtrace::arrayLengthFor(kReservedDepth))));
  ObjectArray* keeper = SIPHON_TRY(newObjectArray(thread, *known(KnownClass::kObject), 1 + kReservedDepth));
  keeper->put(0, data.get());
  throwable->setObject(offsets.Throwable_backtrace, keeper);
  return {};
}

void fillInReservedBacktrace(Thread& thread, Object* throwable) {
  auto* keeper = throwable->getObject<ObjectArray>(offsets.Throwable_backtrace);
  setBacktrace(throwable, Recording(thread, *throwable->type(), kReservedDepth).store(keeper->at<Array>(0), keeper));
}

std::vector<JavaFrame> backtraceOf(const Object* throwable) {
  std::vector<JavaFrame> frames;
  if (Backtrace* backtrace = Backtrace::of(throwable)) {
    frames.reserve(backtrace->depth);
    for (const RecordedFrame& frame : backtrace->frames()) frames.push_back({frame.method, frame.bci});
  }
  return frames;
}

std::optional<JavaFrame> originOf(const Object* throwable) {
  Backtrace* backtrace = Backtrace::of(throwable);
  if (backtrace == nullptr || backtrace->depth == 0 || backtrace->originIsHidden != 0) return std::nullopt;
  return JavaFrame{backtrace->frames().front().method, backtrace->frames().front().bci};
}

std::vector<JavaFrame> captureFrames(Thread& thread, Thread& target, size_t maxDepth) {
  std::vector<JavaFrame> frames;
  forEachJavaFrame(target, [&](const JavaFrame& frame) {
    if (frames.size() == maxDepth) return false;
    frames.push_back(frame);
    if (frame.method->holder->isUnloadable) thread.handle(frame.method->holder->mirror());
    return true;
  });
  return frames;
}

Result<Object*> newStackTrace(Thread& thread, std::span<const JavaFrame> frames) {
  Class& type = *SIPHON_TRY(elementClass.initialize(thread));
  const HandleScope scope(thread);
  const auto length = static_cast<int32_t>(frames.size());
  const Handle<ObjectArray> trace = thread.handle(SIPHON_TRY(newObjectArray(thread, type, length)));
  for (int32_t i = 0; i < length; i++) {
    const HandleScope elementScope(thread);
    const Handle<> element = thread.handle(SIPHON_TRY(newInstance(thread, type)));
    SIPHON_TRY(initializeStackTraceElement(thread, element, frames[i]));
    trace->put(i, element.get());
  }
  return trace.get();
}

Result<void> initializeStackTraceElement(Thread& thread, Handle<> element, const JavaFrame& frame) {
  const Class& holder = *frame.method->holder;
  const Module& module = moduleOf(holder);
  classObjectField.setObject(element, holder.mirror());
  lineNumberField.set<int32_t>(element.get(), frame.method->lineNumber(frame.bci));
  if (const Object* loader = javaLoaderOf(*holder.loader())) {
    loaderNameField.setObject(element, nameOfLoaderField.getObject(loader));
  }
  classNameField.setObject(element, SIPHON_TRY(nameOf(thread, holder)));
  const std::pair<LibraryField*, std::string_view> texts[] = {{&methodNameField, frame.method->name()},
                                                              {&fileNameField, holder.sourceFile()},
                                                              {&moduleNameField, module.name},
                                                              {&moduleVersionField, module.version}};
  for (const auto& [field, text] : texts) {
    if (!text.empty()) field->setObject(element, SIPHON_TRY(internString(thread, text)));
  }
  return {};
}

}  // namespace siphon
