#include "vm/natives/jni/mangling.h"

#include <fmt/core.h>

#include "formats/classfile/descriptor.h"
#include "formats/classfile/modified_utf8.h"

namespace siphon {
namespace {

bool isAsciiAlphanumeric(char16_t c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool appendMangled(std::string& out, std::string_view text) {
  bool followsSeparator = true;
  while (!text.empty()) {
    const char16_t c = classfile::takeCodeUnit(text);
    if (followsSeparator && c >= '0' && c <= '3') return false;
    followsSeparator = c == '/';
    if (isAsciiAlphanumeric(c)) {
      out += static_cast<char>(c);
    } else if (c == '/') {
      out += '_';
    } else if (const size_t escape = std::u16string_view(u"_;[").find(c); escape != std::u16string_view::npos) {
      out += {'_', static_cast<char>('1' + escape)};
    } else {
      out += fmt::format("_0{:04x}", static_cast<unsigned>(c));
    }
  }
  return true;
}

}  // namespace

std::string shortJniName(std::string_view className, std::string_view name) {
  std::string out = "Java_";
  return appendMangled(out, className) && appendMangled(out += '_', name) ? out : "";
}

std::string longJniName(std::string_view className, std::string_view name, std::string_view descriptor) {
  const size_t resultLength = classfile::MethodDescriptor(descriptor).result().text.size();
  const std::string_view parameters = descriptor.substr(1, descriptor.size() - resultLength - 2);
  std::string out = shortJniName(className, name);
  return !out.empty() && appendMangled(out += "__", parameters) ? out : "";
}

}  // namespace siphon
