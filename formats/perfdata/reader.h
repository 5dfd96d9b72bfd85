#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/perfdata/counters.h"

namespace siphon::perfdata {

/// The counters in a copy of a counter file. The bytes may be anything: every offset is checked.
class Sample {
 public:
  struct Entry {
    std::string_view name;
    EntryHeader header;
    int64_t number;
    std::string_view text;
  };

  /// On failure, `error` says what is wrong with the bytes.
  static std::optional<Sample> parse(std::vector<char> bytes, std::string& error);

  // Entries point into the bytes, which a move leaves in place.
  Sample(Sample&&) = default;
  Sample& operator=(Sample&&) = default;

  const Header& header() const { return header_; }
  size_t fileSize() const { return bytes_.size(); }
  /// In the order of the file, without those of unknown types.
  std::span<const Entry> entries() const { return entries_; }

  /// Nothing if the VM has no such counter.
  std::optional<int64_t> number(Counter counter) const;
  std::optional<std::string_view> text(Counter counter) const;

 private:
  explicit Sample(std::vector<char> bytes) : bytes_(std::move(bytes)) {}

  const char* readHeader();
  const char* readEntries();
  const Entry* find(Counter counter, Type type) const;
  template <typename Integer>
  void toHostOrder(Integer& value) const;

  std::vector<char> bytes_;
  Header header_{};
  std::vector<Entry> entries_;
};

}  // namespace siphon::perfdata
