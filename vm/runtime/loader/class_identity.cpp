#include "vm/runtime/loader/class_identity.h"

#include <mutex>
#include <vector>

#include "vm/base/checksum.h"
#include "vm/runtime/loader/class_loader.h"
#include "vm/runtime/loader/class_loading.h"

namespace siphon {
namespace {

constexpr uint64_t kMaxAlike = 32;
constexpr size_t kFirstCapacity = 2048;

/// Open-addressed and at most half full.
class IdentityTable {
 public:
  Class* find(uint64_t identity) {
    const std::lock_guard lock(mutex_);
    return slotOf(identity);
  }

  void add(Class& type, uint64_t hash) {
    const std::lock_guard lock(mutex_);
    if (2 * size_ >= slots_.size()) rebuild(4 * slots_.size(), [](const Class&) { return true; });
    for (uint64_t alike = 0; alike < kMaxAlike && type.identity == 0; alike++) {
      const uint64_t identity = checksum(alike, hash);
      if (slotOf(identity) != nullptr) continue;
      type.identity = identity;
      slotOf(identity) = &type;
      size_++;
    }
  }

  void rebuild(size_t capacity, FunctionRef<bool(const Class&)> stays) {
    size_ = 0;
    for (Class* type : std::exchange(slots_, std::vector<Compact<Class>>(capacity))) {
      if (type == nullptr || !stays(*type)) continue;
      slotOf(type->identity) = type;
      size_++;
    }
  }

  size_t capacity() const { return slots_.size(); }

 private:
  Compact<Class>& slotOf(uint64_t identity) {
    for (uint64_t index = identity;; index++) {
      Compact<Class>& slot = slots_[index & (slots_.size() - 1)];
      if (slot == nullptr || slot->identity == identity) return slot;
    }
  }

  /// Its holders never stop at a safepoint, so the collector needs no lock.
  std::mutex mutex_;
  std::vector<Compact<Class>> slots_ = std::vector<Compact<Class>>(kFirstCapacity);
  size_t size_ = 0;
};

IdentityTable& table() {
  static auto* instance = new IdentityTable;  // Never destroyed: threads run on while the process exits.
  return *instance;
}

/// A hidden class's name means nothing to it, and often holds a serial number.
uint64_t hashOfBytes(const Class& type) {
  if (!type.isHidden) return checksum(type.bytes);
  const std::string_view name = type.constants.className(type.thisClassIndex);
  const size_t start = reinterpret_cast<const uint8_t*>(name.data()) - type.bytes.data();
  return checksum(type.bytes.subspan(start + name.size()), checksum(type.bytes.first(start - sizeof(uint16_t))));
}

}  // namespace

void identifyClass(Class& type, const ClassDefinition& definition, bool isInModuleImage) {
  if (!classesHaveIdentities || (type.super != nullptr && type.super->identity == 0)) return;
  uint64_t hash = isInModuleImage && !type.isHidden ? checksum(type.name) : hashOfBytes(type);
  const uint8_t traits[] = {static_cast<uint8_t>(type.loader()->role()), static_cast<uint8_t>(type.isHidden),
                            static_cast<uint8_t>(definition.hasVmAnnotations)};
  hash = checksum(traits, hash);
  if (type.isHidden && definition.lookupClass != nullptr) hash = checksum(definition.lookupClass->identity, hash);
  for (const Class* above = type.super; above != nullptr; above = above->super) {
    hash = checksum(above->identity + (above->package == type.package ? 1 : 0), hash);
  }
  for (const Class* interface : type.interfaces) {
    if (interface->identity == 0) return;
    hash = checksum(interface->identity, hash);
  }
  table().add(type, hash);
}

void identifyArrayOrPrimitive(Class& type) {
  if (!classesHaveIdentities || (type.isArray() && type.component->identity == 0)) return;
  table().add(type, type.isArray() ? checksum("[", type.component->identity) : checksum(type.name, 1));
}

Class* classWithIdentity(uint64_t identity) { return table().find(identity); }

void forgetDeadIdentities() {
  if (!classesHaveIdentities) return;
  table().rebuild(table().capacity(), [](const Class& type) { return !type.unit->isDead(); });
}

}  // namespace siphon
