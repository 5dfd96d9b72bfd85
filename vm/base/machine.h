#pragma once

#include <cstdint>

namespace siphon {

/// Processors that this process may use, within its affinity mask and cgroup quota.
int activeProcessorCount();
/// Bytes of memory that this process may use, within its cgroup limit.
uint64_t physicalMemory();

}  // namespace siphon
