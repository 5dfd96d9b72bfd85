# Third-party libraries, and the JDK whose class library Siphon runs.

set(SIPHON_JDK /usr/lib/jvm/java-17-openjdk-amd64 CACHE PATH "The OpenJDK 17 home that supplies the class library")
if(NOT EXISTS ${SIPHON_JDK}/lib/modules)
  message(FATAL_ERROR "No JDK at ${SIPHON_JDK}: install OpenJDK 17, or name its home with -DSIPHON_JDK=PATH")
endif()

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_library(DEFLATE_LIBRARY libdeflate.a REQUIRED)
find_package(GTest REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Boost 1.81 REQUIRED)
find_library(ASMJIT_LIBRARY libasmjit.a REQUIRED)
find_path(XXHASH_HEADER xxhash.h REQUIRED)

# libbacktrace comes with GCC. Its header's folder is named for clang-tidy, which does not search it.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=include
  OUTPUT_VARIABLE GCC_INCLUDE_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)

add_library(jni_headers INTERFACE)
target_include_directories(jni_headers SYSTEM INTERFACE ${SIPHON_JDK}/include ${SIPHON_JDK}/include/linux)

# Debian ships fmt only as a shared library, which would pull in the shared C++ runtime.
add_library(fmt STATIC ${CMAKE_CURRENT_LIST_DIR}/fmt_instances.cpp)
