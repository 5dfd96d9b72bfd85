#include "formats/classfile/verifier/types.h"

#include <array>

namespace siphon::classfile::verifier {

TypeSystem::TypeSystem(const ClassFile& file, ClassHierarchy& hierarchy)
    : pool_(file.pool()), hierarchy_(hierarchy), slots_(128), parsed_(pool_.count()) {
  names_.reserve(slots_.size() / 2);
  named("java/lang/Object");
  named("java/lang/Throwable");
  current_ = ofClassConstant(file.thisClass);
  names_[current_.payload()].loaded = hierarchy.current();
}

uint32_t& TypeSystem::slotOf(std::string_view name) {
  const size_t mask = slots_.size() - 1;
  size_t slot = std::hash<std::string_view>()(name) & mask;
  while (slots_[slot] != 0 && names_[slots_[slot] - 1].text != name) slot = (slot + 1) & mask;
  return slots_[slot];
}

Type TypeSystem::named(std::string_view name) {
  if (2 * names_.size() >= slots_.size()) {
    slots_.assign(4 * slots_.size(), 0);
    for (uint32_t i = 0; i < names_.size(); i++) slotOf(names_[i].text) = i + 1;
  }
  uint32_t& slot = slotOf(name);
  if (slot == 0) {
    names_.push_back({name});
    slot = static_cast<uint32_t>(names_.size());
  }
  return Type(Type::Kind::kNamed, slot - 1);
}

Type TypeSystem::ofDescriptor(std::string_view descriptor) {
  const Type type = typeOf(basicTypeOf(descriptor));
  return type == kAnyReference ? named(classNameOf(descriptor)) : type;
}

Type TypeSystem::ofClassConstant(uint16_t index) {
  if (!parsed_[index].known) parsed_[index] = {.type = named(pool_.className(index)), .known = true};
  return parsed_[index].type;
}

Type TypeSystem::ofFieldDescriptor(uint16_t index) {
  if (!parsed_[index].known) parsed_[index] = {.type = ofDescriptor(pool_.utf8(index)), .known = true};
  return parsed_[index].type;
}

Signature TypeSystem::ofMethodDescriptor(uint16_t index) {
  Parsed& parsed = parsed_[index];
  if (!parsed.known) {
    const auto first = static_cast<uint32_t>(parameters_.size());
    MethodDescriptor::Iterator parameter(pool_.utf8(index));
    for (; parameter != nullptr; ++parameter) {
      const Type type = ofDescriptor((*parameter).text);
      parameters_.push_back(type);
      if (type.isLowHalf()) parameters_.push_back(type.highHalf());
    }
    parsed = {ofDescriptor(parameter.result().text), first, static_cast<uint32_t>(parameters_.size() - first), true};
  }
  return {std::span(parameters_).subspan(parsed.firstParameter, parsed.parameterSlots), parsed.type};
}

Type TypeSystem::arrayOf(std::string_view componentDescriptor) {
  std::string name = '[' + std::string(componentDescriptor);
  return named(slotOf(name) != 0 ? name : madeNames_.emplace_front(std::move(name)));
}

Type TypeSystem::arrayOf(Type reference) {
  return isArray(reference) ? arrayOf(nameOf(reference)) : arrayOf('L' + std::string(nameOf(reference)) + ';');
}

std::string TypeSystem::describe(Type type) const {
  constexpr std::array kKindNames = {"top",
                                     "long",
                                     "long_2nd",
                                     "double",
                                     "double_2nd",
                                     "integer",
                                     "float",
                                     "null",
                                     "uninitializedThis",
                                     "uninitialized ",
                                     "",
                                     "reference type",
                                     "category1 type",
                                     "category2 type"};
  if (type.kind() == Type::Kind::kNamed) return '\'' + std::string(nameOf(type)) + '\'';
  const std::string name = kKindNames[static_cast<size_t>(type.kind())];
  return type.kind() == Type::Kind::kUninitialized ? name + std::to_string(type.payload()) : name;
}

TypeSystem::ClassRef TypeSystem::load(Type type) {
  Name& name = names_[type.payload()];
  if (name.loaded == nullptr && !loadFailed_) {
    name.loaded = hierarchy_.load(name.text);
    loadFailed_ = name.loaded == nullptr;
  }
  return name.loaded;
}

bool TypeSystem::isAssignableSlowly(Type from, Type to) {
  switch (to.kind()) {
    case Type::Kind::kAnyReference:
      return from.isReference();
    case Type::Kind::kAnyOneSlot:
      return from.isOneSlot();
    case Type::Kind::kAnyTwoSlot:
      return from.isLowHalf();
    case Type::Kind::kNamed:
      return from == kNull || (from.kind() == Type::Kind::kNamed && isNameAssignable(from, to));
    default:
      return false;
  }
}

bool TypeSystem::isNameAssignable(Type from, Type to) {
  if (to == kObject) return true;
  if (isArray(to)) {
    if (!isArray(from)) return false;
    // The names differ, so two primitive components differ too.
    const Type target = componentOf(to);
    const Type source = componentOf(from);
    return target.isReference() && source.isReference() && isNameAssignable(source, target);
  }
  // The target first: if it is an interface, the source need not be loaded, and programs rely on that.
  const ClassRef target = load(to);
  if (target == nullptr) return false;
  if (isArray(from)) return nameOf(to) == "java/lang/Cloneable" || nameOf(to) == "java/io/Serializable";
  return hierarchy_.isInterface(target) || isSubclass(load(from), target);
}

bool TypeSystem::isSubclass(ClassRef type, ClassRef ancestor) {
  while (type != nullptr && type != ancestor) type = hierarchy_.superclassOf(type);
  return type != nullptr;
}

bool TypeSystem::passesProtectedCheck(const MemberRef& member, Type receiver) {
  if (receiver == current_ || receiver == kNull) return true;
  ClassRef owner = hierarchy_.superclassOf(hierarchy_.current());
  while (owner != nullptr && hierarchy_.nameOf(owner) != member.className) owner = hierarchy_.superclassOf(owner);
  if (owner == nullptr) return true;

  // Through this class's loader, the name may stand for a class other than the superclass.
  owner = load(ofClassConstant(member.classIndex));
  if (owner == nullptr || !isSubclass(hierarchy_.current(), owner)) return true;
  const auto [holder, flags] = hierarchy_.findMember(owner, member.name, member.descriptor);
  if (holder == nullptr || !flags.isProtected() || hierarchy_.isInCurrentPackage(holder)) return true;
  if (isArray(receiver) && member.name == "clone") return true;  // Public in arrays.
  return receiver != kObject && isAssignable(receiver, current_);
}

}  // namespace siphon::classfile::verifier
