#include "tools/common/json.h"

#include <nlohmann/json.hpp>

namespace siphon::tools {

struct Json::Value {
  nlohmann::ordered_json json;
};

Json::Json() : value_(std::make_unique<Value>()) {}
Json::Json(bool value) : Json() { value_->json = value; }
Json::Json(int64_t value) : Json() { value_->json = value; }
Json::Json(uint64_t value) : Json() { value_->json = value; }
Json::Json(double value) : Json() { value_->json = value; }
Json::Json(std::string_view text) : Json() { value_->json = text; }
Json::Json(Json&&) noexcept = default;
Json::~Json() = default;

Json Json::object() {
  Json result;
  result.value_->json = nlohmann::ordered_json::object();
  return result;
}

Json Json::array() {
  Json result;
  result.value_->json = nlohmann::ordered_json::array();
  return result;
}

Json&& Json::set(std::string_view key, Json value) {
  value_->json[std::string(key)] = std::move(value.value_->json);
  return std::move(*this);
}

void Json::append(Json value) { value_->json.push_back(std::move(value.value_->json)); }

std::string Json::line() const {
  return value_->json.dump(-1, ' ', true, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace siphon::tools
