#include "tools/common/manual.h"

#include <algorithm>

#include "tools/common/text.h"

namespace siphon::tools {
namespace {

struct Entry {
  std::string form;
  std::string help;
};

/// A spelling belongs to the first option that lists it.
std::vector<Entry> entries(const Command& command) {
  std::vector<Entry> result;
  std::vector<std::string_view> taken;
  for (const Option& option : command.options) {
    std::vector<std::string_view> spellings = words(option.spellings);
    std::erase_if(spellings, [&](auto spelling) { return std::count(taken.begin(), taken.end(), spelling) > 0; });
    taken.insert(taken.end(), spellings.begin(), spellings.end());
    Entry entry{join(spellings, ", "), std::string(option.help)};
    if (!option.value.empty()) entry.form += fmt::format("{}{}", option.valueAfterColon ? ":" : " ", option.value);
    if (!option.variable.empty()) entry.help += fmt::format(" (or set {})", option.variable);
    result.push_back(std::move(entry));
  }
  result.push_back({"-J<flag>", "Ignored: the tool runs no VM of its own"});
  return result;
}

std::string roff(std::string_view text) {
  std::string escaped;
  for (std::string_view line : lines(text)) {
    escaped += line.empty() ? ".PP" : "\\&" + replaceAll(replaceAll(line, "\\", "\\e"), "-", "\\-");
    escaped += '\n';
  }
  return escaped;
}

std::string forms(const Command& command) {
  std::string text;
  for (std::string_view form : command.usage) {
    text += fmt::format("{} {} {}\n", text.empty() ? "Usage:" : "      ", command.name, form);
  }
  return text;
}

}  // namespace

std::string usageText(const Command& command) {
  return fmt::format("{}Run '{} --help' for the options.\n", forms(command), command.name);
}

std::string helpText(const Command& command) {
  constexpr size_t kFormWidth = 24;
  std::string text = forms(command);
  if (!command.description.empty()) text += fmt::format("\n{}\n", command.description);
  text += "\nOptions:\n";
  for (const auto& [form, help] : entries(command)) {
    bool fits = form.size() <= kFormWidth;
    if (!fits) text += fmt::format("  {}\n", form);
    text += fmt::format("  {:<{}} {}\n", fits ? form : "", kFormWidth, help);
  }
  return text;
}

std::string versionText(const Command& command) {
  return fmt::format("{} (Siphon) {}\n", command.name, SIPHON_VERSION);
}

std::string manPage(const Command& command) {
  std::string page = fmt::format(".TH {0} 1 \"\" \"Siphon {1}\"\n.SH NAME\n{0} \\- {2}\n.SH SYNOPSIS\n", command.name,
                                 SIPHON_VERSION, command.summary);
  for (std::string_view form : command.usage) page += fmt::format(".B {}\n{}.br\n", command.name, roff(form));
  if (!command.description.empty()) page += ".SH DESCRIPTION\n" + roff(command.description);
  page += ".SH OPTIONS\n";
  for (const auto& [form, help] : entries(command)) page += fmt::format(".TP\n.B {}{}", roff(form), roff(help + "."));
  return page;
}

std::string bashCompletion(const Command& command) {
  std::vector<std::string_view> spellings;
  for (const Option& option : command.options) spellings.push_back(option.spellings);
  // A VM's name is another user's text. compgen -W would expand it, so it is only compared, and offered quoted.
  constexpr std::string_view kVms = R"sh(
  else
    local pid name
    while read -r pid name; do
      if [[ $pid == "$word"* ]]; then
        COMPREPLY+=("$pid")
      elif [[ $name == "$word"* ]]; then
        COMPREPLY+=("$(printf %q "$name")")
      fi
    done < <(jps 2> /dev/null))sh";
  return fmt::format(R"(_siphon_{0}() {{
  local word=${{COMP_WORDS[COMP_CWORD]}}
  COMPREPLY=()
  if [[ $word == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W '{1}' -- "$word"){2}
  fi
}}
complete -o default -F _siphon_{0} {0}
)",
                     command.name, join(spellings, " "), command.completesVms ? kVms : "");
}

}  // namespace siphon::tools
