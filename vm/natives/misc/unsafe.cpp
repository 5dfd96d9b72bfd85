// jdk.internal.misc.Unsafe, and the other natives through which the library reaches raw memory.
#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "vm/natives/jni_entry.h"
#include "vm/natives/native_table.h"
#include "vm/object/java_string.h"
#include "vm/runtime/allocation.h"
#include "vm/runtime/deferred_messages.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/java_thread.h"
#include "vm/runtime/library_access.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/patched_finals.h"
#include "vm/runtime/reflection.h"
#include "vm/runtime/thread_control.h"
#include "vm/thread/access_fault.h"
#include "vm/thread/parking.h"
#include "vm/thread/safepoint.h"
#include "vm/thread/stack_walker.h"

namespace siphon {
namespace {

/// The receiver, which no method needs.
using Self = Object*;

Result<void> accessMapping(Thread& thread, FunctionRef<void()> access) {
  if (runCatchingBusError(access)) return {};
  return throwWithMessage(thread, KnownClass::kInternalError, kAccessFaultMessage);
}

/// Memory outside the heap may be a mapping of a file that has since been truncated.
template <typename Access>
auto accessPlace(Thread& thread, const Object* base, Access access) -> Result<decltype(access())> {
  if (base != nullptr) return access();
  decltype(access()) result{};
  SIPHON_TRY(accessMapping(thread, [&] { result = access(); }));
  return result;
}

// Single values. Floats travel as their bits.

template <typename T>
Result<T> get(Thread& thread, Self /*self*/, Object* base, int64_t offset) {
  return accessPlace(thread, base, [=] { return __atomic_load_n(placeOf<T>(base, offset), __ATOMIC_ACQUIRE); });
}

Result<bool> getBoolean(Thread& thread, Self self, Object* base, int64_t offset) {
  return SIPHON_TRY(get<int8_t>(thread, self, base, offset)) != 0;
}

template <typename T, int kOrder>
Result<void> put(Thread& thread, Self /*self*/, Object* base, int64_t offset, T value) {
  auto store = [=] { __atomic_store_n(placeOf<T>(base, offset), value, kOrder); };
  if (base == nullptr) return accessMapping(thread, store);
  store();
  return {};
}

template <typename T>
Result<T> compareAndExchange(Thread& thread, Self /*self*/, Object* base, int64_t offset, T expected, T value) {
  return accessPlace(thread, base,
                     [=] { return __sync_val_compare_and_swap(placeOf<T>(base, offset), expected, value); });
}

template <typename T>
Result<bool> compareAndSet(Thread& thread, Self self, Object* base, int64_t offset, T expected, T value) {
  return SIPHON_TRY(compareAndExchange(thread, self, base, offset, expected, value)) == expected;
}

void fullFence(Thread& /*thread*/) { std::atomic_thread_fence(std::memory_order_seq_cst); }
void loadFence(Thread& /*thread*/) { std::atomic_thread_fence(std::memory_order_acquire); }
void storeFence(Thread& /*thread*/) { std::atomic_thread_fence(std::memory_order_release); }

Object* getReference(Thread& thread, Self /*self*/, Object* base, int64_t offset) {
  Object* value = barrier::load(placeOf<Ref>(base, offset));
  loadFence(thread);
  return value;
}

void putReference(Thread& /*thread*/, Self /*self*/, Object* base, int64_t offset, Object* value) {
  barrier::store(placeOf<Ref>(base, offset), value);
}

void putReferenceVolatile(Thread& thread, Self self, Object* base, int64_t offset, Object* value) {
  putReference(thread, self, base, offset, value);
  fullFence(thread);
}

Object* compareAndExchangeReference(Thread& /*thread*/, Self /*self*/, Object* base, int64_t offset, Object* expected,
                                    Object* value) {
  auto* slot = placeOf<Ref>(base, offset);
  const Ref found{__sync_val_compare_and_swap(&slot->bits, Ref::to(expected).bits, Ref::to(value).bits)};
  if (found.get() == expected) barrier::slotWritten(slot);
  return found.get();
}

bool compareAndSetReference(Thread& thread, Self self, Object* base, int64_t offset, Object* expected, Object* value) {
  return compareAndExchangeReference(thread, self, base, offset, expected, value) == expected;
}

Object* getUncompressedObject(Thread& /*thread*/, Self /*self*/, int64_t address) {
  return *placeOf<Object*>(nullptr, address);
}

// Blocks of memory.

int64_t allocateMemory(Thread& /*thread*/, Self /*self*/, int64_t size) {
  return reinterpret_cast<intptr_t>(std::malloc(size));
}

int64_t reallocateMemory(Thread& /*thread*/, Self /*self*/, int64_t address, int64_t size) {
  return reinterpret_cast<intptr_t>(std::realloc(placeOf(nullptr, address), size));
}

void freeMemory(Thread& /*thread*/, Self /*self*/, int64_t address) { std::free(placeOf(nullptr, address)); }

Result<void> setMemory(Thread& thread, Self /*self*/, Object* base, int64_t offset, int64_t size, int8_t value) {
  return accessMapping(thread, [=] { std::memset(placeOf(base, offset), value, size); });
}

Result<void> copyMemory(Thread& thread, Self /*self*/, Object* fromBase, int64_t fromOffset, Object* toBase,
                        int64_t toOffset, int64_t size) {
  return accessMapping(thread, [=] { std::memmove(placeOf(toBase, toOffset), placeOf(fromBase, fromOffset), size); });
}

template <size_t kElementSize>
void reverseElements(uint8_t* bytes, int64_t size) {
  for (const uint8_t* end = bytes + size; bytes != end; bytes += kElementSize)
    std::reverse(bytes, bytes + kElementSize);
}

Result<void> copySwapMemory(Thread& thread, Self /*self*/, Object* fromBase, int64_t fromOffset, Object* toBase,
                            int64_t toOffset, int64_t size, int64_t elementSize) {
  auto* reverse = elementSize == 2 ? reverseElements<2> : elementSize == 4 ? reverseElements<4> : reverseElements<8>;
  return accessMapping(thread, [=] {
    std::memmove(placeOf(toBase, toOffset), placeOf(fromBase, fromOffset), size);
    reverse(placeOf(toBase, toOffset), size);
  });
}

// Layout.

/// Reflection asks for the offset of each field that it reads, but writes no final one unless its Field was tampered
/// with.
bool isOnlyForReading(Thread& thread, const Object* reflected) {
  static constinit LibraryField modifiers("java/lang/reflect/Field", "modifiers");
  bool isReflection = false;
  forEachJavaFrame(thread, [&](const JavaFrame& frame) {
    isReflection = frame.method->holder->name.starts_with("jdk/internal/reflect/");
    return frame.method->holder->name == "jdk/internal/misc/Unsafe";
  });
  return isReflection && (modifiers.get<int32_t>(reflected) & classfile::kAccFinal) != 0;
}

template <bool kStatic>
Result<int64_t> fieldOffset(Thread& thread, Self /*self*/, Object* reflected) {
  const Field& field = fieldOfReflected(reflected);
  if (field.isStatic() != kStatic) return throwNew(thread, KnownClass::kIllegalArgumentException);
  if (kStatic && field.isFinal() && !isOnlyForReading(thread, reflected)) noteMayBePatched(thread, field);
  SIPHON_TRY(deferred_messages::noteOffsetExposed(thread, field));
  return field.offset;
}

Result<int64_t> namedFieldOffset(Thread& thread, Self /*self*/, Object* mirror, String* name) {
  const std::string wanted = name->toModifiedUtf8();
  for (const Field& field : classOfMirror(mirror)->fields) {
    if (field.name() != wanted || field.isInjected) continue;
    SIPHON_TRY(deferred_messages::noteOffsetExposed(thread, field));
    return field.offset;
  }
  return throwNew(thread, KnownClass::kInternalError);
}

Result<Object*> staticFieldBase(Thread& thread, Self /*self*/, Object* reflected) {
  const Field& field = fieldOfReflected(reflected);
  if (!field.isStatic()) return throwNew(thread, KnownClass::kIllegalArgumentException);
  return field.holder->mirror();
}

Result<int32_t> arrayIndexScale(Thread& thread, Self /*self*/, Object* mirror) {
  const Class& type = *classOfMirror(mirror);
  if (type.isArray()) return 1 << type.elementShift;
  return throwNew(thread, KnownClass::kIllegalArgumentException, "not an array class: {}", type.externalName());
}

Result<int32_t> arrayBaseOffset(Thread& thread, Self self, Object* mirror) {
  SIPHON_TRY(arrayIndexScale(thread, self, mirror));
  return Array::kDataOffset;
}

// Classes.

bool shouldBeInitialized(Thread& /*thread*/, Self /*self*/, Object* mirror) {
  return !classOfMirror(mirror)->isInitialized();
}

Result<void> ensureClassInitialized(Thread& thread, Self /*self*/, Object* mirror) {
  return initializeClass(thread, *classOfMirror(mirror));
}

Result<Object*> allocateInstance(Thread& thread, Self /*self*/, Object* mirror) {
  if (mirror == nullptr) return throwNullPointer(thread);
  Class& type = *classOfMirror(mirror);
  if (type.isPrimitive) return throwNew(thread, KnownClass::kInstantiationException);
  if (type.isArray() || type.isInterface() || type.isAbstract()) {
    return throwWithMessage(thread, KnownClass::kInstantiationException, type.externalName());
  }
  if (&type == known(KnownClass::kClass)) {
    return throwWithMessage(thread, KnownClass::kIllegalAccessException, type.externalName());
  }
  SIPHON_TRY(initializeClass(thread, type));
  return newInstance(thread, type);
}

Result<Object*> defineClassFromArray(Thread& thread, Self /*self*/, String* name, Array* array, int32_t start,
                                     int32_t length, Object* loader, Handle<> protectionDomain) {
  if (start < 0 || length < 0 || length > array->length() - start) {
    return throwNew(thread, KnownClass::kArrayIndexOutOfBoundsException);
  }
  const std::vector<uint8_t> bytes(array->data<uint8_t>() + start, array->data<uint8_t>() + start + length);
  std::string internalName = name != nullptr ? name->toModifiedUtf8() : "";
  std::ranges::replace(internalName, '.', '/');
  ClassDefinition definition;
  definition.bytes = bytes;
  definition.name = internalName;
  definition.protectionDomain = protectionDomain;
  return SIPHON_TRY(defineClass(thread, loaderOf(loader), definition))->mirror();
}

// Threads.

Result<void> throwException(Thread& thread, Self /*self*/, Object* exception) {
  return exception != nullptr ? throwObject(thread, exception) : throwNullPointer(thread);
}

Result<void> parkCurrent(Thread& thread, Self /*self*/, bool absolute, int64_t time) {
  park(thread, absolute, time);
  return obeyRequests(thread);
}

void unparkThread(Thread& /*thread*/, Self /*self*/, Object* javaThread) {
  if (Thread* target = javaThread != nullptr ? threadOf(javaThread) : nullptr) unpark(*target);
}

int32_t getLoadAverage(Thread& /*thread*/, Self /*self*/, Array* averages, int32_t count) {
  return getloadavg(averages->data<double>(), count);
}

bool isInScopedMethod(Thread& thread) {
  constexpr int kFramesToSearch = 10;  // The library's @Scoped methods promise to call no deeper.
  int depth = 0;
  bool found = false;
  forEachJavaFrame(thread, [&](const JavaFrame& frame) {
    found = frame.method->isScoped;
    return !found && ++depth < kFramesToSearch;
  });
  return found;
}

/// The scope already refuses new accesses. Waits until each thread has been seen outside one.
bool closeScope(Thread& thread) {
  std::vector<uint64_t> accessors;
  for (bool first = true; first || !accessors.empty(); first = false) {
    const std::vector<uint64_t> suspects = std::exchange(accessors, {});
    if (!first) {
      StateScope blocked(thread, ThreadState::kBlocked);
      sched_yield();
    }
    SafepointScope safepoint(thread, "CloseScope");
    forEachThread([&](Thread& each) {
      if ((first || std::ranges::count(suspects, each.id) > 0) && isInScopedMethod(each)) accessors.push_back(each.id);
    });
  }
  return true;
}

bool supportsLongCompareAndSet(Thread& /*thread*/) { return std::atomic<int64_t>::is_always_lock_free; }

/// The compiler makes no vector instructions, so the Vector API runs as plain Java.
int32_t maxLaneCount(Thread& /*thread*/) { return -1; }

#define SIPHON_PLACE "(Ljava/lang/Object;J"
#define SIPHON_OBJECT "Ljava/lang/Object;"
#define SIPHON_ACCESSORS(Name, letter, T, getter)                                      \
  {"get" Name, SIPHON_PLACE ")" letter, builtin<getter>},                              \
      {"get" Name "Volatile", SIPHON_PLACE ")" letter, builtin<getter>},               \
      {"put" Name, SIPHON_PLACE letter ")V", builtin<put<T, __ATOMIC_RELEASE>>}, {     \
    "put" Name "Volatile", SIPHON_PLACE letter ")V", builtin<put<T, __ATOMIC_SEQ_CST>> \
  }

constexpr BuiltinNative kUnsafe[] = {
    {"registerNatives", "()V", doNothing},
    SIPHON_ACCESSORS("Boolean", "Z", bool, getBoolean),
    SIPHON_ACCESSORS("Byte", "B", int8_t, get<int8_t>),
    SIPHON_ACCESSORS("Short", "S", int16_t, get<int16_t>),
    SIPHON_ACCESSORS("Char", "C", char16_t, get<char16_t>),
    SIPHON_ACCESSORS("Int", "I", int32_t, get<int32_t>),
    SIPHON_ACCESSORS("Long", "J", int64_t, get<int64_t>),
    SIPHON_ACCESSORS("Float", "F", int32_t, get<int32_t>),
    SIPHON_ACCESSORS("Double", "D", int64_t, get<int64_t>),
    {"getReference", SIPHON_PLACE ")" SIPHON_OBJECT, builtin<getReference>},
    {"getReferenceVolatile", SIPHON_PLACE ")" SIPHON_OBJECT, builtin<getReference>},
    {"putReference", SIPHON_PLACE SIPHON_OBJECT ")V", builtin<putReference>},
    {"putReferenceVolatile", SIPHON_PLACE SIPHON_OBJECT ")V", builtin<putReferenceVolatile>},
    {"getUncompressedObject", "(J)" SIPHON_OBJECT, builtin<getUncompressedObject>},

    {"compareAndSetInt", SIPHON_PLACE "II)Z", builtin<compareAndSet<int32_t>>},
    {"compareAndSetLong", SIPHON_PLACE "JJ)Z", builtin<compareAndSet<int64_t>>},
    {"compareAndSetReference", SIPHON_PLACE SIPHON_OBJECT SIPHON_OBJECT ")Z", builtin<compareAndSetReference>},
    {"compareAndExchangeInt", SIPHON_PLACE "II)I", builtin<compareAndExchange<int32_t>>},
    {"compareAndExchangeLong", SIPHON_PLACE "JJ)J", builtin<compareAndExchange<int64_t>>},
    {"compareAndExchangeReference", SIPHON_PLACE SIPHON_OBJECT SIPHON_OBJECT ")" SIPHON_OBJECT,
     builtin<compareAndExchangeReference>},
    {"loadFence", "()V", builtin<loadFence>},
    {"storeFence", "()V", builtin<storeFence>},
    {"fullFence", "()V", builtin<fullFence>},

    {"allocateMemory0", "(J)J", builtin<allocateMemory>},
    {"reallocateMemory0", "(JJ)J", builtin<reallocateMemory>},
    {"freeMemory0", "(J)V", builtin<freeMemory>},
    {"setMemory0", SIPHON_PLACE "JB)V", builtin<setMemory>},
    {"copyMemory0", SIPHON_PLACE SIPHON_OBJECT "JJ)V", builtin<copyMemory>},
    {"copySwapMemory0", SIPHON_PLACE SIPHON_OBJECT "JJJ)V", builtin<copySwapMemory>},

    {"objectFieldOffset0", "(Ljava/lang/reflect/Field;)J", builtin<fieldOffset<false>>},
    {"objectFieldOffset1", "(Ljava/lang/Class;Ljava/lang/String;)J", builtin<namedFieldOffset>},
    {"staticFieldOffset0", "(Ljava/lang/reflect/Field;)J", builtin<fieldOffset<true>>},
    {"staticFieldBase0", "(Ljava/lang/reflect/Field;)" SIPHON_OBJECT, builtin<staticFieldBase>},
    {"arrayBaseOffset0", "(Ljava/lang/Class;)I", builtin<arrayBaseOffset>},
    {"arrayIndexScale0", "(Ljava/lang/Class;)I", builtin<arrayIndexScale>},

    {"shouldBeInitialized0", "(Ljava/lang/Class;)Z", builtin<shouldBeInitialized>},
    {"ensureClassInitialized0", "(Ljava/lang/Class;)V", builtin<ensureClassInitialized>},
    {"allocateInstance", "(Ljava/lang/Class;)" SIPHON_OBJECT, builtin<allocateInstance>},
    {"defineClass0", "(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)Ljava/lang/Class;",
     builtin<defineClassFromArray>},

    {"throwException", "(Ljava/lang/Throwable;)V", builtin<throwException>},
    {"park", "(ZJ)V", builtin<parkCurrent>},
    {"unpark", "(" SIPHON_OBJECT ")V", builtin<unparkThread>},
    {"getLoadAverage0", "([DI)I", builtin<getLoadAverage>},
};

constexpr BuiltinNative kScopedMemoryAccess[] = {
    {"registerNatives", "()V", doNothing},
    {"closeScope0",
     "(Ljdk/internal/misc/ScopedMemoryAccess$Scope;Ljdk/internal/misc/ScopedMemoryAccess$Scope$ScopedAccessError;)Z",
     builtin<closeScope>},
};

constexpr BuiltinNative kVectorSupport[] = {
    {"registerNatives", "()I", doNothing},
    {"getMaxLaneCount", "(Ljava/lang/Class;)I", builtin<maxLaneCount>},
};

constexpr BuiltinNative kAtomicLong[] = {{"VMSupportsCS8", "()Z", builtin<supportsLongCompareAndSet>}};

constexpr BuiltinClass kClasses[] = {{"jdk/internal/misc/Unsafe", kUnsafe},
                                     {"jdk/internal/misc/ScopedMemoryAccess", kScopedMemoryAccess},
                                     {"jdk/internal/vm/vector/VectorSupport", kVectorSupport},
                                     {"java/util/concurrent/atomic/AtomicLong", kAtomicLong}};

}  // namespace

std::span<const BuiltinClass> unsafeBuiltins() { return kClasses; }

SIPHON_EXPORT jboolean JVM_SupportsCX8() { return std::atomic<int64_t>::is_always_lock_free; }

}  // namespace siphon
