// Checks names and descriptors, wherever they occur. Before Java 5 a name had to be a Java identifier; since then only
// a few characters are reserved (JVMS 4.2).
#include "formats/classfile/descriptor.h"
#include "formats/classfile/format/checker.h"
#include "formats/classfile/modified_utf8.h"

namespace siphon::classfile {
namespace {

constexpr auto kClassFormatError = FormatError::Kind::kClassFormatError;
constexpr size_t kMaxNameBytes = 256 << 20;

char32_t takeCodePoint(std::string_view& text) {
  const char16_t high = takeCodeUnit(text);
  if (high >> 10 != 0xd800 >> 10 || text.empty()) return high;
  std::string_view rest = text;
  const char16_t low = takeCodeUnit(rest);
  if (low >> 10 != 0xdc00 >> 10) return high;
  text = rest;
  return 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff);
}

/// Whether `isLegal` holds for each class name. `shape` gets the descriptor with one-letter names instead.
template <typename Predicate>
bool allClassNames(std::string_view descriptor, std::string& shape, Predicate isLegal) {
  while (true) {
    const size_t start = descriptor.find('L');
    const size_t end = descriptor.find(';', start);
    if (end == std::string_view::npos) break;
    if (!isLegal(descriptor.substr(start + 1, end - start - 1))) return false;
    shape.append(descriptor.substr(0, start)).append("Lx;");
    descriptor.remove_prefix(end + 1);
  }
  shape += descriptor;
  return true;
}

}  // namespace

/// As in HotSpot, a class name may begin or end with a slash, and only its first character must not be a digit.
bool FormatChecker::isIdentifier(std::string_view name, bool allowsSlashes) const {
  if (name.empty() || name.find(allowsSlashes ? "//" : "/") != std::string_view::npos) return false;
  for (bool isFirst = true; !name.empty(); isFirst = false) {
    if (const auto c = static_cast<unsigned char>(name.front()); c < 0x80) {
      const bool isLetter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c == '/';
      if (!isLetter && (isFirst || c < '0' || c > '9')) return false;
      name.remove_prefix(1);
    } else if (!options_.isIdentifierCharacter(takeCodePoint(name), isFirst)) {
      return false;
    }
  }
  return true;
}

bool FormatChecker::isLegalClassName(std::string_view name) const {
  if (options_.lenientNames) return !name.empty();
  return since(5) ? isValidClassName(name) : isIdentifier(name, true);
}

bool FormatChecker::isLegalDescriptor(std::string_view descriptor, bool (*isValid)(std::string_view)) const {
  if (since(5) && !options_.lenientNames) return isValid(descriptor);
  std::string shape;
  const auto isLegal = [this](std::string_view name) { return !name.starts_with('[') && isLegalClassName(name); };
  return allClassNames(descriptor, shape, isLegal) && isValid(shape);
}

/// Each of thousands of references may stand for the same 64 KB of text. False if there is no point in going on.
bool FormatChecker::countNames(size_t size) {
  nameBytes_ += size;
  require(nameBytes_ <= kMaxNameBytes, "Names and descriptors come to more than {} MB", kMaxNameBytes >> 20);
  return !error_;
}

void FormatChecker::checkClassName(std::string_view name) {
  if (!countNames(name.size())) return;
  if (!name.starts_with('[')) {
    require(isLegalClassName(name), "Illegal class name \"{}\"", name);
  } else if (!isLegalDescriptor(name, isValidFieldDescriptor)) {
    rejectDescriptor("", "", name);
  }
}

void FormatChecker::checkField(std::string_view name, std::string_view descriptor) {
  if (!countNames(name.size() + descriptor.size())) return;
  if (!options_.lenientNames && !(since(5) ? isValidUnqualifiedName(name) : isIdentifier(name, false))) {
    fail(kClassFormatError, "Illegal field name \"{}\" in class {}", name, className_);
  }
  if (!isLegalDescriptor(descriptor, isValidFieldDescriptor)) rejectDescriptor("Field", name, descriptor);
}

void FormatChecker::checkMethodName(std::string_view name) {
  if (!countNames(name.size()) || options_.lenientNames) return;
  if (!(since(5) || name.starts_with('<') ? isValidMethodName(name) : isIdentifier(name, false))) {
    fail(kClassFormatError, "Illegal method name \"{}\" in class {}", name, className_);
  }
}

void FormatChecker::checkMethodDescriptor(std::string_view name, std::string_view descriptor) {
  if (!countNames(descriptor.size())) return;
  if (!isLegalDescriptor(descriptor, isValidMethodDescriptor) ||
      (name.starts_with('<') && !descriptor.ends_with('V')) ||
      (name == "<clinit>" && since(7) && descriptor != "()V")) {
    rejectDescriptor("Method", name, descriptor);
  }
}

/// `kind` is empty for the name of an array class.
void FormatChecker::rejectDescriptor(std::string_view kind, std::string_view name, std::string_view descriptor) {
  require(descriptor.find(std::string(256, '[')) == std::string_view::npos,
          "Array type descriptor has more than 255 dimensions");
  std::string shape;
  require(!since(5) || allClassNames(descriptor, shape, isValidClassName),
          "Class name is empty or contains illegal character in descriptor");
  require(!kind.empty(), "Illegal class name \"{}\"", descriptor);
  fail(kClassFormatError, R"({} "{}" in class {} has illegal signature "{}")", kind, name, className_, descriptor);
}

}  // namespace siphon::classfile
