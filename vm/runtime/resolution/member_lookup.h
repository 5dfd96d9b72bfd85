#pragma once

#include <string_view>
#include <vector>

#include "vm/object/class.h"

// Searches of the class hierarchy that resolution and selection share.
namespace siphon {

/// The maximally-specific superinterface methods of a class or interface (JVMS 5.4.3.3).
class InterfaceMethods {
 public:
  InterfaceMethods(const Class& type, std::string_view name, std::string_view descriptor);

  /// The one that is not abstract; null if there are none or several.
  Method* onlyDefault() const { return defaultCount_ == 1 ? methods_.front() : nullptr; }
  bool haveConflict() const { return defaultCount_ > 1; }
  /// Those that are not abstract come first.
  const std::vector<Method*>& all() const { return methods_; }

 private:
  void search(const Class& type);

  std::string_view name_;
  std::string_view descriptor_;
  std::vector<const Class*> searched_;
  std::vector<Method*> methods_;
  int defaultCount_ = 0;
};

/// The first method of a class and its superclasses that has none of `skippedFlags`. For an interface, its own or a
/// public instance method of Object.
Method* lookUpInClasses(const Class& type, std::string_view name, std::string_view descriptor, uint16_t skippedFlags);

}  // namespace siphon
