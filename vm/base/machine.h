#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace siphon {

/// Processors that this process may use, within its affinity mask and cgroup quota.
int activeProcessorCount();
/// Bytes of memory that this process may use, within its cgroup limit.
uint64_t physicalMemory();
/// Bytes of addresses that it may reserve: `ulimit -v`.
uint64_t addressSpaceLimit();

/// The limits of a process's control groups, of either version. A group is bound by those of its ancestors too.
class ControlGroups {
 public:
  /// `membership` is the content of /proc/self/cgroup, and `root` is where the hierarchies are mounted.
  ControlGroups(std::string membership, std::string root)
      : membership_(std::move(membership)), root_(std::move(root)) {}

  std::optional<uint64_t> memoryLimit() const;
  /// Rounded up.
  std::optional<uint64_t> processorLimit() const;

 private:
  using LimitReader = std::optional<uint64_t> (*)(const std::string& folder, bool unified);

  std::optional<uint64_t> lowestLimit(std::string_view controller, LimitReader read) const;

  std::string membership_;
  std::string root_;
};

}  // namespace siphon
