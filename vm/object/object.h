#pragma once

#include <cstddef>
#include <cstdint>

#include "vm/base/address_space.h"
#include "vm/object/barrier.h"
#include "vm/object/ref.h"

namespace siphon {

struct Class;

/// The second half of an object's header. A new object's is zero.
namespace mark {
inline constexpr uint32_t kLockMask = 0b11;
inline constexpr uint32_t kUnlocked = 0b00;
inline constexpr uint32_t kLocked = 0b01;
inline constexpr uint32_t kContended = 0b11;  // Locked, and its release has to wake a thread.
inline constexpr uint32_t kForwarded = 0b10;  // During a young collection: the class half holds the new Ref.
inline constexpr uint32_t kSelfForwarded = 1 << 2;
inline constexpr int kAgeShift = 3;
inline constexpr uint32_t kAgeMask = 0xF << kAgeShift;
inline constexpr int kHashShift = 7;  // The top 25 bits; 0 until the identity hash is asked for.
}  // namespace mark

/// A heap object. A raw pointer to one is good until the next call that can allocate, block or run Java code;
/// whatever is needed after that lives in a Handle.
class Object {
 public:
  static constexpr int kClassOffset = 0;
  static constexpr int kMarkOffset = 4;
  static constexpr int kHeaderSize = 8;

  Class* type() const { return class_; }

  template <typename T>
  T* addressAt(size_t offset) const {
    return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(this) + offset);
  }
  template <typename T>
  T get(size_t offset) const {
    return *addressAt<T>(offset);
  }
  template <typename T>
  void set(size_t offset, T value) {
    *addressAt<T>(offset) = value;
  }
  template <typename T = Object>
  T* getObject(size_t offset) const {
    return static_cast<T*>(barrier::load(addressAt<Ref>(offset)));
  }
  void setObject(size_t offset, const Object* value) { barrier::store(addressAt<Ref>(offset), value); }

  /// A field or element of any type, as a slot. Stores narrow the value as the bytecodes do.
  Value getValue(size_t offset, BasicType type) const;
  void setValue(size_t offset, BasicType type, Value value);

  /// For atomic access.
  uint32_t* markAddress() const { return addressAt<uint32_t>(kMarkOffset); }

 private:
  Compact<Class> class_;
  [[maybe_unused]] uint32_t mark_;
};

class Array : public Object {
 public:
  static constexpr int kLengthOffset = 8;
  static constexpr int kDataOffset = 16;
  static constexpr int32_t kMaxLength = INT32_MAX - 2;

  int32_t length() const { return get<int32_t>(kLengthOffset); }
  template <typename T>
  T* data() const {
    return addressAt<T>(kDataOffset);
  }
  static constexpr size_t sizeFor(size_t length, int elementShift) {
    return alignUp(kDataOffset + (length << elementShift), kObjectAlignment);
  }
};

class ObjectArray : public Array {
 public:
  template <typename T = Object>
  T* at(int32_t index) const {
    return static_cast<T*>(barrier::load(data<Ref>() + index));
  }
  /// Makes no store check.
  void put(int32_t index, const Object* value) { barrier::store(data<Ref>() + index, value); }
};

}  // namespace siphon
