#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

#include "vm/base/result.h"
#include "vm/object/class.h"
#include "vm/thread/thread.h"

// Classes and fields of the class library that only one file of the VM needs, found by name at first use:
//
//   constinit LibraryField slotField("java/lang/reflect/Method", "slot");
//   int32_t slot = slotField.get<int32_t>(method);
//
// What several layers or generated code need is in object/known.h.
namespace siphon {

class LibraryClass {
 public:
  constexpr explicit LibraryClass(std::string_view name) : name_(name) {}

  /// Has the boot loader load it.
  Result<Class*> load(Thread& thread);
  Result<Class*> initialize(Thread& thread);
  /// Initialises the class, and runs no constructor.
  Result<Object*> allocate(Thread& thread);

 private:
  std::string_view name_;
  std::atomic<Class*> type_ = nullptr;
};

/// An instance field. Nothing here loads or collects; a field that the library lacks is a fatal error.
class LibraryField {
 public:
  constexpr LibraryField(std::string_view owner, std::string_view name) : owner_(owner), name_(name) {}

  /// `type` is the owner or a subclass of it.
  uint32_t offsetIn(const Class& type) {
    const uint32_t offset = offset_.load(std::memory_order_relaxed);
    return offset != 0 ? offset : find(type);
  }
  template <typename T>
  T get(const Object* object) {
    return object->get<T>(offsetIn(*object->type()));
  }
  template <typename T>
  void set(Object* object, T value) {
    object->set<T>(offsetIn(*object->type()), value);
  }
  template <typename T = Object>
  T* getObject(const Object* object) {
    return object->getObject<T>(offsetIn(*object->type()));
  }
  void setObject(Object* object, const Object* value) { object->setObject(offsetIn(*object->type()), value); }
  /// Reads the handle after `value` has been computed, so `value` may be a call that allocates.
  void setObject(Handle<> object, const Object* value) { setObject(object.get(), value); }

 private:
  uint32_t find(const Class& type);

  std::string_view owner_;
  std::string_view name_;
  std::atomic<uint32_t> offset_ = 0;
};

}  // namespace siphon
