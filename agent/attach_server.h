#pragma once

#include <cstdint>
#include <string>

#include "formats/attach/protocol.h"

namespace siphon::agent {

/// Serves the attach protocol on a Unix socket, to this user and root, on a thread of its own. Each request runs on
/// another, so no client holds up the rest, whether it is silent, does not read, or asks for something slow.
class AttachServer {
 public:
  using Handler = attach::Reply (*)(const attach::Request&);

  /// Costs nothing until open().
  AttachServer(std::string path, Handler handler);

  /// Whether the socket is in its place; a cleaner of /tmp may have removed it.
  bool isOpen() const;
  /// Puts a new socket in place of whatever has its name. Returns the cause if that fails, or else nothing.
  std::string open();
  /// Removes the socket, so that no new client comes.
  void close();

 private:
  class Listener;

  std::string path_;
  Handler handler_;
  uint64_t inode_ = 0;
  /// Never freed: its thread runs on while the process exits.
  Listener* listener_ = nullptr;
};

}  // namespace siphon::agent
