// Checks the version, the header and the members' flags.
#include <tuple>

#include "formats/classfile/descriptor.h"
#include "formats/classfile/format/checker.h"

namespace siphon::classfile {
namespace {

using enum FormatError::Kind;

constexpr uint16_t kPreviewMinorVersion = 0xffff;
constexpr int kMaxArgumentSlots = 255;
constexpr std::string_view kObject = "java/lang/Object";

bool hasConflictingVisibility(AccessFlags flags) {
  return std::popcount<unsigned>(flags.bits & (kAccPublic | kAccPrivate | kAccProtected)) > 1;
}

bool isLegalInterfaceMethod(AccessFlags flags, int major) {
  if (major >= majorVersionOf(8)) {
    const uint16_t strict = major < majorVersionOf(17) ? kAccStrict : 0;
    return flags.isPublic() != flags.isPrivate() &&
           !flags.has(kAccNative | kAccProtected | kAccFinal | kAccSynchronized) &&
           !(flags.isAbstract() && flags.has(kAccPrivate | kAccStatic | strict));
  }
  const uint16_t sinceJava5 =
      major >= majorVersionOf(5) ? kAccPrivate | kAccProtected | kAccSynchronized | kAccStrict : 0;
  return flags.isPublic() && flags.isAbstract() && !flags.has(kAccStatic | kAccFinal | kAccNative | sinceJava5);
}

bool isLegalClassMethod(AccessFlags flags, bool isConstructor, int major) {
  const bool java5 = major >= majorVersionOf(5);
  uint16_t forbidden = 0;
  if (isConstructor) {
    forbidden = kAccStatic | kAccFinal | kAccSynchronized | kAccNative | kAccAbstract | (java5 ? kAccBridge : 0);
  } else if (flags.isAbstract()) {
    forbidden = kAccFinal | kAccNative | kAccPrivate | kAccStatic;
    if (java5) forbidden |= kAccSynchronized | (major < majorVersionOf(17) ? kAccStrict : 0);
  }
  return !hasConflictingVisibility(flags) && !flags.has(forbidden);
}

}  // namespace

std::string_view FormatError::exceptionClass() const {
  if (kind == kClassFormatError) return "java/lang/ClassFormatError";
  return kind == kNoClassDefFoundError ? "java/lang/NoClassDefFoundError" : "java/lang/UnsupportedClassVersionError";
}

std::optional<FormatError> checkFormat(const ClassFile& file, const FormatOptions& options) {
  return FormatChecker(file, options).run();
}

FormatChecker::FormatChecker(const ClassFile& file, const FormatOptions& options)
    : file_(file),
      options_(options),
      pool_(file.pool()),
      className_(options.expectedName.empty() ? "<Unknown>" : options.expectedName) {}

std::optional<FormatError> FormatChecker::run() {
  using Self = FormatChecker;
  for (const auto step :
       {&Self::checkVersion, &Self::checkConstantEncodings, &Self::checkParse, &Self::checkConstantReferences,
        &Self::checkConstantNames, &Self::checkHeader, &Self::checkSupertypes, &Self::checkComplete, &Self::checkFields,
        &Self::checkMethods, &Self::checkClassAttributes}) {
    (this->*step)();
    if (error_) return error_;
  }
  if (!file_.ok()) fail(kClassFormatError, "Extra bytes at the end of class file {}", className_);
  require(file_.name() != kObject || file_.interfaces.empty(), "java.lang.Object cannot implement an interface");
  require(!file_.flags.isInterface() || file_.superName() == kObject,
          "Interfaces must have java.lang.Object as superclass");
  return error_;
}

void FormatChecker::record(FormatError::Kind kind, const char* format, fmt::format_args arguments, bool nameFile) {
  if (error_) return;
  error_ = FormatError{kind, fmt::vformat(format, arguments), soundInterfaces_};
  if (nameFile) error_->message.append(" in class file ").append(className_);
}

void FormatChecker::checkVersion() {
  constexpr size_t kVersionEnd = 8;
  if (file_.bytes.size() < kVersionEnd) return fail(kClassFormatError, "Truncated class file");
  require(file_.error != ParseError::kBadMagic, "Incompatible magic value {}", readU4(file_.bytes.data()));

  const int major = file_.majorVersion;
  const int minor = file_.minorVersion;
  const auto refuse = [&](const char* format) {
    fail(kUnsupportedClassVersionError, format, className_, major, minor, kNewestMajorVersion);
  };
  if (major < kOldestMajorVersion) {
    refuse("{} (class file version {}.{}) was compiled with an invalid major version");
  } else if (major > kNewestMajorVersion) {
    refuse(
        "{} has been compiled by a more recent version of the Java Runtime (class file version {}.{}), "
        "this version of the Java Runtime only recognizes class file versions up to {}.0");
  } else if (!since(12) || minor == 0) {
    return;
  } else if (minor != kPreviewMinorVersion) {
    refuse("{} (class file version {}.{}) was compiled with an invalid non-zero minor version");
  } else if (major != kNewestMajorVersion) {
    refuse(
        "{} (class file version {}.{}) was compiled with preview features that are unsupported. "
        "This version of the Java Runtime only recognizes preview features for class file version {}.65535");
  } else if (!options_.enablePreview) {
    refuse("Preview features are not enabled for {} (class file version {}.{}). Try running with '--enable-preview'");
  }
}

void FormatChecker::checkParse() {
  if (file_.error == ParseError::kBadConstantTag)
    require(false, "Unknown constant tag {}", file_.bytes[file_.stoppedAt]);
  require(pool_.count() != 0 || file_.stoppedIn == Section::kConstantPool, "Illegal constant pool size 0");
  // The header is judged first if its three numbers and the count of interfaces are there.
  constexpr size_t kHeaderSize = 8;
  const bool endsInHeader = file_.stoppedIn == Section::kHeader && file_.bytes.size() - file_.stoppedAt < kHeaderSize;
  if (file_.stoppedIn < Section::kHeader || endsInHeader) checkComplete();
}

void FormatChecker::checkComplete() {
  if (file_.error == ParseError::kTruncated) fail(kClassFormatError, "Truncated class file");
}

void FormatChecker::checkHeader() {
  checkClassFlags({static_cast<uint16_t>(file_.flags.bits & (kClassFlagMask | kAccModule))});
  require(moduleTag_ == Tag::kInvalid, "Unknown constant tag {}", static_cast<int>(moduleTag_));
  if (!require(is(Tag::kClass, file_.thisClass), "Invalid this class index {} in constant pool", file_.thisClass))
    return;
  require(!file_.name().starts_with('['), "Bad class name");
  if (!options_.expectedName.empty() && options_.expectedName != file_.name()) {
    fail(kNoClassDefFoundError, "{} (wrong name: {})", options_.expectedName, file_.name());
  }
  className_ = file_.name();
}

void FormatChecker::checkClassFlags(AccessFlags flags) {
  if (flags.has(kAccModule) && since(9)) {
    fail(kNoClassDefFoundError, "{} is not a class because access_flag ACC_MODULE is set", className_);
  }
  flags.bits &= ~kAccModule;
  if (flags.isInterface() && !since(6)) flags.bits |= kAccAbstract;  // Old compilers left it out.
  const uint16_t forbidden = flags.isInterface() ? kAccSuper | kAccEnum : kAccAnnotation;
  if ((flags.isAbstract() && flags.isFinal()) || (flags.isInterface() && !flags.isAbstract()) ||
      (since(5) && flags.has(forbidden))) {
    fail(kClassFormatError, "Illegal class modifiers in class {}: 0x{:X}", className_, flags.bits);
  }
}

void FormatChecker::checkSupertypes() {
  const bool sound = file_.superClass == 0 ? className_ == kObject : is(Tag::kClass, file_.superClass);
  if (!require(sound, "Invalid superclass index {}", file_.superClass)) return;
  require(!file_.superName().starts_with('['), "Bad superclass name");

  std::vector<std::string_view> names;
  for (const uint16_t index : file_.interfaces) {
    if (!require(is(Tag::kClass, index), "Interface name has bad constant pool index {}", index)) return;
    names.push_back(pool_.className(index));
    if (!countNames(names.back().size()) || !require(!names.back().starts_with('['), "Bad interface name")) return;
    soundInterfaces_++;
  }
  if (const auto* name = findDuplicate(names)) require(false, "Duplicate interface name \"{}\"", *name);
}

void FormatChecker::checkFields() {
  for (const Member& field : file_.fields) {
    const AccessFlags flags{static_cast<uint16_t>(field.flags.bits & kFieldFlagMask)};
    const uint16_t optional = kAccSynthetic | (since(5) ? 0 : kAccEnum);
    const bool legal = file_.flags.isInterface()
                           ? (flags.bits & ~optional) == (kAccPublic | kAccStatic | kAccFinal)
                           : !hasConflictingVisibility(flags) && !(flags.isFinal() && flags.isVolatile());
    if (!legal) fail(kClassFormatError, "Illegal field modifiers in class {}: 0x{:X}", className_, flags.bits);
    require(is(Tag::kUtf8, field.nameIndex), "Invalid constant pool index {} for field name", field.nameIndex);
    require(is(Tag::kUtf8, field.descriptorIndex), "Invalid constant pool index {} for field signature",
            field.descriptorIndex);
    if (error_) return;
    checkField(file_.nameOf(field), file_.descriptorOf(field));
    if (error_) return;
    checkFieldAttributes(field);
  }
  if (!error_) checkDistinct(file_.fields, "field");
}

void FormatChecker::checkMethods() {
  for (const Member& method : file_.methods) {
    require(is(Tag::kUtf8, method.nameIndex), "Illegal constant pool index {} for method name", method.nameIndex);
    require(is(Tag::kUtf8, method.descriptorIndex), "Illegal constant pool index {} for method signature",
            method.descriptorIndex);
    if (error_) return;
    checkMethod(method);
  }
  checkDistinct(file_.methods, "method");
}

void FormatChecker::checkMethod(const Member& method) {
  const std::string_view name = file_.nameOf(method);
  const std::string_view descriptor = file_.descriptorOf(method);
  const bool inInterface = file_.flags.isInterface();
  checkMethodName(name);

  AccessFlags flags = method.flags;
  if (name == "<clinit>") {
    if (since(7)) require(flags.isStatic(), "Method <clinit> is not static");
    flags = {kAccStatic};
  } else if (inInterface ? !isLegalInterfaceMethod(flags, file_.majorVersion)
                         : !isLegalClassMethod(flags, name == "<init>", file_.majorVersion)) {
    fail(kClassFormatError, "Method {} in class {} has illegal modifiers: 0x{:X}", name, className_, flags.bits);
  }
  if (inInterface && name == "<init>") {
    fail(kClassFormatError, "Interface cannot have a method named <init>, class file {}", className_);
  }
  checkMethodDescriptor(name, descriptor);
  if (error_) return;

  const int argumentSlots = MethodDescriptor(descriptor).parameterSlots() + (flags.isStatic() ? 0 : 1);
  require(argumentSlots <= kMaxArgumentSlots, "Too many arguments in method signature");
  checkMethodAttributes(method, !flags.has(kAccNative | kAccAbstract), argumentSlots);
}

void FormatChecker::checkDistinct(const std::vector<Member>& members, std::string_view kind) {
  // Lengths first: they settle most comparisons.
  std::vector<std::tuple<size_t, std::string_view, std::string_view>> keys;
  keys.reserve(members.size());
  for (const Member& member : members) {
    const std::string_view name = file_.nameOf(member);
    const std::string_view descriptor = file_.descriptorOf(member);
    keys.emplace_back(name.size() << 16 | descriptor.size(), name, descriptor);
  }
  if (const auto* key = findDuplicate(keys)) {
    require(false, R"(Duplicate {} name "{}" with signature "{}")", kind, std::get<1>(*key), std::get<2>(*key));
  }
}

}  // namespace siphon::classfile
