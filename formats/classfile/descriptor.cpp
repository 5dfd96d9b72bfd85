#include "formats/classfile/descriptor.h"

#include <algorithm>

namespace siphon::classfile {
namespace {

constexpr size_t kMaxDimensions = 255;

bool isReserved(char c) { return c == '.' || c == ';' || c == '[' || c == '/'; }

/// Removes one field descriptor from the front of `text`, if it starts with one.
bool skipFieldDescriptor(std::string_view& text) {
  const size_t dimensions = text.find_first_not_of('[');
  if (dimensions > kMaxDimensions) return false;
  text.remove_prefix(dimensions);
  size_t last = 0;
  if (text.front() == 'L') {
    last = text.find(';');
    if (last == std::string_view::npos || !isValidClassName(text.substr(1, last - 1))) return false;
  } else if (!isPrimitive(basicTypeOf(text))) {
    return false;
  }
  text.remove_prefix(last + 1);
  return true;
}

}  // namespace

TypeDescriptor MethodDescriptor::result() const {
  // A class name may contain ')', so the parameters have to be walked.
  Iterator parameter = begin();
  while (parameter != end()) ++parameter;
  return parameter.result();
}

int MethodDescriptor::parameterCount() const {
  int count = 0;
  for (Iterator parameter = begin(); parameter != end(); ++parameter) count++;
  return count;
}

int MethodDescriptor::parameterSlots() const {
  int slots = 0;
  for (const TypeDescriptor parameter : *this) slots += slotCount(parameter.type);
  return slots;
}

bool isValidUnqualifiedName(std::string_view name) {
  return !name.empty() && std::none_of(name.begin(), name.end(), [](char c) { return isReserved(c); });
}

bool isValidMethodName(std::string_view name) {
  if (name.starts_with('<')) return name == "<init>" || name == "<clinit>";
  return !name.empty() &&
         std::none_of(name.begin(), name.end(), [](char c) { return isReserved(c) || c == '<' || c == '>'; });
}

bool isValidClassName(std::string_view name) {
  char previous = '/';
  for (const char c : name) {
    if (c == '/' ? previous == '/' : isReserved(c)) return false;
    previous = c;
  }
  return previous != '/';
}

bool isValidFieldDescriptor(std::string_view descriptor) {
  return skipFieldDescriptor(descriptor) && descriptor.empty();
}

bool isValidMethodDescriptor(std::string_view descriptor) {
  if (!descriptor.starts_with('(')) return false;
  descriptor.remove_prefix(1);
  while (!descriptor.starts_with(')')) {
    if (!skipFieldDescriptor(descriptor)) return false;
  }
  descriptor.remove_prefix(1);
  return descriptor == "V" || isValidFieldDescriptor(descriptor);
}

std::string dottedName(std::string_view className) {
  std::string name(className);
  std::replace(name.begin(), name.end(), '/', '.');
  return name;
}

std::string externalTypeName(std::string_view descriptor) {
  const size_t dimensions = descriptor.find_first_not_of('[');
  const std::string_view element = descriptor.substr(dimensions);
  std::string name = dottedName(element.front() == 'L' ? classNameOf(element) : javaName(basicTypeOf(element)));
  for (size_t i = 0; i < dimensions; i++) name += "[]";
  return name;
}

std::string externalClassName(std::string_view className) {
  return className.starts_with('[') ? externalTypeName(className) : dottedName(className);
}

std::string externalParameters(std::string_view methodDescriptor) {
  std::string text;
  for (const TypeDescriptor parameter : MethodDescriptor(methodDescriptor)) {
    if (!text.empty()) text += ", ";
    text += externalTypeName(parameter.text);
  }
  return text;
}

std::string externalMethodName(std::string_view className, std::string_view name, std::string_view descriptor) {
  return externalTypeName(MethodDescriptor(descriptor).result().text) + ' ' + dottedName(className) + '.' +
         std::string(name) + '(' + externalParameters(descriptor) + ')';
}

}  // namespace siphon::classfile
