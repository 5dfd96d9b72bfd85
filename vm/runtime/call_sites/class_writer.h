#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "formats/classfile/constant_pool.h"
#include "formats/classfile/descriptor.h"
#include "formats/classfile/opcodes.h"

// Writes the small classes that call sites are linked to. They have no stack maps, and are not verified.
namespace siphon {

class CodeWriter;

/// A final, synthetic subclass of Object.
class ClassWriter {
 public:
  explicit ClassWriter(std::string name) : name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  void addInterface(std::string_view name);
  void addField(uint16_t accessFlags, std::string_view name, std::string_view descriptor);
  void addMethod(uint16_t accessFlags, std::string_view name, std::string_view descriptor, const CodeWriter& code);
  std::string finish();

  // Each gives the index of a constant.
  uint16_t utf8(std::string_view text);
  /// A Class or a String.
  uint16_t named(classfile::Tag tag, std::string_view text);
  uint16_t longConstant(int64_t value);
  uint16_t member(classfile::Tag tag, std::string_view owner, std::string_view name, std::string_view descriptor);

 private:
  /// A count and that many entries.
  struct Section {
    uint16_t count = 0;
    std::string bytes;
  };

  uint16_t constant(classfile::Tag tag, std::string_view body);

  std::string name_;
  std::unordered_map<std::string, uint16_t> indices_;
  Section constants_{1, {}};
  Section interfaces_;
  Section fields_;
  Section methods_;
};

/// The code of one method. Locals are numbered below 256.
class CodeWriter {
 public:
  using BasicType = classfile::BasicType;
  using Opcode = classfile::Opcode;

  CodeWriter(ClassWriter& owner, int maxLocals, int maxStack)
      : maxLocals(maxLocals), maxStack(maxStack), owner_(owner) {}

  void op(Opcode opcode);
  void load(BasicType type, int slot);
  void store(BasicType type, int slot);
  void returnValue(BasicType type);
  /// Takes the operands of the branch `condition`, and returns `result` if it is not taken.
  void returnUnless(Opcode condition, bool result);
  /// A widening primitive conversion, or none.
  void widen(BasicType from, BasicType to);

  void pushInt(int16_t value);
  void pushLong(int64_t value);
  void pushString(std::string_view text);
  void pushClass(std::string_view name);

  /// new, checkcast, instanceof or anewarray.
  void classOp(Opcode opcode, std::string_view name);
  void fieldOp(Opcode opcode, std::string_view owner, std::string_view name, std::string_view descriptor);
  void invoke(Opcode opcode, std::string_view owner, std::string_view name, std::string_view descriptor,
              bool ownerIsInterface = false);

  const int maxLocals;
  const int maxStack;
  std::string bytes;

 private:
  void opWithIndex(Opcode opcode, uint16_t index);

  ClassWriter& owner_;
};

}  // namespace siphon
