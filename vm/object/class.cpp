#include "vm/object/class.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>

namespace siphon {
namespace {

using classfile::AttributeKind;

/// Up to this many members are searched one by one.
constexpr size_t kMostUnindexedMembers = 8;

struct MemberKey {
  std::string_view name;
  std::string_view descriptor;
  uint32_t hash;

  bool matches(const Member& member) const {
    return member.hash == hash && member.name() == name && member.descriptor() == descriptor;
  }
};

template <typename T>
MemberIndex buildIndex(std::span<T> members, MetadataUnit& unit) {
  if (members.size() <= kMostUnindexedMembers) return {};
  const std::span<uint16_t> slots = unit.makeArray<uint16_t>(std::bit_ceil(members.size() * 3 / 2));
  const auto mask = static_cast<uint32_t>(slots.size() - 1);
  for (size_t i = 0; i < members.size(); i++) {
    uint32_t slot = members[i].hash & mask;
    while (slots[slot] != 0) slot = (slot + 1) & mask;
    slots[slot] = static_cast<uint16_t>(i + 1);
  }
  return {slots.data(), mask};
}

template <typename T>
T* findMember(std::span<T> members, MemberIndex index, const MemberKey& key) {
  if (index.slots == nullptr) {
    for (T& member : members) {
      if (key.matches(member)) return &member;
    }
    return nullptr;
  }
  for (uint32_t slot = key.hash & index.mask; index.slots[slot] != 0; slot = (slot + 1) & index.mask) {
    if (T& member = members[index.slots[slot] - 1]; key.matches(member)) return &member;
  }
  return nullptr;
}

classfile::Attributes attributesAt(std::span<const uint8_t> bytes, size_t offset) {
  classfile::ByteReader reader(bytes.subspan(offset));
  return classfile::Attributes::read(reader);
}

uint32_t textHash(std::string_view text) { return static_cast<uint32_t>(XXH3_64bits(text.data(), text.size())); }

}  // namespace

uint32_t memberHash(std::string_view name, std::string_view descriptor) {
  return textHash(name) * 31 + textHash(descriptor);
}

uint32_t classNameHash(std::string_view name) { return textHash(name) * sizeof(Compact<Class>); }

bool Class::hasSecondarySuper(const Class& other) const {
  for (uint32_t offset = other.hash;; offset += sizeof(Compact<Class>)) {
    const Class* entry = secondarySupers[(offset & secondaryMask) / sizeof(Compact<Class>)];
    if (entry == &other) return true;
    if (entry == nullptr) return false;
  }
}

Method* Class::findMethod(std::string_view name, std::string_view descriptor) const {
  return findMember(methods, methodIndex, {name, descriptor, memberHash(name, descriptor)});
}

Method* Class::findMethodLike(const Member& other) const {
  return findMember(methods, methodIndex, {other.name(), other.descriptor(), other.hash});
}

Field* Class::findField(std::string_view name, std::string_view descriptor) const {
  Field* field = findMember(fields, fieldIndex, {name, descriptor, memberHash(name, descriptor)});
  return field != nullptr && !field->isInjected ? field : nullptr;
}

void Class::indexMembers() {
  fieldIndex = buildIndex(fields, *unit);
  methodIndex = buildIndex(methods, *unit);
}

classfile::Attributes Class::attributes() const {
  return bytes.empty() ? classfile::Attributes() : attributesAt(bytes, attributesOffset);
}

classfile::Attributes Class::attributesOf(const Member& member) const {
  constexpr size_t kFlagsNameAndDescriptor = 6;
  return member.infoOffset == 0 ? classfile::Attributes()
                                : attributesAt(bytes, member.infoOffset + kFlagsNameAndDescriptor);
}

std::string Class::externalName() const {
  std::string text = classfile::dottedName(name);
  const Class* element = this;
  while (element->isArray()) element = element->component;
  if (const size_t plus = text.rfind('+'); element->isHidden && plus != std::string::npos) text[plus] = '/';
  return text;
}

std::string_view Class::sourceFile() const {
  const auto index = classfile::findAttribute<uint16_t>(attributes(), constants, AttributeKind::kSourceFile);
  return index != 0 ? constants.utf8(index) : std::string_view();
}

namespace {

int findModifiers(const Class& type) {
  using namespace classfile;
  if (type.isArray())
    return (type.component->modifiers() & (kAccPublic | kAccPrivate | kAccProtected)) | kAccAbstract | kAccFinal;
  int flags = type.accessFlags;
  for (const InnerClass& inner :
       findAttribute<InnerClasses>(type.attributes(), type.constants, AttributeKind::kInnerClasses)) {
    // Only its own entry can stand for a hidden class: no name does.
    if (type.isHidden ? inner.innerClassIndex == type.thisClassIndex
                      : inner.innerClassIndex != 0 && type.constants.className(inner.innerClassIndex) == type.name) {
      flags = inner.flags.bits & kInnerClassFlagMask;
      if (type.isInterface()) flags |= kAccAbstract;
      break;
    }
  }
  return flags & ~kAccSuper;
}

}  // namespace

int Class::modifiers() const {
  if (keptModifiers.load(std::memory_order_relaxed) == 0) keptModifiers = findModifiers(*this) | kModifiersAreKept;
  return keptModifiers.load(std::memory_order_relaxed) ^ kModifiersAreKept;
}

}  // namespace siphon
