// The table of attributes that javap knows, and the printers of the simple ones.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "tools/common/text.h"
#include "tools/javap/flags.h"
#include "tools/javap/printers.h"

namespace siphon::tools::javap {
namespace {

using namespace classfile;

constexpr int kMaxAttributeDepth = 8;

void printConstant(Listing& listing, ByteReader& reader) {
  listing.printOperand(reader.u2());
  listing.page.line();
}

void printTrue(Listing& listing, ByteReader&) { listing.page.line("true"); }

void printSourceFile(Listing& listing, ByteReader& reader) { listing.page.line('"', listing.utf8(reader.u2()), '"'); }

void printSignature(Listing& listing, ByteReader& reader) {
  const uint16_t index = reader.u2();
  listing.page.line('#', index, kComment, listing.utf8(index));
}

void printMainClass(Listing& listing, ByteReader& reader) {
  const uint16_t index = reader.u2();
  listing.page.line('#', index, kComment, listing.dottedName(index));
}

void printEnclosingMethod(Listing& listing, ByteReader& reader) {
  const auto [owner, method] = EnclosingMethod::read(reader);
  listing.page.print('#', owner, ".#", method, kComment, listing.dottedName(owner));
  if (method != 0) listing.page.print('.', listing.name(method, Tag::kNameAndType));
  listing.page.line();
}

void printExceptions(Listing& listing, ByteReader& reader) {
  listing.page.line("throws ", listing.dottedNames(IndexTable::read(reader)));
}

void printClassList(Listing& listing, ByteReader& reader) {
  for (const uint16_t index : IndexTable::read(reader)) listing.page.line(listing.value(index));
}

void printLineNumbers(Listing& listing, ByteReader& reader) {
  for (const auto [start, line] : LineNumberTable::read(reader)) listing.page.line("line ", line, ": ", start);
}

void printLocalVariables(Listing& listing, ByteReader& reader) {
  listing.page.line("Start  Length  Slot  Name   Signature");
  for (const auto [start, length, name, type, slot] : LocalVariableTable::read(reader)) {
    listing.page.line(Padded{start, 5}, Padded{length, 8}, Padded{slot, 6}, ' ',
                      Padded{std::string_view(listing.value(name)), 5}, "   ", listing.value(type));
  }
}

void printMethodParameters(Listing& listing, ByteReader& reader) {
  const auto row = [&](std::string_view name, std::string_view flags) { listing.page.line(Padded{name, -31}, flags); };
  row("Name", "Flags");
  for (const auto [name, flags] : MethodParameters::read(reader)) {
    row(name != 0 ? listing.value(name) : "<no name>",
        flagTexts(flags.bits, {{kAccFinal, "final "}, {kAccMandated, "mandated "}, {kAccSynthetic, "synthetic"}}));
  }
}

void printBootstrapMethods(Listing& listing, ByteReader& reader) {
  Page& page = listing.page;
  int number = 0;
  for (const auto& [handle, arguments] : BootstrapMethods::read(reader)) {
    page.line(number++, ": #", handle, ' ', listing.value(handle));
    page.line("  Method arguments:");
    const Page::Indent indent(page, 2);
    for (const uint16_t argument : arguments) page.line('#', argument, ' ', listing.value(argument));
  }
}

void printInnerClasses(Listing& listing, ByteReader& reader) {
  Page& page = listing.page;
  bool needsTitle = true;
  for (const auto [inner, outer, name, flags] : InnerClasses::read(reader)) {
    if (!listing.options.shows(flags)) continue;
    if (std::exchange(needsTitle, false)) page.line("InnerClasses:");
    const Page::Indent indent(page);
    page.print(modifiersOf(flags, FlagOwner::kInnerClass));
    if (name != 0) page.print('#', name, "= ");
    page.print('#', inner);
    if (outer != 0) page.print(" of #", outer);
    page.print(';', kComment);
    if (name != 0) page.print(listing.utf8(name), '=');
    listing.printOperand(inner);
    if (outer != 0) {
      page.print(" of ");
      listing.printOperand(outer);
    }
    page.line();
  }
}

void printDebugExtension(Listing& listing, ByteReader& reader) {
  const Bytes bytes = reader.bytes(reader.remaining());
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  for (const std::string_view line : words(text, "\r\n")) listing.page.line(line);
}

/// The stock tool gives these neither a title nor a line of their own.
void printCompilerId(Listing& listing, ByteReader& reader) { listing.printOperand(reader.u2()); }

enum class Title : uint8_t {
  kAbove,   ///< On its own line, with the body indented.
  kBefore,  ///< On the body's line.
  kNone,
};

struct Printer {
  std::string_view name;
  Title title;
  void (*print)(Listing&, ByteReader&);
};

constexpr auto kPrinters = std::to_array<Printer>({
    {"LineNumberTable", Title::kAbove, printLineNumbers},
    {"LocalVariableTable", Title::kAbove, printLocalVariables},
    {"LocalVariableTypeTable", Title::kAbove, printLocalVariables},
    {"StackMapTable", Title::kBefore, printStackMapTable},
    {"Signature", Title::kBefore, printSignature},
    {"Exceptions", Title::kAbove, printExceptions},
    {"ConstantValue", Title::kBefore, printConstant},
    {"SourceFile", Title::kBefore, printSourceFile},
    {"InnerClasses", Title::kNone, printInnerClasses},
    {"EnclosingMethod", Title::kBefore, printEnclosingMethod},
    {"BootstrapMethods", Title::kAbove, printBootstrapMethods},
    {"NestHost", Title::kBefore, printConstant},
    {"NestMembers", Title::kAbove, printClassList},
    {"PermittedSubclasses", Title::kAbove, printClassList},
    {"Record", Title::kAbove, printRecord},
    {"MethodParameters", Title::kAbove, printMethodParameters},
    {"RuntimeVisibleAnnotations", Title::kAbove, printAnnotations},
    {"RuntimeInvisibleAnnotations", Title::kAbove, printAnnotations},
    {"RuntimeVisibleParameterAnnotations", Title::kAbove, printParameterAnnotations},
    {"RuntimeInvisibleParameterAnnotations", Title::kAbove, printParameterAnnotations},
    {"RuntimeVisibleTypeAnnotations", Title::kAbove, printTypeAnnotations},
    {"RuntimeInvisibleTypeAnnotations", Title::kAbove, printTypeAnnotations},
    {"AnnotationDefault", Title::kAbove, printAnnotationDefault},
    {"Deprecated", Title::kBefore, printTrue},
    {"Synthetic", Title::kBefore, printTrue},
    {"SourceDebugExtension", Title::kAbove, printDebugExtension},
    {"Module", Title::kAbove, printModule},
    {"ModulePackages", Title::kAbove, printModulePackages},
    {"ModuleMainClass", Title::kBefore, printMainClass},
    {"ModuleHashes", Title::kAbove, printModuleHashes},
    {"ModuleResolution", Title::kAbove, printModuleResolution},
    {"ModuleTarget", Title::kAbove, printModuleTarget},
    {"StackMap", Title::kBefore, printStackMap},
    {"CharacterRangeTable", Title::kAbove, printCharacterRanges},
    {"SourceID", Title::kNone, printCompilerId},
    {"CompilationID", Title::kNone, printCompilerId},
});

void printCodeAttribute(Listing& listing, const Code& code, const Member& method) {
  listing.page.line("Code:");
  const Page::Indent indent(listing.page);
  const size_t arguments =
      listing.signature(method.descriptorIndex).parameters.size() + (method.flags.isStatic() ? 0 : 1);
  listing.page.line("stack=", code.maxStack, ", locals=", code.maxLocals, ", args_size=", arguments);
  printCode(listing, code);
  printAttributes(listing, code.attributes);
}

void printUnknown(Page& page, std::string_view name, Bytes data) {
  page.print("  ", name, fmt::format(": length = 0x{:X} (unknown attribute)\n   ", data.size()));
  for (size_t i = 0; i < data.size(); i++) page.print(fmt::format("{:02X}", data[i]), i % 16 == 15 ? "\n   " : " ");
  page.line();
}

}  // namespace

void printAttribute(Listing& listing, const Attribute& attribute, const Member* method) {
  const std::string& name =
      listing.expect(attribute.nameIndex, Tag::kUtf8) ? listing.value(attribute.nameIndex) : "???";
  const auto* printer =
      std::find_if(kPrinters.begin(), kPrinters.end(), [&](const Printer& each) { return each.name == name; });
  ByteReader reader(attribute.data);
  if (method != nullptr && name == "Code") {
    printCodeAttribute(listing, Code::read(reader), *method);
  } else if (printer != kPrinters.end()) {
    if (printer->title != Title::kNone) listing.page.print(name, printer->title == Title::kAbove ? ":\n" : ": ");
    const Page::Indent indent(listing.page, printer->title == Title::kAbove ? 1 : 0);
    printer->print(listing, reader);
  } else {
    printUnknown(listing.page, listing.utf8(attribute.nameIndex), attribute.data);
  }
  if (reader.failed()) listing.noteDamage(fmt::format("a {} attribute is malformed", name));
}

void printAttributes(Listing& listing, const Attributes& attributes, const Member* method) {
  if (listing.attributeDepth == kMaxAttributeDepth) return listing.noteDamage("attributes are nested too deeply");
  listing.attributeDepth++;
  for (const Attribute& attribute : attributes) printAttribute(listing, attribute, method);
  listing.attributeDepth--;
}

}  // namespace siphon::tools::javap
