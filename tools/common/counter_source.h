// Where a VM's counters are read from: its file, or its memory. Either way they are copied, never mapped, so a file
// that shrinks cannot crash the tool.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "formats/perfdata/reader.h"
#include "tools/common/file.h"
#include "tools/common/process.h"

namespace siphon::tools {

using perfdata::Counter;
using perfdata::Sample;

class CounterSource {
 public:
  /// A saved counter file. Fails if it cannot be opened.
  static CounterSource ofPath(const std::string& path);
  /// The file behind a mapping of the process, if it is still in its place.
  static std::optional<CounterSource> ofMappedFile(const Process& process, const Process::Mapping& mapping);
  /// For a process whose mappings are hidden: a file with its pid and owner that is no older than the process.
  static std::optional<CounterSource> ofUnverifiedFile(const Process& process);
  static std::optional<CounterSource> ofMemory(const Process& process, const Process::Mapping& mapping);
  /// Searches the anonymous memory, where a VM keeps counters that it does not share. The VM keeps running.
  static std::optional<CounterSource> ofPrivateMemory(const Process& process,
                                                      std::span<const Process::Mapping> mappings);

  /// Fails if the bytes are no counter file.
  Sample read() const;
  /// Nothing if the bytes are no counter file, or the VM has not finished starting.
  std::optional<Sample> readIfReady() const;

  /// A VM deletes its file as it exits in good order; so does a cleaner of /tmp.
  bool isDeletedFile() const { return isFile() && file_.status().st_nlink == 0; }
  bool isFile() const { return address_ == 0; }

 private:
  CounterSource(File file, uint64_t address, size_t size) : file_(std::move(file)), address_(address), size_(size) {}

  static std::optional<CounterSource> ofFile(const File& found);
  std::optional<Sample> parse(std::string& error) const;
  bool wasWrittenBy(const Process& process) const;

  File file_;
  uint64_t address_;
  size_t size_;
};

}  // namespace siphon::tools
