// The only file of the VM that includes Boost.Asio.
#include "agent/attach_server.h"

#include <sys/stat.h>
#include <unistd.h>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <memory>

#include "vm/base/background_thread.h"

namespace siphon::agent {
namespace {

namespace asio = boost::asio;
using Protocol = asio::local::stream_protocol;
using ErrorCode = boost::system::error_code;

constexpr std::chrono::seconds kRequestTime{5};
constexpr std::chrono::seconds kReplyTime{60};
constexpr std::chrono::milliseconds kAcceptRetryTime{100};

bool isTrusted(Protocol::socket& client) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(client.native_handle(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         (peer.uid == 0 || peer.uid == geteuid());
}

uint64_t inodeOf(const std::string& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

/// One connection. It lives, and its socket stays open, while its read, request or write is under way.
class Session : public std::enable_shared_from_this<Session> {
 public:
  Session(Protocol::socket socket, AttachServer::Handler handler)
      : socket_(std::move(socket)), timer_(socket_.get_executor()), handler_(handler) {}

  void start() {
    closeAfter(kRequestTime);
    read();
  }

 private:
  void closeAfter(std::chrono::seconds time) {
    timer_.expires_after(time);
    timer_.async_wait([weak = weak_from_this()](const ErrorCode& cancelled) {
      const std::shared_ptr<Session> self = weak.lock();
      // A timer may have been set anew since it expired.
      if (!cancelled && self && self->timer_.expiry() <= asio::steady_timer::clock_type::now())
        self->socket_ = Protocol::socket(self->timer_.get_executor());
    });
  }

  void read() {
    socket_.async_read_some(asio::buffer(chunk_), [self = shared_from_this()](const ErrorCode& error, size_t count) {
      if (!error) self->received(count);
    });
  }

  void received(size_t count) {
    bytes_.append(chunk_, count);
    switch (attach::decode(bytes_, request_)) {
      case attach::Decoding::kIncomplete:
        return read();
      case attach::Decoding::kComplete:
        return executeAside();
      case attach::Decoding::kWrongVersion:
        return reply({attach::kWrongVersion, ""});
      case attach::Decoding::kTooLong:
        return;
    }
  }

  /// A VM that can start no more threads is one that needs a thread dump, so the listener then does the work itself.
  void executeAside() {
    timer_.expires_at(asio::steady_timer::time_point::max());
    executing_ = shared_from_this();
    if (!startBackgroundThread(execute, this)) execute(this);
  }

  static void* execute(void* session) {
    std::shared_ptr<Session> self = std::move(static_cast<Session*>(session)->executing_);
    attach::Reply answer = self->handler_(self->request_);
    const auto events = self->socket_.get_executor();
    asio::post(events, [self = std::move(self), answer = std::move(answer)] { self->reply(answer); });
    return nullptr;
  }

  void reply(const attach::Reply& reply) {
    bytes_ = attach::encode(reply);
    closeAfter(kReplyTime);
    asio::async_write(socket_, asio::buffer(bytes_), [self = shared_from_this()](const ErrorCode&, size_t) {});
  }

  Protocol::socket socket_;
  asio::steady_timer timer_;
  AttachServer::Handler handler_;
  char chunk_[4096];
  std::string bytes_;
  attach::Request request_;
  /// Itself, on the way to the thread that executes the request.
  std::shared_ptr<Session> executing_;
};

}  // namespace

class AttachServer::Listener {
 public:
  explicit Listener(Handler handler) : handler_(handler) {}

  static void* run(void* listener) {
    pthread_setname_np(pthread_self(), "Attach Listener");
    asio::io_context& events = static_cast<Listener*>(listener)->events_;
    const auto keepRunning = asio::make_work_guard(events);
    events.run();
    return nullptr;
  }

  /// The socket gets its name only when it is private and listens, since clients connect as soon as they see it.
  void listenAt(const std::string& path) {
    const std::string draft = path + ".tmp";
    unlink(draft.c_str());
    auto acceptor = std::make_shared<Protocol::acceptor>(events_, Protocol());
    acceptor->bind(Protocol::endpoint(draft));
    if (chmod(draft.c_str(), S_IRUSR | S_IWUSR) != 0 || chown(draft.c_str(), geteuid(), getegid()) != 0 ||
        listen(acceptor->native_handle(), SOMAXCONN) != 0 || rename(draft.c_str(), path.c_str()) != 0) {
      const int cause = errno;
      unlink(draft.c_str());
      throw std::system_error(cause, std::generic_category());
    }
    asio::post(events_, [this, acceptor] {
      acceptor_ = std::move(*acceptor);
      retry_.cancel();
      accept();
    });
  }

 private:
  void accept() {
    acceptor_.async_accept([this](const ErrorCode& error, Protocol::socket client) {
      if (error == asio::error::operation_aborted) return;  // A new socket has replaced this one.
      if (error) return acceptLater();
      if (isTrusted(client)) std::make_shared<Session>(std::move(client), handler_)->start();
      accept();
    });
  }

  /// With no file descriptor to spare, accepting at once would spin.
  void acceptLater() {
    retry_.expires_after(kAcceptRetryTime);
    retry_.async_wait([this](const ErrorCode& cancelled) {
      if (!cancelled) accept();
    });
  }

  Handler handler_;
  asio::io_context events_;
  Protocol::acceptor acceptor_{events_};
  asio::steady_timer retry_{events_};
};

AttachServer::AttachServer(std::string path, Handler handler) : path_(std::move(path)), handler_(handler) {}

bool AttachServer::isOpen() const { return inode_ != 0 && inodeOf(path_) == inode_; }

std::string AttachServer::open() {
  try {
    if (listener_ == nullptr) {
      auto listener = std::make_unique<Listener>(handler_);
      if (!startBackgroundThread(Listener::run, listener.get())) return "no thread can be started";
      listener_ = listener.release();
    }
    listener_->listenAt(path_);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  inode_ = inodeOf(path_);
  return {};
}

void AttachServer::close() {
  if (isOpen()) unlink(path_.c_str());
  inode_ = 0;
}

}  // namespace siphon::agent
