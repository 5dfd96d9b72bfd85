// The verifier's types (JVMS 4.10.1.2), and what it knows about the classes that they name.
#pragma once

#include <cstdint>
#include <forward_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/classfile/descriptor.h"
#include "formats/classfile/verifier/verifier.h"

namespace siphon::classfile::verifier {

/// The type of one slot. Equal types have equal bits.
class Type {
 public:
  enum class Kind : uint8_t {
    kTop,
    kLong,
    kLongHigh,  ///< The second slot.
    kDouble,
    kDoubleHigh,
    kInt,
    kFloat,
    kNull,
    kUninitializedThis,
    kUninitialized,
    kNamed,  ///< A class or an array.
    // What an instruction may ask for; no slot has these.
    kAnyReference,
    kAnyOneSlot,
    kAnyTwoSlot,
  };

  constexpr Type() = default;
  /// The payload of kUninitialized is the bci of its `new`; that of kNamed is the number of its name.
  constexpr explicit Type(Kind kind, uint32_t payload = 0) : bits_(payload << 8 | static_cast<uint8_t>(kind)) {}

  constexpr Kind kind() const { return static_cast<Kind>(bits_ & 0xff); }
  constexpr uint32_t payload() const { return bits_ >> 8; }
  constexpr bool operator==(const Type&) const = default;

  constexpr bool isOneSlot() const { return kind() >= Kind::kInt; }
  constexpr bool isReference() const { return kind() >= Kind::kNull; }
  constexpr bool isLowHalf() const { return kind() == Kind::kLong || kind() == Kind::kDouble; }
  constexpr bool isHighHalf() const { return kind() == Kind::kLongHigh || kind() == Kind::kDoubleHigh; }
  constexpr Type highHalf() const { return Type(kind() == Kind::kLong ? Kind::kLongHigh : Kind::kDoubleHigh); }

 private:
  uint32_t bits_ = 0;
};

inline constexpr Type kTop{Type::Kind::kTop};
inline constexpr Type kInt{Type::Kind::kInt};
inline constexpr Type kFloat{Type::Kind::kFloat};
inline constexpr Type kLong{Type::Kind::kLong};
inline constexpr Type kDouble{Type::Kind::kDouble};
inline constexpr Type kNull{Type::Kind::kNull};
inline constexpr Type kUninitializedThis{Type::Kind::kUninitializedThis};
inline constexpr Type kAnyReference{Type::Kind::kAnyReference};
inline constexpr Type kAnyOneSlot{Type::Kind::kAnyOneSlot};
inline constexpr Type kAnyTwoSlot{Type::Kind::kAnyTwoSlot};
// TypeSystem numbers these names first.
inline constexpr Type kObject{Type::Kind::kNamed, 0};
inline constexpr Type kThrowable{Type::Kind::kNamed, 1};

/// The type that a value has on the stack: kAnyReference for a reference, and kTop for void.
constexpr Type typeOf(BasicType type) {
  switch (stackType(type)) {
    case BasicType::kInt:
      return kInt;
    case BasicType::kLong:
      return kLong;
    case BasicType::kFloat:
      return kFloat;
    case BasicType::kDouble:
      return kDouble;
    case BasicType::kReference:
      return kAnyReference;
    default:
      return kTop;
  }
}

struct Signature {
  std::span<const Type> parameters;  ///< One for each slot. Valid until the next signature is asked for.
  Type result;                       ///< kTop for void.
};

/// Serves all the methods of one class, so that each name is hashed, each descriptor parsed and each class loaded once.
class TypeSystem {
 public:
  TypeSystem(const ClassFile& file, ClassHierarchy& hierarchy);

  Type current() const { return current_; }
  Type named(std::string_view name);
  Type ofClassConstant(uint16_t index);
  /// Both take the index of a Utf8 constant.
  Type ofFieldDescriptor(uint16_t index);
  Signature ofMethodDescriptor(uint16_t index);

  /// Empty unless the type is named.
  std::string_view nameOf(Type type) const {
    return type.kind() == Type::Kind::kNamed ? names_[type.payload()].text : std::string_view();
  }
  bool isArray(Type type) const { return nameOf(type).starts_with('['); }
  Type componentOf(Type array) { return ofDescriptor(nameOf(array).substr(1)); }
  Type arrayOf(std::string_view componentDescriptor);
  Type arrayOf(Type reference);
  std::string describe(Type type) const;

  /// May load classes. As the JVMS says, any class is assignable to any interface.
  bool isAssignable(Type from, Type to) { return from == to || to == kTop || isAssignableSlowly(from, to); }
  /// The check of JVMS 4.10.1.8: whether the current class may use the member through `receiver`.
  bool passesProtectedCheck(const MemberRef& member, Type receiver);

  /// Once a load has failed, no other is tried, and the answers above mean nothing.
  bool loadFailed() const { return loadFailed_; }

 private:
  using ClassRef = ClassHierarchy::ClassRef;

  struct Name {
    std::string_view text;
    ClassRef loaded = nullptr;
  };

  /// What has been worked out about one constant.
  struct Parsed {
    Type type;  ///< Of a class or a field descriptor, or a method's result.
    uint32_t firstParameter = 0;
    uint32_t parameterSlots = 0;
    bool known = false;
  };

  uint32_t& slotOf(std::string_view name);
  Type ofDescriptor(std::string_view descriptor);
  ClassRef load(Type type);
  bool isAssignableSlowly(Type from, Type to);
  bool isNameAssignable(Type from, Type to);
  bool isSubclass(ClassRef type, ClassRef ancestor);

  ConstantPoolView pool_;
  ClassHierarchy& hierarchy_;
  std::vector<Name> names_;
  std::vector<uint32_t> slots_;  ///< An open-addressed table of name numbers plus one.
  std::forward_list<std::string> madeNames_;
  std::vector<Parsed> parsed_;
  std::vector<Type> parameters_;
  Type current_;
  bool loadFailed_ = false;
};

}  // namespace siphon::classfile::verifier
