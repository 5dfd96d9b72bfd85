#include "tools/common/counter_listing.h"

#include <fmt/core.h>

#include <algorithm>

namespace siphon::tools {

std::vector<Sample::Entry> listCounters(const Sample& sample, Counters which) {
  std::vector<Sample::Entry> entries(sample.entries().begin(), sample.entries().end());
  auto add = [&entries](std::string_view name, int64_t number) {
    perfdata::EntryHeader header{};
    header.type = perfdata::Type::kNumber;
    entries.push_back({name, header, number, {}});
  };
  const perfdata::Header& header = sample.header();
  add("sun.perfdata.majorVersion", header.majorVersion);
  add("sun.perfdata.minorVersion", header.minorVersion);
  add("sun.perfdata.overflow", header.overflowBytes);
  add("sun.perfdata.size", static_cast<int64_t>(sample.fileSize()));
  add("sun.perfdata.timestamp", header.lastEntryTicks);
  add("sun.perfdata.used", header.usedBytes);
  if (which == Counters::kSupported) {
    std::erase_if(entries, [](const Sample::Entry& entry) { return (entry.header.isSupported & 1) == 0; });
  }
  std::sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
  return entries;
}

std::string assignment(const Sample::Entry& entry) {
  return entry.header.type == perfdata::Type::kText ? fmt::format("{}=\"{}\"", entry.name, entry.text)
                                                    : fmt::format("{}={}", entry.name, entry.number);
}

}  // namespace siphon::tools
