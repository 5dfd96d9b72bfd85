#include "vm/image/module_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "vm/runtime/vm_options.h"

namespace siphon::image {
namespace {

constexpr std::string_view kMainModule = "jdk.module.main";

// Prefixes of system properties.
constexpr std::string_view kRoots[] = {kMainModule, "jdk.module.addmods."};
constexpr std::string_view kAdditions[] = {"jdk.module.addreads.", "jdk.module.addexports.", "jdk.module.addopens.",
                                           "jdk.module.enable.native.access."};
/// All others that the module system or the JDK's loaders read as they boot.
constexpr std::string_view kObstacles[] = {"jdk.module.", "jdk.system.module.", "jdk.boot.class.path.append",
                                           "java.system.class.loader"};

bool startsWithAny(std::string_view name, std::span<const std::string_view> prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(), [&](auto prefix) { return name.starts_with(prefix); });
}

/// The boot code asserts that it has no options when it is given a layer, and what it asserts should be checked.
bool mayAssertInBootCode(const VmOptions& options) {
  return options.systemAssertions ||
         std::any_of(options.assertionRules.begin(), options.assertionRules.end(), [](const auto& rule) {
           return rule.enabled && (rule.name.starts_with("jdk") || rule.name.starts_with("java"));
         });
}

}  // namespace

ModuleOptions ModuleOptions::current() {
  ModuleOptions options;
  std::vector<std::string> roots;
  for (const auto& [name, value] : vmOptions().properties) {
    if (startsWithAny(name, kRoots)) {
      roots.push_back(fmt::format("{}={};", name, value));
    } else if (startsWithAny(name, kAdditions)) {
      options.hasAdditions = true;
    } else if (startsWithAny(name, kObstacles)) {
      options.obstacle = name + " is set";
    }
    if (name != kMainModule) continue;
    if (value.find('/') != std::string::npos) options.obstacle = "the main module has no valid name";
    options.fileName = fmt::format("modules-{}.image", value);
  }
  std::sort(roots.begin(), roots.end());
  for (const std::string& root : roots) options.roots += root;
  if (mayAssertInBootCode(vmOptions())) options.obstacle = "assertions are enabled in the JDK";
  return options;
}

}  // namespace siphon::image
