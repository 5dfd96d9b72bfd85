// How the VM is set up, in HotSpot's words. For any thread, attached or not.
#pragma once

#include <string>

#include "vm/base/flags.h"

namespace siphon {

/// `-XX:+Name` or `-XX:Name=value`.
std::string flagOption(const FlagInfo& flag);
/// One line, of the flags that the user has set or that differ from their defaults.
std::string describeChangedFlags();
/// The table of -XX:+PrintFlagsFinal.
std::string describeAllFlags();

std::string describeVersion();
std::string describeCommandLine();
std::string describeUptime(bool withDate);
std::string describeMappings();

/// `format` is that of strftime().
std::string formatLocalTime(int64_t epochMillis, const char* format);

}  // namespace siphon
