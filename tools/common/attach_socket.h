#pragma once

#include <sys/types.h>

#include <memory>
#include <string>
#include <string_view>

namespace siphon::tools {

/// The client's end of one connection to a VM.
class AttachSocket {
 public:
  enum class Outcome { kDone, kTimedOut, kTooLong, kBroken };
  static constexpr size_t kMaxReplySize = size_t{256} << 20;

  AttachSocket();
  ~AttachSocket();

  /// Returns 0 or the errno. It never waits: EAGAIN says that the VM has a full queue of clients.
  int connect(const std::string& path);
  /// The process that listens at the other end.
  pid_t peer();
  /// Sends the request, and reads until the VM closes the connection.
  Outcome exchange(std::string_view request, std::string& reply, double seconds);

 private:
  struct Connection;
  std::unique_ptr<Connection> connection_;
};

}  // namespace siphon::tools
