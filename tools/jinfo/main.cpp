#include <algorithm>

#include "tools/common/attach_client.h"
#include "tools/common/json.h"
#include "tools/common/output.h"
#include "tools/common/text.h"
#include "tools/jinfo/properties.h"

namespace siphon::tools {
namespace {

/// `name`, `+name`, `-name` or `name=value`.
attach::Request flagRequest(const std::string& setting) {
  if (auto [name, value] = splitOnce(setting, '='); name.size() < setting.size()) {
    return {"setflag", {std::string(name), std::string(value)}};
  }
  if (setting.starts_with('+') || setting.starts_with('-')) {
    return {"setflag", {setting.substr(1), setting.starts_with('+') ? "1" : "0"}};
  }
  return {"printflag", {setting}};
}

Json flagValue(std::string_view text) {
  if (auto number = parseInteger<int64_t>(text)) return *number;
  if (auto number = parseInteger<uint64_t>(text)) return *number;
  double fraction = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), fraction);
  return contains(text, ".") && error == std::errc() && end == text.end() ? Json(fraction) : Json(text);
}

/// From `-XX:+Name -XX:Name=value ...`, where a value may contain spaces.
Json flagsInJson(std::string_view text) {
  constexpr std::string_view kPrefix = " -XX:";
  Json flags = Json::object();
  std::string spaced = fmt::format(" {}", trim(text));
  for (std::string_view rest = after(spaced, kPrefix); !rest.empty(); rest = after(rest, kPrefix)) {
    auto [name, value] = splitOnce(rest.substr(0, rest.find(kPrefix)), '=');
    if (name.starts_with('+') || name.starts_with('-')) {
      flags.set(name.substr(1), name.starts_with('+'));
    } else {
      flags.set(name, flagValue(value));
    }
  }
  return flags;
}

Json propertiesInJson(std::string_view text) {
  auto properties = parseStoredProperties(text);
  std::sort(properties.begin(), properties.end());
  Json json = Json::object();
  for (const auto& [key, value] : properties) json.set(key, value);
  return json;
}

Json commandLineInJson(std::string_view text) {
  auto field = [text](std::string_view label) {
    return contains(text, label) ? Json(trim(splitOnce(after(text, label), '\n').first)) : Json();
  };
  return Json::object()
      .set("vmArguments", field("\njvm_args:"))
      .set("command", field("\njava_command:"))
      .set("classPath", field("\njava_class_path (initial):"));
}

struct Section {
  std::string_view option;
  std::string_view command;
  std::string_view heading;
  std::string_view key;
  Json (*toJson)(std::string_view reply);
};

constexpr Section kSections[] = {
    {"-sysprops", "VM.system_properties", "Java System Properties:\n", "properties", propertiesInJson},
    {"-flags", "VM.flags", "VM Flags:\n", "flags", flagsInJson},
    {"", "VM.command_line", "", "commandLine", commandLineInJson},
};

void showFlag(const AttachClient& client, const std::string& setting, Json* json) {
  attach::Request request = flagRequest(setting);
  std::string reply = client.ask(request);
  if (json == nullptr) return writeOut(reply);
  const std::string& name = request.arguments[0];
  if (request.command == "setflag") reply = client.ask(flagRequest(name));
  json->set("flags", reply.starts_with("-XX:") ? flagsInJson(reply) : Json::object().set(name, Json()));
}

void showSections(const AttachClient& client, const Arguments& arguments, Json* json) {
  for (const Section& section : kSections) {
    if (arguments.mode && arguments.mode->name != section.option) continue;
    std::string reply = client.askJcmd(section.command);
    if (json != nullptr) {
      json->set(section.key, section.toJson(reply));
    } else {
      writeOut(fmt::format("{}{}{}", arguments.mode || &section == kSections ? "" : "\n", section.heading, reply));
    }
  }
}

int run(const Arguments& arguments) {
  Jvm jvm = findOnlyOperand(arguments);
  AttachClient client(jvm, arguments, kPauseSeconds);
  Json report = Json::object().set("pid", jvm.pid());
  Json* json = arguments.has("--json") ? &report : nullptr;
  if (std::optional<std::string> setting = arguments.value("-flag")) {
    showFlag(client, *setting, json);
  } else {
    showSections(client, arguments, json);
  }
  if (json != nullptr) writeOut(json->line());
  return 0;
}

}  // namespace

Command toolCommand() {
  return {
      .name = "jinfo",
      .run = run,
      .summary = "print a Java VM's flags and system properties",
      .usage = {"[-flags | -sysprops | -flag <setting>] [--json] <pid | main class>"},
      .description = "With no option it prints the properties, the flags and the command line.",
      .options = {{.spellings = "-flag",
                   .value = "<setting>",
                   .help = "Print the flag <name>, or change it with +<name>, -<name> or <name>=<value>",
                   .isMode = true},
                  {.spellings = "-flags", .help = "Print the flags that differ from their defaults", .isMode = true},
                  {.spellings = "-sysprops", .help = "Print the system properties", .isMode = true},
                  kJsonOption,
                  kTimeoutOption},
      .helpStream = stderr,
  };
}

}  // namespace siphon::tools
