#include "formats/classfile/attributes.h"

#include <algorithm>
#include <array>

namespace siphon::classfile {
namespace {

constexpr std::array kAttributeNames = {
#define SIPHON_ATTRIBUTE_NAME(name) std::string_view(#name),
    SIPHON_ATTRIBUTES(SIPHON_ATTRIBUTE_NAME)
#undef SIPHON_ATTRIBUTE_NAME
};

/// Bounds the recursion, far above what a compiler writes.
constexpr int kMaxAnnotationDepth = 256;

void skipElementValues(ByteReader& reader, bool named, int depth) {
  if (depth > kMaxAnnotationDepth) reader.fail();
  for (int left = reader.u2(); left > 0 && !reader.failed(); left--) {
    if (named) reader.u2();
    const char tag = static_cast<char>(reader.u1());
    if (tag == '[' || tag == '@') {
      if (tag == '@') reader.u2();
      skipElementValues(reader, tag == '@', depth + 1);
    } else if (std::string_view("BCDFIJSZsce").find(tag) != std::string_view::npos) {
      reader.skip(tag == 'e' ? 4 : 2);
    } else {
      reader.fail();
    }
  }
}

}  // namespace

AttributeKind attributeKind(std::string_view name) {
  const auto* known = std::find(kAttributeNames.begin(), kAttributeNames.end(), name);
  return static_cast<AttributeKind>(known - kAttributeNames.begin());  // kUnknown follows the last name.
}

std::string_view attributeName(AttributeKind kind) {
  return kind == AttributeKind::kUnknown ? std::string_view() : kAttributeNames[static_cast<size_t>(kind)];
}

std::optional<Attribute> findAttribute(const Attributes& attributes, const ConstantPoolView& pool, AttributeKind kind) {
  const std::string_view name = attributeName(kind);
  for (const Attribute& attribute : attributes) {
    if (pool.tag(attribute.nameIndex) == Tag::kUtf8 && pool.utf8(attribute.nameIndex) == name) return attribute;
  }
  return std::nullopt;
}

int lineNumberAt(const Attributes& codeAttributes, const ConstantPoolView& pool, int bci) {
  int bestStart = 0;
  int line = -1;
  for (const Attribute& attribute : codeAttributes) {
    if (attribute.kind(pool) != AttributeKind::kLineNumberTable) continue;
    for (const LineNumber& entry : attribute.as<LineNumberTable>()) {
      if (entry.startPc == bci) return entry.line;
      if (entry.startPc < bci && entry.startPc >= bestStart) {
        bestStart = entry.startPc;
        line = entry.line;
      }
    }
  }
  return line;
}

Annotation Annotation::read(ByteReader& reader) {
  const uint16_t typeIndex = reader.u2();
  const uint8_t* start = reader.position();
  skipElementValues(reader, true, 0);
  return {typeIndex, Bytes(start, reader.position())};
}

}  // namespace siphon::classfile
