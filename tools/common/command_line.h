// A tool's one definition of its command line. Parsing, --help, the manual page and bash completion all derive from it.
//
//   Command toolCommand() {
//     return {.name = "jstack", .run = run, .summary = "print a Java VM's threads", .usage = {"[-l] <pid>"},
//             .options = {{.spellings = "-l", .help = "Add the locks that each thread holds"}}};
//   }
//
// Every tool also gets --help (-help, -h, -?), --version, --man-page and --bash-completion, in those spellings that it
// does not define itself. -J options, which the stock launchers pass to their own VM, are dropped.
#pragma once

#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/common/error.h"

namespace siphon::tools {

struct Option {
  std::string_view spellings;    ///< Separated by spaces: "-cp -classpath --class-path". The first is its name.
  std::string_view value{};      ///< What the value is called, such as "<path>"; empty for a switch.
  std::string_view help{};       ///< One sentence without its full stop.
  bool valueAfterColon = false;  ///< The value is optional and written as in -histo:live.
  bool isMode = false;           ///< Modes exclude each other.
  std::string_view variable{};   ///< An environment variable that stands in for the option.
};

struct Arguments {
  struct Given {
    std::string_view name;  ///< The option's first spelling.
    std::string value;
  };

  bool has(std::string_view name) const { return value(name).has_value(); }
  /// The last value given; an empty one for a switch.
  std::optional<std::string> value(std::string_view name) const;

  std::vector<Given> options;  ///< In the order of the command line.
  std::optional<Given> mode;
  std::vector<std::string> operands;
};

struct Command {
  std::string_view name;
  /// Returns the exit code, or throws.
  int (*run)(const Arguments&);
  std::string_view summary;             ///< Completes "<name> - ...".
  std::vector<std::string_view> usage;  ///< Each form of the command, without its name.
  std::string_view description{};       ///< Paragraphs, in lines of at most 100 columns.
  std::vector<Option> options{};
  bool bundlesLetters = false;      ///< -lv means -l -v, and -h5 means -h 5.
  bool operandEndsOptions = false;  ///< What follows the first operand is passed on as it is.
  bool completesVms = true;         ///< The shell completes an operand with a VM's pid or name; otherwise with a file.
  FILE* helpStream = stdout;
  /// Reports in the tool's own way and returns the exit code. By default: message and usage on stderr, and 1.
  int (*reportUsageError)(const Command&, const UsageError&) = nullptr;
};

/// Each tool defines it, for the main function that all share.
Command toolCommand();

/// Parses the command line, runs the command, turns what it throws into a message, and returns the exit code.
int runTool(const Command& command, int argc, char** argv);

/// Prints the help of the running tool on its help stream, for a command that finds nothing to do.
void printHelp();

}  // namespace siphon::tools
