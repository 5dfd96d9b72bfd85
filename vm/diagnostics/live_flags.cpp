#include "vm/diagnostics/live_flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <mutex>

#include "vm/object/ref.h"

namespace siphon {
namespace {

/// These are read anew at each use.
struct ManageableFlag {
  const void* value;
  /// Set by a change.
  std::optional<FlagOrigin> origin{};
};

constinit ManageableFlag manageable[] = {
    {&flags.HeapDumpGzipLevel},    {&flags.HeapDumpOnOutOfMemoryError},
    {&flags.HeapDumpPath},         {&flags.MaxHeapFreeRatio},
    {&flags.MinHeapFreeRatio},     {&flags.PrintClassHistogram},
    {&flags.PrintConcurrentLocks}, {&flags.ShowCodeDetailsInExceptionMessages},
};
constinit std::mutex changeMutex;

ManageableFlag* findManageable(const FlagInfo& flag) {
  ManageableFlag* found = std::ranges::find(manageable, flag.value, &ManageableFlag::value);
  return found != std::end(manageable) ? found : nullptr;
}

bool hasDefaultValue(const FlagInfo& flag) {
  constexpr Flags kDefaults;
#define SIPHON_COMPARE_FLAG(type, name, ...) \
  if (flag.value == &flags.name) return flags.name == kDefaults.name;
  SIPHON_FLAGS(SIPHON_COMPARE_FLAG)
#undef SIPHON_COMPARE_FLAG
  return true;
}

std::string changeSwitch(const FlagInfo& flag, std::string_view text) {
  const bool on = text == "1" || text == "true";
  if (!on && text != "0" && text != "false") return "flag value must be a boolean (1/0 or true/false)";
  *static_cast<Flags::Bool*>(flag.value) = on;
  return {};
}

std::string changeNumber(const FlagInfo& flag, std::string_view text) {
  int64_t number = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || rest != text.end()) return "flag value must be an integer";
  const int64_t lowest = flag.value == &flags.MaxHeapFreeRatio ? flags.MinHeapFreeRatio : flag.minimum;
  const int64_t highest = flag.value == &flags.MinHeapFreeRatio ? flags.MaxHeapFreeRatio : flag.maximum;
  if (number < lowest || number > highest) {
    return fmt::format("{} error: {} is outside the allowed range [ {} ... {} ]", flag.name, number, lowest, highest);
  }
  *static_cast<Flags::Int*>(flag.value) = number;
  return {};
}

std::string changeText(const FlagInfo& flag, std::string_view text) {
  // Never freed, as the texts of the command line.
  *static_cast<Flags::Text*>(flag.value) = *new std::string(text);
  return {};
}

}  // namespace

const std::vector<const FlagInfo*>& visibleFlags() {
  static Flags::Bool yes = true;
  static Flags::Int alignment = kObjectAlignment;
  static const FlagInfo layout[] = {
      {"UseCompressedOops", FlagType::kBool, &yes, 1, 1, {}},
      {"UseCompressedClassPointers", FlagType::kBool, &yes, 1, 1, {}},
      {"ObjectAlignmentInBytes", FlagType::kInt, &alignment, kObjectAlignment, kObjectAlignment, {}},
  };
  static const auto& sorted = *[] {
    auto* rows = new std::vector<const FlagInfo*>;
    for (const FlagInfo& flag : allFlags()) rows->push_back(&flag);
    for (const FlagInfo& flag : layout) rows->push_back(&flag);
    std::ranges::sort(*rows, {}, &FlagInfo::name);
    return rows;
  }();
  return sorted;
}

const FlagInfo* findVisibleFlag(std::string_view name) {
  const auto found = std::ranges::find(visibleFlags(), name, &FlagInfo::name);
  return found != visibleFlags().end() ? *found : nullptr;
}

bool isManageable(const FlagInfo& flag) { return findManageable(flag) != nullptr; }

FlagOrigin originOf(const FlagInfo& flag) {
  const std::lock_guard lock(changeMutex);
  if (const ManageableFlag* row = findManageable(flag); row != nullptr && row->origin) return *row->origin;
  if (flag.setByUser) return FlagOrigin::kCommandLine;
  return hasDefaultValue(flag) ? FlagOrigin::kDefault : FlagOrigin::kErgonomic;
}

std::string currentValueText(const FlagInfo& flag) {
  const std::lock_guard lock(changeMutex);
  return flag.valueText();
}

std::string changeFlag(std::string_view name, std::string_view value, FlagOrigin origin) {
  const FlagInfo* flag = findVisibleFlag(name);
  if (flag == nullptr) return fmt::format("flag {} does not exist", name);
  ManageableFlag* row = findManageable(*flag);
  if (row == nullptr) return fmt::format("flag '{}' cannot be changed", name);
  const auto change = flag->type == FlagType::kBool   ? changeSwitch
                      : flag->type == FlagType::kText ? changeText
                                                      : changeNumber;
  const std::lock_guard lock(changeMutex);
  std::string refusal = change(*flag, value);
  if (refusal.empty()) row->origin = origin;
  return refusal;
}

}  // namespace siphon
