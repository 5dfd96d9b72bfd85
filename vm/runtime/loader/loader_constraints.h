#pragma once

#include <string_view>

#include "vm/object/class.h"

// Loader constraints (JVMS 5.3.4): two loaders that share a field or method must mean the same class by each name in
// its descriptor. For running threads; nothing here loads, blocks or collects.
namespace siphon {

/// Imposes the constraints of a field or method descriptor. Returns the internal name of the first class or array class
/// on which the loaders already disagree, or nothing. Cheap when the loaders are the same.
std::string_view imposeLoaderConstraints(std::string_view descriptor, ClassLoader& first, ClassLoader& second);

/// Whether both loaders have the same class for each name in the descriptor, so that its constraints say nothing new.
bool agreeAlready(std::string_view descriptor, ClassLoader& first, ClassLoader& second);

/// False if no two loaders can disagree on a descriptor.
bool needsLoaderConstraints(std::string_view descriptor);

}  // namespace siphon
