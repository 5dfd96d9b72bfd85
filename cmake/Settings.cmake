# Compiler and linker settings shared by every target.

option(SIPHON_ASSERTIONS "Check internal invariants at run time" OFF)
option(SIPHON_SANITIZERS "Build the formats, the tools and the fuzzers with ASan and UBSan; needs clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, or Develop for quick builds with assertions" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -g1")
set(CMAKE_CXX_FLAGS_DEVELOP "-Og -g")
if(SIPHON_ASSERTIONS OR CMAKE_BUILD_TYPE STREQUAL Develop)
  add_compile_definitions(SIPHON_ASSERTIONS)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS ON) # SIPHON_TRY is a statement expression.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Werror -ffunction-sections -fdata-sections)
# The shared C++ runtime costs 0.7 ms and 1.3 MB at every start.
add_link_options(-static-libstdc++ -static-libgcc -Wl,--gc-sections -Wl,--as-needed)
include_directories(${PROJECT_SOURCE_DIR})

# Not for libjvm.so, whose fixed addresses are those that ASan takes for itself.
if(SIPHON_SANITIZERS)
  set(sanitizers -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -O1 -w -D_GLIBCXX_ASSERTIONS) # Warnings are g++'s business.
  add_link_options(${sanitizers})
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths let every checkout share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
endif()
find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()

# The JDK-shaped home that the build leaves.
set(SIPHON_HOME ${PROJECT_BINARY_DIR}/jdk)
