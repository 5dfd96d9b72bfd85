// Get<Type>Field and Set<Type>Field, for instance and static fields.
#include <atomic>

#include "vm/natives/jni/function_table.h"
#include "vm/runtime/deferred_messages.h"
#include "vm/runtime/patched_finals.h"

namespace siphon {
namespace {

Object* storageOf(const Field& field, jobject object) {
  return field.isStatic() ? field.holder->mirror() : handleOf(object).get();
}

template <typename T, typename Subject>
T getField(JNIEnv* env, Subject subject, jfieldID id) {
  const Field& field = fieldOf(id);
  if constexpr (std::is_same_v<T, jobject>) {
    const RunningScope running(env);
    if (deferred_messages::isMessage(field) && !deferred_messages::complete(running.thread, handleOf(subject)).ok())
      return nullptr;
    return newLocalRef(running.thread, storageOf(field, subject)->getObject(field.offset));
  } else {
    return readFromHeap(env, [&] { return storageOf(field, subject)->template get<T>(field.offset); });
  }
}

template <typename T, typename Subject>
void setField(JNIEnv* env, Subject subject, jfieldID id, T value) {
  const RunningScope running(env);
  const Field& field = fieldOf(id);
  if constexpr (std::is_same_v<Subject, jclass>) noteMayBePatched(running.thread, field);
  Object* storage = storageOf(field, subject);
  if constexpr (std::is_same_v<T, jobject>) {
    storage->setObject(field.offset, handleOf(value).get());
  } else if constexpr (std::is_same_v<T, jboolean>) {
    storage->set<T>(field.offset, value & 1);
  } else {
    storage->set<T>(field.offset, value);
  }
  if (field.isVolatile()) std::atomic_thread_fence(std::memory_order_seq_cst);
}

}  // namespace

void addFieldFunctions(JniTable& table) {
#define SIPHON_ADD_ACCESSORS(name, ...)    \
  table.Get##name##Field = getField;       \
  table.Set##name##Field = setField;       \
  table.GetStatic##name##Field = getField; \
  table.SetStatic##name##Field = setField;
  SIPHON_PRIMITIVE_TYPES(SIPHON_ADD_ACCESSORS)
  SIPHON_ADD_ACCESSORS(Object)
#undef SIPHON_ADD_ACCESSORS
}

}  // namespace siphon
