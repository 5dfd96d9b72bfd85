// HotSpot's attach protocol, version 1.
//
// A VM listens on /tmp/.java_pid<pid> only after a handshake: the client creates .attach_pid<pid> in /tmp or in the
// VM's working folder, and sends SIGQUIT. Each connection carries one request, and the VM closes it after the reply.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace siphon::attach {

/// The pid is the one that the VM sees, which differs from the client's view across pid namespaces.
std::string socketName(int pid);
std::string triggerName(int pid);

constexpr size_t kMaxArgumentLength = 1024;

struct Request {
  std::string command;
  std::array<std::string, 3> arguments{};
};

/// Five strings, each ended by NUL: the version, the command and three arguments.
std::string encode(const Request& request);

enum class Decoding { kComplete, kIncomplete, kWrongVersion, kTooLong };
/// `bytes` is all that has arrived so far.
Decoding decode(std::string_view bytes, Request& request);

constexpr int kSuccess = 0;
constexpr int kFailure = -1;
constexpr int kWrongVersion = 101;

struct Reply {
  int status = kSuccess;
  std::string text;
};

/// The status on a line of its own, then the text.
std::string encode(const Reply& reply);
/// The status that a reply's first line states.
std::optional<int> decodeStatus(std::string_view line);

}  // namespace siphon::attach
