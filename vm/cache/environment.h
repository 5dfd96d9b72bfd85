#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// What must be the same in two runs for one to use the other's code. Classes are not part of it: each is checked when
// it is used.
namespace siphon::cache {

/// Why nothing can be kept or used with these options, or else nothing.
std::string_view obstacleInOptions();

/// Of the builds of the VM and the JDK, and the instructions that all compiled code needs. The image's code uses no
/// others, so it serves on any machine that a container image is copied to.
uint64_t imageEnvironment();
/// Of that, of the other instructions that compiled code may use, and of compilerFlags().
uint64_t applicationEnvironment();
/// Of the compiler's flags that the user has set; 0 if there are none.
uint64_t compilerFlags();

/// The name of this application's file: by its main class or jar, its class and module paths, and `environment`.
std::string applicationFileName(uint64_t environment);

}  // namespace siphon::cache
