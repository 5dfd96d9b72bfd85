// Annotations (JVMS 4.7.16 to 4.7.22). Each is printed twice: by constant-pool indices, then with the constants'
// values.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "formats/classfile/descriptor.h"
#include "formats/classfile/modified_utf8.h"
#include "tools/javap/printers.h"

namespace siphon::tools::javap {
namespace {

constexpr int kMaxDepth = 256;

/// Calls `visit(index)` for each item of a list, until the input ends.
template <typename Visit>
void repeat(ByteReader& reader, int count, Visit&& visit) {
  for (int i = 0; i < count && !reader.failed(); i++) visit(i);
}

class ValuePrinter {
 public:
  ValuePrinter(Listing& listing, ByteReader& reader, bool resolves)
      : listing_(listing), page_(listing.page), reader_(reader), resolves_(resolves) {}

  void annotation(int depth) {
    const uint16_t type = reader_.u2();
    const int pairs = reader_.u2();
    if (!resolves_) {
      page_.print('#', type, '(');
      repeat(reader_, pairs, [&](int i) { pair(i == 0 ? "" : ",", depth); });
      return page_.print(')');
    }
    page_.print(classfile::dottedName(listing_.signature(type).types[0]));
    if (pairs == 0) return;
    page_.line('(');
    repeat(reader_, pairs, [&](int) {
      const Page::Indent indent(page_);
      pair("", depth);
      page_.line();
    });
    page_.print(')');
  }

  void value(int depth) {
    if (depth > kMaxDepth) reader_.fail();
    const char tag = static_cast<char>(reader_.u1());
    if (tag == '@') {
      page_.print('@');
      annotation(depth + 1);
    } else if (tag == '[') {
      page_.print('[');
      repeat(reader_, reader_.u2(), [&](int i) {
        page_.print(i == 0 ? "" : ",");
        value(depth + 1);
      });
      page_.print(']');
    } else if (std::string_view("BCDFIJSZsce").find(tag) == std::string_view::npos) {
      reader_.fail();
    } else {
      page_.print(resolves_ ? resolved(tag, reader_.u2()) : tag + constant());
      if (tag == 'e') page_.print('.', constant());
    }
  }

 private:
  std::string constant() { return resolves_ ? listing_.value(reader_.u2()) : '#' + std::to_string(reader_.u2()); }

  void pair(const char* separator, int depth) {
    page_.print(separator, constant(), '=');
    value(depth);
  }

  std::string resolved(char tag, uint16_t index) {
    const std::string& text = listing_.value(index);
    switch (tag) {
      case 'B':
        return "(byte) " + text;
      case 'S':
        return "(short) " + text;
      case 'C': {
        if (!listing_.expect(index, Tag::kInteger)) return text;
        const std::u16string unit(1, static_cast<char16_t>(listing_.pool.intValue(index)));
        return '\'' + classfile::toStandardUtf8(classfile::toModifiedUtf8(unit)) + '\'';
      }
      case 'Z':
        return text == "0" ? "false" : text == "1" ? "true" : fmt::format("#{}", index);
      case 's':
        return '"' + text + '"';
      case 'c':
        return "class " + text;
      default:
        return text;
    }
  }

  Listing& listing_;
  Page& page_;
  ByteReader& reader_;
  bool resolves_;
};

void printTwice(Listing& listing, ByteReader& reader, void (ValuePrinter::*print)(int), std::string_view target = "") {
  ByteReader again = reader;
  (ValuePrinter(listing, reader, false).*print)(0);
  listing.page.line(target);
  const Page::Indent indent(listing.page);
  (ValuePrinter(listing, again, true).*print)(0);
  listing.page.line();
}

struct TargetField {
  std::string_view label;
  int size = 0;
};

struct Target {
  uint8_t code;
  std::string_view name;
  std::array<TargetField, 2> fields{};
};

constexpr TargetField kParameter = {"param_index", 1};
constexpr TargetField kBound = {"bound_index", 1};
constexpr TargetField kSupertype = {"type_index", 2};
constexpr TargetField kOffset = {"offset", 2};
constexpr TargetField kTypeArgument = {"type_index", 1};
constexpr uint8_t kLocalVariable = 0x40;
constexpr uint8_t kResourceVariable = 0x41;

constexpr auto kTargets = std::to_array<Target>({
    {0x00, "CLASS_TYPE_PARAMETER", {kParameter}},
    {0x01, "METHOD_TYPE_PARAMETER", {kParameter}},
    {0x10, "CLASS_EXTENDS", {kSupertype}},
    {0x11, "CLASS_TYPE_PARAMETER_BOUND", {kParameter, kBound}},
    {0x12, "METHOD_TYPE_PARAMETER_BOUND", {kParameter, kBound}},
    {0x13, "FIELD"},
    {0x14, "METHOD_RETURN"},
    {0x15, "METHOD_RECEIVER"},
    {0x16, "METHOD_FORMAL_PARAMETER", {kParameter}},
    {0x17, "THROWS", {kSupertype}},
    {kLocalVariable, "LOCAL_VARIABLE"},
    {kResourceVariable, "RESOURCE_VARIABLE"},
    {0x42, "EXCEPTION_PARAMETER", {TargetField{"exception_index", 2}}},
    {0x43, "INSTANCEOF", {kOffset}},
    {0x44, "NEW", {kOffset}},
    {0x45, "CONSTRUCTOR_REFERENCE", {kOffset}},
    {0x46, "METHOD_REFERENCE", {kOffset}},
    {0x47, "CAST", {kOffset, kTypeArgument}},
    {0x48, "CONSTRUCTOR_INVOCATION_TYPE_ARGUMENT", {kOffset, kTypeArgument}},
    {0x49, "METHOD_INVOCATION_TYPE_ARGUMENT", {kOffset, kTypeArgument}},
    {0x4a, "CONSTRUCTOR_REFERENCE_TYPE_ARGUMENT", {kOffset, kTypeArgument}},
    {0x4b, "METHOD_REFERENCE_TYPE_ARGUMENT", {kOffset, kTypeArgument}},
});

std::string readTarget(ByteReader& reader) {
  const uint8_t code = reader.u1();
  const auto* target =
      std::find_if(kTargets.begin(), kTargets.end(), [&](const Target& each) { return each.code == code; });
  if (target == kTargets.end()) {
    reader.fail();
    return "???";
  }
  std::string text(target->name);
  for (const auto& [label, size] : target->fields) {
    if (size != 0) text += fmt::format(", {}={}", label, size == 1 ? reader.u1() : reader.u2());
  }
  if (code != kLocalVariable && code != kResourceVariable) return text;
  text += ", {";
  repeat(reader, reader.u2(), [&](int i) {
    text += i == 0 ? "" : "; ";
    for (const char* label : {"start_pc=", ", length=", ", index="}) text += label + std::to_string(reader.u2());
  });
  return text + '}';
}

std::string readTypePath(ByteReader& reader) {
  constexpr std::array kSteps = {"ARRAY", "INNER_TYPE", "WILDCARD"};
  std::string text;
  repeat(reader, reader.u1(), [&](int i) {
    const uint8_t kind = reader.u1();
    const uint8_t argument = reader.u1();
    if (kind > kSteps.size()) reader.fail();
    text += i == 0 ? ", location=[" : ", ";
    text += kind < kSteps.size() ? kSteps[kind] : fmt::format("TYPE_ARGUMENT({})", argument);
  });
  return text.empty() ? text : text + ']';
}

}  // namespace

void printAnnotations(Listing& listing, ByteReader& reader) {
  repeat(reader, reader.u2(), [&](int i) {
    listing.page.print(i, ": ");
    printTwice(listing, reader, &ValuePrinter::annotation);
  });
}

void printParameterAnnotations(Listing& listing, ByteReader& reader) {
  repeat(reader, reader.u1(), [&](int i) {
    listing.page.line("parameter ", i, ':');
    const Page::Indent indent(listing.page);
    printAnnotations(listing, reader);
  });
}

void printTypeAnnotations(Listing& listing, ByteReader& reader) {
  repeat(reader, reader.u2(), [&](int i) {
    std::string target = ": " + readTarget(reader);
    target += readTypePath(reader);
    listing.page.print(i, ": ");
    printTwice(listing, reader, &ValuePrinter::annotation, target);
  });
}

void printAnnotationDefault(Listing& listing, ByteReader& reader) {
  listing.page.print("default_value: ");
  printTwice(listing, reader, &ValuePrinter::value);
}

}  // namespace siphon::tools::javap
