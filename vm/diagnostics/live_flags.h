// The flags as tools and beans see them while the VM runs. For any thread, attached or not.
#pragma once

#include <string>
#include <vector>

#include "vm/base/flags.h"

namespace siphon {

/// With the codes of libmanagement_ext.
enum class FlagOrigin : int32_t { kDefault = 1, kCommandLine = 2, kManagement = 3, kErgonomic = 6, kAttach = 7 };

/// Sorted by name: the table's flags, and the fixed facts of the object layout, which libraries read to estimate sizes.
const std::vector<const FlagInfo*>& visibleFlags();
const FlagInfo* findVisibleFlag(std::string_view name);

/// Whether it can be changed while the VM runs.
bool isManageable(const FlagInfo& flag);
FlagOrigin originOf(const FlagInfo& flag);
/// As FlagInfo::valueText(), but safe while another thread changes the flag.
std::string currentValueText(const FlagInfo& flag);

/// Returns why it was refused, or else nothing.
std::string changeFlag(std::string_view name, std::string_view value, FlagOrigin origin);

}  // namespace siphon
