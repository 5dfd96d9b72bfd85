#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "vm/base/flag_table.h"

namespace siphon {

/// The value of every flag. Written while the VM starts, and only read afterwards.
struct Flags {
  using Bool = bool;
  using Int = int64_t;
  using Size = uint64_t;
  using Percent = double;
  using Text = std::string_view;
  static constexpr int64_t kNoLimit = INT64_MAX;

#define SIPHON_DECLARE_FLAG(type, name, initial, minimum, maximum, help) type name = initial;
  SIPHON_FLAGS(SIPHON_DECLARE_FLAG)
#undef SIPHON_DECLARE_FLAG
};

inline constinit Flags flags;

enum class FlagType : uint8_t { kBool, kInt, kSize, kPercent, kText };

/// A row of the table, for parsing and printing.
struct FlagInfo {
  std::string_view name;
  FlagType type;
  void* value;
  int64_t minimum;
  int64_t maximum;
  std::string_view help;
  bool setByUser = false;

  std::string valueText() const;
};

std::span<FlagInfo> allFlags();
FlagInfo* findFlag(std::string_view name);
/// Whether the user gave this member of `flags` a value.
bool isSetByUser(const void* flag);

}  // namespace siphon
