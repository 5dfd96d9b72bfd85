// The constant pool (JVMS 4.4), read in place.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include "formats/classfile/bytes.h"

namespace siphon::classfile {

enum class Tag : uint8_t {
  kInvalid = 0,  ///< Index 0, the slot after a long or double, or an index past the end.
  kUtf8 = 1,
  kInteger = 3,
  kFloat = 4,
  kLong = 5,
  kDouble = 6,
  kClass = 7,
  kString = 8,
  kFieldref = 9,
  kMethodref = 10,
  kInterfaceMethodref = 11,
  kNameAndType = 12,
  kMethodHandle = 15,
  kMethodType = 16,
  kDynamic = 17,
  kInvokeDynamic = 18,
  kModule = 19,
  kPackage = 20,
};

/// What a method handle does (JVMS 5.4.3.5).
enum class ReferenceKind : uint8_t {
  kGetField = 1,
  kGetStatic,
  kPutField,
  kPutStatic,
  kInvokeVirtual,
  kInvokeStatic,
  kInvokeSpecial,
  kNewInvokeSpecial,
  kInvokeInterface,
};

struct NameAndType {
  std::string_view name;
  std::string_view descriptor;
  uint16_t nameIndex;
  uint16_t descriptorIndex;
};

/// A Fieldref, Methodref or InterfaceMethodref.
struct MemberRef : NameAndType {
  uint16_t classIndex;
  std::string_view className;
};

struct MethodHandleRef {
  ReferenceKind kind;
  uint16_t memberIndex;
};

/// A Dynamic or InvokeDynamic.
struct DynamicRef : NameAndType {
  uint16_t bootstrapIndex;  ///< Into the BootstrapMethods attribute.
};

/// Owns nothing. `tag` takes any index; every other accessor expects an entry of its kind whose own references are
/// sound, as they are after the format check.
class ConstantPoolView {
 public:
  ConstantPoolView() = default;
  /// `offsets[i]` is where entry i's tag lies in `classBytes`, or 0 if there is no such entry.
  ConstantPoolView(const uint8_t* classBytes, const uint32_t* offsets, uint32_t count)
      : bytes_(classBytes), offsets_(offsets), count_(count) {}

  const uint8_t* classBytes() const { return bytes_; }
  const uint32_t* offsets() const { return offsets_; }
  /// constant_pool_count: one more than the last index.
  uint32_t count() const { return count_; }

  Tag tag(uint32_t index) const {
    return index < count_ && offsets_[index] != 0 ? static_cast<Tag>(bytes_[offsets_[index]]) : Tag::kInvalid;
  }

  /// Modified UTF-8, with no terminator.
  std::string_view utf8(uint32_t index) const {
    return {reinterpret_cast<const char*>(body(index) + 2), readU2(body(index))};
  }
  int32_t intValue(uint32_t index) const { return readS4(body(index)); }
  float floatValue(uint32_t index) const { return std::bit_cast<float>(readU4(body(index))); }
  int64_t longValue(uint32_t index) const { return static_cast<int64_t>(readU8(body(index))); }
  double doubleValue(uint32_t index) const { return std::bit_cast<double>(readU8(body(index))); }

  /// The first u2 of an entry: the Utf8 of a Class, String, MethodType, Module or Package; the class of a member;
  /// the name of a NameAndType; the bootstrap method of a dynamic entry.
  uint16_t firstIndex(uint32_t index) const { return readU2(body(index)); }
  /// The second u2: the NameAndType of a member or dynamic entry; the descriptor of a NameAndType.
  uint16_t secondIndex(uint32_t index) const { return readU2(body(index) + 2); }

  std::string_view className(uint32_t index) const { return utf8(firstIndex(index)); }
  std::string_view string(uint32_t index) const { return utf8(firstIndex(index)); }
  std::string_view methodType(uint32_t index) const { return utf8(firstIndex(index)); }
  NameAndType nameAndType(uint32_t index) const {
    return {utf8(firstIndex(index)), utf8(secondIndex(index)), firstIndex(index), secondIndex(index)};
  }
  MemberRef memberRef(uint32_t index) const {
    return {nameAndType(secondIndex(index)), firstIndex(index), className(firstIndex(index))};
  }
  DynamicRef dynamic(uint32_t index) const { return {nameAndType(secondIndex(index)), firstIndex(index)}; }
  /// The descriptor of a member or dynamic entry.
  std::string_view descriptorOf(uint32_t index) const { return utf8(secondIndex(secondIndex(index))); }
  MethodHandleRef methodHandle(uint32_t index) const {
    return {static_cast<ReferenceKind>(*body(index)), readU2(body(index) + 1)};
  }

 private:
  const uint8_t* body(uint32_t index) const { return bytes_ + offsets_[index] + 1; }

  const uint8_t* bytes_ = nullptr;
  const uint32_t* offsets_ = nullptr;
  uint32_t count_ = 0;
};

}  // namespace siphon::classfile
