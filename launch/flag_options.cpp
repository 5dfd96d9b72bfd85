#include "launch/flag_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <clocale>
#include <cstdlib>
#include <cstring>

#include "launch/hotspot_flags.h"
#include "launch/system_properties.h"
#include "vm/base/flags.h"
#include "vm/base/log.h"
#include "vm/base/text.h"

namespace siphon::launch {
namespace {

/// `+Name`, `-Name` or `Name=value`.
struct FlagOption {
  explicit FlagOption(std::string_view option) : text(option) {
    if (takePrefix(text, "+")) {
      sign = true;
    } else if (takePrefix(text, "-")) {
      sign = false;
    }
    value = text;
    name = takeUntil(value, '=');
  }
  bool hasValue() const { return name.size() < text.size(); }
  Refusal improper() const { return fmt::format("Improperly specified VM option '{}'", text); }

  /// Without the sign.
  std::string_view text;
  std::optional<bool> sign;
  std::string_view name;
  std::string_view value;
};

/// Calls `action(name, isSwitch)` for each flag that is accepted.
template <typename Action>
void forEachFlagName(Action action) {
  for (const FlagInfo& flag : allFlags()) action(flag.name, flag.type == FlagType::kBool);
  for (std::string_view rest = kIdleSwitches; !rest.empty();) action(takeUntil(rest, ' '), true);
  for (std::string_view rest = kIdleSettings; !rest.empty();) action(takeUntil(rest, ' '), false);
}

/// The share of adjacent pairs of letters that two names have in common.
double similarity(std::string_view first, std::string_view second) {
  int common = 0;
  for (size_t i = 0; i + 1 < first.size(); i++) common += second.find(first.substr(i, 2)) != std::string_view::npos;
  return 2.0 * common / static_cast<double>(first.size() + second.size());
}

Refusal refuseUnknown(const FlagOption& option) {
  double best = 0.7;
  std::string hint;
  forEachFlagName([&](std::string_view name, bool isSwitch) {
    if (const double score = similarity(name, option.name); score > best) {
      best = score;
      hint = fmt::format("\nDid you mean '{}{}{}'?", isSwitch ? "(+/-)" : "", name, isSwitch ? "" : "=<value>");
    }
  });
  return fmt::format("Unrecognized VM option '{}'{}", option.text, hint);
}

Refusal checkForm(const FlagOption& option, bool isSwitch) {
  if (isSwitch && !option.sign) return fmt::format("Missing +/- setting for VM option '{}'", option.text);
  if (!isSwitch && option.sign) return fmt::format("Unexpected +/- setting in VM option '{}'", option.text);
  return option.hasValue() == isSwitch ? option.improper() : Refusal();
}

std::optional<int64_t> parseInteger(std::string_view text, const FlagInfo& flag) {
  const bool negative = flag.minimum < 0 && takePrefix(text, "-");
  const std::optional<uint64_t> size = parseSize(text);
  if (!size) return std::nullopt;
  const auto value = static_cast<int64_t>(std::min<uint64_t>(*size, Flags::kNoLimit));
  return negative ? -value : value;
}

Refusal refuseRange(const FlagOption& option, const FlagInfo& flag) {
  return fmt::format("{} is outside the allowed range [ {} ... {} ]\n{}", option.text, flag.minimum, flag.maximum,
                     option.improper());
}

Refusal applyValue(const FlagOption& option, FlagInfo& flag) {
  flag.setByUser = true;
  if (flag.type == FlagType::kBool) {
    *static_cast<Flags::Bool*>(flag.value) = option.sign.value_or(false);
  } else if (flag.type == FlagType::kText) {
    // The caller's options do not outlive the start.
    *static_cast<Flags::Text*>(flag.value) = strndup(option.value.data(), option.value.size());
  } else if (flag.type == FlagType::kPercent) {
    // std::from_chars would need libm.
    const std::string text(option.value);
    char* rest = nullptr;
    const double value = strtod_l(text.c_str(), &rest, newlocale(LC_ALL_MASK, "C", nullptr));
    if (text.empty() || *rest != '\0') return option.improper();
    const bool inRange = value >= static_cast<double>(flag.minimum) && value <= static_cast<double>(flag.maximum);
    if (!inRange) return refuseRange(option, flag);
    *static_cast<Flags::Percent*>(flag.value) = value;
  } else {
    const std::optional<int64_t> value = parseInteger(option.value, flag);
    if (!value) return option.improper();
    if (!setFlag(flag.name, *value)) return refuseRange(option, flag);
  }
  return {};
}

/// The flags of HotSpot that are another way to say something else. False if the option is none of them.
bool applyAlias(const FlagOption& option) {
  if (option.sign && (option.text == "PrintGC" || option.text == "PrintGCDetails")) {
    enabledLogTags[static_cast<size_t>(LogTag::kGc)] |= *option.sign;
    enabledLogTags[static_cast<size_t>(LogTag::kGcHeap)] |= *option.sign && option.text == "PrintGCDetails";
    return true;
  }
  if (!option.sign && option.name == "AutoBoxCacheMax" && parseSize(option.value)) {
    setProperty("java.lang.Integer.IntegerCache.high", option.value);
    return true;
  }
  return false;
}

std::string_view typeName(FlagType type) {
  constexpr std::string_view kNames[] = {"bool", "intx", "size_t", "double", "ccstr"};
  return kNames[static_cast<size_t>(type)];
}

}  // namespace

Refusal applyFlagOption(std::string_view text, bool ignoreUnrecognized) {
  const FlagOption option(text);
  if (applyAlias(option)) return {};
  std::optional<bool> isSwitch;
  forEachFlagName([&](std::string_view name, bool isOne) {
    if (name == option.name) isSwitch = isOne;
  });
  if (!isSwitch) return ignoreUnrecognized ? Refusal() : refuseUnknown(option);
  if (Refusal refusal = checkForm(option, *isSwitch); !refusal.empty()) return refusal;
  FlagInfo* flag = findFlag(option.name);
  return flag != nullptr ? applyValue(option, *flag) : Refusal();
}

bool setFlag(std::string_view name, int64_t value) {
  FlagInfo& flag = *findFlag(name);
  if (value < flag.minimum || value > flag.maximum) return false;
  flag.setByUser = true;
  if (flag.type == FlagType::kBool) {
    *static_cast<Flags::Bool*>(flag.value) = value != 0;
  } else {
    *static_cast<Flags::Int*>(flag.value) = value;
  }
  return true;
}

void printFlags() {
  std::vector<FlagInfo> sorted(allFlags().begin(), allFlags().end());
  std::sort(sorted.begin(), sorted.end(), [](const FlagInfo& a, const FlagInfo& b) { return a.name < b.name; });
  fmt::print("[Global flags]\n");
  for (const FlagInfo& flag : sorted) {
    fmt::print("{:>9} {:<40} = {:<30} {:>20} {{{}}}\n", typeName(flag.type), flag.name, flag.valueText(), "{product}",
               flag.setByUser ? "command line" : "default");
  }
  std::fflush(stdout);
}

}  // namespace siphon::launch
