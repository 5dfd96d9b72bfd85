// Checks the attributes that a VM must understand (JVMS 4.7), where and from the version that they are defined.
#include <array>

#include "formats/classfile/descriptor.h"
#include "formats/classfile/format/checker.h"

namespace siphon::classfile {
namespace {

using enum AttributeKind;

constexpr auto kClassFormatError = FormatError::Kind::kClassFormatError;
constexpr size_t kMaxCodeLength = 65535;

// Sets of FormatChecker::Owner.
constexpr unsigned kOfClass = 1;
constexpr unsigned kOfField = 2;
constexpr unsigned kOfMethod = 4;
constexpr unsigned kOfCode = 8;
constexpr unsigned kOfAnyDeclaration = kOfClass | kOfField | kOfMethod | 16;

struct AttributeRule {
  unsigned owners = 0;
  int sinceRelease = 0;
  bool mayRepeat = false;
};

/// Anywhere else, an attribute is ignored like an unknown one.
constexpr AttributeRule ruleOf(AttributeKind kind) {
  switch (kind) {
    case kCode:
    case kExceptions:
    case kMethodParameters:
      return {kOfMethod};
    case kConstantValue:
      return {kOfField};
    case kLineNumberTable:
    case kLocalVariableTable:
      return {kOfCode, 0, true};
    case kLocalVariableTypeTable:
      return {kOfCode, 5, true};
    case kStackMapTable:
      return {kOfCode, 6};
    case kSynthetic:
    case kDeprecated:
      return {kOfClass | kOfField | kOfMethod, 0, true};
    case kSignature:
    case kRuntimeVisibleAnnotations:
    case kRuntimeInvisibleAnnotations:
    case kRuntimeVisibleTypeAnnotations:
    case kRuntimeInvisibleTypeAnnotations:
      return {kOfAnyDeclaration, 5};
    case kRuntimeVisibleParameterAnnotations:
    case kRuntimeInvisibleParameterAnnotations:
    case kAnnotationDefault:
      return {kOfMethod, 5};
    case kSourceFile:
    case kSourceDebugExtension:
    case kInnerClasses:
      return {kOfClass};
    case kEnclosingMethod:
      return {kOfClass, 5};
    case kBootstrapMethods:
      return {kOfClass, 7};
    case kNestHost:
    case kNestMembers:
      return {kOfClass, 11};
    case kRecord:
      return {kOfClass, 16};
    case kPermittedSubclasses:
      return {kOfClass, 17};
    default:
      return {};
  }
}

/// The messages that depend on an attribute's owner.
struct Wording {
  const char* noun;
  const char* suffix;
  const char* badName;
  const char* badSignatureLength;
  const char* badSignature;
};
constexpr const char* kBadSignature = "Invalid Signature attribute at constant pool index {}";
constexpr std::array<Wording, 5> kWordings = {{
    {"classfile", "", "Attribute name has bad constant pool index {}", "Wrong Signature attribute length {}",
     "Invalid constant pool index {} in Signature attribute"},
    {"field", " for field", "Invalid field attribute index {}", "Wrong size {} for field's Signature attribute",
     kBadSignature},
    {"method", " for method", "Invalid method attribute name index {}", "Invalid Signature attribute length {}",
     kBadSignature},
    {"code", "", "Invalid code attribute name index {}", "", ""},
    {"", " for Record component", "Invalid Record attribute name index {}",
     "Invalid Signature attribute length {} in Record component", kBadSignature},
}};

/// Whether reading an attribute as T uses all its bytes and no more.
template <typename T>
bool fitsExactly(const Attribute& attribute) {
  ByteReader reader(attribute.data);
  readEntry<T>(reader);
  return reader.finished();
}

bool isLoadable(Tag tag) {
  return (tag >= Tag::kInteger && tag <= Tag::kString) || (tag >= Tag::kMethodHandle && tag <= Tag::kDynamic);
}

/// The constant that may initialise a field of this type.
Tag constantTagOf(BasicType type) {
  switch (stackType(type)) {
    case BasicType::kInt:
      return Tag::kInteger;
    case BasicType::kLong:
      return Tag::kLong;
    case BasicType::kFloat:
      return Tag::kFloat;
    case BasicType::kDouble:
      return Tag::kDouble;
    default:
      return Tag::kString;
  }
}

}  // namespace

/// Makes the checks that all owners share, then calls `check(attribute, kind)`.
template <typename Check>
void FormatChecker::checkAttributes(const Attributes& attributes, Owner owner, Check&& check) {
  const Wording& wording = kWordings[static_cast<int>(owner)];
  uint64_t seen = 0;
  for (const Attribute& attribute : attributes) {
    require(is(Tag::kUtf8, attribute.nameIndex), wording.badName, attribute.nameIndex);
    if (error_) return;
    const AttributeKind kind = attribute.kind(pool_);
    const AttributeRule rule = ruleOf(kind);
    if ((rule.owners >> static_cast<int>(owner) & 1) == 0 || !since(rule.sinceRelease)) continue;

    const uint64_t bit = uint64_t{1} << static_cast<int>(kind);
    if ((seen & bit) != 0 && !rule.mayRepeat && kind != kConstantValue) {
      require(false, "Multiple {} attributes{}", attributeName(kind), rule.sinceRelease == 5 ? wording.suffix : "");
    }
    seen |= bit;
    const size_t length = attribute.data.size();
    if (kind == kSynthetic || kind == kDeprecated) {
      require(length == 0, "Invalid {} {} attribute length {}", attributeName(kind), wording.noun, length);
    } else if (kind == kSignature) {
      require(length == 2, wording.badSignatureLength, length);
      require(is(Tag::kUtf8, attribute.as<uint16_t>()), wording.badSignature, attribute.as<uint16_t>());
    } else {
      check(attribute, kind);
    }
  }
}

void FormatChecker::checkFieldAttributes(const Member& field) {
  int values = 0;
  checkAttributes(field.attributes, Owner::kField, [&](const Attribute& attribute, AttributeKind kind) {
    if (kind != kConstantValue || !field.flags.isStatic()) return;
    require(++values == 1, "Duplicate ConstantValue attribute");
    checkConstantValue(field, attribute);
  });
}

void FormatChecker::checkConstantValue(const Member& field, const Attribute& attribute) {
  require(attribute.data.size() == 2, "Invalid ConstantValue field attribute length {}", attribute.data.size());
  const auto index = attribute.as<uint16_t>();
  require(index != 0 && index < pool_.count(), "Bad initial value index {} in ConstantValue attribute", index);
  const std::string_view descriptor = file_.descriptorOf(field);
  const Tag tag = constantTagOf(basicTypeOf(descriptor));
  require(!descriptor.starts_with('['), "Unable to set initial value {}", index);
  if (tag == Tag::kString) require(is(tag, index) && descriptor == "Ljava/lang/String;", "Bad string initial value");
  require(is(tag, index), "Inconsistent constant value type");
}

void FormatChecker::checkMethodAttributes(const Member& method, bool needsCode, int argumentSlots) {
  bool hasCode = false;
  checkAttributes(method.attributes, Owner::kMethod, [&](const Attribute& attribute, AttributeKind kind) {
    if (kind == kCode) {
      hasCode = require(needsCode, "Code attribute in native or abstract methods");
      checkCode(attribute, argumentSlots);
    } else if (kind == kExceptions) {
      checkClassList(attribute, "Exception name has bad type at constant pool {}",
                     "Exceptions attribute has wrong length");
    } else if (kind == kMethodParameters && !fitsExactly<MethodParameters>(attribute)) {
      fail(kClassFormatError, "Invalid MethodParameters method attribute length {} in class file",
           attribute.data.size());
    }
  });
  require(hasCode || !needsCode, "Absent Code attribute in method that is not native or abstract");
}

void FormatChecker::checkCode(const Attribute& attribute, int argumentSlots) {
  ByteReader reader(attribute.data);
  const Code code = Code::read(reader);
  ByteReader header(attribute.data);
  header.u4();
  const uint32_t length = header.u4();
  require(argumentSlots <= code.maxLocals, "Arguments can't fit into locals");
  require(length != 0 && length <= kMaxCodeLength, "Invalid method Code length {}", length);
  for (const ExceptionHandler& handler : code.handlers) {
    require(handler.startPc < handler.endPc && handler.endPc <= length, "Illegal exception table range");
    require(handler.handlerPc < length, "Illegal exception table handler");
    require(handler.catchType == 0 || is(Tag::kClass, handler.catchType),
            "Catch type in exception table has bad constant type");
  }
  variables_.clear();
  variableTypes_.clear();
  checkAttributes(code.attributes, Owner::kCode, [&](const Attribute& inner, AttributeKind kind) {
    if (kind == kLineNumberTable) {
      require(fitsExactly<LineNumberTable>(inner), "LineNumberTable attribute has wrong length");
      for (const LineNumber& entry : inner.as<LineNumberTable>()) {
        require(entry.startPc < length, "Invalid pc in LineNumberTable");
      }
    } else if (kind == kLocalVariableTable || kind == kLocalVariableTypeTable) {
      checkLocalVariables(code, inner, kind);
    }
  });
  require(reader.finished(), "Code segment has wrong length");
  if (since(5) && !variables_.empty()) checkLocalVariablesAgree();
}

void FormatChecker::checkLocalVariables(const Code& code, const Attribute& attribute, AttributeKind kind) {
  const std::string_view table = attributeName(kind);
  require(fitsExactly<LocalVariableTable>(attribute), "{} has wrong length", table);
  for (const auto [start, length, name, descriptor, slot] : attribute.as<LocalVariableTable>()) {
    require(start < code.code.size(), "Invalid start_pc {} in {}", start, table);
    require(size_t{start} + length <= code.code.size(), "Invalid length {} in {}", length, table);
    require(is(Tag::kUtf8, name), "Name index {} in {} has bad constant type", name, table);
    require(is(Tag::kUtf8, descriptor), "Signature index {} in {} has bad constant type", descriptor, table);
    if (error_) return;
    const std::string_view type = kind == kLocalVariableTable ? pool_.utf8(descriptor) : "I";
    checkField(pool_.utf8(name), type);
    if (error_) return;
    require(slot + slotCount(basicTypeOf(type)) <= code.maxLocals, "Invalid index {} in {}", slot, table);
    (kind == kLocalVariableTable ? variables_ : variableTypes_)
        .push_back(uint64_t{start} << 48 | uint64_t{length} << 32 | uint64_t{slot} << 16 | name);
  }
}

void FormatChecker::checkLocalVariablesAgree() {
  const auto nameOf = [this](uint64_t variable) { return pool_.utf8(static_cast<uint16_t>(variable)); };
  if (const uint64_t* variable = findDuplicate(variables_)) {
    require(false, "Duplicated LocalVariableTable attribute entry for '{}'", nameOf(*variable));
  }
  for (const uint64_t variable : variableTypes_) {
    if (std::binary_search(variables_.begin(), variables_.end(), variable)) continue;
    fail(kClassFormatError, "LVTT entry for '{}' in class file {} does not match any LVT entry", nameOf(variable),
         className_);
  }
  if (const uint64_t* variable = findDuplicate(variableTypes_)) {
    require(false, "Duplicated LocalVariableTypeTable attribute entry for '{}'", nameOf(*variable));
  }
}

void FormatChecker::checkClassAttributes() {
  AttributeKind nest = kUnknown;
  bool hasBootstrapMethods = false;
  checkAttributes(file_.attributes, Owner::kClass, [&](const Attribute& attribute, AttributeKind kind) {
    if (kind == kNestHost || kind == kNestMembers) {
      require(nest == kUnknown, "Conflicting {} and {} attributes", attributeName(nest), attributeName(kind));
      nest = kind;
    }
    hasBootstrapMethods |= kind == kBootstrapMethods;
    checkClassAttribute(attribute, kind);
  });
  require(hasBootstrapMethods || bootstrapMethodsNeeded_ == 0, "Missing BootstrapMethods attribute");
}

void FormatChecker::checkClassAttribute(const Attribute& attribute, AttributeKind kind) {
  const size_t length = attribute.data.size();
  const auto index = attribute.as<uint16_t>();
  switch (kind) {
    case kSourceFile:
      require(length == 2, "Wrong SourceFile attribute length");
      require(is(Tag::kUtf8, index), "Invalid SourceFile attribute at constant pool index {}", index);
      return;
    case kEnclosingMethod: {
      const uint16_t method = attribute.as<EnclosingMethod>().methodIndex;
      require(length == 4, "Wrong EnclosingMethod attribute length {}", length);
      require(index != 0, "Invalid class index in EnclosingMethod attribute");
      require(is(Tag::kClass, index), "Invalid or out-of-bounds class index in EnclosingMethod attribute");
      require(method == 0 || is(Tag::kNameAndType, method),
              "Invalid or out-of-bounds method index in EnclosingMethod attribute");
      return;
    }
    case kNestHost:
      require(length == 2, "Wrong NestHost attribute length");
      require(is(Tag::kClass, index), "Nest-host class_info_index {} has bad constant type", index);
      return;
    case kNestMembers:
      return checkClassList(attribute, "Nest member class_info_index {} has bad constant type",
                            "Wrong NestMembers attribute length");
    case kPermittedSubclasses:
      if (file_.flags.isFinal())
        fail(kClassFormatError, "PermittedSubclasses attribute in final class file {}", className_);
      return checkClassList(attribute, "Permitted subclass class_info_index {} has bad constant type",
                            "Wrong PermittedSubclasses attribute length");
    case kInnerClasses:
      return checkInnerClasses(attribute);
    case kBootstrapMethods:
      return checkBootstrapMethods(attribute);
    case kRecord:
      return checkRecord(attribute);
    default:
      return;
  }
}

void FormatChecker::checkClassList(const Attribute& attribute, const char* badEntry, const char* badLength) {
  for (const uint16_t index : attribute.as<IndexTable>()) require(is(Tag::kClass, index), badEntry, index);
  require(fitsExactly<IndexTable>(attribute), badLength);
}

void FormatChecker::checkInnerClasses(const Attribute& attribute) {
  std::vector<uint64_t> entries;
  // Before Java 5 the count may overstate the attribute, and HotSpot then checks the bytes that follow it.
  ByteReader reader(since(5) ? attribute.data : file_.bytes.subspan(attribute.data.data() - file_.bytes.data()));
  const auto table = InnerClasses::read(reader);
  if (!since(5) && reader.failed()) return fail(kClassFormatError, "Truncated class file");
  for (const auto [inner, outer, name, flags] : table) {
    require(is(Tag::kClass, inner), "inner_class_info_index {} has bad constant type", inner);
    if (!require(outer == 0 || is(Tag::kClass, outer), "outer_class_info_index {} has bad constant type", outer))
      return;
    require(outer == 0 || !pool_.className(outer).starts_with('['), "Outer class is an array class");
    require(name == 0 || is(Tag::kUtf8, name), "inner_name_index {} has bad constant type", name);
    require(inner != outer, "Class is both outer and inner class");
    checkClassFlags({static_cast<uint16_t>(flags.bits & (kInnerClassFlagMask | kAccModule))});
    entries.push_back(uint64_t{inner} << 48 | uint64_t{outer} << 32 | uint64_t{name} << 16 |
                      (flags.bits & kInnerClassFlagMask));
  }
  if (!since(5)) return;
  require(findDuplicate(entries) == nullptr, "Duplicate entry in InnerClasses attribute");
  require(fitsExactly<InnerClasses>(attribute), "Wrong InnerClasses attribute length");
}

void FormatChecker::checkBootstrapMethods(const Attribute& attribute) {
  require(attribute.data.size() >= 2, "Invalid BootstrapMethods attribute length {}", attribute.data.size());
  const int count = attribute.as<uint16_t>();
  require(count >= bootstrapMethodsNeeded_, "Short length on BootstrapMethods");
  const auto methods = attribute.as<BootstrapMethods>();
  for (const auto& [handle, arguments] : methods) {
    require(is(Tag::kMethodHandle, handle), "bootstrap_method_index {} has bad constant type", handle);
    for (const uint16_t argument : arguments) {
      require(isLoadable(pool_.tag(argument)), "argument_index {} has bad constant type", argument);
    }
  }
  require(static_cast<int>(methods.size()) == count,
          "Invalid BootstrapMethods num_bootstrap_methods or num_bootstrap_arguments value");
  require(fitsExactly<BootstrapMethods>(attribute), "Bad length on BootstrapMethods");
}

void FormatChecker::checkRecord(const Attribute& attribute) {
  for (const auto& [name, descriptor, attributes] : attribute.as<RecordComponents>()) {
    require(is(Tag::kUtf8, name), "Invalid constant pool index {} for name in Record attribute", name);
    require(is(Tag::kUtf8, descriptor), "Invalid constant pool index {} for descriptor in Record attribute",
            descriptor);
    if (error_) return;
    checkField(pool_.utf8(name), pool_.utf8(descriptor));
    checkAttributes(attributes, Owner::kRecordComponent, [](const Attribute&, AttributeKind) {});
  }
  require(fitsExactly<RecordComponents>(attribute), "Record attribute has wrong length");
}

}  // namespace siphon::classfile
