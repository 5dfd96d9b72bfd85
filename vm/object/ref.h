#pragma once

#include <bit>
#include <cstdint>

#include "formats/classfile/descriptor.h"
#include "vm/base/function_ref.h"

namespace siphon {

using classfile::BasicType;

class Object;

inline constexpr int kRefShift = 3;
inline constexpr size_t kObjectAlignment = 1 << kRefShift;

/// A reference as it is stored: the object's address shifted right by 3. It has this one form in the heap, in
/// roots, in frames and in the registers of generated code, which addresses a field as [ref * 8 + offset].
struct Ref {
  uint32_t bits = 0;

  static Ref to(const Object* object) {
    return {static_cast<uint32_t>(reinterpret_cast<uintptr_t>(object) >> kRefShift)};
  }
  Object* get() const { return reinterpret_cast<Object*>(uintptr_t{bits} << kRefShift); }
  bool isNull() const { return bits == 0; }
  bool operator==(const Ref&) const = default;
};

/// Is given each root slot, and may update it. The slot may hold null, and may be unaligned if it is in code.
using RootVisitor = FunctionRef<void(Ref*)>;
/// Is given each non-null weak slot. Updates it and returns true if its object is alive; otherwise returns false.
using WeakVisitor = FunctionRef<bool(Ref*)>;

/// One JVM slot: a local, an operand, an argument or a result.
///
/// An int, float or reference is zero-extended to 64 bits; boolean, byte, char and short are ints. A long or double
/// takes two slots, and is whole in the first.
struct Value {
  uint64_t bits = 0;

  static Value ofInt(int32_t value) { return {static_cast<uint32_t>(value)}; }
  static Value ofLong(int64_t value) { return {static_cast<uint64_t>(value)}; }
  static Value ofFloat(float value) { return {std::bit_cast<uint32_t>(value)}; }
  static Value ofDouble(double value) { return {std::bit_cast<uint64_t>(value)}; }
  static Value ofObject(const Object* object) { return {Ref::to(object).bits}; }

  int32_t asInt() const { return static_cast<int32_t>(bits); }
  int64_t asLong() const { return static_cast<int64_t>(bits); }
  float asFloat() const { return std::bit_cast<float>(static_cast<uint32_t>(bits)); }
  double asDouble() const { return std::bit_cast<double>(bits); }
  Object* asObject() const { return Ref{static_cast<uint32_t>(bits)}.get(); }
  /// The slot as a root, if it holds a reference.
  Ref* refSlot() { return reinterpret_cast<Ref*>(&bits); }
};

}  // namespace siphon
