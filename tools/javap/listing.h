// What every printer shares while one class is listed. javap runs no format check, so all text from the constant pool
// comes through here: a bad reference is noted as damage and reads as "???".
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/classfile/class_file.h"
#include "tools/javap/page.h"
#include "tools/javap/signature.h"

namespace siphon::tools::javap {

using classfile::AccessFlags;
using classfile::Attribute;
using classfile::AttributeKind;
using classfile::Attributes;
using classfile::ByteReader;
using classfile::IndexTable;
using classfile::Member;
using classfile::Tag;

/// From the most visible to the least.
enum class Access : uint8_t { kPublic, kProtected, kPackage, kPrivate };

struct Options {
  Access access = Access::kPackage;
  bool verbose = false;
  bool code = false;
  bool lines = false;
  bool descriptors = false;
  bool constants = false;
  bool origin = false;

  bool shows(AccessFlags flags) const;
};

class Listing {
 public:
  Listing(const classfile::ClassFile& file, const Options& options, Page& page)
      : file(file), pool(file.pool()), options(options), page(page), values_(pool.count()) {}

  /// A Utf8 constant, in standard UTF-8.
  std::string utf8(uint16_t index);
  /// The name in a Class, Module or Package constant.
  std::string name(uint16_t index, Tag tag = Tag::kClass);
  std::string dottedName(uint16_t index, Tag tag = Tag::kClass);
  /// Classes, separated by commas.
  std::string dottedNames(const IndexTable& classes);
  /// Any constant, as comments show it.
  const std::string& value(uint16_t index);
  /// The value after its kind, such as "Method run:()V", in which this class goes unnamed.
  void printOperand(uint16_t index);

  /// The descriptor or signature in a Utf8 constant.
  Signature signature(uint16_t index);
  /// The type in a Signature attribute if there is one, or else in the descriptor.
  Signature declaredType(uint16_t descriptorIndex, const Attributes& attributes);
  std::optional<Attribute> find(const Attributes& attributes, AttributeKind kind) const {
    return findAttribute(attributes, pool, kind);
  }

  bool expect(uint16_t index, Tag tag);
  void noteDamage(std::string what);
  /// The first damage noticed, or empty.
  const std::string& damage() const { return damage_; }

  const classfile::ClassFile& file;
  const classfile::ConstantPoolView pool;
  const Options& options;
  Page& page;
  int attributeDepth = 0;  ///< Code and Record attributes hold attributes.

 private:
  std::string counted(std::string text);
  std::string spell(uint16_t index);
  std::string spellMethodHandle(uint16_t index);
  std::string valueOfKind(uint16_t index, Tag tag);

  std::vector<std::optional<std::string>> values_;
  size_t spelled_ = 0;
  std::string damage_;
};

/// As in the constant pool's listing: "Methodref".
std::string_view tagName(Tag tag);

}  // namespace siphon::tools::javap
