// What a command of jcmd is, and how its line is read.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "formats/attach/protocol.h"
#include "vm/base/result.h"

namespace siphon {
class Thread;
}

namespace siphon::commands {

struct Parameter {
  /// An option is `name` or `name=value`, anywhere. Arguments are known by their order.
  enum class Kind : uint8_t { kOption, kArgument, kOptionalArgument };
  enum class Type : uint8_t { kBoolean, kString };

  const char* typeName() const { return type == Type::kBoolean ? "BOOLEAN" : "STRING"; }

  const char* name;
  Kind kind;
  Type type;
  const char* help;
};

struct Call {
  /// Empty if it was not given.
  std::string value(std::string_view name) const { return values.contains(name) ? values.at(name) : ""; }
  bool isOn(std::string_view name) const { return value(name) == "true"; }

  /// Null if the command needs nothing and the thread is not attached.
  Thread* thread = nullptr;
  /// By Parameter::name.
  std::map<std::string_view, std::string> values;
};

/// Converts from the text of a success.
struct Answer : attach::Reply {
  Answer(std::string success = {}) : Reply{attach::kSuccess, std::move(success)} {}
  Answer(const char* success) : Answer(std::string(success)) {}
  static Answer failure(std::string cause) {
    Answer answer(std::move(cause));
    answer.status = attach::kFailure;
    return answer;
  }
};

using Output = Result<Answer>;

/// A command that needs nothing stops no Java thread, and answers during a collection too.
enum class Needs : uint8_t { kNothing, kHeap, kJava };
/// What a JMX client must be allowed. It is never offered those that write files or open ports.
enum class Right : uint8_t { kMonitor, kControl, kReadProperties, kAttachOnly };

struct Command {
  const char* impact() const { return needs == Needs::kNothing ? "Low" : "Medium: Depends on the heap and threads."; }

  const char* name;
  Needs needs;
  Output (*run)(const Call&);
  const char* help = "";
  std::span<const Parameter> parameters{};
  Right right = Right::kMonitor;
};

const Command* findCommand(std::span<const Command> table, std::string_view name);

struct ParsedLine {
  /// Null if there is a refusal.
  const Command* command = nullptr;
  Call call;
  std::string refusal;
};

/// Words are separated by white space outside quotes, single or double.
ParsedLine parseLine(std::span<const Command> table, std::string_view line);

/// The text of `help <command>`.
std::string describeCommand(const Command& command);

}  // namespace siphon::commands
