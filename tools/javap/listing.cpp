#include "tools/javap/listing.h"

#include <fmt/core.h>

#include <array>

#include "formats/classfile/descriptor.h"
#include "formats/classfile/modified_utf8.h"
#include "tools/common/error.h"
#include "tools/javap/java_text.h"

namespace siphon::tools::javap {
namespace {

const std::string kDamaged = "???";
constexpr size_t kMaxSpelled = 256 << 20;

struct TagNames {
  std::string_view inPool;
  std::string_view inComment;
};

/// By tag.
constexpr std::array<TagNames, 21> kTagNames = {{
    {},
    {"Utf8", "Utf8"},
    {},
    {"Integer", "int"},
    {"Float", "float"},
    {"Long", "long"},
    {"Double", "double"},
    {"Class", "class"},
    {"String", "String"},
    {"Fieldref", "Field"},
    {"Methodref", "Method"},
    {"InterfaceMethodref", "InterfaceMethod"},
    {"NameAndType", "NameAndType"},
    {},
    {},
    {"MethodHandle", "MethodHandle"},
    {"MethodType", "MethodType"},
    {"Dynamic", "Dynamic"},
    {"InvokeDynamic", "InvokeDynamic"},
    {"Module", "(unknown tag 19)"},
    {"Package", "(unknown tag 20)"},
}};

bool isMember(Tag tag) { return tag >= Tag::kFieldref && tag <= Tag::kInterfaceMethodref; }

}  // namespace

std::string_view tagName(Tag tag) { return kTagNames[static_cast<size_t>(tag)].inPool; }

bool Options::shows(AccessFlags flags) const {
  if (flags.isPrivate()) return access == Access::kPrivate;
  if (flags.isProtected()) return access >= Access::kProtected;
  return flags.isPublic() || access >= Access::kPackage;
}

void Listing::noteDamage(std::string what) {
  if (damage_.empty()) damage_ = std::move(what);
}

bool Listing::expect(uint16_t index, Tag tag) {
  if (pool.tag(index) == tag) return true;
  noteDamage(fmt::format("constant #{} is not of kind {}", index, tagName(tag)));
  return false;
}

/// Each of thousands of references may stand for the same 64 KB of text.
std::string Listing::counted(std::string text) {
  spelled_ += text.size();
  if (spelled_ > kMaxSpelled) fail("the names and constants of one class come to more than {} MB", kMaxSpelled >> 20);
  return text;
}

std::string Listing::utf8(uint16_t index) {
  return expect(index, Tag::kUtf8) ? counted(classfile::toStandardUtf8(pool.utf8(index))) : kDamaged;
}

std::string Listing::name(uint16_t index, Tag tag) {
  return expect(index, tag) ? utf8(pool.firstIndex(index)) : kDamaged;
}

std::string Listing::dottedName(uint16_t index, Tag tag) { return classfile::dottedName(name(index, tag)); }

std::string Listing::dottedNames(const IndexTable& classes) {
  std::string text;
  for (const uint16_t index : classes) text.append(text.empty() ? "" : ", ").append(dottedName(index));
  return text;
}

const std::string& Listing::value(uint16_t index) {
  if (pool.tag(index) == Tag::kInvalid) {
    noteDamage(fmt::format("there is no constant #{}", index));
    return kDamaged;
  }
  if (!values_[index]) values_[index] = counted(spell(index));
  return *values_[index];
}

std::string Listing::valueOfKind(uint16_t index, Tag tag) { return expect(index, tag) ? value(index) : kDamaged; }

std::string Listing::spell(uint16_t index) {
  switch (const Tag tag = pool.tag(index)) {
    case Tag::kUtf8:
      if (!classfile::isValidModifiedUtf8(pool.utf8(index), true))
        noteDamage(fmt::format("constant #{} is not UTF-8", index));
      return escaped(utf8(index));
    case Tag::kInteger:
      return std::to_string(pool.intValue(index));
    case Tag::kFloat:
      return decimalText(pool.floatValue(index)) + 'f';
    case Tag::kLong:
      return std::to_string(pool.longValue(index)) + 'l';
    case Tag::kDouble:
      return decimalText(pool.doubleValue(index)) + 'd';
    case Tag::kClass:
    case Tag::kModule:
    case Tag::kPackage:
      return quotedIfOdd(name(index, tag));
    case Tag::kString:
      return valueOfKind(pool.firstIndex(index), Tag::kUtf8);
    case Tag::kNameAndType:
      return quotedIfOdd(utf8(pool.firstIndex(index))) + ':' + utf8(pool.secondIndex(index));
    case Tag::kMethodHandle:
      return spellMethodHandle(index);
    case Tag::kMethodType:
      return utf8(pool.firstIndex(index));
    case Tag::kDynamic:
    case Tag::kInvokeDynamic:
      return fmt::format("#{}:{}", pool.firstIndex(index), valueOfKind(pool.secondIndex(index), Tag::kNameAndType));
    default:
      return valueOfKind(pool.firstIndex(index), Tag::kClass) + '.' +
             valueOfKind(pool.secondIndex(index), Tag::kNameAndType);
  }
}

std::string Listing::spellMethodHandle(uint16_t index) {
  constexpr std::array kKinds = {"getField",     "getStatic",     "putField",         "putStatic",      "invokeVirtual",
                                 "invokeStatic", "invokeSpecial", "newInvokeSpecial", "invokeInterface"};
  const auto [kind, member] = pool.methodHandle(index);
  const size_t position = static_cast<size_t>(kind) - 1;
  if (position < kKinds.size() && isMember(pool.tag(member)))
    return fmt::format("REF_{} {}", kKinds[position], value(member));
  noteDamage(fmt::format("method handle #{} is malformed", index));
  return kDamaged;
}

void Listing::printOperand(uint16_t index) {
  const Tag tag = pool.tag(index);
  if (tag == Tag::kInvalid) {
    value(index);  // Notes the damage.
    return page.print('#', index);
  }
  const bool isOwn = isMember(tag) && pool.firstIndex(index) == file.thisClass;
  page.print(kTagNames[static_cast<size_t>(tag)].inComment, ' ', value(isOwn ? pool.secondIndex(index) : index));
}

Signature Listing::signature(uint16_t index) {
  if (std::optional<Signature> parsed = parseSignature(utf8(index), options.verbose)) return std::move(*parsed);
  noteDamage(fmt::format("constant #{} is not a descriptor or signature", index));
  return {"", {}, {kDamaged}};
}

Signature Listing::declaredType(uint16_t descriptorIndex, const Attributes& attributes) {
  const std::optional<Attribute> generic = find(attributes, AttributeKind::kSignature);
  if (generic) {
    Signature parsed = signature(generic->as<uint16_t>());
    if (parsed.types.front() != kDamaged) return parsed;
  }
  return signature(descriptorIndex);
}

}  // namespace siphon::tools::javap
