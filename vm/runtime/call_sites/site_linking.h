#pragma once

#include <vector>

#include "formats/classfile/attributes.h"
#include "vm/runtime/call_sites/class_writer.h"
#include "vm/runtime/loader/class_loading.h"

// What the linkers of call_sites.h share. Each gives null for a site that it leaves to the library.
namespace siphon {

struct DynamicSite {
  Class& from;
  std::string_view name;
  std::string_view descriptor;
  classfile::IndexTable arguments;

  /// Whether the bootstrap argument exists and is such a constant.
  bool has(uint32_t argument, classfile::Tag tag) const {
    return argument < arguments.size() && from.constants.tag(arguments[argument]) == tag;
  }
};

Result<const CallTarget*> linkLambda(Thread& thread, const DynamicSite& site);
Result<const CallTarget*> linkLambdaWithOptions(Thread& thread, const DynamicSite& site);
Result<const CallTarget*> linkConcatenation(Thread& thread, const DynamicSite& site);
Result<const CallTarget*> linkRecordMethod(Thread& thread, const DynamicSite& site);

/// The name of the static method that a site calls.
inline constexpr std::string_view kSiteMethodName = "call$Site";
inline constexpr uint16_t kSiteMethodFlags = classfile::kAccPrivate | classfile::kAccStatic | classfile::kAccSynthetic;

/// Defines and initialises a hidden class in the nest of `host`. It lives at least as long as `user`.
Result<Class*> defineSiteClass(Thread& thread, ClassWriter& writer, Class& host, Class& user);
/// For a class whose last method is the site's. Hides that method from reflection.
const CallTarget* siteMethodOf(Class& type);

}  // namespace siphon
