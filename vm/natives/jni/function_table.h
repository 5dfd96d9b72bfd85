#pragma once

#include <jni.h>

#include <cstring>
#include <type_traits>

#include "vm/natives/jni_entry.h"
#include "vm/thread/safepoint.h"

// The JNI function table, one file for each topic. A jobject is the address of a root slot, a jmethodID is a Method*,
// and a jfieldID is a Field*. The functions that JNI repeats for each type are templates, whose arguments are deduced
// from the slot of the table that they are assigned to.
namespace siphon {

/// Runs `read`, which loads one primitive value through a handle. Entering the running state costs several times as
/// much, so it first tries without. If objects moved meanwhile it has read rubbish, but the heap is never unmapped.
template <typename Read>
auto readFromHeap(JNIEnv* env, Read read) {
  const uint32_t epoch = safepointEpoch();
  const auto value = read();
  std::atomic_signal_fence(std::memory_order_seq_cst);  // x86-64 keeps loads in order by itself.
  if (epoch % 2 == 0 && safepointEpoch() == epoch) [[likely]]
    return value;
  const RunningScope running(env);
  return read();
}

using JniTable = JNINativeInterface_;

void addArrayFunctions(JniTable& table);
void addCallFunctions(JniTable& table);
/// With method and field ids, and the registration of natives.
void addClassFunctions(JniTable& table);
void addFieldFunctions(JniTable& table);
/// With references, exceptions, monitors and direct buffers.
void addObjectFunctions(JniTable& table);
void addStringFunctions(JniTable& table);

inline Method& methodOf(jmethodID id) { return *reinterpret_cast<Method*>(id); }
inline Field& fieldOf(jfieldID id) { return *reinterpret_cast<Field*>(id); }

/// All members of a jvalue start at its lowest byte, as the types of a Value do.
template <typename T>
T memberOf([[maybe_unused]] jvalue value) {
  if constexpr (!std::is_void_v<T>) {
    T member;
    std::memcpy(&member, &value, sizeof(T));
    return member;
  }
}

/// A primitive value from C code, as a slot. Reads only the member of that type.
Value fromJniPrimitive(BasicType type, const jvalue& value);

/// Says in `isCopy`, which may be null, whether a function's result is a copy.
inline void reportCopy(jboolean* isCopy, bool copied) {
  if (isCopy != nullptr) *isCopy = copied;
}

/// A java.nio.ByteBuffer over memory outside the heap.
Result<Object*> newDirectBuffer(Thread& thread, const void* address, int64_t capacity);

}  // namespace siphon
