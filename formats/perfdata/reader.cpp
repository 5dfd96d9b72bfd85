#include "formats/perfdata/reader.h"

#include <algorithm>
#include <cstring>

namespace siphon::perfdata {
namespace {

template <typename Value>
Value load(const char* at) {
  Value value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

std::string_view untilNul(std::string_view text) { return text.substr(0, text.find('\0')); }

}  // namespace

std::optional<Sample> Sample::parse(std::vector<char> bytes, std::string& error) {
  Sample sample(std::move(bytes));
  const char* problem = sample.readHeader();
  if (problem == nullptr) problem = sample.readEntries();
  if (problem == nullptr) return sample;
  error = problem;
  return std::nullopt;
}

template <typename Integer>
void Sample::toHostOrder(Integer& value) const {
  auto* bytes = reinterpret_cast<char*>(&value);
  if (header_.byteOrder != kLittleEndian) std::reverse(bytes, bytes + sizeof value);
}

const char* Sample::readHeader() {
  if (bytes_.size() < sizeof header_) return "it is too short for a counter file";
  header_ = load<Header>(bytes_.data());
  if (header_.magic != kMagic) return "it does not start with the magic number of a counter file";
  if (header_.majorVersion != kMajorVersion) return "its format is not version 2";
  for (uint32_t* field : {&header_.usedBytes, &header_.overflowBytes, &header_.firstEntry, &header_.entryCount}) {
    toHostOrder(*field);
  }
  toHostOrder(header_.lastEntryTicks);
  return nullptr;
}

const char* Sample::readEntries() {
  std::string_view rest(bytes_.data(), bytes_.size());
  if (header_.firstEntry < sizeof header_ || header_.firstEntry > rest.size())
    return "its first entry is out of bounds";
  rest.remove_prefix(header_.firstEntry);
  for (uint32_t i = 0; i < header_.entryCount; i++) {
    if (rest.size() < sizeof(EntryHeader)) return "it is cut short";
    auto header = load<EntryHeader>(rest.data());
    for (uint32_t* field : {&header.length, &header.nameOffset, &header.vectorLength, &header.dataOffset}) {
      toHostOrder(*field);
    }
    if (header.length == 0) break;  // The VM counts an entry before it fills it in.
    if (header.length > rest.size()) return "it is cut short";
    if (header.nameOffset < sizeof header || header.nameOffset > header.dataOffset ||
        header.dataOffset > header.length) {
      return "an entry has offsets out of bounds";
    }
    Entry entry{untilNul(rest.substr(header.nameOffset, header.dataOffset - header.nameOffset)), header, 0, {}};
    std::string_view data = rest.substr(header.dataOffset, header.length - header.dataOffset);
    rest.remove_prefix(header.length);

    bool isNumber = header.type == Type::kNumber && header.vectorLength == 0;
    if (!isNumber && header.type != Type::kText) continue;
    if (data.size() < (isNumber ? sizeof entry.number : header.vectorLength))
      return "an entry's value is out of bounds";
    if (isNumber) {
      entry.number = load<int64_t>(data.data());
      toHostOrder(entry.number);
    } else {
      entry.text = untilNul(data.substr(0, header.vectorLength));
    }
    entries_.push_back(entry);
  }
  return nullptr;
}

const Sample::Entry* Sample::find(Counter counter, Type type) const {
  auto found = std::find_if(entries_.begin(), entries_.end(),
                            [name = infoOf(counter).name](const Entry& entry) { return entry.name == name; });
  return found != entries_.end() && found->header.type == type ? &*found : nullptr;
}

std::optional<int64_t> Sample::number(Counter counter) const {
  const Entry* entry = find(counter, Type::kNumber);
  return entry != nullptr ? std::optional(entry->number) : std::nullopt;
}

std::optional<std::string_view> Sample::text(Counter counter) const {
  const Entry* entry = find(counter, Type::kText);
  return entry != nullptr ? std::optional(entry->text) : std::nullopt;
}

}  // namespace siphon::perfdata
