#include "vm/object/method.h"

#include <fmt/core.h>

#include "vm/object/class.h"

namespace siphon {

ExceptionHandler Method::handler(int index) const {
  using classfile::readU2;
  const uint8_t* entry = bytecodes + codeLength + sizeof(uint16_t) + index * classfile::ExceptionHandler::kSize;
  return {readU2(entry), readU2(entry + 2), readU2(entry + 4), readU2(entry + 6)};
}

int Method::lineNumber(int bci) const {
  if (isNative()) return -2;
  if (kind != MethodKind::kBytecode) return -1;
  const auto code = classfile::findAttribute<classfile::Code>(holder->attributesOf(*this), holder->constants,
                                                              classfile::AttributeKind::kCode);
  return classfile::lineNumberAt(code.attributes, holder->constants, bci);
}

std::string Method::qualifiedName() const {
  return fmt::format("{}.{}{}", holder->externalName(), name(), descriptor());
}

std::string Method::externalName() const {
  return fmt::format("{} {}.{}({})",
                     classfile::externalTypeName(classfile::MethodDescriptor(descriptor()).result().text),
                     holder->externalName(), name(), classfile::externalParameters(descriptor()));
}

}  // namespace siphon
