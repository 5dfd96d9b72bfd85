// Names and descriptors (JVMS 4.2, 4.3). Only the `isValid` functions expect malformed input.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

// X(name, newarray code, descriptor character, Java name, size in bytes, stack slots)
#define SIPHON_PRIMITIVE_TYPES(X)     \
  X(Boolean, 4, 'Z', "boolean", 1, 1) \
  X(Char, 5, 'C', "char", 2, 1)       \
  X(Float, 6, 'F', "float", 4, 1)     \
  X(Double, 7, 'D', "double", 8, 2)   \
  X(Byte, 8, 'B', "byte", 1, 1)       \
  X(Short, 9, 'S', "short", 2, 1)     \
  X(Int, 10, 'I', "int", 4, 1)        \
  X(Long, 11, 'J', "long", 8, 2)
#define SIPHON_BASIC_TYPES(X)           \
  SIPHON_PRIMITIVE_TYPES(X)             \
  X(Reference, 12, 'L', "object", 4, 1) \
  X(Void, 14, 'V', "void", 0, 0)

namespace siphon::classfile {

enum class BasicType : uint8_t {
  kInvalid = 0,
#define SIPHON_BASIC_TYPE_ENUM(name, code, ...) k##name = (code),
  SIPHON_BASIC_TYPES(SIPHON_BASIC_TYPE_ENUM)
#undef SIPHON_BASIC_TYPE_ENUM
};

struct BasicTypeInfo {
  char descriptor = 0;
  uint8_t size = 0;
  uint8_t slots = 0;
  const char* javaName = "";
};

constexpr BasicTypeInfo basicTypeInfo(BasicType type) {
  switch (type) {
#define SIPHON_BASIC_TYPE_INFO(name, code, letter, javaName, size, slots) \
  case BasicType::k##name:                                                \
    return {letter, size, slots, javaName};
    SIPHON_BASIC_TYPES(SIPHON_BASIC_TYPE_INFO)
#undef SIPHON_BASIC_TYPE_INFO
    default:
      return {};
  }
}

/// The type of a descriptor that starts with `letter`. Arrays are kReference.
constexpr BasicType basicTypeOf(char letter) {
  switch (letter) {
#define SIPHON_BASIC_TYPE_CASE(name, code, letter, ...) \
  case letter:                                          \
    return BasicType::k##name;
    SIPHON_BASIC_TYPES(SIPHON_BASIC_TYPE_CASE)
#undef SIPHON_BASIC_TYPE_CASE
    default:
      return letter == '[' ? BasicType::kReference : BasicType::kInvalid;
  }
}
constexpr BasicType basicTypeOf(std::string_view fieldDescriptor) { return basicTypeOf(fieldDescriptor.front()); }

/// In a field or an array element, where a reference takes 4.
constexpr int sizeInBytes(BasicType type) { return basicTypeInfo(type).size; }
constexpr int sizeShift(BasicType type) { return std::countr_zero(static_cast<unsigned>(sizeInBytes(type))); }
constexpr int slotCount(BasicType type) { return basicTypeInfo(type).slots; }
constexpr char descriptorChar(BasicType type) { return basicTypeInfo(type).descriptor; }
constexpr std::string_view javaName(BasicType type) { return basicTypeInfo(type).javaName; }
constexpr bool isPrimitive(BasicType type) { return type >= BasicType::kBoolean && type <= BasicType::kLong; }
constexpr bool isFloating(BasicType type) { return type == BasicType::kFloat || type == BasicType::kDouble; }
/// The type on the operand stack: boolean, byte, char and short widen to int.
constexpr BasicType stackType(BasicType type) {
  return isPrimitive(type) && sizeInBytes(type) < 4 ? BasicType::kInt : type;
}

/// The length of the field descriptor with which `text` starts.
constexpr size_t fieldDescriptorLength(std::string_view text) {
  size_t last = 0;
  while (text[last] == '[') last++;
  return (text[last] == 'L' ? text.find(';', last) : last) + 1;
}

/// "Ljava/lang/String;" gives "java/lang/String"; an array's descriptor is its class name already.
constexpr std::string_view classNameOf(std::string_view descriptor) {
  return descriptor.front() == 'L' ? descriptor.substr(1, descriptor.size() - 2) : descriptor;
}

/// "java/lang/String" gives "java/lang"; empty for the unnamed package.
constexpr std::string_view packageOf(std::string_view className) {
  const size_t slash = className.rfind('/');
  return className.substr(0, slash == std::string_view::npos ? 0 : slash);
}

struct TypeDescriptor {
  BasicType type = BasicType::kInvalid;
  std::string_view text;
};

/// Iterates over the parameters:  for (auto [type, text] : MethodDescriptor("(I[J)V")) ...
class MethodDescriptor {
 public:
  class Iterator {
   public:
    constexpr explicit Iterator(std::string_view rest) : rest_(rest) { ++*this; }
    constexpr TypeDescriptor operator*() const { return {basicTypeOf(rest_), rest_.substr(0, length_)}; }
    constexpr Iterator& operator++() {
      rest_.remove_prefix(length_);
      length_ = fieldDescriptorLength(rest_);
      return *this;
    }
    constexpr bool operator==(std::nullptr_t) const { return rest_.front() == ')'; }
    /// Once the iterator is at the end: the return type.
    constexpr TypeDescriptor result() const { return {basicTypeOf(rest_[1]), rest_.substr(1)}; }

   private:
    std::string_view rest_;
    size_t length_ = 1;
  };

  constexpr explicit MethodDescriptor(std::string_view text) : text_(text) {}

  constexpr Iterator begin() const { return Iterator(text_); }
  constexpr std::nullptr_t end() const { return nullptr; }

  TypeDescriptor result() const;
  BasicType returnType() const { return result().type; }
  int parameterCount() const;
  /// Without a receiver; long and double count twice.
  int parameterSlots() const;

 private:
  std::string_view text_;
};

/// A field or local variable name: not empty, and none of `.;[/`.
bool isValidUnqualifiedName(std::string_view name);
/// Also without `<>`, unless it is <init> or <clinit>.
bool isValidMethodName(std::string_view name);
/// A class name in internal form, not an array.
bool isValidClassName(std::string_view name);
bool isValidFieldDescriptor(std::string_view descriptor);
/// Does not check the limit of 255 slots.
bool isValidMethodDescriptor(std::string_view descriptor);

/// "java/lang/String" gives "java.lang.String", and "[Ljava/lang/String;" what Class.getName does.
std::string dottedName(std::string_view className);
/// "[Ljava/lang/String;" gives "java.lang.String[]", and "I" gives "int".
std::string externalTypeName(std::string_view descriptor);
/// As externalTypeName, for the name in a Class constant.
std::string externalClassName(std::string_view className);
/// "(I[J)V" gives "int, long[]".
std::string externalParameters(std::string_view methodDescriptor);
/// As in linkage errors: "void java.lang.Object.wait(long, int)".
std::string externalMethodName(std::string_view className, std::string_view name, std::string_view descriptor);

}  // namespace siphon::classfile
