#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// What must be the same in two runs for one to use the other's code. Classes are not part of it: each is checked when
// it is used.
namespace siphon::cache {

/// Why nothing can be kept or used with these options, or else nothing.
std::string_view obstacleInOptions();

/// Of the builds of the VM and the JDK, and the features of the processor.
uint64_t machineEnvironment();
/// Of the compiler's flags that the user has set; 0 if there are none.
uint64_t compilerFlags();

/// The name of this application's file: by its main class or jar, its class and module paths, and `environment`.
std::string applicationFileName(uint64_t environment);

}  // namespace siphon::cache
