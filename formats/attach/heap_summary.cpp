#include "formats/attach/heap_summary.h"

#include <fmt/core.h>

#include <charconv>

namespace siphon::attach {
namespace {

template <typename Summary, typename Visit>
void forEachFigure(Summary& summary, Visit visit) {
  for (size_t i = 0; i < kHeapFlags.size(); i++) visit(kHeapFlags[i].name, summary.flags[i]);
  visit("eden.capacity", summary.eden.capacity);
  visit("eden.used", summary.eden.used);
  visit("from.capacity", summary.from.capacity);
  visit("from.used", summary.from.used);
  visit("to.capacity", summary.to.capacity);
  visit("to.used", summary.to.used);
  visit("old.capacity", summary.old.capacity);
  visit("old.used", summary.old.used);
  visit("interned.strings", summary.internedStrings);
  visit("interned.bytes", summary.internedBytes);
}

}  // namespace

std::string encode(const HeapSummary& summary) {
  std::string text;
  forEachFigure(summary, [&](std::string_view name, uint64_t value) { text += fmt::format("{}={}\n", name, value); });
  return text;
}

std::optional<HeapSummary> decodeHeapSummary(std::string_view text) {
  std::string lines = fmt::format("\n{}", text);
  HeapSummary summary;
  bool isComplete = true;
  forEachFigure(summary, [&](std::string_view name, uint64_t& value) {
    std::string key = fmt::format("\n{}=", name);
    size_t at = lines.find(key);
    const char* end = lines.data() + lines.size();
    auto parsed = std::from_chars(at == lines.npos ? end : lines.data() + at + key.size(), end, value);
    isComplete = isComplete && parsed.ec == std::errc() && *parsed.ptr == '\n';
  });
  return isComplete ? std::optional(summary) : std::nullopt;
}

}  // namespace siphon::attach
