#pragma once

#include <type_traits>
#include <utility>

#include "vm/base/assert.h"

namespace siphon {

/// Says that a Java exception is now pending on the thread. Converts to any Result.
struct [[nodiscard]] Thrown {};

/// The outcome of a call that can throw a Java exception, and so can also run Java code and move objects.
template <typename T>
class [[nodiscard]] Result {
 public:
  Result(Thrown /*unused*/) {}
  template <typename From>
    requires std::is_convertible_v<From, T>
  Result(From&& value) : value_(std::forward<From>(value)), ok_(true) {}

  bool ok() const { return ok_; }
  T value() && {
    SIPHON_ASSERT(ok_);
    return std::move(value_);
  }
  const T& value() const& {
    SIPHON_ASSERT(ok_);
    return value_;
  }
  /// The value, or T() after an exception.
  T valueOrDefault() const { return value_; }

 private:
  T value_{};
  bool ok_ = false;
};

/// `return {};` is success.
template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Thrown /*unused*/) : ok_(false) {}

  bool ok() const { return ok_; }
  void value() const { SIPHON_ASSERT(ok_); }

 private:
  bool ok_ = true;
};

}  // namespace siphon

/// Yields the value of a Result, or returns from the enclosing function with the exception still pending.
#define SIPHON_TRY(...)             \
  ({                                \
    auto tried = (__VA_ARGS__);     \
    if (!tried.ok()) [[unlikely]] { \
      return ::siphon::Thrown{};    \
    }                               \
    std::move(tried).value();       \
  })
