#pragma once

#include <cstdint>
#include <string>

namespace siphon::agent {

/// The memory that holds the counters, and the file through which other processes see it. Without the file the memory
/// is private, and Siphon's jstat can still read it through /proc.
class CounterFile {
 public:
  CounterFile();
  CounterFile(const CounterFile&) = delete;
  ~CounterFile();

  /// perfdata::kFileSize bytes, at first zero, at an address that never changes. Null if there was no memory.
  void* memory() const { return memory_; }

  /// Makes the file <folder>/<pid>, with the bytes as they are, unless it is in its place. Does nothing if someone
  /// else controls the folder, or a VM in another container uses the name.
  void share(const std::string& folder);
  void removeFile();

 private:
  bool isShared() const;

  void* memory_;
  std::string path_;
  uint64_t inode_ = 0;
};

/// /tmp/hsperfdata_<user>, with the uid in place of a name that it lacks.
std::string counterFolder();

}  // namespace siphon::agent
