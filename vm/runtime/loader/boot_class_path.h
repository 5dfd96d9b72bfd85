#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// Where the boot loader reads classes: --patch-module entries, the JDK's module image, and -Xbootclasspath/a.
namespace siphon {

/// Returns the cause if the module image cannot be read, or else nothing. A missing jar or folder is passed over.
std::string openBootClassPath();

/// The VM's read-only mapping of lib/modules.
std::span<const uint8_t> moduleImageBytes();
int64_t moduleImageModifiedMillis();
bool liesInModuleImage(std::span<const uint8_t> bytes);

struct BootClassFile {
  std::span<const uint8_t> bytes;
  /// The jar or folder that has it; empty for the module image.
  std::string_view path;
  const struct PreparedClass* prepared = nullptr;
};

/// The bytes may lie in `buffer`. For running threads.
std::optional<BootClassFile> readBootClass(std::string_view name, std::vector<uint8_t>& buffer);

}  // namespace siphon
