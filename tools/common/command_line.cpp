// The only file that includes CLI11. It knows no long options with one dash, so they are respelled before it sees them.
#include "tools/common/command_line.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <span>

#include "tools/common/manual.h"
#include "tools/common/output.h"
#include "tools/common/text.h"

namespace siphon::tools {
namespace {

constexpr Option kHelp{.spellings = "--help -help -h -?", .help = "Print this help"};
constexpr Option kVersion{.spellings = "--version", .help = "Print the version"};
constexpr Option kManPage{.spellings = "--man-page", .help = "Print the manual page, for man -l -"};
constexpr Option kCompletion{.spellings = "--bash-completion", .help = "Print the completion script for bash"};

const Command* runningCommand = nullptr;

std::string_view nameOf(const Option& option) { return splitOnce(option.spellings, ' ').first; }

const Option* findOption(const Command& command, std::string_view spelling) {
  auto found = std::find_if(command.options.begin(), command.options.end(), [&](const Option& option) {
    std::vector<std::string_view> spellings = words(option.spellings);
    return std::find(spellings.begin(), spellings.end(), spelling) != spellings.end();
  });
  return found == command.options.end() ? nullptr : &*found;
}

/// -heap becomes --heap; -l and --json stay.
std::string parserName(const Option& option) {
  std::string name(nameOf(option));
  return name.size() > 2 && !name.starts_with("--") ? "-" + name : name;
}

[[noreturn]] void failUnknown(const std::string& argument) {
  throw UsageError("unknown option " + argument, UsageError::Kind::kUnknownOption, argument);
}

/// Returns the options in CLI11's spelling, and sets the operands aside.
std::vector<std::string> respell(const Command& command, std::span<const std::string> typed,
                                 std::vector<std::string>& operands) {
  std::vector<std::string> respelled;
  for (auto next = typed.begin(); next != typed.end();) {
    const std::string& argument = *next++;
    if (argument.size() < 2 || argument[0] != '-' || (command.operandEndsOptions && !operands.empty())) {
      operands.push_back(argument);
      continue;
    }
    char separator = argument.starts_with("--") ? '=' : ':';
    auto [spelling, attached] = splitOnce(argument, separator);
    bool hasAttached = spelling.size() < argument.size();
    const Option* option = findOption(command, spelling);
    if (option == nullptr && command.bundlesLetters && findOption(command, argument.substr(0, 2)) != nullptr) {
      respelled.push_back(argument);
      continue;
    }
    if (option == nullptr ||
        (hasAttached && (option->value.empty() || (separator == ':') != option->valueAfterColon))) {
      failUnknown(argument);
    }
    respelled.push_back(parserName(*option));
    if (hasAttached || option->valueAfterColon) {
      respelled.emplace_back(attached);
    } else if (!option->value.empty()) {
      if (next == typed.end()) {
        throw UsageError(fmt::format("{} needs a value, {}", argument, option->value), UsageError::Kind::kMissingValue,
                         argument);
      }
      respelled.push_back(*next++);
    }
  }
  return respelled;
}

void record(Arguments& arguments, const Option& option, std::string value) {
  Arguments::Given given{nameOf(option), std::move(value)};
  if (option.isMode) {
    if (arguments.mode) failUsage("{} and {} cannot be used together", arguments.mode->name, given.name);
    arguments.mode = given;
  }
  arguments.options.push_back(std::move(given));
}

Arguments parse(const Command& command, std::span<const std::string> typed) {
  Arguments arguments;
  std::vector<std::string> respelled = respell(command, typed, arguments.operands);
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  for (const Option& option : command.options) {
    auto onValue = [&](const CLI::results_t& values) {
      record(arguments, option, option.value.empty() ? "" : values.back());
      return true;
    };
    CLI::Option* parsed = parser.add_option(parserName(option), CLI::callback_t(onValue));
    parsed->expected(option.value.empty() ? 0 : 1)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    parsed->trigger_on_parse(option.variable.empty())->envname(std::string(option.variable));
  }
  std::reverse(respelled.begin(), respelled.end());  // CLI11 takes them from the back.
  try {
    parser.parse(respelled);
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  if (std::vector<std::string> unknown = parser.remaining(); !unknown.empty()) failUnknown(unknown.front());
  return arguments;
}

int parseAndRun(const Command& own, Command& command, std::span<char*> argv) {
  std::vector<std::string> typed;
  std::copy_if(argv.begin(), argv.end(), std::back_inserter(typed),
               [](std::string_view argument) { return !argument.starts_with("-J"); });
  if (typed.size() == 1 && typed[0] == "-h") typed[0] = "--help";  // Also in jstat, where -h otherwise takes a number.

  for (const Option& common : {kHelp, kVersion, kManPage, kCompletion}) {
    if (findOption(own, nameOf(common)) == nullptr) command.options.push_back(common);
  }
  Arguments arguments = parse(command, typed);
  auto asksFor = [&](const Option& common) {
    return arguments.has(nameOf(common)) && findOption(own, nameOf(common)) == nullptr;
  };
  if (asksFor(kHelp)) {
    printHelp();
  } else if (asksFor(kVersion)) {
    writeOut(versionText(command));
  } else if (asksFor(kManPage)) {
    writeOut(manPage(command));
  } else if (asksFor(kCompletion)) {
    writeOut(bashCompletion(command));
  } else {
    return command.run(arguments);
  }
  return 0;
}

}  // namespace

std::optional<std::string> Arguments::value(std::string_view name) const {
  auto found = std::find_if(options.rbegin(), options.rend(), [&](const Given& given) { return given.name == name; });
  return found == options.rend() ? std::nullopt : std::optional(found->value);
}

void printHelp() { std::fputs(helpText(*runningCommand).c_str(), runningCommand->helpStream); }

int runTool(const Command& command, int argc, char** argv) {
  Command complete = command;
  runningCommand = &complete;
  try {
    int exitCode = parseAndRun(command, complete, std::span(argv, argc).subspan(std::min(argc, 1)));
    flushOut();
    return exitCode;
  } catch (const UsageError& error) {
    if (command.reportUsageError != nullptr) return command.reportUsageError(complete, error);
    writeError(error.what());
    std::fputs(usageText(complete).c_str(), stderr);
  } catch (const std::exception& error) {
    writeError(error.what());
  }
  return 1;
}

}  // namespace siphon::tools
