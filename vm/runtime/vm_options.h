#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace siphon {

/// What the command line said beyond the flags. Written while the VM starts, and only read afterwards.
struct VmOptions {
  struct AssertionRule {
    std::string name;  // Internal form; empty for the unnamed package.
    bool isPackage;
    bool enabled;
  };

  /// -Xshare: whether the JDK image is used, passed over, or written.
  enum class Sharing : uint8_t { kOn, kOff, kDump, kDumpToCache };

  std::string javaHome;
  /// `sun.java.command`: the main class or jar, and its arguments.
  std::string javaCommand;
  /// The options, as RuntimeMXBean.getInputArguments() and `jps -v` show them.
  std::vector<std::string> inputArguments;
  /// All that JVM_GetProperties returns, the VM's own too, in order.
  std::vector<std::pair<std::string, std::string>> properties;
  std::vector<std::string> bootClassPathAppend;
  /// --patch-module: a module's name, and one folder or jar that is searched before it.
  std::vector<std::pair<std::string, std::string>> modulePatches;
  bool enablePreview = false;
  Sharing sharing = Sharing::kOn;

  bool userAssertions = false;
  bool systemAssertions = false;
  /// In command-line order.
  std::vector<AssertionRule> assertionRules;

  /// Empty if there is none.
  std::string_view property(std::string_view name) const;
};

VmOptions& vmOptions();

}  // namespace siphon
