// How a VM was started, in the two strings that its counters use.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace siphon::tools {

struct LaunchLine {
  std::string command;      ///< The main class or jar, then the program's arguments.
  std::string vmArguments;  ///< Without the class path.

  /// Reads the line of the `java` launcher, and the variables that add to it. Argument files stay unread.
  static LaunchLine ofJava(std::span<const std::string> argv, std::span<const std::string> environment);
  /// For a program that embeds a VM, such as javac, which passes -J options on.
  static LaunchLine ofHost(std::span<const std::string> argv, std::span<const std::string> environment);

  std::string_view mainClass() const;
  /// Without the package or folder.
  std::string_view shortName() const;
  std::string_view mainArguments() const;

  /// The last setting of -XX:+name or -XX:-name.
  std::optional<bool> booleanFlag(std::string_view name) const;
  /// What follows `prefix` in the last argument that starts with it.
  std::optional<std::string_view> argumentAfter(std::string_view prefix) const;
};

/// Continues a text that a counter has cut short, from where its end occurs in `whole`.
std::string completed(std::string_view cut, std::string_view whole);

}  // namespace siphon::tools
