// What the fuzz targets share. Each defines LLVMFuzzerTestOneInput, and a finding is a crash.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace siphon::fuzz {

inline std::string_view asText(const uint8_t* data, size_t size) { return {reinterpret_cast<const char*>(data), size}; }

inline void require(bool condition, const char* promise) {
  if (condition) return;
  std::fprintf(stderr, "Broken: %s\n", promise);
  std::abort();
}

/// Reads both ends of a view, which lets ASan check all of it.
template <typename View>
void touch(const View& view) {
  if (!view.empty()) asm volatile("" : : "r"(view.front() + view.back()));
}

/// With mock_files.cpp, what MappedFile finds at every path.
inline std::string_view fileContent;

}  // namespace siphon::fuzz
