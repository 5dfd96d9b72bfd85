#include "vm/base/flags.h"

#include <fmt/core.h>

#include "vm/base/assert.h"

namespace siphon {
namespace {

constexpr int64_t kNoLimit = Flags::kNoLimit;

constinit FlagInfo table[] = {
#define SIPHON_FLAG_ROW(type, name, initial, minimum, maximum, help) \
  {#name, FlagType::k##type, &flags.name, minimum, maximum, help},
    SIPHON_FLAGS(SIPHON_FLAG_ROW)
#undef SIPHON_FLAG_ROW
};

}  // namespace

std::string FlagInfo::valueText() const {
  switch (type) {
    case FlagType::kBool:
      return fmt::format("{}", *static_cast<Flags::Bool*>(value));
    case FlagType::kInt:
      return std::to_string(*static_cast<Flags::Int*>(value));
    case FlagType::kSize:
      return std::to_string(*static_cast<Flags::Size*>(value));
    case FlagType::kPercent:
      return fmt::format("{:f}", *static_cast<Flags::Percent*>(value));
    case FlagType::kText:
      return std::string(*static_cast<Flags::Text*>(value));
  }
  SIPHON_UNREACHABLE();
}

std::span<FlagInfo> allFlags() { return table; }

FlagInfo* findFlag(std::string_view name) {
  for (FlagInfo& flag : table) {
    if (flag.name == name) return &flag;
  }
  return nullptr;
}

bool isSetByUser(const void* flag) {
  for (const FlagInfo& row : table) {
    if (row.value == flag) return row.setByUser;
  }
  return false;
}

}  // namespace siphon
