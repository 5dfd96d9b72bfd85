#include "vm/runtime/call_sites/class_writer.h"

#include "formats/classfile/class_file.h"

namespace siphon {
namespace {

using classfile::BasicType;
using classfile::Opcode;
using classfile::Tag;

template <typename T>
void append(std::string& bytes, std::type_identity_t<T> value) {
  for (int shift = 8 * sizeof(T) - 8; shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift);
}

void appendShorts(std::string& bytes, std::initializer_list<int> values) {
  for (const int value : values) append<uint16_t>(bytes, value);
}

std::string shorts(std::initializer_list<int> values) {
  std::string bytes;
  appendShorts(bytes, values);
  return bytes;
}

/// The member of a family of opcodes, which come in the order int, long, float, double, reference.
Opcode typed(Opcode forInt, BasicType type) {
  constexpr BasicType kOrder[] = {BasicType::kInt, BasicType::kLong, BasicType::kFloat, BasicType::kDouble};
  size_t step = 0;
  while (step < std::size(kOrder) && kOrder[step] != stackType(type)) step++;
  return static_cast<Opcode>(static_cast<size_t>(forInt) + step);
}

}  // namespace

uint16_t ClassWriter::constant(Tag tag, std::string_view body) {
  const auto [entry, isNew] = indices_.try_emplace(static_cast<char>(tag) + std::string(body), constants_.count);
  if (isNew) {
    constants_.bytes += entry->first;
    constants_.count += tag == Tag::kLong ? 2 : 1;
  }
  return entry->second;
}

uint16_t ClassWriter::utf8(std::string_view text) {
  return constant(Tag::kUtf8, shorts({static_cast<int>(text.size())}).append(text));
}

uint16_t ClassWriter::named(Tag tag, std::string_view text) { return constant(tag, shorts({utf8(text)})); }

uint16_t ClassWriter::longConstant(int64_t value) {
  std::string body;
  append<uint64_t>(body, value);
  return constant(Tag::kLong, body);
}

uint16_t ClassWriter::member(Tag tag, std::string_view owner, std::string_view name, std::string_view descriptor) {
  const uint16_t nameAndType = constant(Tag::kNameAndType, shorts({utf8(name), utf8(descriptor)}));
  return constant(tag, shorts({named(Tag::kClass, owner), nameAndType}));
}

void ClassWriter::addInterface(std::string_view name) {
  interfaces_.count++;
  append<uint16_t>(interfaces_.bytes, named(Tag::kClass, name));
}

void ClassWriter::addField(uint16_t accessFlags, std::string_view name, std::string_view descriptor) {
  fields_.count++;
  appendShorts(fields_.bytes, {accessFlags, utf8(name), utf8(descriptor), /*attributes*/ 0});
}

void ClassWriter::addMethod(uint16_t accessFlags, std::string_view name, std::string_view descriptor,
                            const CodeWriter& code) {
  std::string attribute = shorts({code.maxStack, code.maxLocals});
  append<uint32_t>(attribute, code.bytes.size());
  attribute += code.bytes;
  appendShorts(attribute, {/*handlers*/ 0, /*attributes*/ 0});

  methods_.count++;
  appendShorts(methods_.bytes, {accessFlags, utf8(name), utf8(descriptor), /*attributes*/ 1, utf8("Code")});
  append<uint32_t>(methods_.bytes, attribute.size());
  methods_.bytes += attribute;
}

std::string ClassWriter::finish() {
  const std::string header = shorts({classfile::kAccSuper | classfile::kAccFinal | classfile::kAccSynthetic,
                                     named(Tag::kClass, name_), named(Tag::kClass, "java/lang/Object")});
  std::string file;
  append<uint32_t>(file, classfile::kMagic);
  appendShorts(file, {0, classfile::majorVersionOf(17), constants_.count});
  file.append(constants_.bytes).append(header);
  for (const Section* section : {&interfaces_, &fields_, &methods_}) {
    append<uint16_t>(file, section->count);
    file += section->bytes;
  }
  append<uint16_t>(file, /*attributes*/ 0);
  return file;
}

void CodeWriter::op(Opcode opcode) { bytes += static_cast<char>(opcode); }

void CodeWriter::opWithIndex(Opcode opcode, uint16_t index) {
  op(opcode);
  append<uint16_t>(bytes, index);
}

void CodeWriter::load(BasicType type, int slot) {
  op(typed(Opcode::kIload, type));
  append<uint8_t>(bytes, slot);
}

void CodeWriter::store(BasicType type, int slot) {
  op(typed(Opcode::kIstore, type));
  append<uint8_t>(bytes, slot);
}

void CodeWriter::returnValue(BasicType type) {
  op(type == BasicType::kVoid ? Opcode::kReturn : typed(Opcode::kIreturn, type));
}

void CodeWriter::returnUnless(Opcode condition, bool result) {
  constexpr uint16_t kLengthOfAllThree = 5;
  opWithIndex(condition, kLengthOfAllThree);
  op(result ? Opcode::kIconst1 : Opcode::kIconst0);
  op(Opcode::kIreturn);
}

void CodeWriter::widen(BasicType from, BasicType to) {
  if (stackType(from) == stackType(to)) return;
  if (from == BasicType::kFloat) {
    op(Opcode::kF2d);
  } else if (from == BasicType::kLong) {
    op(to == BasicType::kFloat ? Opcode::kL2f : Opcode::kL2d);
  } else if (to == BasicType::kLong) {
    op(Opcode::kI2l);
  } else {
    op(to == BasicType::kFloat ? Opcode::kI2f : Opcode::kI2d);
  }
}

void CodeWriter::pushInt(int16_t value) { opWithIndex(Opcode::kSipush, value); }
void CodeWriter::pushLong(int64_t value) { opWithIndex(Opcode::kLdc2W, owner_.longConstant(value)); }
void CodeWriter::pushString(std::string_view text) { opWithIndex(Opcode::kLdcW, owner_.named(Tag::kString, text)); }
void CodeWriter::pushClass(std::string_view name) { classOp(Opcode::kLdcW, name); }

void CodeWriter::classOp(Opcode opcode, std::string_view name) { opWithIndex(opcode, owner_.named(Tag::kClass, name)); }

void CodeWriter::fieldOp(Opcode opcode, std::string_view owner, std::string_view name, std::string_view descriptor) {
  opWithIndex(opcode, owner_.member(Tag::kFieldref, owner, name, descriptor));
}

void CodeWriter::invoke(Opcode opcode, std::string_view owner, std::string_view name, std::string_view descriptor,
                        bool ownerIsInterface) {
  opWithIndex(opcode,
              owner_.member(ownerIsInterface ? Tag::kInterfaceMethodref : Tag::kMethodref, owner, name, descriptor));
  if (opcode == Opcode::kInvokeinterface) {
    append<uint8_t>(bytes, 1 + classfile::MethodDescriptor(descriptor).parameterSlots());
    append<uint8_t>(bytes, 0);
  }
}

}  // namespace siphon
