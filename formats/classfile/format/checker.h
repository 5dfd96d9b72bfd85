// The state behind checkFormat. Its checks run in file order, and only the first error is kept, so a check returns
// early only where going on would follow a bad reference.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/classfile/format_check.h"

namespace siphon::classfile {

class FormatChecker {
 public:
  FormatChecker(const ClassFile& file, const FormatOptions& options);

  std::optional<FormatError> run();

 private:
  /// What an attribute belongs to.
  enum class Owner : uint8_t { kClass, kField, kMethod, kCode, kRecordComponent };

  // class.cpp
  void checkVersion();
  void checkParse();
  void checkHeader();
  void checkClassFlags(AccessFlags flags);
  void checkSupertypes();
  void checkComplete();
  void checkFields();
  void checkMethods();
  void checkMethod(const Member& method);
  void checkDistinct(const std::vector<Member>& members, std::string_view kind);

  // constants.cpp
  void checkConstantEncodings();
  void checkConstantReferences();
  void checkMethodHandleTarget(uint32_t index);
  void checkConstantNames();
  void checkMemberUse(uint32_t index);

  // names.cpp
  bool isIdentifier(std::string_view name, bool allowsSlashes) const;
  bool isLegalClassName(std::string_view name) const;
  bool isLegalDescriptor(std::string_view descriptor, bool (*isValid)(std::string_view)) const;
  bool countNames(size_t size);
  void checkClassName(std::string_view name);
  void checkField(std::string_view name, std::string_view descriptor);
  void checkMethodName(std::string_view name);
  void checkMethodDescriptor(std::string_view name, std::string_view descriptor);
  void rejectDescriptor(std::string_view kind, std::string_view name, std::string_view descriptor);

  // attributes.cpp
  template <typename Check>
  void checkAttributes(const Attributes& attributes, Owner owner, Check&& check);
  void checkFieldAttributes(const Member& field);
  void checkConstantValue(const Member& field, const Attribute& attribute);
  void checkMethodAttributes(const Member& method, bool needsCode, int argumentSlots);
  void checkCode(const Attribute& attribute, int argumentSlots);
  void checkLocalVariables(const Code& code, const Attribute& attribute, AttributeKind kind);
  void checkLocalVariablesAgree();
  void checkClassAttributes();
  void checkClassAttribute(const Attribute& attribute, AttributeKind kind);
  void checkInnerClasses(const Attribute& attribute);
  void checkBootstrapMethods(const Attribute& attribute);
  void checkRecord(const Attribute& attribute);
  void checkClassList(const Attribute& attribute, const char* badEntry, const char* badLength);

  bool since(int javaRelease) const { return file_.majorVersion >= majorVersionOf(javaRelease); }
  bool is(Tag tag, uint32_t index) const { return pool_.tag(index) == tag; }

  [[gnu::cold]] void record(FormatError::Kind kind, const char* format, fmt::format_args arguments, bool nameFile);
  template <typename... Args>
  void fail(FormatError::Kind kind, const char* format, const Args&... arguments) {
    record(kind, format, fmt::make_format_args(arguments...), false);
  }
  /// Returns `condition`. If it is false, the error is a ClassFormatError that ends "in class file NAME".
  template <typename... Args>
  bool require(bool condition, const char* format, const Args&... arguments) {
    if (!condition) record(FormatError::Kind::kClassFormatError, format, fmt::make_format_args(arguments...), true);
    return condition;
  }

  /// Sorts `values`, and returns one that occurs twice, or null.
  template <typename T>
  static const T* findDuplicate(std::vector<T>& values) {
    std::sort(values.begin(), values.end());
    const auto duplicate = std::adjacent_find(values.begin(), values.end());
    return duplicate != values.end() ? &*duplicate : nullptr;
  }

  const ClassFile& file_;
  const FormatOptions& options_;
  ConstantPoolView pool_;
  std::string_view className_;
  std::optional<FormatError> error_;
  size_t nameBytes_ = 0;
  uint16_t soundInterfaces_ = 0;
  Tag moduleTag_ = Tag::kInvalid;  ///< A Module or Package constant, reported only if this is no module-info.
  int bootstrapMethodsNeeded_ = 0;
  std::vector<uint64_t> variables_;  ///< Of the current method's LocalVariableTable entries: range, slot and name.
  std::vector<uint64_t> variableTypes_;
};

}  // namespace siphon::classfile
