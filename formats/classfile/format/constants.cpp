// Checks the constant pool in three passes, each of which makes the next one safe.
#include "formats/classfile/format/checker.h"
#include "formats/classfile/modified_utf8.h"

namespace siphon::classfile {
namespace {

constexpr auto kClassFormatError = FormatError::Kind::kClassFormatError;
constexpr const char* kBadIndex = "Invalid constant pool index {}";

}  // namespace

void FormatChecker::checkConstantEncodings() {
  for (uint32_t index = 1; index < pool_.count(); index++) {
    const Tag tag = pool_.tag(index);
    const int number = static_cast<int>(tag);
    if (tag == Tag::kUtf8) {
      require(isValidModifiedUtf8(pool_.utf8(index), !since(4)), "Illegal UTF8 string in constant pool");
    } else if (tag == Tag::kLong || tag == Tag::kDouble) {
      require(index + 1 < pool_.count(), "Invalid constant pool entry {}", index);
    } else if (tag >= Tag::kModule) {
      require(since(9), "Unknown constant tag {}", number);
      if (moduleTag_ == Tag::kInvalid) moduleTag_ = tag;
    } else if (tag >= Tag::kMethodHandle) {
      require(since(tag == Tag::kDynamic ? 11 : 7), "Class file version does not support constant tag {}", number);
    }
  }
}

void FormatChecker::checkConstantReferences() {
  const auto expect = [this](Tag tag, uint16_t index) { require(is(tag, index), kBadIndex, index); };
  for (uint32_t index = 1; index < pool_.count(); index++) {
    switch (pool_.tag(index)) {
      case Tag::kClass:
      case Tag::kString:
      case Tag::kMethodType:
        expect(Tag::kUtf8, pool_.firstIndex(index));
        break;
      case Tag::kFieldref:
      case Tag::kMethodref:
      case Tag::kInterfaceMethodref:
        expect(Tag::kClass, pool_.firstIndex(index));
        expect(Tag::kNameAndType, pool_.secondIndex(index));
        break;
      case Tag::kNameAndType:
        expect(Tag::kUtf8, pool_.firstIndex(index));
        expect(Tag::kUtf8, pool_.secondIndex(index));
        break;
      case Tag::kMethodHandle:
        checkMethodHandleTarget(index);
        break;
      case Tag::kDynamic:
      case Tag::kInvokeDynamic:
        bootstrapMethodsNeeded_ = std::max(bootstrapMethodsNeeded_, pool_.firstIndex(index) + 1);
        expect(Tag::kNameAndType, pool_.secondIndex(index));
        break;
      default:
        break;
    }
  }
}

void FormatChecker::checkMethodHandleTarget(uint32_t index) {
  using enum ReferenceKind;
  const auto [kind, member] = pool_.methodHandle(index);
  require(member != 0 && member < pool_.count(), kBadIndex, member);
  require(kind >= kGetField && kind <= kInvokeInterface, "Bad method handle kind at constant pool index {}", index);
  const auto expect = [&, target = member](bool found, const char* what) {
    if (!found)
      fail(kClassFormatError, "Invalid constant pool index {} in class file {} (not {})", target, className_, what);
  };
  if (kind <= kPutStatic) {
    expect(is(Tag::kFieldref, member), "a field");
  } else if (kind == kInvokeInterface) {
    expect(is(Tag::kInterfaceMethodref, member), "an interface method");
  } else {
    const bool mayBeInInterface = since(8) && (kind == kInvokeStatic || kind == kInvokeSpecial);
    expect(is(Tag::kMethodref, member) || (mayBeInInterface && is(Tag::kInterfaceMethodref, member)), "a method");
  }
}

void FormatChecker::checkConstantNames() {
  for (uint32_t index = 1; index < pool_.count() && !error_; index++) {
    switch (pool_.tag(index)) {
      case Tag::kClass:
        checkClassName(pool_.className(index));
        break;
      case Tag::kNameAndType:
        if (const NameAndType member = pool_.nameAndType(index); member.descriptor.empty() || member.name.empty()) {
          fail(kClassFormatError, "Illegal zero length constant pool entry at {} in class {}",
               member.descriptor.empty() ? member.descriptorIndex : member.nameIndex, className_);
        } else if (member.descriptor.starts_with('(')) {
          checkMethodName(member.name);
          checkMethodDescriptor(member.name, member.descriptor);
        } else {
          checkField(member.name, member.descriptor);
        }
        break;
      case Tag::kMethodType:
        checkMethodDescriptor("type", pool_.methodType(index));
        break;
      case Tag::kFieldref:
      case Tag::kMethodref:
      case Tag::kInterfaceMethodref:
      case Tag::kDynamic:
      case Tag::kInvokeDynamic:
        checkMemberUse(index);
        break;
      case Tag::kMethodHandle:
        if (const auto [kind, member] = pool_.methodHandle(index); kind >= ReferenceKind::kInvokeVirtual) {
          const MemberRef method = pool_.memberRef(member);
          const bool constructs = kind == ReferenceKind::kNewInvokeSpecial;
          require(constructs == (method.name == "<init>"), "Bad {} name at constant pool index {}",
                  constructs ? "constructor" : "method", method.nameIndex);
        }
        break;
      default:
        break;
    }
  }
}

void FormatChecker::checkMemberUse(uint32_t index) {
  const Tag tag = pool_.tag(index);
  const NameAndType member = pool_.nameAndType(pool_.secondIndex(index));
  const bool wantsMethod = tag != Tag::kFieldref && tag != Tag::kDynamic;
  if (member.descriptor.empty() || member.descriptor.starts_with('(') != wantsMethod) {
    rejectDescriptor(wantsMethod ? "Method" : "Field", member.name, member.descriptor);
  }
  if (tag == Tag::kMethodref && member.name.starts_with('<')) {
    require(member.name == "<init>", "Bad method name at constant pool index {}", member.nameIndex);
  }
}

}  // namespace siphon::classfile
