#pragma once

#include <cstdint>

#include "vm/object/class.h"

// Names for classes that outlive a run.
//
// A class's identity is a hash of its bytes, the role of its loader, the identities of its supertypes and which of its
// superclasses share its package. So classes of one identity have the same layout, vtable and place in the hierarchy in
// every run. No two loaded classes have the same one: those that are alike are told apart by their order of loading.
// One of very many that are alike has none, and neither have its subtypes.
namespace siphon {

struct ClassDefinition;

/// Set before the first class is loaded, if anything is kept between runs.
inline constinit bool classesHaveIdentities = false;

/// For a class that has been defined for good. The name of one of the JDK's stands for its bytes.
void identifyClass(Class& type, const ClassDefinition& definition, bool isInModuleImage);
void identifyArrayOrPrimitive(Class& type);

/// Null unless it is loaded. For a running thread.
Class* classWithIdentity(uint64_t identity);
/// At the end of a full collection.
void forgetDeadIdentities();

}  // namespace siphon
