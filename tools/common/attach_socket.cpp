// The only file of the tools that includes Boost.Asio.
#include "tools/common/attach_socket.h"

#define BOOST_ASIO_DISABLE_THREADS
#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/write.hpp>

namespace siphon::tools {

namespace asio = boost::asio;
using Protocol = asio::local::stream_protocol;
using ErrorCode = boost::system::error_code;

struct AttachSocket::Connection {
  asio::io_context events;
  Protocol::socket socket{events};
};

AttachSocket::AttachSocket() : connection_(std::make_unique<Connection>()) {}

AttachSocket::~AttachSocket() = default;

int AttachSocket::connect(const std::string& path) {
  Protocol::socket& socket = connection_->socket;
  socket = Protocol::socket(connection_->events, Protocol());
  socket.native_non_blocking(true);
  // Asio takes a Unix socket's EAGAIN for a connection in progress, and then reports success.
  Protocol::endpoint endpoint(path);
  return ::connect(socket.native_handle(), endpoint.data(), endpoint.size()) == 0 ? 0 : errno;
}

pid_t AttachSocket::peer() {
  ucred credentials{};
  socklen_t size = sizeof credentials;
  getsockopt(connection_->socket.native_handle(), SOL_SOCKET, SO_PEERCRED, &credentials, &size);
  return credentials.pid;
}

AttachSocket::Outcome AttachSocket::exchange(std::string_view request, std::string& reply, double seconds) {
  Protocol::socket& socket = connection_->socket;
  ErrorCode error;
  asio::write(socket, asio::buffer(request), error);  // A request is far smaller than the socket's buffer.
  if (error) return Outcome::kBroken;
  Outcome outcome = Outcome::kTimedOut;
  asio::async_read(socket, asio::dynamic_buffer(reply, kMaxReplySize), [&](const ErrorCode& end, size_t) {
    outcome = end == asio::error::eof ? Outcome::kDone : end ? Outcome::kBroken : Outcome::kTooLong;
  });
  connection_->events.run_for(std::chrono::milliseconds(static_cast<int64_t>(seconds * 1000)));
  return outcome;
}

}  // namespace siphon::tools
