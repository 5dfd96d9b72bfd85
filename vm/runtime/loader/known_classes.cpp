#include "vm/runtime/loader/known_classes.h"

#include <algorithm>

#include "vm/base/assert.h"

namespace siphon {
namespace {

constexpr std::string_view kNames[] = {
#define SIPHON_KNOWN_NAME(id, name) name,
    SIPHON_KNOWN_CLASSES(SIPHON_KNOWN_NAME)
#undef SIPHON_KNOWN_NAME
};

#define SIPHON_FIELD_ROW(owner, field, ...) {KnownClass::k##owner, #field, {__VA_ARGS__}, &offsets.owner##_##field},
constexpr KnownField kDeclaredFields[] = {SIPHON_KNOWN_FIELDS(SIPHON_FIELD_ROW)};
constexpr KnownField kInjectedFields[] = {SIPHON_INJECTED_FIELDS(SIPHON_FIELD_ROW)};
#undef SIPHON_FIELD_ROW

void noteOffsets(const Class& type, KnownClass id, std::span<const KnownField> rows, bool injected) {
  for (const KnownField& row : rows) {
    if (row.owner != id) continue;
    const auto field = std::find_if(type.fields.begin(), type.fields.end(), [&](const Field& candidate) {
      return candidate.isInjected == injected && !candidate.isStatic() && candidate.name() == row.name;
    });
    if (field == type.fields.end()) fatal("{} of this class library has no field {}", type.name, row.name);
    *row.offset = field->offset;
  }
}

}  // namespace

std::string_view knownClassName(KnownClass id) { return kNames[static_cast<size_t>(id)]; }

std::optional<KnownClass> knownClassNamed(std::string_view name) {
  for (size_t id = 0; id < std::size(kNames); id++) {
    if (kNames[id].size() == name.size() && kNames[id].back() == name.back() && kNames[id] == name) {
      return static_cast<KnownClass>(id);
    }
  }
  return std::nullopt;
}

std::span<const KnownField> injectedFields() { return kInjectedFields; }

void noteKnownOffsets(const Class& type, KnownClass id) {
  noteOffsets(type, id, kDeclaredFields, false);
  noteOffsets(type, id, kInjectedFields, true);
}

void noteIfKnown(Class& type) {
  if (const std::optional<KnownClass> id = knownClassNamed(type.name)) knownClasses[static_cast<size_t>(*id)] = &type;
}

}  // namespace siphon
