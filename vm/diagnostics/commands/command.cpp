#include "vm/diagnostics/commands/command.h"

#include <algorithm>
#include <cctype>
#include <optional>
#include <vector>

#include "vm/base/text.h"

namespace siphon::commands {
namespace {

using Kind = Parameter::Kind;

/// A quote opens only at the start of a word or a value, so `it's.hprof` is a name. Nothing if one is left open.
std::optional<std::vector<std::string>> splitWords(std::string_view line) {
  std::vector<std::string> words;
  for (bool inWord = false; !line.empty();) {
    const char next = line.front();
    line.remove_prefix(1);
    const bool isSpace = std::isspace(static_cast<unsigned char>(next)) != 0;
    if (!isSpace && !inWord) words.emplace_back();
    inWord = !isSpace;
    if (isSpace) continue;
    std::string& word = words.back();
    if ((next == '"' || next == '\'') && (word.empty() || word.ends_with('='))) {
      if (line.find(next) == line.npos) return std::nullopt;
      word += takeUntil(line, next);
    } else {
      word += next;
    }
  }
  return words;
}

/// Returns why the word was refused, or else nothing.
std::string bindWord(const Command& command, std::string_view word, Call& call) {
  std::string_view value = word;
  const std::string_view key = takeUntil(value, '=');
  auto parameter = std::ranges::find(command.parameters, key, &Parameter::name);
  const bool isNamed = parameter != command.parameters.end() && (parameter->kind == Kind::kOption || key != word);
  if (!isNamed) {
    value = word;
    parameter = std::ranges::find_if(command.parameters, [&](const Parameter& candidate) {
      return candidate.kind != Kind::kOption && !call.values.contains(candidate.name);
    });
    // A mistyped option must not become the name of a file.
    if (parameter == command.parameters.end() || word.starts_with('-')) {
      return fmt::format("Unknown argument '{}' in diagnostic command.", key);
    }
  }
  if (parameter->type == Parameter::Type::kBoolean) {
    if (value.empty()) value = "true";
    if (value != "true" && value != "false") return fmt::format("The option '{}' must be true or false.", key);
  } else if (isNamed && key == word) {
    return fmt::format("The option '{}' needs a value.", key);
  }
  call.values[parameter->name] = value;
  return {};
}

std::string bindWords(const Command& command, std::span<const std::string> words, Call& call) {
  for (const std::string& word : words) {
    if (std::string refusal = bindWord(command, word, call); !refusal.empty()) return refusal;
  }
  for (const Parameter& parameter : command.parameters) {
    if (parameter.kind == Kind::kArgument && !call.values.contains(parameter.name)) {
      return fmt::format("The argument '{}' is mandatory.", parameter.name);
    }
  }
  return {};
}

}  // namespace

const Command* findCommand(std::span<const Command> table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &Command::name);
  return found != table.end() ? &*found : nullptr;
}

ParsedLine parseLine(std::span<const Command> table, std::string_view line) {
  const auto words = splitWords(line);
  if (!words) return {nullptr, {}, "A quote is not closed in the diagnostic command."};
  const Command* command = words->empty() ? nullptr : findCommand(table, words->front());
  if (command == nullptr) return {nullptr, {}, "Unknown diagnostic command"};
  ParsedLine parsed;
  parsed.refusal = bindWords(*command, std::span(*words).subspan(1), parsed.call);
  if (parsed.refusal.empty()) parsed.command = command;
  return parsed;
}

std::string describeCommand(const Command& command) {
  std::string syntax;
  std::string arguments;
  std::string options;
  for (const Parameter& parameter : command.parameters) {
    const bool isOptional = parameter.kind != Kind::kArgument;
    (parameter.kind == Kind::kOption ? options : arguments) += fmt::format(
        "\t{} : {}{} ({})\n", parameter.name, isOptional ? "[optional] " : "", parameter.help, parameter.typeName());
    if (parameter.kind == Kind::kOption) continue;
    syntax += isOptional ? fmt::format(" [<{}>]", parameter.name) : fmt::format(" <{}>", parameter.name);
  }
  return fmt::format("{0}\n{1}\n\nImpact: {2}\n\nSyntax : {0}{3}{4}\n{5}{6}", command.name, command.help,
                     command.impact(), options.empty() ? "" : " [options]", syntax,
                     arguments.empty() ? "" : "\nArguments:\n" + arguments,
                     options.empty() ? "" : "\nOptions: (as <key> or <key>=<value>)\n" + options);
}

}  // namespace siphon::commands
