#include "tools/common/launch_line.h"

#include <algorithm>

#include "tools/common/text.h"

namespace siphon::tools {
namespace {

using Words = std::vector<std::string>;

struct ValueOption {
  std::string_view spelling;
  std::string_view passedAs;  ///< The launcher joins it to its value with '='. Empty for the class path.
};

constexpr ValueOption kValueOptions[] = {
    {"-cp", ""},
    {"-classpath", ""},
    {"--class-path", ""},
    {"-p", "--module-path"},
    {"--module-path", "--module-path"},
    {"--upgrade-module-path", "--upgrade-module-path"},
    {"--add-modules", "--add-modules"},
    {"--limit-modules", "--limit-modules"},
    {"--add-exports", "--add-exports"},
    {"--add-opens", "--add-opens"},
    {"--add-reads", "--add-reads"},
    {"--patch-module", "--patch-module"},
    {"--enable-native-access", "--enable-native-access"},
    {"--source", "--source"},
};

void appendVariable(Words& to, std::span<const std::string> environment, std::string_view assignment) {
  for (std::string_view entry : environment) {
    if (!entry.starts_with(assignment)) continue;
    for (std::string_view word : words(entry.substr(assignment.size()))) {
      std::erase_if(to.emplace_back(word), [](char c) { return c == '"' || c == '\''; });
    }
  }
}

/// The VM reads one variable before its arguments and one after them.
std::string withVariables(const Words& arguments, std::span<const std::string> environment) {
  Words all;
  appendVariable(all, environment, "JAVA_TOOL_OPTIONS=");
  all.insert(all.end(), arguments.begin(), arguments.end());
  appendVariable(all, environment, "_JAVA_OPTIONS=");
  return join(all, " ");
}

}  // namespace

LaunchLine LaunchLine::ofJava(std::span<const std::string> argv, std::span<const std::string> environment) {
  Words typed;
  appendVariable(typed, environment, "JDK_JAVA_OPTIONS=");
  if (!argv.empty()) typed.insert(typed.end(), argv.begin() + 1, argv.end());

  Words options;
  auto next = typed.begin();
  for (; next != typed.end() && (next->starts_with('-') || next->starts_with('@')); ++next) {
    if (next->starts_with("--module=")) {
      *next = std::string(after(*next, "="));
      break;
    }
    const auto* option = std::find_if(std::begin(kValueOptions), std::end(kValueOptions),
                                      [&](const ValueOption& candidate) { return candidate.spelling == *next; });
    if (option != std::end(kValueOptions) && next + 1 != typed.end()) {
      ++next;
      if (!option->passedAs.empty()) options.push_back(std::string(option->passedAs) + "=" + *next);
    } else if (*next != "-jar" && *next != "-m" && *next != "--module" && !next->starts_with("--class-path=")) {
      options.push_back(*next);
    }
  }
  return {join(std::span(next, typed.end()), " "), withVariables(options, environment)};
}

LaunchLine LaunchLine::ofHost(std::span<const std::string> argv, std::span<const std::string> environment) {
  Words command;
  Words options;
  for (const std::string& argument : argv) {
    if (argument.starts_with("-J")) {
      options.push_back(argument.substr(2));
    } else {
      (argument.starts_with("-X") ? options : command).push_back(argument);
    }
  }
  return {join(command, " "), withVariables(options, environment)};
}

std::string_view LaunchLine::mainClass() const { return splitOnce(command, ' ').first; }

std::string_view LaunchLine::shortName() const {
  std::string_view name = lastPart(lastPart(mainClass(), '/'), '\\');
  return name.ends_with(".jar") || name.rfind('.') == 0 ? name : lastPart(name, '.');
}

std::string_view LaunchLine::mainArguments() const { return splitOnce(command, ' ').second; }

std::optional<bool> LaunchLine::booleanFlag(std::string_view name) const {
  std::optional<bool> setting;
  for (std::string_view word : words(vmArguments)) {
    if ((word.starts_with("-XX:+") || word.starts_with("-XX:-")) && word.substr(5) == name) setting = word[4] == '+';
  }
  return setting;
}

std::optional<std::string_view> LaunchLine::argumentAfter(std::string_view prefix) const {
  std::optional<std::string_view> rest;
  for (std::string_view word : words(vmArguments)) {
    if (word.starts_with(prefix)) rest = word.substr(prefix.size());
  }
  return rest;
}

std::string completed(std::string_view cut, std::string_view whole) {
  // The two may differ at the start, where the VM has options from a file. The longest match is the surest.
  constexpr size_t kShortestMatch = 16;
  for (size_t length = cut.size(); length >= kShortestMatch; length /= 2) {
    std::string_view end = cut.substr(cut.size() - length);
    if (contains(whole, end)) return std::string(cut).append(after(whole, end));
  }
  return std::string(cut);
}

}  // namespace siphon::tools
