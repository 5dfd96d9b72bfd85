// What /proc says about a process.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/common/file.h"

namespace siphon::tools {

/// Holds the process's folder in /proc open, so it never comes to mean a later process with the same pid.
class Process {
 public:
  struct Status {
    std::string name;
    pid_t pid = 0;
    pid_t innerPid = 0;  ///< As the process itself sees it.
    uid_t uid = 0;       ///< Effective, like the gid.
    gid_t gid = 0;
    bool isStopped = false;
    bool catchesQuit = false;
  };

  struct Usage {
    double cpuSeconds = 0;
    int threads = 0;
    uint64_t residentBytes = 0;
  };

  struct Mapping {
    uint64_t start = 0;
    uint64_t size = 0;
    std::string permissions;
    ino_t inode = 0;
    std::string path;  ///< Also of a file that has been deleted. Empty for anonymous memory.
  };

  /// A thread's id stands for its process. Nothing if it does not exist or has ended.
  static std::optional<Process> open(pid_t id);
  /// The pids, ascending, of the processes with more than one thread.
  static std::vector<pid_t> listThreaded();

  /// As it was when the process was opened.
  const Status& status() const { return status_; }
  pid_t pid() const { return status_.pid; }
  /// Nothing once it has ended.
  std::optional<Status> currentStatus() const;
  double ageSeconds() const;
  /// All zero once it is gone.
  Usage usage() const;
  /// From /etc/passwd, or else `#<uid>`.
  std::string ownerName() const;

  /// The kernel shows these to root and the owner at most.
  std::optional<std::vector<Mapping>> mappings() const;
  /// The strings of "cmdline" or "environ".
  std::vector<std::string> strings(const char* entry) const;
  /// An entry of its folder, such as "mem" or "cwd".
  File openEntry(const char* entry, int flags) const;
  /// Its root folder; the tool's own where the kernel hides it.
  File openRoot() const;
  /// Its /tmp, which may be private to it.
  File openTemporaryFolder() const;

  /// Returns whether it was sent. Only the attach handshake knows when that is safe.
  bool sendQuit() const;

 private:
  Process(File folder, Status status) : folder_(std::move(folder)), status_(std::move(status)) {}

  File folder_;
  Status status_;
};

/// Makes root act with a process's uid and gid for a scope. What the process has planted in its folders then reaches no
/// further than the process itself could, and JDK 8 accepts no other client. Does nothing for other users.
class ActingAsOwner {
 public:
  explicit ActingAsOwner(const Process& process);
  ActingAsOwner(const ActingAsOwner&) = delete;
  ~ActingAsOwner();

 private:
  bool isActing_;
  gid_t ownGid_;
};

}  // namespace siphon::tools
