#pragma once

#include <vector>

#include "vm/runtime/loader/class_loading.h"

namespace siphon {

/// One run of either verifier: the questions whose answers do not follow from the class alone.
class VerifierInquiry {
 public:
  explicit VerifierInquiry(Class& verified) : type(verified) {}

  Result<Class*> load(Thread& thread, std::string_view name) {
    return loaded_.emplace_back(SIPHON_TRY(loadClass(thread, *type.loader(), name)));
  }
  bool isInItsPackage(const Class& other) {
    followsFromIdentities_ &= !other.isInterface() && type.isSubtypeOf(other);
    return inSameRuntimePackage(other, type);
  }

  std::span<Class* const> loaded() const { return loaded_; }
  /// Whether the identities of the class and of the loaded ones settle every answer that has been given.
  bool followsFromIdentities() const { return followsFromIdentities_; }

  Class& type;

 private:
  std::vector<Class*> loaded_;
  bool followsFromIdentities_ = true;
};

}  // namespace siphon
