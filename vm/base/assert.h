#pragma once

#include <fmt/core.h>

#include <string_view>

namespace siphon {

/// Reports a broken invariant of the VM itself and aborts. Never for bad input.
[[noreturn, gnu::cold]] void fatalError(std::string_view message);
[[noreturn, gnu::cold]] void checkFailed(const char* condition, const char* file, int line);

template <typename... Args>
[[noreturn]] void fatal(fmt::format_string<Args...> format, Args&&... args) {
  fatalError(fmt::format(format, static_cast<Args&&>(args)...));
}

#ifdef SIPHON_ASSERTIONS
inline constexpr bool kAssertions = true;
#else
inline constexpr bool kAssertions = false;
#endif

}  // namespace siphon

/// Checked in every build.
#define SIPHON_CHECK(...) \
  (__builtin_expect(!!(__VA_ARGS__), 1) ? void() : ::siphon::checkFailed(#__VA_ARGS__, __FILE_NAME__, __LINE__))
/// Checked in builds with assertions.
#define SIPHON_ASSERT(...) (::siphon::kAssertions ? SIPHON_CHECK(__VA_ARGS__) : void())
#define SIPHON_UNREACHABLE() ::siphon::checkFailed("unreachable", __FILE_NAME__, __LINE__)
