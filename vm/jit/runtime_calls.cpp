#include "vm/jit/runtime_calls.h"

#include <algorithm>
#include <array>

#include "vm/heap/heap.h"
#include "vm/jit/policy.h"
#include "vm/object/mirror.h"
#include "vm/runtime/allocation.h"
#include "vm/runtime/loader/class_loading.h"
#include "vm/runtime/resolution.h"
#include "vm/runtime/thread_control.h"
#include "vm/thread/monitor.h"

namespace siphon::jit::runtime {
namespace {

template <typename T>
T& metadata(Value address) {
  return *Compact<T>::fromAddress(address.asInt());
}

Value fresh(Object* object) {
  if (object != nullptr && !Heap::isYoung(object)) {
    size_t size = std::min(objectSize(object, *object->type()), kSmallObjectSize);
    barrier::slotsWritten(object->addressAt<Ref>(0), size / sizeof(Ref));
  }
  return Value::ofObject(object);
}

}  // namespace

Value poll(Thread& thread, Value /*unused*/, Value /*unused*/, Value /*unused*/) {
  pollAndObey(thread);
  return {};
}

Value lock(Thread& thread, Value object, Value /*unused*/, Value /*unused*/) {
  HandleScope scope(thread);
  monitorEnter(thread, thread.handle(object.asObject()));
  return {};
}

Value unlock(Thread& thread, Value object, Value /*unused*/, Value /*unused*/) {
  monitorExit(thread, object.asObject());
  return {};
}

Value newInstance(Thread& thread, Value type, Value /*unused*/, Value /*unused*/) {
  HandleScope scope(thread);
  return fresh(siphon::newInstance(thread, metadata<Class>(type)).valueOrDefault());
}

Value newArray(Thread& thread, Value type, Value length, Value /*unused*/) {
  HandleScope scope(thread);
  return fresh(siphon::newArray(thread, metadata<Class>(type), length.asInt()).valueOrDefault());
}

Value newArrayToFill(Thread& thread, Value type, Value length, Value filled) {
  HandleScope scope(thread);
  const int32_t count = filled.asInt() <= length.asInt() ? std::max(filled.asInt(), 0) : 0;
  return Value::ofObject(siphon::newArray(thread, metadata<Class>(type), length.asInt(), count).valueOrDefault());
}

Value newMultiArray(Thread& thread, Value type, Value lengths, Value /*unused*/) {
  HandleScope scope(thread);
  const auto* array = static_cast<Array*>(lengths.asObject());
  // The list may move.
  std::array<int32_t, UINT8_MAX> copy;
  std::copy_n(array->data<int32_t>(), array->length(), copy.begin());
  std::span given(copy.data(), array->length());
  return Value::ofObject(siphon::newMultiArray(thread, metadata<Class>(type), given).valueOrDefault());
}

Value initializeClass(Thread& thread, Value type, Value /*unused*/, Value /*unused*/) {
  HandleScope scope(thread);
  static_cast<void>(siphon::initializeClass(thread, metadata<Class>(type)));
  return {};
}

Value linkSite(Thread& thread, Value method, Value bci, Value /*unused*/) {
  HandleScope scope(thread);
  const auto& firstWord = metadata<Method>(method).profile->site<uint32_t>(bci.asInt());
  if (firstWord != 0) {
    noteSlowPath(*CompiledMethod::containing(*thread.anchor.returnSlot));
  } else if (!siphon::linkSite(thread, metadata<Method>(method), bci.asInt()).ok()) {
    return {};
  }
  return {firstWord};
}

Value linkField(Thread& thread, Value method, Value bci, Value /*unused*/) {
  if (linkSite(thread, method, bci, {}).bits == 0) return {};
  Field* field = metadata<Method>(method).profile->site<FieldSite>(bci.asInt()).field;
  if (field->isStatic()) initializeClass(thread, {field->holder.address()}, {}, {});
  return {compactAddress(field)};
}

Value linkClass(Thread& thread, Value method, Value bci, Value tested) {
  return tested.bits != 0 ? linkSite(thread, method, bci, {}) : Value{compactAddress(known(KnownClass::kObject))};
}

}  // namespace siphon::jit::runtime
