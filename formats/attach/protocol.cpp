#include "formats/attach/protocol.h"

#include <charconv>

namespace siphon::attach {
namespace {

constexpr std::string_view kVersion = "1";

}  // namespace

std::string socketName(int pid) { return ".java_pid" + std::to_string(pid); }

std::string triggerName(int pid) { return ".attach_pid" + std::to_string(pid); }

std::string encode(const Request& request) {
  std::string bytes = std::string(kVersion) + '\0' + request.command + '\0';
  for (const std::string& argument : request.arguments) bytes += argument + '\0';
  return bytes;
}

Decoding decode(std::string_view bytes, Request& request) {
  std::string version;
  auto& [first, second, third] = request.arguments;
  for (std::string* field : {&version, &request.command, &first, &second, &third}) {
    *field = bytes.substr(0, bytes.find('\0'));
    if (field->size() > kMaxArgumentLength) return Decoding::kTooLong;
    if (field->size() == bytes.size()) return Decoding::kIncomplete;
    if (version != kVersion) return Decoding::kWrongVersion;
    bytes.remove_prefix(field->size() + 1);
  }
  return Decoding::kComplete;
}

std::string encode(const Reply& reply) { return std::to_string(reply.status) + '\n' + reply.text; }

std::optional<int> decodeStatus(std::string_view line) {
  int status = 0;
  auto [end, error] = std::from_chars(line.begin(), line.end(), status);
  return error == std::errc() && end == line.end() ? std::optional(status) : std::nullopt;
}

}  // namespace siphon::attach
