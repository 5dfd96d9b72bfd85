#include "vm/runtime/resolution/member_lookup.h"

#include <algorithm>

#include "vm/runtime/resolution.h"

namespace siphon {

InterfaceMethods::InterfaceMethods(const Class& type, std::string_view name, std::string_view descriptor)
    : name_(name), descriptor_(descriptor) {
  for (const Class* each = &type; each != nullptr; each = each->super) search(*each);
  const std::vector<Method*> found = std::move(methods_);
  methods_.clear();
  for (Method* method : found) {
    const bool overridden = std::any_of(found.begin(), found.end(), [&](const Method* other) {
      return other != method && other->holder->isSubtypeOf(*method->holder);
    });
    if (!overridden)
      methods_.insert(method->isAbstract() ? methods_.end() : methods_.begin() + defaultCount_++, method);
  }
}

void InterfaceMethods::search(const Class& type) {
  for (const Class* interface : type.interfaces) {
    if (std::find(searched_.begin(), searched_.end(), interface) != searched_.end()) continue;
    searched_.push_back(interface);
    Method* method = interface->findMethod(name_, descriptor_);
    if (method != nullptr && !method->isPrivate() && !method->isStatic()) {
      methods_.push_back(method);
    } else {
      search(*interface);
    }
  }
}

Method* lookUpInClasses(const Class& type, std::string_view name, std::string_view descriptor, uint16_t skippedFlags) {
  for (const Class* each = &type; each != nullptr; each = each->super) {
    Method* method = each->findMethod(name, descriptor);
    if (method == nullptr || (method->accessFlags & skippedFlags) != 0) continue;
    if (each == &type || !type.isInterface() || (method->isPublic() && !method->isStatic())) return method;
  }
  return nullptr;
}

Method* lookUpMethod(const Class& type, std::string_view name, std::string_view descriptor) {
  if (Method* method = lookUpInClasses(type, name, descriptor, 0)) return method;
  const InterfaceMethods inherited(type, name, descriptor);
  return inherited.all().empty() ? nullptr : inherited.all().front();
}

Field* lookUpField(const Class& type, std::string_view name, std::string_view descriptor) {
  for (const Class* each = &type; each != nullptr; each = each->isInterface() ? nullptr : each->super.get()) {
    Field* field = each->findField(name, descriptor);
    if (field != nullptr && !field->isInjected) return field;
    for (const Class* interface : each->interfaces) {
      if (Field* constant = lookUpField(*interface, name, descriptor)) return constant;
    }
  }
  return nullptr;
}

}  // namespace siphon
