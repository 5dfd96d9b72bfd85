#pragma once

#include <string_view>

// The system properties that the VM gives the class library, in vmOptions().
namespace siphon::launch {

inline constexpr std::string_view kVmName = "Siphon 64-Bit Server VM";

/// Adds it, or replaces its value.
void setProperty(std::string_view name, std::string_view value);
/// Those that -D may change, and the Java home. Before the options are read.
void setDefaultProperties();
/// Those that describe the VM and its flags. Once the options are read.
void setFinalProperties();

}  // namespace siphon::launch
