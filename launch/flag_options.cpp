#include "launch/flag_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <clocale>
#include <cstdlib>
#include <cstring>
#include <numeric>

#include "launch/hotspot_flags.h"
#include "launch/idle_options.h"
#include "vm/base/flags.h"
#include "vm/base/text.h"

namespace siphon::launch {
namespace {

/// `+Name`, `-Name` or `Name=value`.
struct FlagOption {
  explicit FlagOption(std::string_view option) : whole(option), text(option) {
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

  std::string_view whole;
  /// Without the sign.
  std::string_view text;
  std::optional<bool> sign;
  std::string_view name;
  std::string_view value;
};

/// Calls `action(name, isSwitch)` for each flag that is known.
template <typename Action>
void forEachFlagName(Action action) {
  for (const FlagInfo& flag : allFlags()) action(flag.name, flag.type == FlagType::kBool);
  for (const Alias& alias : kAliases) action(alias.name, alias.kind == Alias::Kind::kSwitch);
  for (const FixedFlag& fixed : kFixedFlags)
    action(FlagOption(fixed.setting).name, FlagOption(fixed.setting).sign.has_value());
  for (std::string_view rest = kIdleSwitches; !rest.empty();) action(takeUntil(rest, ' '), true);
  for (std::string_view rest : {kIdleNumbers, kIdleTexts}) {
    while (!rest.empty()) action(takeUntil(rest, ' '), false);
  }
}

/// The letters to add, drop or change to make one name of the other, whatever their case.
size_t editDistance(std::string_view first, std::string_view second) {
  std::vector<size_t> row(second.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : first) {
    size_t diagonal = row[0]++;
    for (size_t i = 0; i < second.size(); i++) {
      const size_t changed = diagonal + (lowerCaseOf(letter) == lowerCaseOf(second[i]) ? 0 : 1);
      diagonal = row[i + 1];
      row[i + 1] = std::min({changed, diagonal + 1, row[i] + 1});
    }
  }
  return row.back();
}

Refusal refuseUnknown(const FlagOption& option) {
  constexpr size_t kLongestName = 64;
  const std::string_view given = option.name.substr(0, kLongestName);
  size_t nearest = given.size() / 3 + 1;
  std::string hint;
  forEachFlagName([&](std::string_view name, bool isSwitch) {
    if (const size_t distance = editDistance(name, given); distance < nearest) {
      nearest = distance;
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

std::optional<double> parseDouble(std::string_view view) {
  // std::from_chars would need libm.
  static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  const std::string text(view);
  char* rest = nullptr;
  const double value = strtod_l(text.c_str(), &rest, plain);
  return !text.empty() && *rest == '\0' ? std::optional(value) : std::nullopt;
}

Refusal refuseRange(const FlagOption& option, const FlagInfo& flag) {
  return fmt::format("{} is outside the allowed range [ {} ... {} ]\n{}", option.text, flag.minimum, flag.maximum,
                     option.improper());
}

Refusal applyValue(const FlagOption& option, FlagInfo& flag) {
  if (Refusal refusal = checkForm(option, flag.type == FlagType::kBool); !refusal.empty()) return refusal;
  flag.setByUser = true;
  if (flag.type == FlagType::kBool) {
    *static_cast<Flags::Bool*>(flag.value) = option.sign.value_or(false);
  } else if (flag.type == FlagType::kText) {
    // The caller's options do not outlive the start.
    *static_cast<Flags::Text*>(flag.value) = strndup(option.value.data(), option.value.size());
  } else if (flag.type == FlagType::kPercent) {
    const std::optional<double> value = parseDouble(option.value);
    if (!value) return option.improper();
    const bool inRange = *value >= static_cast<double>(flag.minimum) && *value <= static_cast<double>(flag.maximum);
    if (!inRange) return refuseRange(option, flag);
    *static_cast<Flags::Percent*>(flag.value) = *value;
  } else {
    const std::optional<int64_t> value = parseInteger(option.value, flag);
    if (!value) return option.improper();
    if (!setFlag(flag.name, *value)) return refuseRange(option, flag);
  }
  return {};
}

Refusal applyAlias(const FlagOption& option, const Alias& alias) {
  if (Refusal refusal = checkForm(option, alias.kind == Alias::Kind::kSwitch); !refusal.empty()) return refusal;
  FlagInfo& flag = *findFlag(alias.flag);
  if (alias.kind == Alias::Kind::kRenamed) {
    warn(fmt::format("There is no permanent generation, so {} sets {}", alias.name, alias.flag));
    return applyValue(option, flag);
  }
  if (alias.kind == Alias::Kind::kFraction) {
    const uint64_t parts = parseSize(option.value).value_or(0);
    if (parts == 0) return option.improper();
    // As in HotSpot, the percentage wins if both are given.
    if (!flag.setByUser) *static_cast<Flags::Percent*>(flag.value) = 100 / static_cast<double>(parts);
  } else if (option.sign == true) {
    setFlag(alias.flag, alias.value);
  }
  return {};
}

Refusal applyFixed(const FlagOption& option, const FixedFlag& fixed) {
  const FlagOption allowed(fixed.setting);
  if (Refusal refusal = checkForm(option, allowed.sign.has_value()); !refusal.empty()) return refusal;
  if (option.sign == allowed.sign && option.value == allowed.value) return {};
  return fmt::format("Unsupported VM option '{}': Siphon {}", option.whole, fixed.reason);
}

/// Nothing if the flag is not an idle one.
std::optional<Refusal> applyIdle(const FlagOption& option) {
  const bool isSwitch = listsWord(kIdleSwitches, option.name);
  const bool isNumber = !isSwitch && listsWord(kIdleNumbers, option.name);
  if (!isSwitch && !isNumber && !listsWord(kIdleTexts, option.name)) return std::nullopt;
  if (Refusal refusal = checkForm(option, isSwitch); !refusal.empty()) return refusal;
  if (isNumber && !parseSize(option.value) && !parseDouble(option.value)) return option.improper();
  if (!listsWord(kTrueOfSiphon, option.whole)) noteIdleOption(fmt::format("-XX:{}", option.whole));
  return Refusal();
}

}  // namespace

Refusal applyFlagOption(std::string_view text, bool ignoreUnrecognized) {
  const FlagOption option(text);
  if (FlagInfo* flag = findFlag(option.name)) return applyValue(option, *flag);
  for (const Alias& alias : kAliases) {
    if (alias.name == option.name) return applyAlias(option, alias);
  }
  for (const FixedFlag& fixed : kFixedFlags) {
    if (FlagOption(fixed.setting).name == option.name) return applyFixed(option, fixed);
  }
  if (std::optional<Refusal> outcome = applyIdle(option)) return *outcome;
  return ignoreUnrecognized ? Refusal() : refuseUnknown(option);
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

}  // namespace siphon::launch
