#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "vm/object/class.h"
#include "vm/object/known.h"

// The loader's side of the tables in object/known.h.
namespace siphon {

struct KnownField {
  KnownClass owner;
  std::string_view name;
  /// Only for a field that the VM adds.
  std::string_view descriptor;
  uint32_t* offset;
};

std::string_view knownClassName(KnownClass id);
/// For the name of a boot class.
std::optional<KnownClass> knownClassNamed(std::string_view name);
std::span<const KnownField> injectedFields();

/// Fills in `offsets` for a known class whose instance fields have been laid out.
void noteKnownOffsets(const Class& type, KnownClass id);
/// Has known() give this boot class, if it is one of those.
void noteIfKnown(Class& type);

}  // namespace siphon
