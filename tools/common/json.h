// Building JSON output. A light face on nlohmann/json, which json.cpp alone includes.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "tools/common/command_line.h"

namespace siphon::tools {

inline constexpr Option kJsonOption{.spellings = "--json", .help = "Print JSON, in plain bytes and seconds"};

class Json {
 public:
  Json();  ///< null
  Json(bool value);
  Json(int64_t value);
  Json(uint64_t value);
  Json(int value) : Json(int64_t{value}) {}
  Json(double value);  ///< null unless it is finite.
  Json(std::string_view text);
  Json(const std::string& text) : Json(std::string_view(text)) {}
  Json(const char* text) = delete;  // It would become a bool.
  template <typename Value>
  Json(const std::optional<Value>& value) : Json(value ? Json(*value) : Json()) {}
  Json(Json&&) noexcept;
  ~Json();

  static Json object();
  static Json array();

  /// Keys keep the order in which they are set.
  Json&& set(std::string_view key, Json value);
  void append(Json value);

  /// One line, with its line break, in ASCII. Bytes that are not UTF-8 become U+FFFD.
  std::string line() const;

 private:
  struct Value;
  std::unique_ptr<Value> value_;
};

}  // namespace siphon::tools
