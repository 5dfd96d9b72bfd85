// The declarations of a class and its members, and the constant pool.
#include <span>
#include <utility>

#include "formats/classfile/descriptor.h"
#include "formats/classfile/modified_utf8.h"
#include "tools/common/text.h"
#include "tools/javap/flags.h"
#include "tools/javap/java_text.h"
#include "tools/javap/printers.h"

namespace siphon::tools::javap {
namespace {

using classfile::dottedName;

void printPoolEntry(Listing& listing, uint16_t index) {
  Page& page = listing.page;
  const classfile::ConstantPoolView& pool = listing.pool;
  switch (const Tag tag = pool.tag(index)) {
    case Tag::kClass:
    case Tag::kString:
    case Tag::kModule:
    case Tag::kPackage:
    case Tag::kMethodType:
      page.print('#', pool.firstIndex(index), kComment, tag == Tag::kMethodType ? " " : "");
      break;
    case Tag::kFieldref:
    case Tag::kMethodref:
    case Tag::kInterfaceMethodref:
      page.print('#', pool.firstIndex(index), ".#", pool.secondIndex(index), kComment);
      break;
    case Tag::kNameAndType:
    case Tag::kDynamic:
    case Tag::kInvokeDynamic:
      page.print('#', pool.firstIndex(index), ":#", pool.secondIndex(index), kComment);
      break;
    case Tag::kMethodHandle:
      page.print(static_cast<int>(pool.methodHandle(index).kind), ":#", pool.methodHandle(index).memberIndex, kComment);
      break;
    default:
      break;
  }
  page.line(listing.value(index));
}

void printPool(Listing& listing) {
  listing.page.line("Constant pool:");
  const Page::Indent indent(listing.page);
  const int width = static_cast<int>(std::to_string(listing.pool.count()).size()) + 1;
  for (uint32_t index = 1; index < listing.pool.count(); index++) {
    const Tag tag = listing.pool.tag(index);
    if (tag == Tag::kInvalid) continue;
    const std::string number = '#' + std::to_string(index);
    listing.page.print(Padded{std::string_view(number), width}, " = ", Padded{tagName(tag), -19});
    printPoolEntry(listing, index);
  }
}

void printSupertypes(Listing& listing) {
  const classfile::ClassFile& file = listing.file;
  const bool isInterface = file.flags.isInterface();
  const char* beforeInterfaces = isInterface ? " extends " : " implements ";
  if (const std::optional<Attribute> generic = listing.find(file.attributes, AttributeKind::kSignature)) {
    const Signature signature = listing.signature(generic->as<uint16_t>());
    const std::span interfaces = std::span(signature.types).subspan(1);
    const bool isLoneType = signature.typeParameters.empty() && interfaces.empty();
    listing.page.print(dottedName(signature.typeParameters));
    if ((!isInterface || isLoneType) && (listing.options.verbose || signature.types[0] != kObject)) {
      listing.page.print(" extends ", dottedName(signature.types[0]));
    }
    if (!interfaces.empty()) listing.page.print(beforeInterfaces, dottedName(join(interfaces, ", ")));
    return;
  }
  if (!isInterface && file.superClass != 0 && listing.name(file.superClass) != kObject) {
    listing.page.print(" extends ", listing.dottedName(file.superClass));
  }
  for (const uint16_t index : file.interfaces) {
    listing.page.print(std::exchange(beforeInterfaces, ","), listing.dottedName(index));
  }
}

void printHeaderDetails(Listing& listing) {
  const classfile::ClassFile& file = listing.file;
  Page& page = listing.page;
  const Page::Indent indent(page);
  page.line("minor version: ", file.minorVersion);
  page.line("major version: ", file.majorVersion);
  page.line("flags: ", describeFlags(file.flags, FlagOwner::kClass));
  for (const auto& [label, index] : {std::pair("this_class: #", file.thisClass), {"super_class: #", file.superClass}}) {
    page.print(label, index);
    if (index != 0) page.print(kComment, listing.value(index));
    page.line();
  }
  page.line("interfaces: ", file.interfaces.size(), ", fields: ", file.fields.size(),
            ", methods: ", file.methods.size(), ", attributes: ", file.attributes.size());
}

std::string constantLiteral(Listing& listing, uint16_t index, std::string_view descriptor) {
  const classfile::ConstantPoolView& pool = listing.pool;
  if (pool.tag(index) == Tag::kString && listing.expect(pool.firstIndex(index), Tag::kUtf8)) {
    return literal(classfile::toUtf16(pool.string(index)), '"');
  }
  if (pool.tag(index) == Tag::kInteger) {
    if (descriptor == "C") return literal(std::u16string(1, static_cast<char16_t>(pool.intValue(index))), '\'');
    if (descriptor == "Z") return pool.intValue(index) == 1 ? "true" : "false";
  }
  return listing.value(index);
}

void printVariable(Listing& listing, uint16_t name, uint16_t descriptor, const Attributes& attributes) {
  listing.page.print(dottedName(listing.declaredType(descriptor, attributes).types[0]), ' ', listing.utf8(name));
}

void printMemberDetails(Listing& listing, const Member& member, FlagOwner owner) {
  if (listing.options.descriptors) listing.page.line("descriptor: ", listing.utf8(member.descriptorIndex));
  if (!listing.options.verbose) return;
  listing.page.line("flags: ", describeFlags(member.flags, owner));
  printAttributes(listing, member.attributes, owner == FlagOwner::kMethod ? &member : nullptr);
}

void printField(Listing& listing, const Member& field) {
  const Options& options = listing.options;
  listing.page.print(modifiersOf(field.flags, FlagOwner::kField));
  printVariable(listing, field.nameIndex, field.descriptorIndex, field.attributes);
  if (const auto value = listing.find(field.attributes, AttributeKind::kConstantValue); value && options.constants) {
    listing.page.print(" = ", constantLiteral(listing, value->as<uint16_t>(), listing.utf8(field.descriptorIndex)));
  }
  listing.page.line(';');
  const Page::Indent indent(listing.page);
  printMemberDetails(listing, field, FlagOwner::kField);
  if (options.verbose || options.code || options.lines) listing.page.line();
}

std::string parameterList(const Signature& signature, AccessFlags flags) {
  std::string text = '(' + dottedName(join(signature.parameters, ", ")) + ')';
  const size_t lastArray = flags.isVarargs() ? text.rfind("[]") : std::string::npos;
  return lastArray != std::string::npos ? text.replace(lastArray, 2, "...") : text;
}

void printMethodDeclaration(Listing& listing, const Member& method) {
  Page& page = listing.page;
  const Signature signature = listing.declaredType(method.descriptorIndex, method.attributes);
  const std::string name = listing.utf8(method.nameIndex);
  page.print(modifiersOf(method.flags, FlagOwner::kMethod));
  if (listing.file.flags.isInterface() && listing.file.majorVersion >= classfile::majorVersionOf(8) &&
      name != "<clinit>" &&
      !method.flags.has(classfile::kAccAbstract | classfile::kAccStatic | classfile::kAccPrivate)) {
    page.print("default ");
  }
  if (!signature.typeParameters.empty()) page.print(dottedName(signature.typeParameters), ' ');
  if (name == "<clinit>") {
    page.print("{}");
  } else if (name == "<init>") {
    page.print(listing.dottedName(listing.file.thisClass), parameterList(signature, method.flags));
  } else {
    page.print(dottedName(signature.types[0]), ' ', name, parameterList(signature, method.flags));
  }

  if (const std::optional<Attribute> exceptions = listing.find(method.attributes, AttributeKind::kExceptions)) {
    // The stock tool leaves the slashes in the exceptions of a generic signature.
    const std::span generic = std::span(signature.types).subspan(1);
    page.print(" throws ", generic.empty() ? listing.dottedNames(exceptions->as<IndexTable>()) : join(generic, ", "));
  }
  page.line(';');
}

void printMethod(Listing& listing, const Member& method) {
  printMethodDeclaration(listing, method);
  const Page::Indent indent(listing.page);
  printMemberDetails(listing, method, FlagOwner::kMethod);
  if (listing.options.verbose) return;
  const std::optional<classfile::Code> code = listing.file.codeOf(method);
  if (code && listing.options.code) {
    listing.page.line("Code:");
    printCode(listing, *code);
  }
  if (!code || !listing.options.lines) return;
  for (const AttributeKind kind : {AttributeKind::kLineNumberTable, AttributeKind::kLocalVariableTable}) {
    if (const std::optional<Attribute> table = listing.find(code->attributes, kind)) printAttribute(listing, *table);
  }
}

void printMembers(Listing& listing) {
  const Options& options = listing.options;
  for (const Member& field : listing.file.fields) {
    if (options.shows(field.flags)) printField(listing, field);
  }
  bool needsGap = false;
  for (const Member& method : listing.file.methods) {
    if (!options.shows(method.flags)) continue;
    if (std::exchange(needsGap, options.code || options.descriptors || options.lines)) listing.page.line();
    printMethod(listing, method);
  }
}

}  // namespace

void printClass(Listing& listing) {
  const classfile::ClassFile& file = listing.file;
  const bool verbose = listing.options.verbose;
  Page& page = listing.page;
  if (const std::optional<Attribute> source = listing.find(file.attributes, AttributeKind::kSourceFile)) {
    const Page::Indent indent(page, listing.options.origin ? 1 : 0);
    page.line("Compiled from \"", listing.utf8(source->as<uint16_t>()), '"');
  }
  const std::optional<Attribute> module =
      file.flags.has(classfile::kAccModule) ? listing.find(file.attributes, AttributeKind::kModule) : std::nullopt;
  page.print(modifiersOf(file.flags, FlagOwner::kClass));
  if (module) {
    printModuleName(listing, *module);
  } else {
    page.print(file.flags.isInterface() ? "interface " : "class ", listing.dottedName(file.thisClass));
  }
  printSupertypes(listing);
  if (verbose) {
    page.line();
    printHeaderDetails(listing);
    printPool(listing);
  }
  page.line(verbose ? "{" : " {");
  {
    const Page::Indent indent(page);
    if (module && !verbose) printModuleDirectives(listing, *module);
    printMembers(listing);
  }
  page.line('}');
  if (verbose) printAttributes(listing, file.attributes);
}

void printRecord(Listing& listing, ByteReader& reader) {
  for (const auto& [name, descriptor, attributes] : classfile::RecordComponents::read(reader)) {
    printVariable(listing, name, descriptor, attributes);
    listing.page.line(';');
    const Page::Indent indent(listing.page);
    listing.page.line("descriptor: ", listing.utf8(descriptor));
    printAttributes(listing, attributes);
    listing.page.line();
  }
}

}  // namespace siphon::tools::javap
